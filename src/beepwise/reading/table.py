"""A file or a data frame as a table of cells that remembers each row's number."""

from dataclasses import dataclass, field, replace
from typing import Self

import pandas as pd

from beepwise.arrays import Bools
from beepwise.problems import DiaryError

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

    def error(self, position: int, message: str) -> DiaryError:
        return DiaryError("TODO", f"{self.name}, row {self.row_number(position)}: {message}")
