"""A file or a data frame as a table of cells that remembers each row's number."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import pandas as pd

from beepwise.arrays import Bools
from beepwise.problems import (
    DiaryError,
    Fix,
    Place,
)
from beepwise.words import as_text

UNCOMPUTED = "#NOT COMPUTED!"
"""Stands in the cell of a formula that has no result."""


@dataclass(frozen=True, eq=False)
class RawTable:
    name: str
    cells: pd.DataFrame
    """Indexed by row number: a spreadsheet's for text and workbooks; elsewhere the first row of data is 1."""
    notes: list[str] = field(default_factory=list)
    """Sentences on how it was read. They hold no path and no cell."""
    value_labels: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each column that has them, the label of each code. The cells keep the codes."""

    def __len__(self) -> int:
        return len(self.cells)

    def row_number(self, position: int) -> int:
        return int(self.cells.index[position])

    def keep(self, rows: Bools) -> Self:
        return self if rows.all() else replace(self, cells=self.cells[rows])

    def place(self, position: int | None = None, column: str | None = None) -> Place:
        return Place(self.name, None if position is None else self.row_number(position), column)

    def cell(self, position: int, name: str) -> str | None:
        cell = self.cells[name].iloc[position]
        return None if pd.isna(cell) else as_text(cell)

    def shown(self, position: int, names: Sequence[str]) -> str:
        return " and ".join(f'"{name}" is {self.cell(position, name) or "empty"}' for name in names)

    def error(self, code: str, position: int, names: Sequence[str], reason: str, *fixes: Fix) -> DiaryError:
        """Shows some cells of a row and goes on with `reason`. The last of them is the place and the value."""
        text, name = f"{self.shown(position, names)}, {reason}", names[-1]
        return DiaryError(
            code, text, *fixes, place=self.place(position, name), value=self.cell(position, name)
        )
