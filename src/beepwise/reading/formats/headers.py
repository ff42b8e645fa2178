"""Finding the header among the first rows of a text file or a sheet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high

SAMPLE_ROWS = 200
_NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,:/ T-]*")
_QUALTRICS_NAMES = {"startdate", "enddate", "responseid", "recordeddate"}
_OLD_QUALTRICS_NAMES = {"V1": "ResponseID", "V2": "ResponseSet"}

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Header:
    row: int
    """Where the names are, from 0."""
    first_data_row: int
    notes: list[str]


def filled(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def find_header(rows: Rows) -> Header | None:
    """None if all rows are empty."""
    counts = [filled(row) for row in rows]
    if not any(counts):
        return None
    at = _names_row(rows, counts)
    extra = _qualtrics_rows(rows[at], rows[at + 1 : at + 3])
    notes = [f"The header is row {at + 1}; what is above it was skipped."] if at else []
    if extra:
        notes.append(f"Qualtrics' header of {extra + 1} rows was read as one.")
    return Header(at, at + 1 + extra, notes)


def _names_row(rows: Rows, counts: list[int]) -> int:
    """Titles fill fewer cells than the names below them do, and names are not numbers."""
    used = [count for count in counts if count]
    usual = median_high(used[len(used) // 2 :])
    least = max(min(2, max(counts)), usual // 2 + 1)
    best = next(at for at, count in enumerate(counts) if count >= least)
    for at in range(best + 1, len(rows)):
        if any(_NUMBER.fullmatch(cell.strip()) for cell in rows[at]):
            if counts[at] >= max(usual, counts[best] + 1) or counts[best] >= usual:
                break
        elif counts[at] > counts[best] and (counts[best] < usual or counts[at] > 2 * counts[best]):
            best = at
    return best


def _qualtrics_rows(names: Sequence[str], below: Rows) -> int:
    """How many rows of question texts and import ids follow the names."""
    for count, row in enumerate(below, 1):
        if any(re.match(r"""\{["']ImportId["']""", cell) for cell in row):
            return count
    # The question text of Qualtrics' own columns restates their names.
    for name, text in zip(names, below[0] if below else (), strict=False):
        restated = name.lower() in _QUALTRICS_NAMES and text.replace(" ", "").lower() == name.lower()
        if restated or _OLD_QUALTRICS_NAMES.get(name) == text:
            return 1
    return 0
