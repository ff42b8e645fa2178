"""Columns that number the days or the beeps."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Floats, Ints
from beepwise.problems import (
    Fix,
)
from beepwise.reading.beeps.placed import Placed, changes, run_lengths
from beepwise.reading.cells.values import coded, first, such_values
from beepwise.reading.table import RawTable

LARGEST_DAY, LARGEST_BEEP = 1_000_000, 1_000_000_000
MISSING_CODES = {"day": (-999, -99, 999, 9999), "beep": (99, 999, 9999)}


def read_counter(table: RawTable, name: str, role: str, answered: Bools) -> Floats | None:
    """Whole numbers, with NaN where there is none; None for a day column that holds dates."""
    cells = table.cells[name]
    if role == "day" and cells.dtype.kind == "M":
        return None
    if cells.dtype.kind in "iuf":
        numbers = cells.to_numpy(float, na_value=np.nan)
        given = ~np.isnan(numbers)
    else:
        column = coded(table, name)
        numbers, given = column.numbers(), ~column.gaps
    if role == "day" and (given & ~(numbers <= LARGEST_DAY)).sum() > given.sum() / 2:
        return None
    least, most = (-LARGEST_DAY, LARGEST_DAY) if role == "day" else (0, LARGEST_BEEP)
    usable = (numbers == np.floor(numbers)) & (numbers >= least) & (numbers <= most)
    distinct = pd.unique(numbers[usable])
    for code in MISSING_CODES[role]:
        if code in distinct and (np.abs(distinct - code) <= 30).sum() == 1 < len(distinct):
            usable &= numbers != code
    if (wrong := answered & given & ~usable).any():
        reason = (
            f"not a {role} number{such_values(wrong)}.\n"
            f"Correct or empty the cell, or give `{role}` a column that counts 1, 2, 3 and so on."
        )
        raise table.error("not-a-counter", first(wrong), [name], reason)
    return np.where(usable, numbers, np.nan)


def refuse_wrapping(table: RawTable, name: str, placed: Placed) -> None:
    """A day of the year or month shows as diaries that touch both ends of it and have a hole between."""
    person, day = placed.person[placed.day_starts], placed.day[placed.day_starts]
    if day.min() < 0 or day.max() > 366:
        return
    opens = changes(person)
    starts = np.flatnonzero(opens)
    step = np.where(opens, 0, np.diff(day, prepend=0))
    low, high, hole = day[starts], np.maximum.reduceat(day, starts), np.maximum.reduceat(step, starts)
    if day.max() > 31:
        period, wraps = "year", (low + 365 - high <= 14) & (hole > 30)
    else:
        # One person can pause in a month-long study, so all who reach both ends must have the hole.
        period, wraps = "month", (low == 1) & (high >= 30)
        wraps &= (hole[wraps] >= 10).all()
    # Where as many unbroken diaries start on day 1, the days count from each person's own start.
    if wraps.sum() > ((low <= 1) & (hole < 10)).sum():
        whose = first(wraps)
        at = starts[whose] + first(step[starts[whose] :] == hole[whose])
        row = int(placed.rows[placed.day_starts[at]])
        reason = (
            f"a jump from {day[at - 1]}, like a day of the {period} that wraps round.\n"
            "If these are days of the study, add 1000 to all."
        )
        fix = Fix("time", when="If not, to name a column of dates in place of `day`")
        raise table.error("wrapping-days", row, [name], reason, fix)


def refuse_contradiction(
    table: RawTable,
    names: list[str],
    person: Ints,
    day: Floats,
    date: Floats,
    are_dates: bool,
    fixes: Sequence[Fix],
) -> None:
    """Each person's day numbers must keep step with the calendar."""
    lead = day - date
    usual = 0 if are_dates else pd.Series(lead).groupby(person).transform("median").round().to_numpy()
    if (wrong := np.abs(lead - usual) > 0).any():
        reason = f"so the day contradicts the date or wraps round{such_values(wrong)}."
        raise table.error("day-against-date", first(wrong), names, reason, *fixes)


def runs_on(placed: Placed) -> bool:
    """Whether the beep numbers keep rising from one day to the next."""
    mornings = placed.day_starts[~changes(placed.person[placed.day_starts])]
    return len(mornings) > 0 and bool((placed.place[mornings] > placed.place[mornings - 1]).mean() > 0.9)


def restart_daily(
    table: RawTable, name: str, placed: Placed, answered: Bools, declared: int | None
) -> tuple[Ints, int]:
    """The beeps within their days, and the beeps a day, from a counter that runs on."""
    count, day = placed.place - int(placed.place.min() > 0), placed.day
    widest = int((np.maximum.reduceat(count, placed.day_starts) - count[placed.day_starts]).max()) + 1
    sizes = [size for size in ([declared] if declared else _likely_sizes(placed)) if size >= widest]
    for size in sizes:
        lead = count // size - day
        if (lead == placed.least_of_person(lead)).all():
            return count % size + 1, size

    unbroken = (np.diff(count)[~changes(placed.person)[1:]] <= 1).all()
    for size in sizes:
        # A counter that began in the middle of a day.
        beep = count - size * day
        beep -= placed.least_of_person(beep) - 1
        if beep.max() <= size:
            return beep, size
    if unbroken and answered[placed.rows].all():
        reason = (
            "and runs on across days of unequal length without a skip, so it counts answers and hides missed "
            "beeps.\nIn place of `beep`, give `time` and `max_gap`."
        )
        raise table.error("unfit-column", int(placed.rows[-1]), [name], reason)
    return count - placed.for_rows(count[placed.day_starts]) + 1, widest


def _likely_sizes(placed: Placed) -> list[int]:
    """The whole numbers nearest to the counter's rise a day."""
    lengths = run_lengths(placed.person_starts, len(placed.rows))
    middle = np.add.reduceat(placed.day, placed.person_starts) / lengths
    day = placed.day - np.repeat(middle, lengths)
    rise = float((day * placed.place).sum() / (day * day).sum())
    return sorted(range(round(rise) - 3, round(rise) + 4), key=lambda size: abs(size - rise))
