"""CSV files that are safe to open in a spreadsheet."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from beepwise.output.files import replacing

FORMULA = re.compile(r"(?![+-]?[\d.]+$)\s*[=+\-@]|[\t\r]")
PIECE_ROWS = 65_536


def write_csv(table: pd.DataFrame, path: Path, *, private: bool = False, separator: str = ",") -> None:
    """Write a table. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = table.rename(columns=_as_text)
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        safe[name] = safe[name].map({value: _as_text(value) for value in safe[name].dropna().unique()})
    with replacing(path, private=private) as draft:
        safe.to_csv(draft, sep=separator, index=False, lineterminator="\n", encoding="utf-8")


def write_long_csv(table: pd.DataFrame, path: Path) -> None:
    """Write a private table of millions of rows: as safe as `write_csv`, and many times faster."""
    columns, needs_quotes = {}, False
    for name, column in table.items():
        if pd.api.types.is_numeric_dtype(column):
            columns[str(name)] = pa.array(column, from_pandas=True)
            continue
        coded = column.astype("category").cat
        texts = [_as_text(str(level)) for level in coded.categories]
        needs_quotes |= any(mark in text for text in texts for mark in ',"\r\n')
        codes = coded.codes.to_numpy()
        columns[str(name)] = pa.DictionaryArray.from_arrays(
            codes, pa.array(texts, pa.string()), mask=codes < 0
        )
    options = pyarrow.csv.WriteOptions(
        include_header=False, batch_size=4096, quoting_style="needed" if needs_quotes else "none"
    )
    whole, threads = pa.table(columns), pa.cpu_count()

    def piece(start: int) -> Any:
        text = pa.BufferOutputStream()
        pyarrow.csv.write_csv(whole.slice(start, PIECE_ROWS), text, options)
        return text.getvalue()

    starts = range(0, len(table), PIECE_ROWS)
    with (
        replacing(path, private=True) as draft,
        draft.open("wb") as file,
        ThreadPoolExecutor(threads) as pool,
    ):
        file.write(table.head(0).rename(columns=_as_text).to_csv(index=False, lineterminator="\n").encode())
        # A few pieces at a time, lest a slow disk leave the whole text waiting in memory.
        for first in range(0, len(starts), 2 * threads):
            file.writelines(pool.map(piece, starts[first : first + 2 * threads]))


def _as_text(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value
