"""Text files with separated fields. Every cell stays text, so that the id 007 stays 007."""

from collections import defaultdict
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from charset_normalizer import from_bytes
from pyarrow import csv

from beepwise.diary.limits import check_limit
from beepwise.problems import (
    DiaryError,
    Fix,
    Place,
)
from beepwise.reading.formats.base import Source, has_content, no_rows, numbered
from beepwise.reading.formats.dialects import SEPARATORS, find_dialect
from beepwise.reading.formats.headers import filled, find_header

# Strictest first: nearly any bytes are valid Windows-1252.
_ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
_BLOCK_BYTES = 2**22


class TextFile(Source):
    kind = "text"

    def __init__(self, path: Path, encoding: str | None) -> None:
        self.name = path.name
        check_limit(self.name, "bytes when unpacked", path.stat().st_size)
        text, encoding = _decoded(path, encoding) if encoding else _as_utf8(path)
        check_limit(self.name, "rows", (text.count(b"\n") or text.count(b"\r")) - 1)
        self._dialect = find_dialect(self.name, text)
        sample = self._dialect.sample(text)
        header = find_header(sample)
        if header is None:
            raise no_rows(self.name)
        self._body = pa.py_buffer(text)[self._dialect.offset(text, header.first_data_row) :]
        self._first_row, self._ends_a_line = header.first_data_row + 1, text.endswith((b"\n", b"\r"))

        names, rows = sample[header.row], [row for row in sample[header.first_data_row :] if filled(row)]
        self._has_row_names = self._starts_with_row_names(names, rows)
        self._named = len(names) + self._has_row_names
        self._width = max(self._named, mode(map(len, rows)) if rows else 0)
        check_limit(self.name, "columns", self._width)

        separator = self._dialect.separator
        self.kind = f"{encoding} text separated by {SEPARATORS[separator]}"
        notes = ["The first field of each row was taken as a row name."] if self._has_row_names else []
        while len(names) > 1 and not names[-1].strip():
            names.pop()
        super().__init__(self.name, names, header.notes + notes)

    def _starts_with_row_names(self, names: list[str], rows: list[list[str]]) -> bool:
        """R's write.table leaves its distinct row names without a header."""
        if {len(row) for row in rows[:20]} != {len(names) + 1} or len({row[0] for row in rows}) < len(rows):
            return False
        counted, quoted = rows[0][0].isdigit(), self._body[:1].to_pybytes() == b'"'
        if any(row[-1].strip() for row in rows):
            return (counted or quoted) and bool(names[-1].strip())
        if counted and quoted:
            text = (
                "the rows have one field more than the header, and it could be a row name at their start or a "
                "separator at their end. Add the missing name to the header."
            )
            raise DiaryError("uneven-rows", text, place=Place(self.name))
        return False

    def cells(self, positions: list[int], rows: int | None) -> pd.DataFrame:
        wanted = [position + self._has_row_names for position in positions]
        unnamed = list(range(self._named, self._width))
        cells = self._parse(wanted + unnamed, rows)
        overflows = has_content(cells.iloc[:, len(wanted) :])
        if overflows.any():
            raise self._wrong_width(cells.index[overflows][0], self._width)
        return cells.iloc[:, : len(wanted)]

    def _parse(self, fields: list[int], rows: int | None) -> pd.DataFrame:
        """pyarrow takes rows of one width only, so the shorter ones are parsed apart."""
        odd: list[Any] = []

        def set_aside(row: Any) -> str:
            odd.append(row)
            return "skip"

        table = self._read(self._body, self._width, fields, set_aside, rows)
        if not odd:
            return numbered(_as_frame(table[:rows]), self._first_row)
        regular = np.ones(len(table) + len(odd), dtype=bool)
        regular[[row.number - 1 for row in odd]] = False
        numbers, parts = [np.flatnonzero(regular)], [table]
        for width, group in self._short_rows(odd, len(regular), rows).items():
            present = [field for field in fields if field < width]
            if present:
                text = "".join(f"{row.text}\n" for row in group).encode()
                parts.append(self._read(pa.py_buffer(text), width, present))
                numbers.append(np.array([row.number - 1 for row in group]))
        cells = _as_frame(pa.concat_tables(parts, promote_options="default"))
        cells.index = pd.Index(np.concatenate(numbers) + self._first_row)
        cells = cells.sort_index()
        return cells if rows is None else cells[cells.index < self._first_row + rows]

    def _short_rows(self, odd: list[Any], count: int, rows: int | None) -> dict[int, list[Any]]:
        """By their width. Refuses a row whose cells may have moved to other columns."""
        groups: dict[int, list[Any]] = defaultdict(list)
        separator = self._dialect.separator
        for row in odd:
            if not row.text.strip(f'{separator} \t"\x1a') or (rows is not None and row.number > rows):
                continue
            width, number = row.actual_columns, row.number + self._first_row - 1
            if width > self._width or ((separator == " " or self._has_row_names) and width < self._named):
                raise self._wrong_width(number, width)
            if row.number == count and not self._ends_a_line and not groups and width < len(self.header):
                text = (
                    f"the file ends after {width} of {self._named} fields.\n"
                    "If it was cut short, export it again; if not, end the row with a line break."
                )
                raise DiaryError("damaged-file", text, place=Place(self.name, number))
            groups[width].append(row)
        return groups

    def _read(
        self, text: Any, width: int, fields: list[int], on_odd_row: Any = None, rows: int | None = None
    ) -> Any:
        schema = pa.schema([(str(field), pa.large_string()) for field in fields])
        if not len(text):
            return schema.empty_table()
        options = (
            # Only a single thread knows the numbers of odd rows.
            csv.ReadOptions(
                column_names=list(map(str, range(width))), use_threads=False, block_size=_BLOCK_BYTES
            ),
            csv.ParseOptions(
                delimiter=self._dialect.separator,
                escape_char=self._dialect.escape or False,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=on_odd_row,
            ),
            csv.ConvertOptions(
                column_types=schema, include_columns=schema.names, null_values=[""], strings_can_be_null=True
            ),
        )
        if rows is not None:
            head = text[: 8 * _BLOCK_BYTES].to_pybytes()
            end = self._dialect.offset(head, rows + 1)
            text = text[:end] if end < len(head) else text
        return csv.read_csv(text, *options)

    def _wrong_width(self, row: int, fields: int) -> DiaryError:
        text = (
            f"{fields} fields, where the header allows for {self._named}.\n"
            f"Mend the row; a cell that holds {SEPARATORS[self._dialect.separator]} needs quotes around it."
        )
        return DiaryError("uneven-rows", text, place=Place(self.name, int(row)))


