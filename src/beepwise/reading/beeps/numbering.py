"""Numbering the beeps of each day: by a counter, by their times, or as the one entry of a daily diary."""

from dataclasses import dataclass

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary.compliance import day_sizes
from beepwise.problems import (
    Fix,
    Place,
    PlanError,
)
from beepwise.reading.beeps import counters, schedule
from beepwise.reading.beeps.days import Days
from beepwise.reading.beeps.duplicates import CHOOSE_A_FORM, FEWEST_SYSTEMATIC, Twins, how_to_separate
from beepwise.reading.beeps.placed import Placed, is_daily, rare_days, run_lengths
from beepwise.reading.beeps.strays import refuse_stray_beeps
from beepwise.reading.cells.values import first, such_values
from beepwise.reading.clock.times import DAY, MINUTE
from beepwise.reading.columns import Columns
from beepwise.reading.roles import Roles
from beepwise.reading.table import RawTable
from beepwise.words import quoted

MANY_EMPTY = 0.1


@dataclass(frozen=True, eq=False)
class Numbered:
    beep: Ints
    beeps_per_day: int
    notes: list[str]
    listed: Ints | None = None
    """The beeps of each person-day, if the file has rows for the missed ones too."""


def number_beeps(
    twins: Twins,
    placed: Placed,
    days: Days,
    counter: str | None,
    answered: Bools,
    roles: Roles,
    columns: Columns,
) -> Numbered:
    """`counter` names the column of beep numbers, if `placed` is in their order. `twins` are the rows of a day."""
    table, times = twins.unnamed.table, days.timed
    daily = Numbered(np.ones_like(placed.rows), 1, ["Each day is one beep."])
    if counter:
        numbered = _from_counter(table, counter, placed, answered, columns.beeps_per_day)
        last_beeps = np.maximum.reduceat(numbered.beep, placed.day_starts)
        return daily if _is_daily(roles, placed, last_beeps, is_ordered=True) else numbered
    if times is None:
        return _without_order(twins, columns)
    if _is_daily(roles, placed, placed.beeps_in_day, is_ordered=columns.max_gap is not None):
        return daily
    since_day_start = (times.clock[placed.rows] - (days.start or 0)) % DAY
    return _from_times(table, roles, placed, answered, since_day_start, columns)


def _is_daily(roles: Roles, placed: Placed, last_beeps: Ints, *, is_ordered: bool) -> bool:
    """Where whole days are averaged and the order of their entries is known, a second one does no harm."""
    if roles.keeps_whole_days and is_ordered and last_beeps.max() > 1:
        return False
    return roles.may_be_daily and is_daily(placed, last_beeps)


def _without_order(twins: Twins, columns: Columns) -> Numbered:
    """With no beep numbers and no times, a day can have one entry only."""
    table, repeats = twins.unnamed.table, np.flatnonzero(~twins.opens_beep)
    if np.median(run_lengths(np.flatnonzero(twins.opens_beep), len(twins.rows))) > 1:
        row, before = int(twins.rows[repeats[0]]), int(twins.rows[repeats[0] - 1])
        reason = f"as in row {table.row_number(before)}, and nothing orders the beeps of a day."
        fixes = [schedule.NAME_THE_BEEPS, Fix("time", when="If one holds their times")]
        if len(repeats) >= FEWEST_SYSTEMATIC and (separator := twins.separated_by(repeats)):
            remark, fix = how_to_separate(separator)
            reason, fixes = f"{reason}\n{remark}", [fix]
            if not separator.are_dates:
                fixes.append(Fix("beep", separator.name, when="If they number the beeps"))
        raise table.error("unordered-beeps", row, twins.names, reason, *fixes)
    if (columns.beeps_per_day or 1) > 1:
        text = f"`beeps_per_day` is {columns.beeps_per_day}, but no column numbers them."
        raise PlanError("missing-option", text, Fix("beep"), place=Place(option="beeps_per_day"))
    return Numbered(np.ones_like(twins.rows), 1, ["No column numbers the beeps: each day is one beep."])


def _fullest_usual_day(last_beeps: Ints) -> int:
    """The highest number, unless only a rare busy day goes past the one at which days pile up."""
    usual = int(np.sort(last_beeps)[-1 - rare_days(len(last_beeps))])
    is_a_ceiling = (last_beeps == usual).sum() >= 5 * (last_beeps > usual).sum()
    return usual if is_a_ceiling and usual > 1 else int(last_beeps.max())


