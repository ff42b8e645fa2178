"""Parquet files."""

from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq

from beepwise.diary.limits import check_limit
from beepwise.reading.formats.base import Source
from beepwise.reading.formats.frames import from_arrow


class ParquetFile(Source):
    kind = "a Parquet file"

    def __init__(self, path: Path) -> None:
        with pq.ParquetFile(path) as file:
            self._names, about = file.schema_arrow.names, file.metadata
        check_limit(path.name, "rows", about.num_rows)
        unpacked = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        check_limit(path.name, "bytes when unpacked", unpacked)
        super().__init__(path.name, self._names)
        self._path, self._rows = path, about.num_rows

    def cells(self, positions: list[int], rows: int | None) -> pd.DataFrame:
        names = [self._names[position] for position in positions]
        # A constant column packs into almost nothing, whatever its length.
        check_limit(self.name, "bytes when unpacked", 8 * self._rows * len(names))
        with pq.ParquetFile(self._path, page_checksum_verification=True) as file:
            table = file.read(names).select(names)
        table.validate(full=True)
        if len(table) != self._rows:
            raise ValueError(f"it holds {len(table):,} of its {self._rows:,} rows")
        return from_arrow(table[:rows])
