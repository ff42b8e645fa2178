"""Placing each answered row at a person, a day and a beep."""

import math
import re
from dataclasses import dataclass
from numbers import Real

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary import counters, schedule
from beepwise.diary.columns import Columns
from beepwise.diary.duplicates import one_row_a_beep
from beepwise.diary.limits import check_limit
from beepwise.diary.names import quoted
from beepwise.diary.options import check_count
from beepwise.diary.placed import Placed, changes, place_rows, run_lengths
from beepwise.diary.roles import Roles
from beepwise.diary.table import Table
from beepwise.diary.times import DAY, HOUR, MINUTE, Times, read_times, shown
from beepwise.diary.values import Coded, first, such_values
from beepwise.errors import DiaryError, PlanError


@dataclass(frozen=True, eq=False)
class Grid:
    """The answered rows in the order of person, day and beep."""

    rows: Ints
    day: Ints
    beep: Ints
    """Where it comes from times, a number skipped at a gap or an extra beep can take it past `beeps_per_day`."""
    beeps_per_day: int
    notes: list[str]
    left_out: dict[str, int]
    """How many rows with answers were dropped, for each reason."""


@dataclass(frozen=True, eq=False)
class Numbered:
    beep: Ints
    beeps_per_day: int
    notes: list[str]


def build_grid(table: Table, roles: Roles, ids: Coded, ratings: Floats, columns: Columns) -> Grid:
    _check_options(columns)
    day_starts = _day_starts(columns.day_starts)
    answered = np.asarray(~np.isnan(ratings).all(axis=1))
    day, times = _days(table, roles, ids, answered, day_starts)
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
    placed = place_rows(ids.codes, day, place)
    has_answers = answered[placed.rows]
    if not has_answers.any():
        raise DiaryError(f"{table.name}: no row with answers has a day and a beep. Check {quoted(names)}.")
    if roles.day and times is None:
        counters.refuse_wrapping(table, roles.day, placed)
    if timed and columns.day_starts is None:
        schedule.refuse_cut_evenings(table, names, placed, timed)
    if beep_name and counter is not None:
        numbered = _from_counter(table, beep_name, placed, answered, columns.beeps_per_day)
    elif timed:
        clock = timed.clock[placed.rows] - day_starts
        numbered = _from_times(table, roles, placed, answered, clock + DAY * (clock < 0), columns)
    else:
        numbered = _once_a_day(table, beep_key, placed, columns)

    late, delay_notes = _late(table, roles, timed, answered, columns.max_delay)
    kept = np.flatnonzero(has_answers & ~late[placed.rows])
    if not len(kept):
        raise DiaryError(
            f"{table.name}: every answer is later than --max-delay {columns.max_delay}. Raise it."
        )
    opens_beep = changes(placed.person[kept], placed.day[kept], numbered.beep[kept])
    rows = one_row_a_beep(
        table,
        beep_key,
        placed.rows[kept],
        opens_beep,
        ratings,
        columns.duplicates,
        lambda: _answered_at(table, roles, timed),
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
    places = [rows, placed.person[kept], placed.day[kept], numbered.beep[kept]]
    if len(beepless):
        # A number well past the day's last keeps such a row out of every pair.
        more = [beepless, ids.codes[beepless], day[beepless], np.full(len(beepless), places[3].max() + 2)]
        places = [np.concatenate(both).astype(np.int64) for both in zip(places, more, strict=True)]
        order = np.lexsort(places[:0:-1])
        places = [each[order] for each in places]
    return Grid(
        places[0],
        _from_first_answer(table, names, places[0], places[1], places[2]),
        places[3],
        int(columns.beeps_per_day or numbered.beeps_per_day),
        numbered.notes + delay_notes,
        {reason: count for reason, count in left_out.items() if count},
    )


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
    }
    for option, value in given.items():
        if value is not None and not has_times:
            raise PlanError(f"{option} needs each beep's time of day. Name it with --time, or drop {option}.")
    if columns.max_gap is not None and has_counter:
        raise PlanError("--max-gap is for files without beep numbers. Drop either --max-gap or --beep.")


def _days(
    table: Table, roles: Roles, ids: Coded, answered: Bools, day_starts: int
) -> tuple[Floats, Times | None]:
    """Each row's day, from any origin, and its time if a column holds dates or times."""
    times = read_times(table, list(roles.time), roles.date_order) if roles.time else None
    if roles.day is None:
        if times is None or not times.has_date:
            raise DiaryError(
                f"{table.name}: no column gives the day. Name one with --day, or give --time DATE,TIME."
            )
        return times.days(day_starts), times
    day = counters.read_counter(table, roles.day, "day", answered)
    are_dates = day is None
    if day is None:
        dates = read_times(table, [roles.day], roles.date_order)
        if not dates.has_date:
            raise table.error(0, f"{shown(table, [roles.day], 0)}. Give --day a column of days or dates.")
        if times is None:
            return dates.days(day_starts), dates
        day = dates.date
    if times is None:
        return day, None
    if not times.has_date:
        date = day if are_dates else day + (times.clock < day_starts)
        times = Times(date, times.clock, times.offset)
        if not are_dates:
            counters.refuse_wrapping(table, roles.day, place_rows(ids.codes, day, day))
        return times.days(day_starts), times
    date = times.days(day_starts)
    # A column of dates may follow the calendar past midnight.
    day = np.where(are_dates & (day == times.date), date, day)
    counters.refuse_contradiction(table, [roles.day, *roles.time], ids.codes, day, date, are_dates)
    return day if not are_dates else np.where(np.isnan(date), day, date), times


