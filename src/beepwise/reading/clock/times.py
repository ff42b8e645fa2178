"""From a column of text, numbers or date cells to dates and clock times."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from beepwise.arrays import Floats, Ints
from beepwise.problems import (
    DiaryError,
    Fix,
)
from beepwise.reading.cells.values import EMPTY, first
from beepwise.reading.clock.dates import NO_TIME, Refusal, days_since_1970, read_dates
from beepwise.reading.table import RawTable
from beepwise.words import as_text

MINUTE, HOUR, DAY = 60, 3_600, 86_400
FIRST_REAL_DAY, LAST_REAL_DAY = days_since_1970(1971, 1, 1), days_since_1970(2100, 1, 1)
"""Outside these lie the placeholders: the day zero of Unix, Stata, Excel or SPSS, and the year 9999."""

COUNTS = ((DAY, 0), (DAY * 1_000, 0), (1, -25_569), (DAY, -141_428))
"""Units a day, and day zero: epoch seconds, epoch milliseconds, Excel's days, SPSS's seconds."""

ZONE_HOURS = {
    "Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2,
    "EET": 2, "EEST": 3, "MSK": 3, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip

_DATE_AND_HOUR = re.compile(r"(?:(.*?)[\sT,_]+)?([0-9]{1,2}):")
_AFTER_HOUR = re.compile(
    r"(?P<minute>[0-5][0-9])(?::(?P<second>[0-5][0-9]))?\s*(?:(?P<half>[AP])\.?M\b\.?)?\s*"
    r"(?P<zone>[A-Z]{1,5}|[A-Z]+/[A-Z_/]+)?\s*"
    r"(?:(?P<sign>[+-])(?P<hours>[0-9]{1,2}):?(?P<minutes>[0-9]{2})?(?:\s*\(?[A-Z]{3,5}\)?)?)?"
)


@dataclass(frozen=True, eq=False)
class Times:
    """What the calendar and the clock on the wall showed at each row; NaN where that is not given."""

    date: Floats
    """Days since 1970."""
    clock: Floats
    """Seconds since midnight."""
    offset: Floats | None = None
    """Seconds ahead of UTC, if every time says so."""

    @cached_property
    def has_date(self) -> bool:
        return not np.isnan(self.date).all()

    @cached_property
    def has_clock(self) -> bool:
        return bool((self.clock > 0).any())

    @cached_property
    def is_utc(self) -> bool:
        """Such times do not show what the clock said where they were taken."""
        if self.offset is None or not (self.has_date and self.has_clock):
            return False
        return not np.nan_to_num(self.offset).any()

    @cached_property
    def wall(self) -> Floats:
        return self.date * DAY + self.clock

    @cached_property
    def instant(self) -> Floats:
        """Seconds that run on evenly when the clocks change."""
        return self.wall if self.offset is None else self.wall - self.offset

    def days(self, day_starts: int) -> Floats:
        return self.date - (self.clock < day_starts) if day_starts else self.date

    def seconds_after(self, earlier: "Times") -> Floats:
        if not self.has_date:
            # A clock time a little before the beep is a clock that is off, not an answer a day late.
            return (self.clock - earlier.clock + HOUR) % DAY - HOUR
        if self.offset is None or earlier.offset is None:
            return self.wall - earlier.wall
        return self.instant - earlier.instant


def read_times(table: RawTable, names: list[str], order: str | None) -> Times:
    """The times in one column, or in a column of dates and one of clock times."""
    columns = [_read_column(table, name, order) for name in names]
    for name, column in zip(names, columns, strict=True):
        if not (column.has_date or column.has_clock):
            text = f'"{name}" holds no date or time. Name another column.'
            raise DiaryError("unfit-column", text, place=table.place(column=name))
    if len(columns) == 1:
        return columns[0]
    dates, clocks = columns
    if not dates.has_date or (clocks.has_date and not clocks.has_clock):
        raise table.error(
            "unfit-column",
            0,
            names,
            "not a date and its time.\nGive `time` the date column, then the time column.",
        )
    return Times(dates.date, clocks.clock, clocks.offset)


def _read_column(table: RawTable, name: str, order: str | None) -> Times:
    def refuse(row: int, reason: str, *fixes: Fix) -> DiaryError:
        return table.error("unclear-date" if fixes else "not-a-time", row, [name], reason, *fixes)

    cells = table.cells[name]
    if cells.dtype.kind == "M":
        times = from_date_cells(cells)
    elif cells.dtype.kind == "m":
        times = _from_numbers(cells.dt.total_seconds().to_numpy(float, na_value=np.nan) / DAY, refuse)
    elif cells.dtype.kind in "iuf":
        times = _from_numbers(cells.to_numpy(float, na_value=np.nan), refuse)
    else:
        times = _from_text(_texts(cells), order, refuse)
    real = (times.date >= FIRST_REAL_DAY) & (times.date < LAST_REAL_DAY)
    return Times(np.where(real, times.date, np.nan), times.clock, times.offset)


def _from_seconds(seconds: Floats, offset: Floats | None = None) -> Times:
    seconds = np.round(seconds)
    date = np.floor(seconds / DAY)
    return Times(date, seconds - date * DAY, offset)


def from_date_cells(cells: "pd.Series[Any]") -> Times:
    def seconds(moments: "pd.Series[Any]") -> Floats:
        whole = moments.to_numpy("datetime64[ms]")
        return np.where(np.isnat(whole), np.nan, whole.view(np.int64) / 1_000)

    if cells.dt.tz is None:
        return _from_seconds(seconds(cells))
    wall = seconds(cells.dt.tz_localize(None))
    return _from_seconds(wall, np.round(wall - seconds(cells.dt.tz_convert("UTC").dt.tz_localize(None))))


def _from_numbers(numbers: Floats, refuse: Refusal) -> Times:
    """The size of the numbers tells their unit: no two units give a date in the same century."""
    given = numbers > 1
    if not given.any():
        fraction = np.where(numbers >= 0, numbers, np.nan)
        return Times(np.full(len(numbers), np.nan), np.round(fraction * DAY) % DAY)
    typical, offset = np.quantile(numbers[given], 0.5, method="higher"), None
    if 1971_01_01 <= typical < 2100_01_01:
        codes, distinct = pd.factorize(np.where(given & (numbers != 1970_01_01), numbers, np.nan))
        days = np.array([*map(_packed_date, distinct.tolist()), np.nan])[codes]
        given = codes >= 0
    else:
        fits = [(unit, zero) for unit, zero in COUNTS if 5 * 365 < typical / unit + zero < LAST_REAL_DAY]
        if not fits:
            raise refuse(first(numbers == typical), NO_TIME)
        unit, zero = fits[0]
        days = numbers / unit + zero
        offset = None if zero else np.zeros(len(numbers))  # Epoch times are UTC.
        given &= (numbers > 2 * unit) & (np.abs(days) > 1)
    if (wrong := given & ~((days >= FIRST_REAL_DAY) & (days < LAST_REAL_DAY))).any():
        raise refuse(first(wrong), f"not a date like {as_text(float(typical))}.\nCorrect or empty the cell.")
    return _from_seconds(np.where(given, days, np.nan) * DAY, offset)


def _packed_date(number: float) -> float:
    if not number.is_integer():
        return math.nan
    return days_since_1970(int(number) // 10_000, int(number) // 100 % 100, int(number) % 100)


def _texts(cells: "pd.Series[Any]") -> Any:
    """An Arrow array, with null for an empty cell."""
    if pd.api.types.infer_dtype(cells) == "string":
        texts = pa.array(cells, pa.large_string(), from_pandas=True)
    else:
        codes, distinct = pd.factorize(cells)
        texts = pa.array(map(as_text, distinct.tolist()), pa.large_string())
        texts = texts.take(pa.array(codes, mask=codes < 0))
    texts = pc.utf8_trim_whitespace(texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts)
    empty = pc.is_in(pc.ascii_lower(texts), pa.array([*EMPTY, "nat"], pa.large_string()))
    return pc.if_else(empty, pa.scalar(None, pa.large_string()), texts)


def _from_text(texts: Any, order: str | None, refuse: Refusal) -> Times:
    try:
        # A failing cast is slow, so a few cells go first.
        pc.cast(texts.drop_null()[:100], pa.float64())
        numbers = pc.cast(texts, pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return _from_words(texts.fill_null(""), order, refuse)
    return _from_numbers(numbers, refuse)


def _from_words(texts: Any, order: str | None, refuse: Refusal) -> Times:
    """Times are nearly all distinct, but what stands before and after their first colon is not."""
    pieces = pc.split_pattern(texts, ":", max_splits=1)
    starts = pieces.offsets.to_numpy()
    has_colon = np.diff(starts) == 2
    heads = pieces.values.take(starts[:-1]).dictionary_encode()
    tails = pieces.values.take(pa.array(starts[1:] - 1, mask=~has_colon)).fill_null("00").dictionary_encode()
    whole_seconds = pc.replace_substring_regex(tails.dictionary, r"^(\d\d:\d\d)[.,]\d+", r"\1")
    whole_seconds = whole_seconds.dictionary_encode()
    tail = whole_seconds.indices.to_numpy()[tails.indices.to_numpy()]
    # "14" is an hour only before a colon, so each head counts twice: with one (odd) and without (even).
    head, kinds = pd.factorize(heads.indices.to_numpy() * 2 + has_colon)

    head_texts = heads.dictionary.to_pylist()
    split = [_date_and_hour(head_texts[kind // 2], has_colon=kind % 2 == 1) for kind in kinds.tolist()]
    date_of_head, dates = pd.factorize(np.array([date for date, _ in split], dtype=object))
    hour = np.array([hour for _, hour in split])[head]
    after = np.array([_after_hour(text) for text in whole_seconds.dictionary.to_pylist()])
    seconds, half, offset = (column[tail] for column in after.T)
    twelve = ~np.isnan(half)
    if (wrong := has_colon & (np.isnan(seconds) | ~(hour <= np.where(twelve, 12, 23)))).any():
        raise refuse(first(wrong), NO_TIME)
    if twelve.any():
        hour = np.where(twelve, hour % 12 + half, hour)

    which: Ints = date_of_head[head]
    date = read_dates(dates.tolist(), order, lambda at, *why: refuse(first(which == at), *why))[which]
    dated = ~np.isnan(date)
    if dated.any() and (bare := has_colon & (dates == "")[which]).any():
        raise refuse(first(bare), "a time without a date, unlike other rows.\nAdd the date.")
    # Some programs write midnight as the date alone.
    clock = np.where(has_colon, hour * HOUR + seconds, np.where(dated, 0, np.nan))
    zoned = not np.isnan(offset[dated if dated.any() else has_colon]).any()
    return Times(date, clock, offset if zoned else None)


def _date_and_hour(text: str, *, has_colon: bool) -> tuple[str, float]:
    text = f"{text}:" if has_colon else text
    match = _DATE_AND_HOUR.fullmatch(text)
    return (match[1] or "", float(match[2])) if match else (text, math.nan)


def _after_hour(text: str) -> tuple[float, float, float]:
    """Seconds past the hour, the hours that AM or PM adds, and the offset; NaN for what is not there."""
    match = _AFTER_HOUR.fullmatch(text.upper())
    if not match:
        return math.nan, math.nan, math.nan
    offset = ZONE_HOURS.get(match["zone"], math.nan) * HOUR
    if match["sign"]:
        offset = int(match["sign"] + "1") * (int(match["hours"]) * HOUR + int(match["minutes"] or 0) * MINUTE)
    seconds = int(match["minute"]) * MINUTE + int(match["second"] or 0)
    return seconds, {"A": 0, "P": 12}.get(match["half"], math.nan), offset
