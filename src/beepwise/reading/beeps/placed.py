"""The rows that have a day and a place in it, sorted, and grouped into each person's days."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beepwise.arrays import Bools, Floats, Ints

ENOUGH_DAYS = 5
RARE = 0.025
MOST_DOUBLE_DAYS = 0.1
"""A diary with a second entry on up to this share of its days is still a daily one."""


def changes(*keys: NDArray[Any]) -> Bools:
    """Whether a row opens a run of equal keys."""
    opens = np.zeros(len(keys[0]), dtype=bool)
    opens[:1] = True
    for key in keys:
        opens[1:] |= key[1:] != key[:-1]
    return opens


def run_lengths(starts: Ints, total: int) -> Ints:
    return np.diff(starts, append=total)


@dataclass(frozen=True, eq=False)
class Placed:
    rows: Ints
    """Positions in the table, by person, day and place; twins keep the file's order."""
    person: Ints
    day: Ints
    place: Ints
    """What orders the rows of a day: a beep number or a time in seconds."""

    @cached_property
    def opens_day(self) -> Bools:
        return changes(self.person, self.day)

    @cached_property
    def opens_beep(self) -> Bools:
        return self.opens_day | changes(self.place)

    @cached_property
    def day_starts(self) -> Ints:
        return np.flatnonzero(self.opens_day)

    @cached_property
    def person_starts(self) -> Ints:
        return np.flatnonzero(changes(self.person))

    @cached_property
    def beeps_in_day(self) -> Ints:
        return np.add.reduceat(self.opens_beep, self.day_starts, dtype=np.int64)

    def keep(self, rows: Bools) -> "Placed":
        if rows.all():
            return self
        return Placed(self.rows[rows], self.person[rows], self.day[rows], self.place[rows])

    def for_rows(self, of_days: NDArray[Any]) -> NDArray[Any]:
        """A value for each person-day, repeated for its rows."""
        return np.repeat(of_days, run_lengths(self.day_starts, len(self.rows)))

    def least_of_person(self, values: Ints) -> Ints:
        least = np.minimum.reduceat(values, self.person_starts)
        return np.repeat(least, run_lengths(self.person_starts, len(values)))

    def count_up(self, steps: Ints | Bools) -> Ints:
        """From 1 at each day's first row, rising by each later row's step."""
        total = np.cumsum(steps)
        return np.asarray(total - self.for_rows(total[self.day_starts]) + 1)


def place_rows(person: Ints, day: Floats, place: Floats) -> Placed:
    known = ~np.isnan(day + place)
    rows = np.flatnonzero(known)
    keys = [key if known.all() else key[rows] for key in (person, day, place)]
    people, days, places = (key.astype(np.int64, copy=False) for key in keys)
    if len(rows) and (order := _order(people, days, places)) is not None:
        rows, people, days, places = rows[order], people[order], days[order], places[order]
    return Placed(rows, people, days, places)


def _order(people: Ints, days: Ints, places: Ints) -> Ints | None:
    """None if the rows are in order already. One combined key sorts faster than three, if it fits."""
    day_span, place_span = int(np.ptp(days)) + 1, int(np.ptp(places)) + 1
    if (int(people.max()) + 1) * day_span * place_span >= 2**63:
        return np.asarray(np.lexsort((places, days, people)))
    key = (people * day_span + (days - days.min())) * place_span + (places - places.min())
    return None if (key[1:] >= key[:-1]).all() else np.argsort(key, kind="stable")


def rare_days(days: int) -> int:
    """On so few days, something is an accident and no part of the schedule."""
    return max(1, int(RARE * days)) if days >= ENOUGH_DAYS else 0


def is_daily(placed: Placed, last_beeps: Ints) -> bool:
    """Whether days with a second entry are rare, and nobody's habit."""
    double, person = last_beeps > 1, placed.person[placed.day_starts]
    own = np.bincount(person, double)
    is_habit = (own >= 3) & (2 * own > np.bincount(person))
    most = max(rare_days(len(double)), MOST_DOUBLE_DAYS * len(double))
    return bool(double.sum() <= most and not is_habit.any())
