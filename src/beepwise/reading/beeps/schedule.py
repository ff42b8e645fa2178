"""Numbering the beeps of each day from their times."""

from dataclasses import replace

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary.limits import check_limit
from beepwise.problems import (
    Fix,
)
from beepwise.reading.beeps.placed import Placed, changes, run_lengths
from beepwise.reading.cells.values import first
from beepwise.reading.clock.times import MINUTE
from beepwise.reading.table import RawTable

FEWEST_EMPTY = 0.02
FEWEST_FULL_DAYS = 0.8
NAME_THE_BEEPS = Fix("beep", when="If a column numbers the beeps")
ASK_FOR_GAP = Fix("max_gap", when="To say how many minutes consecutive beeps can be apart"), NAME_THE_BEEPS


def usual_beeps(placed: Placed) -> Ints:
    """For each person-day, the beeps of a full day: the person's own number if it is steady, else the file's."""
    counts, person = placed.beeps_in_day, placed.person[placed.day_starts]
    inner = inner_days(placed)
    tally = np.bincount(counts[inner] if inner.any() else counts.max(keepdims=True))
    common = np.flatnonzero(tally == tally.max()).max()
    pairs, days = np.unique(person * (counts.max() + 1) + counts, return_counts=True)
    whose, count = np.divmod(pairs, counts.max() + 1)
    steady = (days >= 3) & (days >= FEWEST_FULL_DAYS * (np.bincount(person)[whose] - 2))
    usual = np.full(person.max() + 1, common)
    usual[whose[steady]] = count[steady]
    return np.asarray(usual[person])


def lists_missed_beeps(placed: Placed, usual: Ints, answered: Bools, promised: bool | None) -> bool:
    """Whether empty rows fill the days up to a steady number.

    Where the platform promises them, one sign is enough; with neither, they were deleted after the export.
    """
    if promised is False:
        return False
    full, inner = placed.beeps_in_day == usual, inner_days(placed)
    steady = full[inner].mean() >= FEWEST_FULL_DAYS if inner.any() else full.mean() >= 0.5
    signs = [share_empty(placed, answered) >= FEWEST_EMPTY, steady]
    return any(signs) if promised else all(signs)


def share_empty(placed: Placed, answered: Bools) -> float:
    """Of the beeps that have a row."""
    return float(1 - np.logical_or.reduceat(answered[placed.rows], np.flatnonzero(placed.opens_beep)).mean())


def inner_days(placed: Placed) -> Bools:
    """A person's first and last day may be partial."""
    opens = changes(placed.person[placed.day_starts])
    return ~(opens | np.roll(opens, -1))


def merge_resent_beeps(placed: Placed, usual: Ints) -> Placed:
    """On a day with too many rows, one that comes hard on another is the same beep again."""
    extra = placed.beeps_in_day - usual
    if not (extra > 0).any():
        return placed
    gap, is_later = np.diff(placed.place, prepend=0), placed.opens_beep & ~placed.opens_day
    close = is_later & (gap < np.median(gap[is_later]) / 4)
    close &= placed.for_rows(np.add.reduceat(close, placed.day_starts, dtype=np.int64) <= extra)
    original = np.maximum.accumulate(np.where(placed.opens_beep & ~close, np.arange(len(gap)), 0))
    return replace(placed, place=placed.place[original])


def number_by_gaps(placed: Placed, max_gap: float) -> Ints:
    """A longer gap skips a number, so no difference is taken across it."""
    long_gap = np.diff(placed.place, prepend=0) > max_gap * MINUTE
    return placed.count_up(placed.opens_beep.astype(np.int64) + long_gap)


def number_by_schedule(table: RawTable, names: list[str], placed: Placed, usual: Ints, clock: Floats) -> Ints:
    """A full day counts 1, 2, 3. On a day that lacks rows, the time of day tells which beeps are there."""
    beep = placed.count_up(placed.opens_beep)
    absent = placed.for_rows(usual - placed.beeps_in_day)
    if not (absent > 0).any():
        return beep
    sizes, inner = placed.for_rows(usual), placed.for_rows(inner_days(placed))
    several = placed.for_rows(placed.beeps_in_day > 1)
    for size in np.unique(sizes[absent > 0]).tolist():
        short, full = (np.flatnonzero((sizes == size) & kind) for kind in (absent > 0, absent == 0))
        slot, longest = _slots(placed, beep, clock, short, full, size)
        starts = np.flatnonzero(placed.opens_day[short])
        long_gap = ~placed.opens_day[short] & (np.diff(placed.place[short], prepend=0) > longest)
        if (unclear := (slot == 0) & several[short] & (inner[short] | long_gap)).any():
            at = short[first(unclear)]
            reason = f"on a day with {size - absent[at]} of the usual {size} beeps"
            reason += ", and the times do not show which are absent."
            raise table.error("unclear-gaps", int(placed.rows[at]), names, reason, *ASK_FOR_GAP)
        # The numbers skipped so far never fall within a day; the lift keeps the days apart.
        lift = np.repeat(np.arange(len(starts)) * size, run_lengths(starts, len(short)))
        beep[short] += np.maximum.accumulate(np.clip(slot - beep[short], 0, absent[short]) + lift) - lift
    return beep


def _slots(
    placed: Placed, beep: Ints, clock: Floats, short: Ints, full: Ints, size: int
) -> tuple[Ints, float]:
    """The beep in whose window each short day's row lies (0 if windows overlap), and a full day's longest gap."""
    slot = np.zeros(len(short), dtype=np.int64)
    if not len(full):
        return slot, 0
    people = int(placed.person.max()) + 1
    early, late = np.full(people * size, np.inf), np.full(people * size, -np.inf)
    window = placed.person[full] * size + beep[full] - 1
    np.minimum.at(early, window, clock[full])
    np.maximum.at(late, window, clock[full])
    opens, closes = early.reshape(people, size), late.reshape(people, size)
    shared_opens, shared_closes = opens.min(axis=0), closes.max(axis=0)
    shared = np.isinf(opens[:, 0]) | (shared_closes[:-1] < shared_opens[1:]).all()
    opens[shared], closes[shared] = shared_opens, shared_closes
    person = placed.person[short]
    for border in ((closes[:, :-1] + opens[:, 1:]) / 2).T:
        slot += clock[short] > border[person]
    apart = np.asarray((closes[:, :-1] < opens[:, 1:]).all(axis=1))
    longest = np.diff(placed.place[full], prepend=0)[~placed.opens_day[full]].max(initial=0)
    return np.where(apart[person], slot + 1, 0), float(longest)


def check_beeps_a_day(table: RawTable, placed: Placed, beep: Ints) -> None:
    place = table.place(int(placed.rows[beep.argmax()]))
    check_limit(place, "beeps a day", int(beep.max()), "Check `beep` and `time`.")
