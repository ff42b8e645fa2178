"""The formula cells that the workbook library takes for empty, or for 0: they are found in the file's XML."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from beepwise.reading.table import UNCOMPUTED

Cell = tuple[int, int, str]
"""Row and column, both from 0, and what stands there."""

_FORMULA_CELL = re.compile(
    rb'<(?:\w+:)?c\b[^>]*?\br="(?P<column>[A-Z]+)(?P<row>\d+)"[^>]*>\s*'
    rb"<(?:\w+:)?f\b(?:[^>]*/>|[^>]*>[^<]*<[^>]*>)\s*(?:<(?:\w+:)?v>(?P<value>[^<]*))?"
)
_FORMULA_WITHOUT_VALUE = re.compile(rb"<table:table-cell(?![^>]*value-type)[^>]*:formula=")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"


def column_number(letters: bytes) -> int:
    """A is 1."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def failed_formulas(path: Path, sheet: str) -> list[Cell]:
    if path.suffix.lower() == ".xls":
        return []
    with zipfile.ZipFile(path) as archive:
        return list((_in_open_document if path.suffix.lower() == ".ods" else _in_excel)(archive, sheet))


def _in_excel(archive: zipfile.ZipFile, sheet: str) -> Iterator[Cell]:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    entry = next(each for each in book.iterfind(".//{*}sheet") if each.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    content = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    if b"</f>" not in content and b":f>" not in content:
        return
    cells = list(_FORMULA_CELL.finditer(content))
    # XlsxWriter, which pandas uses, stores 0 for every formula and asks to have them computed on opening.
    is_due = book.find(".//{*}calcPr[@fullCalcOnLoad='1']") is not None
    are_placeholders = is_due and all(cell["value"] == b"0" for cell in cells)
    for cell in cells:
        is_empty_text = cell["value"] is not None or not is_due
        if are_placeholders or not (cell["value"] or (is_empty_text and b't="str"' in cell[0])):
            yield int(cell["row"]) - 1, column_number(cell["column"]) - 1, UNCOMPUTED


def _in_open_document(archive: zipfile.ZipFile, sheet: str) -> Iterator[Cell]:
    content = archive.read("content.xml")
    if b'value-type="error"' not in content and not _FORMULA_WITHOUT_VALUE.search(content):
        return
    tables = ElementTree.fromstring(content).iter(f"{_TABLE}table")
    table = next(each for each in tables if each.get(f"{_TABLE}name") == sheet)
    row = 0
    for cells in table.iter(f"{_TABLE}table-row"):
        column = 0
        for cell in cells:
            if cell.get(_CALC_TYPE) == "error":
                text = "".join(cell.itertext()).strip()
                yield row, column, text if text.startswith("#") else "#VALUE!"
            elif cell.get(f"{_TABLE}formula") and not cell.get(_VALUE_TYPE) and not len(cell):
                yield row, column, UNCOMPUTED
            column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        row += int(cells.get(f"{_TABLE}number-rows-repeated", 1))