def _from_counter(
    table: RawTable, name: str, placed: Placed, answered: Bools, declared: int | None
) -> Numbered:
    shift = int(placed.place.min() == 0)
    beep, size = placed.place + shift, 0
    notes = [f'"{name}" starts at 0, so beep 0 was read as the first of the day.'] if shift else []
    runs_on = beep.max() > (declared or 1) and counters.runs_on(placed)
    if runs_on:
        beep, size = counters.restart_daily(table, name, placed, answered, declared)
        notes = [f'"{name}" runs on across days, and was read as {declared or size} beeps a day.']
    schedule.check_beeps_a_day(table, placed, beep)
    last_beeps = np.maximum.reduceat(beep, placed.day_starts)
    if declared is None:
        refuse_stray_beeps(table, name, placed, beep, answered)
    elif (over := beep > declared).any():
        row = int(placed.rows[over].min())
        reason = (
            f"but a day has {declared} beeps counted from {1 - shift}{such_values(over)}.\n"
            "Correct the value or `beeps_per_day`."
        )
        raise table.error("too-many-beeps", row, [name], reason)
    size = size or _fullest_usual_day(last_beeps)
    if declared is None and not runs_on:
        notes.append(f"The beep numbers give {size} beeps a day.")
    unbroken = (placed.beeps_in_day == last_beeps - beep[placed.day_starts] + 1).mean() >= 0.98
    lists_all = unbroken and _lists_missed_beeps(placed, answered, size)
    return Numbered(beep, size, notes, placed.beeps_in_day if lists_all else None)


def _lists_missed_beeps(placed: Placed, answered: Bools, size: int) -> bool:
    """A few empty rows may be answers that were broken off, unless they fill the days up to a schedule."""
    empty, counts = schedule.share_empty(placed, answered), placed.beeps_in_day
    whole = counts[schedule.inner_days(placed)]
    is_steady = len(whole) > 0 and np.isin(whole, day_sizes(counts, size)).mean() >= 0.95
    return bool(empty >= MANY_EMPTY or (empty >= schedule.FEWEST_EMPTY and is_steady))


def _from_times(
    table: RawTable, roles: Roles, placed: Placed, answered: Bools, clock: Floats, columns: Columns
) -> Numbered:
    names, counts = list(roles.time) or [str(roles.day)], placed.beeps_in_day
    rank = placed.count_up(placed.opens_beep)
    schedule.check_beeps_a_day(table, placed, rank)
    usual = schedule.usual_beeps(placed)
    scheduled = schedule.lists_missed_beeps(placed, usual, answered, roles.scheduled)
    if scheduled:
        placed = schedule.merge_resent_beeps(placed, usual)
    size = int(usual.max() if scheduled else counts.max())
    if columns.beeps_per_day and size > columns.beeps_per_day:
        row = int(placed.rows[first(rank == size)])
        reason = f"beep {size} of its day, but `beeps_per_day` is {columns.beeps_per_day}."
        fix = Fix("beeps_per_day", size, when="If so many were sent")
        raise table.error("too-many-beeps", row, names, reason, fix, CHOOSE_A_FORM)
    if columns.max_gap is not None:
        beep = schedule.number_by_gaps(placed, columns.max_gap)
        notes = [f"Beeps of one day count as consecutive if at most {columns.max_gap:g} minutes apart."]
    elif scheduled or size == 1:
        beep = schedule.number_by_schedule(table, names, placed, usual, clock)
        notes = [f"Days and beeps were numbered from {quoted(names)}."]
    else:
        gaps = np.where(placed.opens_day, 0, np.diff(placed.place, prepend=0))
        row = int(placed.rows[gaps.argmax()])
        reason = (
            f"{gaps.max() / MINUTE:.0f} minutes after the row before it in time. "
            "Missed beeps seem to have no rows, so one may lie between."
        )
        raise table.error("unclear-gaps", row, names, reason, *schedule.ASK_FOR_GAP)
    if not scheduled:
        size = _fullest_usual_day(counts)
        if columns.beeps_per_day is None:
            notes.append(f"The fullest days give {size} beeps a day; the true number was not stated.")
    elif odd := int((counts != usual).sum()):
        notes.append(f"{odd} of {len(counts)} days have more or fewer rows than usual ({size} beeps a day).")
    lists_all = scheduled or _lists_missed_beeps(placed, answered, size)
    return Numbered(beep, size, notes, placed.beeps_in_day if lists_all else None)
