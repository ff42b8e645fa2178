"""Excel and OpenDocument workbooks."""

import re
import warnings
import zipfile
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum

from beepwise.diary.limits import check_limit
from beepwise.reading.formats.base import Source, choose_sheet, no_rows, numbered
from beepwise.reading.formats.formulas import column_number, failed_formulas
from beepwise.reading.formats.headers import SAMPLE_ROWS, find_header

_DIMENSION = re.compile(rb'dimension ref="[A-Z]+(\d+):([A-Z]+)(\d+)"')
_BYTES_A_CELL = 32


class Workbook(Source):
    kind = "a workbook"

    def __init__(self, path: Path, sheet: str | None) -> None:
        _check_size(path)
        # Newer versions of the library warn of a default for merged cells, which older ones cannot be given.
        quiet = warnings.catch_warnings(action="ignore", category=DeprecationWarning)
        with quiet, CalamineWorkbook.from_path(path) as book:
            titles = [about.name for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
            sheets = {
                title: book.get_sheet_by_name(title) for title in ([sheet] if sheet in titles else titles)
            }
        with_data = [title for title, cells in sheets.items() if cells.height > 1]
        title = choose_sheet(path.name, "sheet", with_data, sheet)
        check_limit(path.name, "rows", sheets[title].height - 1)
        check_limit(path.name, "columns", sheets[title].width)
        last_row, last_column = sheets[title].end or (0, 0)
        check_limit(path.name, "bytes when unpacked", _BYTES_A_CELL * last_row * last_column)
        rows = sheets[title].to_python(skip_empty_area=False, preserve_errors=True)
        for row, column, text in failed_formulas(path, title):
            if row < len(rows) and column < len(rows[row]):
                rows[row][column] = text
        sample = [[_as_text(cell) for cell in row] for row in rows[:SAMPLE_ROWS]]
        header = find_header(sample)
        if header is None:
            raise no_rows(path.name)
        notes = [f'The sheet is "{title}".'] if len(titles) > 1 else []
        super().__init__(path.name, sample[header.row], notes + header.notes)
        self._rows, self._first_row = rows[header.first_data_row :], header.first_data_row + 1

    def cells(self, positions: list[int], rows: int | None) -> pd.DataFrame:
        chosen = self._rows[:rows]
        columns = {position: _column([row[position] for row in chosen]) for position in positions}
        return numbered(pd.DataFrame(columns), self._first_row)


def _as_text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _column(cells: list[Any]) -> "pd.Series[Any]":
    cells = [None if cell == "" else cell for cell in cells]
    kinds = set(map(type, cells))
    if CellError in kinds:
        cells = [_error_text(cell) if type(cell) is CellError else cell for cell in cells]
    if datetime in kinds:
        # A time at midnight comes as a bare date.
        cells = [datetime.combine(cell, time()) if type(cell) is date else cell for cell in cells]
    return pd.Series(cells)


def _error_text(error: CellError) -> str | None:
    """#N/A is how a spreadsheet says "no value", and #NULL! how SPSS does."""
    return None if error.value in ("#N/A", "#NULL!") else error.value


def _check_size(path: Path) -> None:
    """A sheet is held as a full rectangle, so one stray cell in a far corner can fill the memory."""
    check_limit(path.name, "bytes when unpacked", path.stat().st_size)
    if path.suffix.lower() == ".xls":
        return
    with zipfile.ZipFile(path) as archive:
        check_limit(path.name, "bytes when unpacked", sum(part.file_size for part in archive.infolist()))
        # The workbook library stops reading before a part's checksum is compared.
        if archive.testzip() is not None:
            raise ValueError("a checksum is wrong")
        for part in archive.namelist():
            with archive.open(part) as content:
                size = _DIMENSION.search(content.read(4096))
            if size:
                cells = column_number(size[2]) * (int(size[3]) - int(size[1]) + 1)
                way_out = "Delete the rows and columns beyond the data, or save the sheet as CSV."
                check_limit(path.name, "bytes when unpacked", _BYTES_A_CELL * cells, way_out)
