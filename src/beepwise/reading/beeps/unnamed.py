"""What the columns that nobody named can show: that a diary's rows are of several people or periods."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from beepwise.arrays import Ints
from beepwise.problems import (
    DiaryError,
    Fix,
    UnnamedColumns,
)
from beepwise.reading.beeps.placed import Placed, changes
from beepwise.reading.cells.values import Coded, coded
from beepwise.reading.clock.times import read_times
from beepwise.reading.formats.source import Source
from beepwise.reading.roles import MAY_BE_AN_ID, NOBODY
from beepwise.reading.table import RawTable
from beepwise.words import quoted

CELLS_AT_ONCE = 20_000_000
NEARLY_ALL = 0.9
UNLIKELY = 0.1
LIKE_A_PERIOD = re.compile(
    r".*(phas|fase|period|wave|stage|condition|treat|medic|dos[ei]|week|month|season|day|dag|tag|dat[eu]|zone|block).*",
    re.IGNORECASE,
)
LIKE_A_CODE = re.compile(r"(?=.*\d)(?=.*[a-z])[\w#@.-]+|\w+ #?\d+|\d{3,}", re.IGNORECASE)


class Separator(NamedTuple):
    name: str
    values: list[str]
    are_dates: bool


@dataclass(frozen=True, eq=False)
class Unnamed:
    """A file's other columns, for the rows of `table`. They are loaded only where something is in doubt."""

    source: Source
    table: RawTable

    def columns(self) -> Iterator[tuple[str, Coded]]:
        named = {name.casefold() for name in self.table.cells.columns}
        header = pd.Index(self.source.header).drop_duplicates(keep=False)
        names = [name for name in header if name and name.casefold() not in named]
        step = max(1, CELLS_AT_ONCE // len(self.table))
        for start in range(0, len(names), step):
            yield from self._load(names[start : start + step])

    def _load(self, names: list[str]) -> list[tuple[str, Coded]]:
        try:
            loaded = self.source.load(names)
            loaded = replace(loaded, cells=loaded.cells.reindex(self.table.cells.index))
            return [(name, coded(loaded, name)) for name in names]
        except (DiaryError, TypeError):
            # A fault in a column that is not used, such as a list in its cells, must not stop the reading.
            half = len(names) // 2
            return self._load(names[:half]) + self._load(names[half:]) if half else []

    def separating(self, person: Ints, one: Ints, other: Ints) -> Separator | None:
        """A column that shows the rows `one` and their twins `other` to be of different periods or people."""
        chained = np.append(False, one[1:] == other[:-1])
        # For each person, the most rows that one beep has.
        beeps = pd.Series(np.cumsum(~chained)).groupby(person[one])
        versions = beeps.agg(lambda runs: runs.value_counts().max() + 1)
        dates = None
        for name, column in self.columns():
            ours, theirs = column.codes[one], column.codes[other]
            if (differs := ours != theirs).mean() < NEARLY_ALL:
                continue
            values = column.take(np.append(one, other))
            # Ratings differ between twins too, but take new values from one pair to the next, or differ by luck.
            distinct = pd.Series(values.codes).groupby(np.tile(person[one], 2)).nunique()
            luck = (1 - np.square(np.bincount(column.codes + 1) / len(column.codes)).sum()) ** differs.sum()
            is_telling = luck * len(self.source.header) < UNLIKELY or LIKE_A_PERIOD.fullmatch(name)
            if is_telling and (distinct <= versions).mean() >= NEARLY_ALL:
                return Separator(name, values.present(), are_dates=False)
            if dates is None and _days_apart(column, one, other):
                dates = Separator(name, values.present(), are_dates=True)
        return dates

    def refuse_several_people(self, placed: Placed) -> None:
        """For a file with no column of ids, which is otherwise read as one person's."""
        if not len(placed.rows):
            return
        moment = np.full(len(self.table), -1)
        moment[placed.rows] = np.cumsum(placed.opens_beep)
        rows = np.sort(placed.rows)
        others = self.columns()
        likely = [(name, each) for name, each in others if _holds_ids(name, each.take(rows), moment[rows])]
        if likely:
            name, column = max(likely, key=lambda each: bool(MAY_BE_AN_ID.fullmatch(each[0])))
            raise UnnamedColumns(
                "unnamed-ids",
                f'the header has no column "person", and "{name}" holds {quoted(column.present(), 3)}.',
                Fix("person", name, when="If those are people"),
                Fix("person", NOBODY, when="If all rows are one person's"),
                place=self.table.place(column=name),
            )


def _days_apart(column: Coded, one: Ints, other: Ints) -> bool:
    levels = RawTable("", pd.DataFrame({"date": column.levels}))
    for order in ("dmy", "mdy"):
        with suppress(DiaryError):
            date = np.append(read_times(levels, ["date"], order).date, np.nan)[column.codes]
            return bool((np.abs(date[one] - date[other]) > 1).mean() >= NEARLY_ALL)
    return False


def _holds_ids(name: str, column: Coded, moment: Ints) -> bool:
    """`moment` gives the rows' order in time."""
    values = column.present()
    if column.gaps.mean() > 1 - NEARLY_ALL or not 2 <= len(values) <= len(moment) / 2:
        return False
    if MAY_BE_AN_ID.fullmatch(name):
        return True
    if LIKE_A_PERIOD.fullmatch(name):
        return False
    opens = changes(column.codes)
    if opens.sum() > len(values):
        return len(values) <= len(moment) / 10 and all(map(LIKE_A_CODE.fullmatch, values))
    # In blocks, as ids and a person's own phases are. Phases follow each other in time, and are mostly numbers.
    steps = np.sign(np.diff(moment))
    starts_again = (steps[opens[1:]] * steps.sum() < 0).any()
    return bool(starts_again or np.isnan(column.numbers()).all())
