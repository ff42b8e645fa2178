"""Placing each answered row at a person, a day and a beep."""

import math
import re
import shlex
from dataclasses import dataclass
from numbers import Real

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary import counters, nights, numbering
from beepwise.diary.columns import Columns
from beepwise.diary.duplicates import FEWEST_SYSTEMATIC, Twins, how_to_separate
from beepwise.diary.limits import check_limit
from beepwise.diary.names import quoted
from beepwise.diary.numbering import Numbered
from beepwise.diary.options import check_count
from beepwise.diary.placed import Placed, changes, place_rows, run_lengths
from beepwise.diary.roles import Roles
from beepwise.diary.strays import refuse_stray_days
from beepwise.diary.table import Table
from beepwise.diary.times import DAY, HOUR, MINUTE, Times, shown
from beepwise.diary.unnamed import Unnamed
from beepwise.diary.values import Coded, first, such_values
from beepwise.diary.zones import LocalClock
from beepwise.errors import DiaryError, PlanError

DAILY = "Each day is one beep."
EVENINGS = "An entry in the small hours counts as the evening before's."


@dataclass(frozen=True, eq=False)
class Grid:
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


def build_grid(
    unnamed: Unnamed, clock: LocalClock, roles: Roles, ids: Coded, ratings: Floats, columns: Columns
) -> Grid:
    _check_options(columns)
    table, day_starts = unnamed.table, _day_starts(columns.day_starts)
    answered = np.asarray(~np.isnan(ratings).all(axis=1))
    day, times, has_day_numbers = _days(clock, roles, ids, answered, day_starts)
    timed = times if times and times.has_clock else None
    # --max-gap asks for numbering by time, which overrules a column that is merely called "beep".
    beep_name = roles.beep if columns.beep or columns.max_gap is None else None
    counter = counters.read_counter(table, beep_name, "beep", answered) if beep_name else None
    if counter is not None and np.isnan(counter).all():
        counter = None
    _refuse_idle_options(columns, has_times=timed is not None, has_counter=counter is not None)

    names = list(dict.fromkeys(name for name in (roles.day, *roles.time, beep_name) if name))
    beep_key = [roles.person, *names] if roles.person else names
    place = counter if counter is not None else timed.instant if timed else np.zeros(len(table))
    placed, notes = place_rows(ids.codes, day, place), _zone_notes(columns, timed)
    if not answered[placed.rows].any():
        raise DiaryError(f"{table.name}: no row with answers has a day and a beep. Check {quoted(names)}.")
    if roles.person is None and columns.person is None:
        unnamed.refuse_several_people(placed)
    if roles.day and times is None:
        counters.refuse_wrapping(table, roles.day, placed)
    if timed:
        by_time = placed if counter is None else place_rows(ids.codes, day, timed.instant)
        may_move = roles.may_be_daily and not has_day_numbers and columns.day_starts is None
        if may_move and (evenings := _as_evening_entries(ids, by_time, timed)) is not None:
            day, placed, notes = evenings, place_rows(ids.codes, evenings, place), [*notes, EVENINGS]
        elif not (roles.may_be_daily and numbering.is_daily(by_time, by_time.beeps_in_day)):
            given_start = None if columns.day_starts is None else day_starts
            lacks_zone = clock.may_be_elsewhere(timed) and not has_day_numbers
            nights.refuse_cut_days(table, names, placed, timed, given_start, lacks_zone=lacks_zone)
    has_answers = answered[placed.rows]
    refuse_stray_days(
        table, names[0], placed.keep(has_answers), columns.days if columns.days != "all" else None
    )

    if beep_name and counter is not None:
        numbered = numbering.from_counter(table, beep_name, placed, answered, columns.beeps_per_day)
        if _is_daily(roles, placed, np.maximum.reduceat(numbered.beep, placed.day_starts), is_ordered=True):
            numbered = numbering.once_a_day(placed, DAILY)
    elif timed and _is_daily(roles, placed, placed.beeps_in_day, is_ordered=columns.max_gap is not None):
        numbered = numbering.once_a_day(placed, DAILY)
    elif timed:
        since_start = (timed.clock[placed.rows] - day_starts) % DAY
        numbered = numbering.from_times(table, roles, placed, answered, since_start, columns)
    else:
        numbered = _without_order(Twins(unnamed, beep_key, ids.codes, placed.rows, placed.opens_day), columns)

    late, delay_notes = _late(clock, roles, timed, answered, columns.max_delay)
    kept = np.flatnonzero(has_answers & ~late[placed.rows])
    if not len(kept):
        raise DiaryError(
            f"{table.name}: every answer is later than --max-delay {columns.max_delay}. Raise it."
        )
    opens_beep = changes(placed.person[kept], placed.day[kept], numbered.beep[kept])
    rows = Twins(unnamed, beep_key, ids.codes, placed.rows[kept], opens_beep).one_row_a_beep(
        ratings,
        columns.duplicates,
        lambda: _answered_at(clock, roles, timed, place),
        is_daily=numbered.beeps_per_day == 1,
    )
    beepless = np.zeros(0, dtype=int)
    if roles.keeps_whole_days and counter is not None:
        beepless = np.flatnonzero(answered & np.isnan(counter) & ~np.isnan(day))
    left_out = {
        "no day or beep": int(answered.sum() - has_answers.sum()) - len(beepless),
        "answered later than --max-delay": int(has_answers.sum()) - len(kept),
        "a duplicate": len(kept) - len(rows),
    }
    kept = kept[opens_beep]
    person, days, beep = placed.person[kept], placed.day[kept], numbered.beep[kept]
    if len(beepless):
        # A number well past the day's last keeps such a row out of every pair.
        rows, person = np.append(rows, beepless), np.append(person, ids.codes[beepless])
        days = np.append(days, day[beepless].astype(np.int64))
        beep = np.append(beep, np.full(len(beepless), beep.max() + 2))
        order = np.lexsort((beep, days, person))
        rows, person, days, beep = rows[order], person[order], days[order], beep[order]
    first_day = np.zeros(len(ids.levels), dtype=np.int64)
    first_day[person[changes(person)]] = days[changes(person)]
    days = days - first_day[person] + 1
    _check_length(table, names[0], rows, person, days)
    return Grid(
        rows,
        days,
        beep,
        int(columns.beeps_per_day or numbered.beeps_per_day),
        _listed_days(placed, numbered, first_day),
        notes + numbered.notes + delay_notes,
        {reason: count for reason, count in left_out.items() if count},
    )


