"""What every format offers: its column names at little cost, and chosen columns on request."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from beepwise.arrays import Bools
from beepwise.diary.limits import check_limit
from beepwise.problems import (
    BeepwiseError,
    DiaryError,
    Fix,
    Place,
)
from beepwise.reading.table import RawTable


class Source(ABC):
    kind: str
    """The format, as it ends the sentence "Read as ..."."""

    def __init__(self, name: str, header: Iterable[object], notes: Iterable[str] = ()) -> None:
        self.name = name
        self.header = [str(column).strip() for column in header]
        self.notes = list(notes)
        check_limit(name, "columns", len(self.header))
        if not self.header:
            raise no_rows(name)

    @abstractmethod
    def cells(self, positions: list[int], rows: int | None) -> pd.DataFrame:
        """The columns at these positions, in this order, indexed by row number."""

    def labels(self, position: int) -> Mapping[Any, Any]:
        """A column's value labels, by code."""
        return {}

    def spelling(self, name: str) -> str | None:
        """The file's own spelling of a column's name, if it has that column."""
        matches = [column for column in self.header if column == name]
        matches = matches or [column for column in self.header if column.casefold() == name.casefold()]
        if len(matches) > 1:
            text = f'the header has {len(matches)} columns named "{name}". Rename all but one.'
            raise DiaryError("repeated-name", text, place=Place(self.name, column=name), value=name)
        return matches[0] if matches else None

    def load(self, names: Iterable[str], rows: int | None = None) -> RawTable:
        """The columns with these names from `header`, of the first `rows` rows if given, without empty rows."""
        places = {name: self.header.index(self.spelling(name) or name) for name in names}
        with reading(self.name, self.kind):
            cells = self.cells(list(places.values()), rows).set_axis(list(places), axis="columns")
            labels = {name: self.labels(position) for name, position in places.items()}
        if not len(cells) and rows is None:
            raise no_rows(self.name)
        table = RawTable(
            self.name,
            cells,
            notes=[f"Read as {self.kind}.", *self.notes],
            value_labels={name: _as_texts(found) for name, found in labels.items() if found},
        )
        return table.keep(has_content(cells))


def _as_texts(labels: Mapping[Any, Any]) -> dict[str, str]:
    return {
        str(code).removesuffix(".0") if isinstance(code, float) else str(code).strip(): str(label).strip()
        for code, label in labels.items()
    }


def no_rows(name: str) -> DiaryError:
    text = "it has no rows of data. A diary needs a header and one row for each beep."
    return DiaryError("no-rows", text, place=Place(name))


def has_content(cells: pd.DataFrame) -> Bools:
    found = np.zeros(len(cells), dtype=bool)
    for _, column in cells.items():
        found |= column.notna().to_numpy()
        if found.all():
            break
    return found


def numbered(cells: pd.DataFrame, first: int = 1) -> pd.DataFrame:
    return cells.set_axis(pd.RangeIndex(first, first + len(cells)))


def choose_sheet(name: str, what: str, with_data: list[str], sheet: str | None) -> str:
    """Which of a file's sheets or tables to read."""
    if not with_data:
        raise no_rows(name)
    fix, place = Fix("sheet", choices=tuple(with_data)), Place(name, option="sheet")
    if sheet is None and len(with_data) > 1:
        raise DiaryError("several-sheets", f"it has {len(with_data)} {what}s with data.", fix, place=place)
    if sheet is not None and sheet not in with_data:
        raise DiaryError(
            "unknown-name", f'it has no {what} "{sheet}" with data.', fix, place=place, value=sheet
        )
    return with_data[0] if sheet is None else sheet


@contextmanager
def reading(name: str, kind: str) -> Iterator[None]:
    """On a damaged file the libraries raise errors of every type, and Rust's panics are no `Exception`."""
    try:
        yield
    except (BeepwiseError, ImportError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        lines = str(error).strip().splitlines() or [type(error).__name__]
        reason = "".join(filter(str.isprintable, lines[0][:120])).rstrip(".")
        text = (
            f"it cannot be read as {kind}: {reason}.\n"
            "It may be damaged, cut short or of another format than its name says. Export it again."
        )
        raise DiaryError("damaged-file", text, place=Place(name)) from error
