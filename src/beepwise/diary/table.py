"""A file or a data frame as a table of cells that remembers each row's number."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from beepwise.arrays import Bools
from beepwise.errors import DiaryError


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    cells: pd.DataFrame
    """Indexed by row number: a file's header is row 1, as in a spreadsheet; a data frame's first row is."""

    def __len__(self) -> int:
        return len(self.cells)

    def row_number(self, position: int) -> int:
        return int(self.cells.index[position])

    def keep(self, rows: Bools) -> Self:
        return self if rows.all() else replace(self, cells=self.cells[rows])

    def error(self, position: int, message: str) -> DiaryError:
        return DiaryError(f"{self.name}, row {self.row_number(position)}: {message}")


def load_table(source: Any) -> Table:
    """The cells of a CSV file, or of a pandas or Polars table."""
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        lines = _read_csv(path)
        name, header, cells, first_row = path.name, list(lines.iloc[0].fillna("")), lines.iloc[1:], 2
    else:
        cells = source.to_pandas() if hasattr(source, "to_pandas") else source
        if not isinstance(cells, pd.DataFrame):
            raise DiaryError(
                f"Cannot read a {type(source).__name__}. Give a CSV file's path or a pandas or Polars table."
            )
        name, header, first_row = "The table", list(cells.columns), 1
    if cells.empty:
        raise DiaryError(f"{name} has no rows of data. A diary needs a header and one row for each beep.")
    cells = cells.set_axis([str(column).strip() for column in header], axis="columns")
    cells.index = pd.RangeIndex(first_row, first_row + len(cells))
    return Table(name, cells).keep(cells.notna().any(axis="columns").to_numpy())


def _read_csv(path: Path) -> pd.DataFrame:
    try:
        # All text, so that the id 007 stays 007; blank lines stay, so that row numbers are the file's.
        return pd.read_csv(
            path, header=None, dtype=object, keep_default_na=False, na_values=[""], skip_blank_lines=False
        )
    except OSError as error:
        raise DiaryError(f"Cannot open {path}: {error.strerror or error}. Check the path.") from error
    except ValueError as error:
        raise DiaryError(
            f"Cannot read {path.name}: {str(error).strip()}. Save it as a comma-separated file in UTF-8."
        ) from error