def _as_frame(table: Any) -> pd.DataFrame:
    cells: pd.DataFrame = table.to_pandas(types_mapper=lambda _: pd.StringDtype("pyarrow"), use_threads=False)
    return cells


def _decoded(path: Path, encoding: str) -> tuple[bytes, str]:
    try:
        return path.read_bytes().decode(encoding).removeprefix("\N{BYTE ORDER MARK}").encode(), encoding
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        text = f"line {line} is not text in {encoding}. Check `encoding`."
        raise DiaryError(
            "wrong-encoding", text, place=Place(path.name, option="encoding"), value=encoding
        ) from error


def _as_utf8(path: Path) -> tuple[bytes, str]:
    """The file's text, and the name of the encoding it had."""
    # A table is no prose, so it is not held to the library's measure of how tidy a text looks.
    matches = from_bytes(
        path.read_bytes(), cp_isolation=list(_ENCODINGS), threshold=np.inf, preemptive_behaviour=False
    )
    match = min(matches, key=lambda each: list(_ENCODINGS).index(each.encoding), default=None)
    text = b""
    if match is not None:
        # Plain UTF-8 is used as it is, which saves two copies of the file.
        text = bytes(match.raw) if match.encoding == "utf_8" and not match.bom else match.output()
    if match is None or b"\0" in text:
        problem = (
            f"it is not text in {', '.join(_ENCODINGS.values())}.\n"
            "If it has another format, give it that format's extension."
        )
        raise DiaryError(
            "wrong-encoding", problem, Fix("encoding", when="If it is text"), place=Place(path.name)
        )
    return text, _ENCODINGS[match.encoding]
