"""CSV files that are safe to open in a spreadsheet."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from beepwise.files import replacing

FORMULA = re.compile(r"(?![+-]?[\d.]+$)\s*[=+\-@]|[\t\r]")


def write_csv(table: pd.DataFrame, path: Path, *, private: bool = False) -> None:
    """Write a table. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = table.rename(columns=_as_text)
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        safe[name] = safe[name].map({value: _as_text(value) for value in safe[name].dropna().unique()})
    with replacing(path, private=private) as draft:
        safe.to_csv(draft, index=False, lineterminator="\n", encoding="utf-8")


def _as_text(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value