def _zone_notes(columns: Columns, times: Times | None) -> list[str]:
    if columns.timezone is None or times is None:
        return []
    if times.offset is None:
        return ["The times are local already, so --timezone changed nothing."]
    return ["Times were moved to the zone that --timezone gives."]


def _as_evening_entries(ids: Coded, by_time: Placed, times: Times) -> Floats | None:
    """Each row's day, if this is a daily diary of which some entries were made after midnight."""
    if not len(by_time.rows) or by_time.beeps_in_day.mean() > 1.5:
        return None
    day = nights.days_of_evening_entries(ids.codes, times)
    moved = place_rows(ids.codes, day, times.instant)
    fits = len(moved.day_starts) >= len(by_time.day_starts) and numbering.is_daily(moved, moved.beeps_in_day)
    return day if fits and (day < times.date).any() else None


def _is_daily(roles: Roles, placed: Placed, last_beeps: Ints, *, is_ordered: bool) -> bool:
    """Where whole days are averaged and the order of their entries is known, a second one does no harm."""
    if roles.keeps_whole_days and is_ordered and last_beeps.max() > 1:
        return False
    return roles.may_be_daily and numbering.is_daily(placed, last_beeps)


def _listed_days(placed: Placed, numbered: Numbered, first_day: Ints) -> Ints | None:
    if numbered.listed is None:
        return None
    person = placed.person[placed.day_starts]
    listed = np.column_stack([person, placed.day[placed.day_starts] - first_day[person] + 1, numbered.listed])
    return np.asarray(listed[listed[:, 1] >= 1])


def _check_options(columns: Columns) -> None:
    if columns.beeps_per_day is not None:
        check_count("--beeps-per-day", columns.beeps_per_day)
        check_limit("--beeps-per-day", "beeps a day", columns.beeps_per_day, "Give fewer.")
    spans: dict[str, object] = {"--max-gap": columns.max_gap, "--max-delay": columns.max_delay}
    for option, minutes in spans.items():
        is_number = isinstance(minutes, Real) and not isinstance(minutes, bool)
        if minutes is not None and not (is_number and 0 < float(str(minutes)) < math.inf):
            raise PlanError(f"{option} is {minutes!r}. Give a number of minutes above 0.")
    if columns.duplicates not in (None, "first", "last"):
        raise PlanError(f"--duplicates is {columns.duplicates!r}. Give first or last.")
    if columns.date_order not in (None, "dmy", "mdy", "ymd"):
        raise PlanError(f"--date-order is {columns.date_order!r}. Give dmy, mdy or ymd.")


def _day_starts(option: str | None) -> int:
    """Seconds after midnight."""
    if option is None:
        return 0
    match = re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(:00)?", str(option).strip())
    if not match:
        raise PlanError(f"--day-starts is {option!r}. Give a time of day, such as 04:00.")
    return int(match[1]) * HOUR + int(match[2]) * MINUTE


def _refuse_idle_options(columns: Columns, *, has_times: bool, has_counter: bool) -> None:
    given = {
        "--max-gap": columns.max_gap,
        "--max-delay": columns.max_delay,
        "--day-starts": columns.day_starts,
        "--timezone": columns.timezone,
    }
    for option, value in given.items():
        if value is not None and not has_times:
            raise PlanError(f"{option} needs each beep's time of day. Name it with --time, or drop {option}.")
    if columns.max_gap is not None and has_counter:
        raise PlanError("--max-gap is for files without beep numbers. Drop either --max-gap or --beep.")


