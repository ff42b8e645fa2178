"""Opening a file by its extension, or a table in memory."""

import codecs
import os
from importlib import import_module
from pathlib import Path
from typing import Any

from beepwise.output.files import user_path
from beepwise.problems import (
    DiaryError,
    Fix,
    Place,
    bad_value,
)
from beepwise.reading.formats.base import Source as Source
from beepwise.reading.formats.base import no_rows, reading
from beepwise.reading.formats.frames import open_frame

# Each module is loaded on first use, so that nobody waits for the library of another format.
_READERS = {
    "text.TextFile": (".csv", ".tsv", ".txt", ".dat", ".tab", ""),
    "workbooks.Workbook": (".xlsx", ".xlsm", ".xls", ".ods"),
    "spss_stata.SpssFile": (".sav", ".zsav"),
    "spss_stata.StataFile": (".dta",),
    "r.RFile": (".rds", ".rdata", ".rda"),
    "parquet.ParquetFile": (".parquet", ".pq"),
}
_WITH_SHEETS = ("workbooks.Workbook", "r.RFile")
_WITH_ENCODING = ("text.TextFile", "spss_stata.SpssFile", "spss_stata.StataFile", "r.RFile")


def open_source(source: Any, sheet: str | None = None, encoding: str | None = None) -> Source:
    """A file, or a pandas or Polars table. Only a workbook or an R file has a `sheet` to choose."""
    encoding = None if encoding is None else _standard_name(encoding)
    if not isinstance(source, str | os.PathLike):
        _refuse_sheet("The table", sheet)
        return open_frame(source)
    path = user_path(source)
    _check_file(path)
    found = [reader for reader, extensions in _READERS.items() if path.suffix.lower() in extensions]
    if not found:
        known = ", ".join(extension for group in _READERS.values() for extension in group if extension)
        text = f"{path.suffix} is no known format. Give one of {known}."
        raise DiaryError("unknown-format", text, place=Place(path.name), value=path.suffix)
    module, name = found[0].split(".")
    reader = getattr(import_module(f"{__package__}.{module}"), name)
    options = {"encoding": encoding} if found[0] in _WITH_ENCODING else {}
    if found[0] in _WITH_SHEETS:
        options["sheet"] = sheet
    else:
        _refuse_sheet(path.name, sheet)
    with reading(path.name, reader.kind):
        opened: Source = reader(path, **options)
    return opened


def _standard_name(encoding: str) -> str:
    try:
        "a".encode(encoding)  # Unlike a look-up, this refuses base64 and the like.
    except (LookupError, TypeError, ValueError) as error:
        raise bad_value("encoding", encoding, "a known one, such as cp1250, latin2 or shift_jis") from error
    return codecs.lookup(encoding).name


def _check_file(path: Path) -> None:
    place = Place(str(path))
    try:
        if path.is_dir():
            raise DiaryError("cannot-open", "it is a folder. Name the diary's file in it.", place=place)
        with path.open("rb") as file:
            is_empty = not file.read(1)
    except OSError as error:
        text = f"{error.strerror or error}. Check the path."
        raise DiaryError("cannot-open", text, place=place) from error
    if is_empty:
        raise no_rows(path.name)


def _refuse_sheet(name: str, sheet: str | None) -> None:
    if sheet is not None:
        text = f'it has no sheets, so "{sheet}" cannot be chosen.'
        raise DiaryError("idle-option", text, Fix("sheet", remove=True), place=Place(name), value=sheet)