def _from_counter(table: Table, name: str, placed: Placed, answered: Bools, declared: int | None) -> Numbered:
    shift = int(placed.place.min() == 0)
    beep = placed.place + shift
    notes = [f'"{name}" starts at 0, so beep 0 was read as the first of the day.'] if shift else []
    highest = int(beep.max())
    if highest > (declared or 1) and counters.runs_on(placed):
        beep, highest = counters.restart_daily(table, name, placed, answered, declared)
        notes = [f'"{name}" runs on across days, and was read as {declared or highest} beeps a day.']
    elif declared is None:
        notes.append(f"The highest beep number gives {highest} beeps a day.")
    schedule.check_beeps_a_day(table, placed, beep)
    if declared and (over := beep > declared).any():
        row = int(placed.rows[over].min())
        raise table.error(
            row,
            f"{shown(table, [name], row)}, but a day has {declared} beeps counted from {1 - shift}"
            f"{such_values(over)}.\nCorrect the value or --beeps-per-day.",
        )
    return Numbered(beep, highest, notes)


def _from_times(
    table: Table, roles: Roles, placed: Placed, answered: Bools, clock: Floats, columns: Columns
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
        raise table.error(
            row,
            f"{shown(table, names, row)}, beep {size} of its day, but --beeps-per-day is "
            f"{columns.beeps_per_day}.\nCorrect that, or choose one form with --where COL=VALUE.",
        )
    if columns.max_gap is not None:
        beep = schedule.number_by_gaps(placed, columns.max_gap)
        notes = [f"Beeps of one day count as consecutive if at most {columns.max_gap:g} minutes apart."]
    elif scheduled or size == 1:
        beep = schedule.number_by_schedule(table, names, placed, usual, clock)
        notes = [f"Days and beeps were numbered from {quoted(names)}."]
    else:
        gaps = np.where(placed.opens_day, 0, np.diff(placed.place, prepend=0))
        row = int(placed.rows[gaps.argmax()])
        raise table.error(
            row,
            f"{shown(table, names, row)}, {gaps.max() / MINUTE:.0f} minutes after the row before it in time. "
            "Missed beeps seem to have no rows, so one may lie between.\n"
            "Add --max-gap MINUTES, the longest time between consecutive beeps, or name --beep.",
        )
    if not scheduled and columns.beeps_per_day is None:
        notes.append(f"The fullest day gives {size} beeps a day; --beeps-per-day sets the true number.")
    if scheduled and (odd := int((counts != usual).sum())):
        notes.append(f"{odd} of {len(counts)} days have more or fewer rows than usual ({size} beeps a day).")
    return Numbered(beep, size, notes)


def _once_a_day(table: Table, names: list[str], placed: Placed, columns: Columns) -> Numbered:
    repeats = ~placed.opens_day
    mostly_single = np.median(run_lengths(placed.day_starts, len(repeats))) == 1
    if repeats.any() and not (columns.duplicates and mostly_single):
        row, before = (int(placed.rows[first(repeats) - back]) for back in (0, 1))
        raise table.error(
            row,
            f"{shown(table, names, row)}, as in row {table.row_number(before)}, and nothing orders the beeps "
            "of a day.\nName their numbers with --beep or their times with --time."
            + " In a daily diary, add --duplicates first or last."
            * bool(mostly_single),
        )
    if (columns.beeps_per_day or 1) > 1:
        raise PlanError(
            f"--beeps-per-day is {columns.beeps_per_day}, but no column numbers them. Add --beep."
        )
    return Numbered(np.ones_like(placed.rows), 1, ["No column numbers the beeps: each day is one beep."])


def _late(
    table: Table, roles: Roles, times: Times | None, answered: Bools, max_delay: float | None
) -> tuple[Bools, list[str]]:
    if max_delay is None or times is None:
        return np.zeros(len(table), dtype=bool), []
    if roles.response_time is None or roles.response_time in roles.time:
        raise PlanError(
            "--max-delay needs two columns: the scheduled time as --time, and --response-time. Name both."
        )
    response = read_times(table, [roles.response_time], roles.date_order)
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


def _answered_at(table: Table, roles: Roles, times: Times | None) -> Floats:
    """What puts twins in order."""
    if roles.response_time is None:
        return times.instant if times else np.zeros(len(table))
    response = read_times(table, [roles.response_time], roles.date_order)
    if response.has_date:
        return response.instant
    return times.instant + response.seconds_after(times) if times else response.clock


def _from_first_answer(table: Table, names: list[str], rows: Ints, person: Ints, day: Ints) -> Ints:
    starts = np.flatnonzero(changes(person))
    day = day - np.repeat(day[starts], run_lengths(starts, len(day))) + 1
    last = int(day.argmax())
    start, end = int(rows[first(person == person[last])]), int(rows[last])
    check_limit(
        f"{table.name}, rows {table.row_number(start)} and {table.row_number(end)}",
        "days in one diary",
        int(day[last]),
        f"In one, {shown(table, names[:1], start)}; in the other, {shown(table, names[:1], end)}. Correct it.",
    )
    return day