def _days(
    clock: LocalClock, roles: Roles, ids: Coded, answered: Bools, day_starts: int
) -> tuple[Floats, Times | None, bool]:
    """Each row's day, from any origin; its time, if a column holds any; and whether the file numbers the days."""
    table, times = clock.table, clock.read(*roles.time) if roles.time else None
    if roles.day is None:
        if times is None or not times.has_date:
            raise DiaryError(
                f"{table.name}: no column gives the day. Name one with --day, or give --time DATE,TIME."
            )
        return times.days(day_starts), times, False
    day = counters.read_counter(table, roles.day, "day", answered)
    are_dates = day is None
    if day is None:
        dates = clock.read(roles.day)
        if not dates.has_date:
            raise table.error(0, f"{shown(table, [roles.day], 0)}. Give --day a column of days or dates.")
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
    way_out = (
        "Leave out --day to use the date. For beeps after midnight, add --day-starts 04:00; "
        "for several periods, choose one with --where COL=VALUE."
    )
    if clock.may_be_elsewhere(times):
        way_out = f"The times are in UTC. {nights.ASK_FOR_ZONE}"
    counters.refuse_contradiction(table, [roles.day, *roles.time], ids.codes, day, date, are_dates, way_out)
    return day if not are_dates else np.where(np.isnan(date), day, date), times, not are_dates


def _without_order(twins: Twins, columns: Columns) -> Numbered:
    """With no beep numbers and no times, a day can have one entry only."""
    table, repeats = twins.unnamed.table, np.flatnonzero(~twins.opens_beep)
    if np.median(run_lengths(np.flatnonzero(twins.opens_beep), len(twins.rows))) > 1:
        row, before = int(twins.rows[repeats[0]]), int(twins.rows[repeats[0] - 1])
        way_out = "Name their numbers with --beep or their times with --time."
        if len(repeats) >= FEWEST_SYSTEMATIC and (separator := twins.separated_by(repeats)):
            way_out = how_to_separate(separator)
            if not separator.are_dates:
                way_out += f" If they number the beeps, add --beep {shlex.quote(separator.name)}."
        raise table.error(
            row,
            f"{shown(table, twins.names, row)}, as in row {table.row_number(before)}, and nothing orders the beeps "
            f"of a day.\n{way_out}",
        )
    if (columns.beeps_per_day or 1) > 1:
        raise PlanError(
            f"--beeps-per-day is {columns.beeps_per_day}, but no column numbers them. Add --beep."
        )
    return Numbered(np.ones_like(twins.rows), 1, ["No column numbers the beeps: each day is one beep."])


def _late(
    clock: LocalClock, roles: Roles, times: Times | None, answered: Bools, max_delay: float | None
) -> tuple[Bools, list[str]]:
    table = clock.table
    if max_delay is None or times is None:
        return np.zeros(len(table), dtype=bool), []
    if roles.response_time is None or roles.response_time in roles.time:
        raise PlanError(
            "--max-delay needs two columns: the scheduled time as --time, and --response-time. Name both."
        )
    response = clock.read(roles.response_time)
    if not response.has_clock:
        raise DiaryError(f'{table.name}: "{roles.response_time}" has no time of day. Check --response-time.')
    delay = response.seconds_after(times)
    if (early := answered & (delay < -5 * MINUTE)).sum() > answered.sum() / 10:
        raise table.error(
            first(early),
            f"{shown(table, [*roles.time, roles.response_time], first(early))}: an answer before its beep"
            f"{such_values(early)}.\nCheck that --time and --response-time are in one time zone.",
        )
    unknown = int((answered & np.isnan(delay)).sum())
    notes = [f"--max-delay could not be applied to {unknown} answers that lack a time."] if unknown else []
    return delay > max_delay * MINUTE, notes


def _answered_at(clock: LocalClock, roles: Roles, times: Times | None, place: Floats) -> Floats:
    """For each row, a number that is lower for the earlier of two answers to one beep."""
    if roles.response_time is None:
        return times.instant if times else place
    response = clock.read(roles.response_time)
    if response.has_date:
        return response.instant
    return times.instant + response.seconds_after(times) if times else response.clock


def _check_length(table: Table, name: str, rows: Ints, person: Ints, day: Ints) -> None:
    last = int(day.argmax())
    start, end = int(rows[first(person == person[last])]), int(rows[last])
    check_limit(
        f"{table.name}, rows {table.row_number(start)} and {table.row_number(end)}",
        "days in one diary",
        int(day[last]),
        f"In one, {shown(table, [name], start)}; in the other, {shown(table, [name], end)}. Correct it.",
    )
