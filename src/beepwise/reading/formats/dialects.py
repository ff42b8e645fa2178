"""How a text file's rows are split into fields."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from beepwise.problems import (
    DiaryError,
    Place,
)
from beepwise.reading.formats.headers import SAMPLE_ROWS, find_header

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_DECLARED = re.compile(rb'"?sep=([,;\t| ])"?[,;\t]*[\r\n]', re.IGNORECASE)
_SAMPLE_BYTES = 2**21


def lines(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", errors="replace", newline="")


@dataclass(frozen=True)
class Dialect:
    separator: str
    escape: str | None = None

    def rows(self, text: bytes, *, strict: bool = False) -> Iterator[list[str]]:
        return self.split(lines(text), strict=strict)

    def split(self, lines: Iterator[str], *, strict: bool = False) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.separator, escapechar=self.escape, strict=strict)

    def sample(self, text: bytes) -> list[list[str]]:
        rows: list[list[str]] = []
        with suppress(csv.Error):  # The wrong separator can make one endless field.
            rows.extend(islice(self.rows(text[:_SAMPLE_BYTES]), SAMPLE_ROWS))
        if len(text) > _SAMPLE_BYTES:
            del rows[-1:]
        if rows and _DECLARED.match(text):
            rows[0] = []
        return rows

    def offset(self, text: bytes, row: int) -> int:
        """The byte at which a row, counted from 0, begins."""
        sizes: list[int] = []

        def measured() -> Iterator[str]:
            for line in lines(text):
                sizes.append(len(line.encode()))
                yield line

        list(islice(self.split(measured()), row))
        return sum(sizes)

    def quotes_close(self, text: bytes) -> bool:
        """Fast parsers let a stray quote swallow rows. Python's strict one does not, but is slow."""
        if b'"' not in text:
            return True
        end = rf"\x{ord(self.separator):02x}\r\n"
        inside = r'[^"\\]|""|\\.' if self.escape else '[^"]|""'
        field = f'(?:"(?:{inside})*"|[^"{end}][^{end}]*|)'
        # Nothing can go wrong past the byte after the last quote. The array shares the text's memory.
        bounds = pa.array([0, min(text.rfind(b'"') + 2, len(text))], pa.int64()).buffers()[1]
        quoted = pa.Array.from_buffers(pa.large_binary(), 1, [None, bounds, pa.py_buffer(text)])
        return bool(pc.match_substring_regex(quoted, rf"(?s)\A{field}(?:[{end}]{field})*\z")[0].as_py())


def find_dialect(name: str, text: bytes) -> Dialect:
    declared = _DECLARED.match(text)
    plain = Dialect(declared[1].decode() if declared else _separator(text))
    if plain.quotes_close(text):
        return plain
    # R's write.table puts a backslash before a quote within a text.
    escaped = replace(plain, escape="\\")
    if b'\\"' in text and escaped.quotes_close(text):
        return escaped
    good_rows = 0
    with suppress(csv.Error):
        for _ in plain.rows(text, strict=True):
            good_rows += 1
    problem = (
        'a quote (") opens a cell and does not close at its end.\n'
        "Close or remove the quote; if the file was cut short, export it again."
    )
    raise DiaryError("open-quote", problem, place=Place(name, good_rows + 1))


def _separator(text: bytes) -> str:
    """The one that puts most cells under a header. csv.Sniffer is misled by titles and short rows."""
    fits = {separator: _fit(Dialect(separator).sample(text)) for separator in SEPARATORS}
    spaces = fits.pop(" ")
    best = max(fits, key=lambda separator: fits[separator])
    # Any prose has spaces, so they count only where nothing else splits most rows.
    return " " if fits[best][1] <= 0.5 and spaces[1] > 0.5 and spaces > fits[best] else best


def _fit(rows: list[list[str]]) -> tuple[int, float]:
    """The cells in rows as wide as the header or one wider, and the share of rows that are split at all."""
    header = find_header(rows)
    if header is None or len(rows[header.row]) < 2:
        return 0, 0.0
    width = len(rows[header.row])
    fitting = sum(len(row) - width in (0, 1) for row in rows[header.row :])
    return fitting * width, sum(len(row) > 1 for row in rows) / sum(map(bool, rows))
