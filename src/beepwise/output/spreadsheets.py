"""CSV files that are safe to open in a spreadsheet. Arrow writes millions of rows many times faster than pandas."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from beepwise.output.files import replacing

FORMULA = re.compile(r"(?![+-]?[\d.]+$)\s*[=+\-@]|[\t\r]")
PIECE_ROWS = 16_384


def write_csv(table: pd.DataFrame, path: Path, *, private: bool = False, separator: str = ",") -> None:
    """Write a table. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    columns = [_for_arrow(column, separator) for _, column in table.items()]

    def lines(start: int) -> Any:
        cells = [_as_text(column.slice(start, PIECE_ROWS)) for column in columns]
        rows = pc.binary_join_element_wise(*cells, separator, null_handling="replace")
        return pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), "\n")[0].as_buffer()

    starts, threads = range(0, len(table), PIECE_ROWS), pa.cpu_count()
    with (
        replacing(path, private=private) as draft,
        draft.open("wb") as file,
        ThreadPoolExecutor(threads) as pool,
    ):
        file.write(separator.join(_cell(name, separator) for name in table.columns).encode() + b"\n")
        # A few pieces at a time, lest a slow disk leave the whole text waiting in memory.
        for first in range(0, len(starts), 8 * threads):
            for piece in pool.map(lines, starts[first : first + 8 * threads]):
                file.writelines([piece, b"\n"])


def _for_arrow(column: pd.Series, separator: str) -> Any:
    if column.dtype.kind in "iuf":
        return pa.array(column, from_pandas=True)
    coded = pd.Categorical(column)
    cells = pa.array([_cell(value, separator) for value in coded.categories], pa.string())
    return pa.DictionaryArray.from_arrays(coded.codes, cells, mask=coded.codes < 0)


def _as_text(values: Any) -> Any:
    texts = values.cast(pa.string())
    if pa.types.is_floating(values.type) and pc.any(pc.equal(values, pc.floor(values))).as_py():
        # Arrow writes 3.0 as 3, which would be read back as an integer.
        is_whole = pc.ascii_is_decimal(pc.ascii_ltrim(texts, "-"))
        return pc.binary_join_element_wise(texts, pc.if_else(is_whole, ".0", ""), "")
    return texts


def _cell(value: object, separator: str) -> str:
    text = f"'{value}" if isinstance(value, str) and FORMULA.match(value) else str(value)
    needs_quotes = any(mark in text for mark in f'{separator}"\r\n')
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text
