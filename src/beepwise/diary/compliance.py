"""How many beeps were due on each day of each diary. Schedules may differ between days and between people."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Ints

WEEK = 7
SHARE_OF_A_SCHEDULE = 0.1
"""A shorter day counts as part of the schedule only if at least this share of all days end there."""
HARDLY_ANYONE = 0.05
ENOUGH_DIARIES = 5


@dataclass(frozen=True, eq=False)
class Calendar:
    """One entry for every day of every diary."""

    person: Ints
    day: Ints
    answered: Ints
    due: Ints


def calendar_of(
    beeps: tuple[Ints, Ints, Ints], lengths: Ints, beeps_per_day: int, listed: Ints | None, *, is_fixed: bool
) -> Calendar:
    """From the answered beeps' person, day and number, and each diary's length in days.

    `listed` is the diary's own. Without it the schedule is judged from the answers, unless it `is_fixed`.
    """
    person, day, beep = beeps
    starts = np.cumsum(lengths) - lengths
    owner = np.repeat(np.arange(len(lengths)), lengths)
    days = np.arange(len(owner)) - starts[owner] + 1
    entry = starts[person] + day - 1
    answered = np.bincount(entry, minlength=len(owner))

    known = np.zeros(len(owner), dtype=np.int64)
    if listed is not None:
        whose, when, count = listed[listed[:, 1] <= lengths[listed[:, 0]]].T
        known[starts[whose] + when - 1] = count
    elif is_fixed:
        known[entry] = beeps_per_day
    else:
        np.maximum.at(known, entry, np.minimum(beep, beeps_per_day))
        known[entry] = _likely_sizes(known, owner, beeps_per_day)[entry]
    known = np.maximum(known, answered)
    due = np.where(known > 0, known, _on_a_silent_day(known, owner, days, beeps_per_day))
    return Calendar(owner, days, answered, np.where(_is_day_off(known > 0, owner, days), 0, due))


def day_sizes(last_beeps: Ints, beeps_per_day: int) -> Ints:
    """The numbers of beeps that a day can have. Days pile up at each, with a valley before the next."""
    ending = np.bincount(np.minimum(last_beeps, beeps_per_day), minlength=beeps_per_day + 1)
    shorter = [
        size
        for size in range(1, beeps_per_day - 1)
        if ending[size] >= max(ending[size - 1], 2 * ending[size + 1] + 3, SHARE_OF_A_SCHEDULE * ending.sum())
        and ending[size + 1] < ending[size + 2 :].max() / 2
    ]
    return np.array([*shorter, beeps_per_day])


def _likely_sizes(last_beep: Ints, owner: Ints, beeps_per_day: int) -> Ints:
    """The shortest scheduled day that holds each day's last answer."""
    has_answers = last_beep > 0
    sizes = day_sizes(last_beep[has_answers], beeps_per_day)
    by_day = sizes[np.searchsorted(sizes, last_beep)]
    if len(sizes) == 1:
        return by_day
    by_person = pd.Series(by_day).groupby(owner).transform("max").to_numpy()
    short_days, of_short_diaries = ((each[has_answers] < beeps_per_day).sum() for each in (by_day, by_person))
    # Where people differ and days do not, the short days of the others are missed evenings.
    return by_person if 2 * of_short_diaries > short_days else by_day


def _on_a_silent_day(known: Ints, owner: Ints, days: Ints, beeps_per_day: int) -> Ints:
    """As many as on the person's other days of that weekday, or else on their usual day."""
    seen = pd.Series(known).where(known > 0).clip(upper=beeps_per_day)
    if seen.min() == beeps_per_day:
        return np.full(len(known), beeps_per_day)
    usual = seen.groupby(owner).transform("median").round()
    return seen.groupby(owner * WEEK + days % WEEK).transform("max").fillna(usual).to_numpy(dtype=np.int64)


def _is_day_off(is_seen: Bools, owner: Ints, days: Ints) -> Bools:
    """Pauses between bursts, and weekdays on which a person was never asked."""
    running = np.bincount(days)
    is_pause = (running >= ENOUGH_DIARIES) & (np.bincount(days, is_seen) <= HARDLY_ANYONE * running)

    weekday, slots = owner * WEEK + days % WEEK, (owner[-1] + 1) * WEEK
    weeks, seen = (np.bincount(weekday, weights, slots).reshape(-1, WEEK) for weights in (None, is_seen))
    is_judged = weeks.min(axis=1) >= 2
    never = (seen == 0) & is_judged[:, None]
    missed_share = 1 - seen.sum(axis=1, keepdims=True) / weeks.sum(axis=1, keepdims=True)
    by_chance = (missed_share**weeks)[is_judged].sum()
    is_weekly = never.any(axis=1).sum() > 0.8 * is_judged.sum() and never.sum() > 2 * by_chance + 1
    return np.asarray(~is_seen & (is_pause[days] | (is_weekly & never.ravel()[weekday])))
