"""Placing each answered row at a person, a day and a beep."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary.limits import check_limit
from beepwise.diary.provenance import DUPLICATE, UNPLACED
from beepwise.problems import (
    DiaryError,
    Fix,
    Place,
    PlanError,
)
from beepwise.reading.beeps import counters
from beepwise.reading.beeps.days import read_days, with_whole_nights
from beepwise.reading.beeps.delays import answered_at, late_answers
from beepwise.reading.beeps.duplicates import Twins
from beepwise.reading.beeps.numbering import Numbered, number_beeps
from beepwise.reading.beeps.placed import Placed, changes, place_rows
from beepwise.reading.beeps.strays import refuse_stray_days
from beepwise.reading.beeps.unnamed import Unnamed
from beepwise.reading.cells.values import Coded, first
from beepwise.reading.clock.times import Times
from beepwise.reading.clock.zones import LocalClock
from beepwise.reading.columns import Columns
from beepwise.reading.roles import Roles
from beepwise.reading.table import RawTable
from beepwise.words import quoted


@dataclass(frozen=True, eq=False)
class BeepGrid:
    """The answered rows in the order of person, day and beep."""

    rows: Ints
    day: Ints
    beep: Ints
    """A number skipped at a gap, or an extra beep, can take it past `beeps_per_day`."""
    beeps_per_day: int
    listed: Ints | None
    """As in a `Diary`."""
    notes: list[str]
    left_out: dict[str, int]
    """How many rows with answers were dropped, for each reason."""


class _Beeps(NamedTuple):
    """Rows of the table, and the place of each."""

    rows: Ints
    person: Ints
    day: Ints
    beep: Ints


def build_grid(
    unnamed: Unnamed, clock: LocalClock, roles: Roles, ids: Coded, ratings: Floats, columns: Columns
) -> BeepGrid:
    table, answered = unnamed.table, np.asarray(~np.isnan(ratings).all(axis=1))
    days = read_days(clock, roles, ids, answered, columns.day_start)
    counter, place = _order_within_days(table, roles, days.timed, answered, columns)
    names = list(dict.fromkeys(name for name in (roles.day, *roles.time, counter) if name))
    if roles.person is None and columns.person is None:
        unnamed.refuse_several_people(place_rows(ids.codes, days.day, place))
    days = with_whole_nights(days, clock, roles, ids, names, place)

    placed = place_rows(ids.codes, days.day, place)
    has_answers = answered[placed.rows]
    if not has_answers.any():
        text = f"no row with answers has a day and a beep. Check {quoted(names)}."
        raise DiaryError("no-answers", text, place=table.place())
    if roles.day and days.times is None:
        counters.refuse_wrapping(table, roles.day, placed)
    refuse_stray_days(table, names[0], placed.keep(has_answers), columns.stretch.last_day)
    twins = partial(Twins, unnamed, [roles.person, *names] if roles.person else names, ids.codes)
    rows_of_days = twins(placed.rows, placed.opens_day)
    numbered = number_beeps(rows_of_days, placed, days, counter, answered, roles, columns)

    late, delay_notes = late_answers(clock, roles, days.timed, answered, columns.max_delay)
    kept = np.flatnonzero(has_answers & ~late[placed.rows])
    if not len(kept):
        text = f"every answer came over {columns.max_delay:g} minutes after its beep. Raise `max_delay`."
        raise DiaryError(
            "no-answers", text, place=Place(table.name, option="max_delay"), value=columns.max_delay
        )
    opens_beep = changes(placed.person[kept], placed.day[kept], numbered.beep[kept])
    rows_of_beeps = twins(placed.rows[kept], opens_beep)
    when = partial(answered_at, clock, roles, days.timed, place)
    rows = rows_of_beeps.one_row_a_beep(
        ratings, columns.duplicates, when, is_daily=numbered.beeps_per_day == 1
    )
    beeps = _Beeps(rows, *(each[kept[opens_beep]] for each in (placed.person, placed.day, numbered.beep)))
    if roles.keeps_whole_days and counter:
        beeps = _with_beepless(beeps, answered & np.isnan(place) & ~np.isnan(days.day), ids.codes, days.day)
    left_out = {
        UNPLACED: int(answered.sum() - has_answers.sum()) - (len(beeps.rows) - len(rows)),
        "answered too late": int(has_answers.sum()) - len(kept),
        DUPLICATE: len(kept) - len(rows),
    }

    first_day, opens_diary = np.zeros(len(ids.levels), dtype=np.int64), changes(beeps.person)
    first_day[beeps.person[opens_diary]] = beeps.day[opens_diary]
    day = beeps.day - first_day[beeps.person] + 1
    _check_length(table, names[0], beeps.rows, beeps.person, day)
    return BeepGrid(
        beeps.rows,
        day,
        beeps.beep,
        columns.beeps_per_day or int(numbered.beeps_per_day),
        _listed_days(placed, numbered, first_day),
        [*_zone_notes(columns, days.timed), *days.notes, *numbered.notes, *delay_notes],
        left_out,
    )


def _order_within_days(
    table: RawTable, roles: Roles, times: Times | None, answered: Bools, columns: Columns
) -> tuple[str | None, Floats]:
    """The column of beep numbers, if one is used, and each row's number or else its time."""
    # `max_gap` asks for numbering by time, which overrules a column that is merely called "beep".
    name = roles.beep if columns.beep or columns.max_gap is None else None
    numbers = counters.read_counter(table, name, "beep", answered) if name else None
    has_counter = numbers is not None and not np.isnan(numbers).all()
    _refuse_idle_options(columns, has_times=times is not None, has_counter=has_counter)
    if numbers is not None and has_counter:
        return name, numbers
    return None, times.instant if times else np.zeros(len(table))


