"""Time zones: from times in UTC to what the clock showed where a person lived."""

import re
from dataclasses import dataclass, replace
from datetime import timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd

from beepwise.arrays import Bools
from beepwise.problems import (
    DiaryError,
    bad_value,
)
from beepwise.reading.cells.values import GAP, Coded, coded, first, such_values
from beepwise.reading.clock.times import ZONE_HOURS, Times, from_date_cells, read_times
from beepwise.reading.people.person_rows import PersonRows
from beepwise.reading.table import RawTable

_OFFSET = re.compile(r"(?:UTC|GMT)?\s*([+-]?)(0?[0-9]|1[0-4])(?::?([0-5][0-9]))?", re.IGNORECASE)
A_ZONE = "a place's zone, such as America/Chicago, or an offset, such as +10:00"


@cache
def _places() -> dict[str, str]:
    return {name.casefold(): name for name in available_timezones()}


def zone_named(text: str) -> tzinfo | None:
    if offset := _OFFSET.fullmatch(text.strip()):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-ahead if offset[1] == "-" else ahead)
    if place := _places().get(text.strip().replace(" ", "_").casefold()):
        return ZoneInfo(place)
    return timezone(timedelta(hours=ZONE_HOURS[text.upper()])) if text.upper() in ZONE_HOURS else None


def one_zone(name: str, table: RawTable) -> Coded:
    if zone_named(name) is None:
        raise bad_value("timezone", name, f"a column of {table.name}, or {A_ZONE}")
    return Coded([name], np.zeros(len(table), dtype=int))


def zones_in_column(name: str, beeps: PersonRows, written: PersonRows, answered: Bools) -> Coded:
    """Each beep's zone: on its own row, or else the first that is `written` for its person."""
    column = coded(written.table, name)
    for code, level in enumerate(column.levels):
        if zone_named(level) is None:
            reason = f"which is no time zone.\nGive {A_ZONE}."
            raise written.table.error("not-a-zone", first(column.codes == code), [name], reason)
    codes = column.first_of_each(written.ids)[beeps.ids.codes]
    if name in beeps.table.cells:
        own = column.codes[written.table.cells.index.get_indexer(beeps.table.cells.index)]
        codes = np.where(own == GAP, codes, own)
    if (lacking := answered & (codes == GAP)).any():
        row = first(lacking)
        text = f'person "{beeps.ids.text(row)}" has no "{name}"{such_values(lacking)}.\nGive {A_ZONE}.'
        raise DiaryError("empty-cell", text, place=beeps.table.place(row, name))
    return Coded(column.levels, codes)


@dataclass(frozen=True, eq=False)
class LocalClock:
    """Reads a table's times as the clocks of its people showed them."""

    table: RawTable
    date_order: str | None
    zones: Coded | None
    is_local_already: bool
    """Whether the platform writes local times as if they were UTC."""

    def read(self, *names: str) -> Times:
        times = read_times(self.table, list(names), self.date_order)
        if self.is_local_already and times.is_utc:
            return replace(times, offset=None)
        if self.zones is None or times.offset is None or not (times.has_date and times.has_clock):
            return times
        moments = pd.Series(pd.to_datetime(times.instant, unit="s", utc=True))
        date, clock, offset = np.full((3, len(moments)), np.nan)
        for code, name in enumerate(self.zones.levels):
            rows = self.zones.codes == code
            there = from_date_cells(moments[rows].dt.tz_convert(zone_named(name)))
            date[rows], clock[rows], offset[rows] = there.date, there.clock, there.offset
        return Times(date, clock, offset)

    def may_be_elsewhere(self, times: Times) -> bool:
        """Whether the times are in UTC and nothing says where people lived."""
        return times.is_utc and self.zones is None
