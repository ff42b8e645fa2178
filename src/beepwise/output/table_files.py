"""Writing a table in the format that its file's name says. Each library is loaded on first use."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from pandas.api.types import is_bool_dtype, is_integer_dtype, is_numeric_dtype

from beepwise.output.files import new_file, replacing
from beepwise.output.spreadsheets import write_csv
from beepwise.output.variable_names import SPSS, STATA, NameRules
from beepwise.problems import FolderError

SHEET_ROWS, SHEET_COLUMNS = 1_048_575, 16_384


class _CannotHold(Exception):
    """What is in the table that a format has no room for."""


def new_table_file(name: str | Path) -> Path:
    """As `new_file`, and the format must be one that can be written."""
    if (suffix := Path(name).suffix.lower()) not in SEPARATORS | WRITERS:
        known = ", ".join(filter(None, SEPARATORS | WRITERS))
        text = f"Cannot write {name}: {suffix} is no format that is written. Give one of {known}."
        raise FolderError("unknown-format", text, value=suffix)
    return new_file(name)


def write_table(table: pd.DataFrame, path: Path, *, private: bool = False) -> None:
    if (suffix := path.suffix.lower()) in SEPARATORS:
        write_csv(table, path, private=private, separator=SEPARATORS[suffix])
        return
    try:
        with replacing(path, private=private) as draft:
            WRITERS[suffix](table, draft)
    except _CannotHold as what:
        text = f"{path.name} cannot hold {what}. Name a .csv or .parquet file instead."
        raise FolderError("format-cannot-hold", text, value=suffix) from None


def _write_labelled(table: pd.DataFrame, path: Path, rules: NameRules, writer: str) -> None:
    """Neither program has true and false, or a missing text other than the empty one."""
    import pyreadstat

    labels = rules.labels(list(table.columns))
    label, count = Counter(labels).most_common(1)[0]
    if count > 1:
        raise _CannotHold(f'labels long enough to tell apart the {count} columns "{label}"')
    columns = {
        name: column.astype("float64") if is_numeric_dtype(column) else column.fillna("").astype(object)
        for name, (_, column) in zip(rules.names(list(table.columns)), table.items(), strict=True)
    }
    try:
        getattr(pyreadstat, writer)(pd.DataFrame(columns), path, column_labels=labels)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise OSError(str(error)) from error


def _write_rds(table: pd.DataFrame, path: Path) -> None:
    import rdata

    typed = pd.DataFrame({name: _for_r(column) for name, column in table.items()})
    rdata.write_rds(path, typed.set_axis(pd.RangeIndex(1, len(table) + 1)))


def _for_r(column: pd.Series) -> pd.Series:
    """In a type whose gaps rdata writes as NA."""
    if not is_numeric_dtype(column):
        return column.astype(object).where(column.notna(), None)
    if is_bool_dtype(column):
        return column.astype("boolean")
    return column.astype("Int32") if is_integer_dtype(column) else column.astype("Float64")


def _write_workbook(table: pd.DataFrame, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    if len(table) > SHEET_ROWS or table.shape[1] > SHEET_COLUMNS:
        raise _CannotHold(
            f"{len(table):,} rows by {table.shape[1]:,} columns, as a sheet ends at {SHEET_ROWS:,} by {SHEET_COLUMNS:,}"
        )
    texts = (
        text
        for _, column in table.items()
        if not is_numeric_dtype(column)
        for text in column.dropna().unique()
    )
    if illegal := next(filter(ILLEGAL_CHARACTERS_RE.search, [*table.columns, *texts]), None):
        raise _CannotHold(f"the control character in {illegal!r}")
    book = Workbook(write_only=True)
    sheet = book.create_sheet()

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return None if pd.isna(value) else value
        text = WriteOnlyCell(sheet, value)
        text.data_type = "s"  # Or else "=1+1" would be a formula, and "#N/A" an error.
        return text

    for row in [table.columns, *table.to_numpy(object)]:
        sheet.append([cell(value) for value in row])
    book.save(path)


SEPARATORS = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".txt": ",", ".dat": ",", "": ","}
WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    ".xlsx": _write_workbook,
    ".sav": partial(_write_labelled, rules=SPSS, writer="write_sav"),
    ".dta": partial(_write_labelled, rules=STATA, writer="write_dta"),
    ".rds": _write_rds,
    ".parquet": partial(pd.DataFrame.to_parquet, index=False),
    ".pq": partial(pd.DataFrame.to_parquet, index=False),
}
