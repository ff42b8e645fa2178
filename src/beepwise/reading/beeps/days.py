"""The day that each row belongs to: from a column of day numbers, of dates or of times."""

from dataclasses import dataclass, replace

import numpy as np

from beepwise.arrays import Bools, Floats
from beepwise.problems import (
    DiaryError,
    Fix,
)
from beepwise.reading.beeps import counters, nights
from beepwise.reading.beeps.placed import Placed, is_daily, place_rows
from beepwise.reading.cells.values import Coded
from beepwise.reading.clock.times import Times
from beepwise.reading.clock.zones import LocalClock
from beepwise.reading.roles import Roles

EVENINGS = "An entry in the small hours counts as the evening before's."
IF_DAYS_AND_DATES_DIFFER = (
    Fix("day", remove=True, when="To use the date"),
    Fix("day_starts", example="04:00", when="For beeps after midnight"),
    Fix("where", example=["period=1"], when="To choose one of several periods"),
)


@dataclass(frozen=True, eq=False)
class Days:
    day: Floats
    """For each row, from any origin."""
    times: Times | None
    are_numbered: bool
    """Whether the file numbers the days itself, so that they do not come from dates."""
    start: int | None
    """Seconds after midnight at which a day starts, if the user said so."""
    notes: tuple[str, ...] = ()

    @property
    def timed(self) -> Times | None:
        """The times, if they have a time of day."""
        return self.times if self.times and self.times.has_clock else None


def read_days(clock: LocalClock, roles: Roles, ids: Coded, answered: Bools, start: int | None) -> Days:
    return Days(*_days(clock, roles, ids, answered, start or 0), start)


def with_whole_nights(
    days: Days, clock: LocalClock, roles: Roles, ids: Coded, names: list[str], place: Floats
) -> Days:
    """A daily diary's late entries join their evening. In any other, a day that starts by daylight is refused."""
    if (times := days.timed) is None:
        return days
    by_time = place_rows(ids.codes, days.day, times.instant)
    if not len(by_time.rows):
        return days
    may_move = roles.may_be_daily and not days.are_numbered and days.start is None
    if may_move and (evenings := _as_evening_entries(ids, by_time, times)) is not None:
        days = replace(days, day=evenings, notes=(EVENINGS,))
        by_time = place_rows(ids.codes, evenings, times.instant)
    lacks_zone = clock.may_be_elsewhere(times) and not days.are_numbered
    if roles.may_be_daily and is_daily(by_time, by_time.beeps_in_day):
        if lacks_zone:
            nights.refuse_days_that_need_a_zone(clock.table, names, by_time, times)
    else:
        placed = by_time if place is times.instant else place_rows(ids.codes, days.day, place)
        if len(placed.rows):
            nights.refuse_cut_days(clock.table, names, placed, times, days.start, lacks_zone=lacks_zone)
    return days


def _as_evening_entries(ids: Coded, by_time: Placed, times: Times) -> Floats | None:
    """Each row's day, if this is a daily diary of which some entries were made after midnight."""
    if by_time.beeps_in_day.mean() > 1.5:
        return None
    day = nights.days_of_evening_entries(ids.codes, times)
    moved = place_rows(ids.codes, day, times.instant)
    fits = len(moved.day_starts) >= len(by_time.day_starts) and is_daily(moved, moved.beeps_in_day)
    return day if fits and (day < times.date).any() else None


def _days(
    clock: LocalClock, roles: Roles, ids: Coded, answered: Bools, day_starts: int
) -> tuple[Floats, Times | None, bool]:
    """Each row's day, from any origin; its time, if a column holds any; and whether the file numbers the days."""
    table, times = clock.table, clock.read(*roles.time) if roles.time else None
    if roles.day is None:
        if times is None or not times.has_date:
            text = "no column gives the day. Name one with `day`, or give `time` a column of dates and one of times."
            raise DiaryError("missing-option", text, place=table.place())
        return times.days(day_starts), times, False
    day = counters.read_counter(table, roles.day, "day", answered)
    are_dates = day is None
    if day is None:
        dates = clock.read(roles.day)
        if not dates.has_date:
            raise table.error(
                "unfit-column", 0, [roles.day], "with no date.\nGive `day` a column of days or dates."
            )
        if times is None:
            return dates.days(day_starts), dates, False
        day = dates.date
    if times is None:
        return day, None, not are_dates
    if not times.has_date:
        date = day if are_dates else day + (times.clock < day_starts)
        times = Times(date, times.clock, times.offset)
        if not are_dates:
            counters.refuse_wrapping(table, roles.day, place_rows(ids.codes, day, day))
        return times.days(day_starts), times, not are_dates
    date = times.days(day_starts)
    # A column of dates may follow the calendar past midnight.
    day = np.where(are_dates & (day == times.date), date, day)
    fixes = nights.ASK_FOR_ZONE if clock.may_be_elsewhere(times) else IF_DAYS_AND_DATES_DIFFER
    counters.refuse_contradiction(table, [roles.day, *roles.time], ids.codes, day, date, are_dates, fixes)
    return np.where(are_dates & ~np.isnan(date), date, day), times, not are_dates
