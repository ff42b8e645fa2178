"""SPSS and Stata files. Declared missing codes are read as missing."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyreadstat

from beepwise.diary.limits import check_limit
from beepwise.reading.formats.base import Source, numbered


class _LabelledFile(Source):
    read: Any

    def __init__(self, path: Path, encoding: str | None) -> None:
        _, self._about = self.read(path, metadataonly=True, encoding=encoding)
        check_limit(path.name, "rows", self._about.number_rows or 0)
        super().__init__(path.name, self._about.column_names)
        self._path, self._encoding = path, encoding

    def cells(self, positions: list[int], rows: int | None) -> pd.DataFrame:
        names = [self._about.column_names[position] for position in positions]
        declared = self._about.number_rows or 0
        check_limit(self.name, "bytes when unpacked", 8 * declared * len(names))
        cells, _ = self.read(self._path, usecols=names, row_limit=rows or 0, encoding=self._encoding)
        if rows is None and len(cells) < declared:
            raise ValueError(f"it holds {len(cells):,} of its {declared:,} rows")
        for name in names:
            if self._about.readstat_variable_types[name] == "string":
                cells[name] = cells[name].mask(cells[name] == "")
        return numbered(cells[names].iloc[:rows])

    def labels(self, position: int) -> Mapping[Any, Any]:
        return dict(self._about.variable_value_labels.get(self._about.column_names[position], {}))


class SpssFile(_LabelledFile):
    kind = "an SPSS file"
    read = staticmethod(pyreadstat.read_sav)


class StataFile(_LabelledFile):
    kind = "a Stata file"
    read = staticmethod(pyreadstat.read_dta)
