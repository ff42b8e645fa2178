"""pandas and Polars tables."""

from typing import Any

import pandas as pd

from beepwise.diary.limits import check_limit
from beepwise.problems import (
    DiaryError,
)
from beepwise.reading.formats.base import Source, numbered

NAME = "The table"


def open_frame(table: Any) -> Source:
    if not isinstance(table, pd.DataFrame) and not (hasattr(table, "to_pandas") and hasattr(table, "select")):
        text = f"Cannot read a {type(table).__name__}. Give a file's path or a pandas or Polars table."
        raise DiaryError("unknown-format", text)
    check_limit(NAME, "rows", len(table))
    return PandasTable(table) if isinstance(table, pd.DataFrame) else PolarsTable(table)


class PandasTable(Source):
    kind = "a table in memory"

    def __init__(self, table: pd.DataFrame) -> None:
        # set_index(drop=False) leaves a column that is also the index.
        names = table.index.names
        self._levels = [at for at, name in enumerate(names) if name is not None and name not in table.columns]
        super().__init__(NAME, [*(names[level] for level in self._levels), *table.columns])
        self._table = table

    def cells(self, positions: list[int], rows: int | None) -> pd.DataFrame:
        table, levels = self._table.iloc[:rows], self._levels
        columns = {
            position: table.index.get_level_values(levels[position]).array
            if position < len(levels)
            else table.iloc[:, position - len(levels)].array
            for position in positions
        }
        return numbered(pd.DataFrame(columns, copy=True))


class PolarsTable(Source):
    kind = PandasTable.kind

    def __init__(self, table: Any) -> None:
        self._table, self._names = table, list(getattr(table, "column_names", table.columns))
        super().__init__(NAME, self._names)

    def cells(self, positions: list[int], rows: int | None) -> pd.DataFrame:
        chosen = self._table.select([self._names[position] for position in positions])[:rows]
        return from_arrow(chosen.to_arrow() if hasattr(chosen, "to_arrow") else chosen)


def from_arrow(table: Any) -> pd.DataFrame:
    # As floats, long whole-number ids with a gap among them would lose their last digits.
    return numbered(table.to_pandas(ignore_metadata=True, integer_object_nulls=True))
