"""R's .rds and .RData files."""

import bz2
import gzip
import lzma
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rdata

from beepwise.diary.limits import check_limit
from beepwise.problems import (
    DiaryError,
    Place,
)
from beepwise.reading.formats.base import Source, choose_sheet, numbered

_UNPACKERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
# Of an object's classes, the first in this order counts: Hmisc puts "labelled" before a factor's own.
_CLASSES = ("data.frame", "factor", "POSIXct", "Date", "difftime", "integer64", "haven_labelled", "labelled")


@dataclass(frozen=True)
class _Classed:
    """An R object as stored. Only the columns that are wanted get converted."""

    kind: str
    values: Any
    attributes: Mapping[str, Any]

    def text(self, attribute: str) -> str:
        return str(np.ravel(self.attributes.get(attribute, ""))[0])


class RFile(Source):
    kind = "an R file"

    def __init__(self, path: Path, sheet: str | None, encoding: str | None) -> None:
        content = _read(path, encoding)
        objects = content if isinstance(content, dict) else {path.stem: content}
        tables = {str(name): one for name, one in objects.items() if _is(one, "data.frame")}
        if not tables:
            text = "it holds no data frame. Save the diary's with saveRDS()."
            raise DiaryError("no-rows", text, place=Place(path.name))
        title = choose_sheet(path.name, "table", list(tables), sheet)
        names, columns = list(tables[title].attributes.get("names", [])), tables[title].values
        super().__init__(path.name, names, [f'The table is "{title}".'] if len(tables) > 1 else [])
        self._columns = [columns[name] for name in names]

    def cells(self, positions: list[int], rows: int | None) -> pd.DataFrame:
        columns = {position: self._column(position) for position in positions}
        if len(set(map(len, columns.values()))) > 1:
            raise ValueError("its columns differ in length")
        cells = pd.DataFrame(columns)
        check_limit(self.name, "rows", len(cells))
        return numbered(cells.iloc[:rows])

    def labels(self, position: int) -> Mapping[Any, Any]:
        labels: Any = getattr(self._columns[position], "attributes", {}).get("labels")
        if not hasattr(labels, "coords"):
            return {}
        pairs = zip(labels.values.tolist(), labels.coords[labels.dims[0]].values.tolist(), strict=True)
        return {code: label for code, label in pairs if not pd.isna(code)}

    def _column(self, position: int) -> "pd.Series[Any]":
        column = self._columns[position]
        values = column.values if isinstance(column, _Classed) else column
        if isinstance(values, list | dict) or np.ndim(values) != 1:
            name = self.header[position]
            text = f'"{name}" holds a list or a table, not one value a row. Make it a plain column in R.'
            raise DiaryError("lists-in-cells", text, place=Place(self.name, column=name))
        return _convert(column) if isinstance(column, _Classed) else _plain(values)


def _is(thing: object, kind: str) -> bool:
    return isinstance(thing, _Classed) and thing.kind == kind


def _read(path: Path, encoding: str | None) -> Any:
    with path.open("rb") as file:
        unpack = _UNPACKERS.get(file.read(2), open)
    # Measured in passing first, so that a file that is too large never fills the memory.
    with unpack(path, "rb") as file:
        while file.read(2**24):
            check_limit(path.name, "bytes when unpacked", file.tell())
        file.seek(0)
        content = file.read()

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # rdata warns of each class it passes over, such as a tibble's.
        parsed = rdata.parser.parse_data(content, extension=path.suffix.lower())
        return rdata.conversion.convert(
            parsed, dict.fromkeys(_CLASSES, _as_stored), default_encoding=encoding or "utf_8"
        )


def _as_stored(values: Any, attributes: Mapping[str, Any]) -> _Classed:
    return _Classed(next(kind for kind in _CLASSES if kind in attributes["class"]), values, attributes)


def _plain(values: Any) -> "pd.Series[Any]":
    if np.ma.is_masked(values) and values.dtype == bool:
        return pd.Series(values.tolist(), dtype=object)
    if np.ma.is_masked(values):
        return pd.Series(values.astype(float).filled(np.nan))
    cells = np.asarray(values)
    column = pd.Series(cells.astype(cells.dtype.newbyteorder("=")))
    return column.mask(column == "") if cells.dtype.kind in "OU" else column


def _convert(column: _Classed) -> "pd.Series[Any]":
    values, attributes = _plain(column.values), column.attributes
    match column.kind:
        case "factor":
            levels = np.array([None, *attributes["levels"].tolist()], dtype=object)
            in_order = pd.CategoricalDtype(_plain(levels).dropna().unique())
            return _plain(levels[values.fillna(0).to_numpy(dtype=int)]).astype(in_order)
        case "POSIXct":
            moments = pd.to_datetime(values, unit="s", utc=True).dt.round("ms")
            return moments.dt.tz_convert(column.text("tzone") or "UTC")
        case "Date":
            return pd.to_datetime(values // 1, unit="D")
        case "difftime" if "hms" in attributes["class"]:
            return pd.to_datetime(values, unit="s").dt.round("ms").dt.time
        case "integer64":
            whole = values.to_numpy().view(np.int64)
            return pd.Series(whole, dtype="Int64").mask(whole == np.iinfo(np.int64).min)
    if "na_range" in attributes:
        values = values.mask(values.between(*attributes["na_range"]))
    return values.mask(values.isin(attributes.get("na_values", [])))