def _with_beepless(beeps: _Beeps, is_beepless: Bools, person: Ints, day: Floats) -> _Beeps:
    """A number well past the day's last keeps a row without one out of every pair."""
    rows = np.flatnonzero(is_beepless)
    if not len(rows):
        return beeps
    more = _Beeps(rows, person[rows], day[rows].astype(np.int64), np.full(len(rows), beeps.beep.max() + 2))
    joined = _Beeps(*map(np.append, beeps, more))
    order = np.lexsort((joined.beep, joined.day, joined.person))
    return _Beeps(*(each[order] for each in joined))


def _zone_notes(columns: Columns, times: Times | None) -> list[str]:
    if columns.timezone is None or times is None:
        return []
    if times.offset is None:
        return ["The times are local already, so the time zone changed nothing."]
    return ["Times were moved to the time zone that was given."]


def _listed_days(placed: Placed, numbered: Numbered, first_day: Ints) -> Ints | None:
    if numbered.listed is None:
        return None
    person = placed.person[placed.day_starts]
    listed = np.column_stack([person, placed.day[placed.day_starts] - first_day[person] + 1, numbered.listed])
    return np.asarray(listed[listed[:, 1] >= 1])


def _refuse_idle_options(columns: Columns, *, has_times: bool, has_counter: bool) -> None:
    for option in ("max_gap", "max_delay", "day_starts", "timezone"):
        if getattr(columns, option) is not None and not has_times:
            fixes = Fix("time", when="If a column holds it"), Fix(option, remove=True, when="If not")
            text = f"`{option}` needs each beep's time of day."
            raise PlanError("missing-option", text, *fixes, place=Place(option=option))
    if columns.max_gap is not None and has_counter:
        fixes = Fix("max_gap", remove=True), Fix("beep", remove=True, when="To go by the times instead")
        raise PlanError("conflicting-options", "`max_gap` is for files without beep numbers.", *fixes)


def _check_length(table: RawTable, name: str, rows: Ints, person: Ints, day: Ints) -> None:
    last = int(day.argmax())
    start, end = int(rows[first(person == person[last])]), int(rows[last])
    way_out = (
        f"Here {table.shown(end, [name])}, and in row {table.row_number(start)} {table.shown(start, [name])}."
    )
    check_limit(table.place(end, name), "days in one diary", int(day[last]), f"{way_out} Correct it.")
