"""From a column's cells to text or numbers. Each distinct cell is parsed once."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary.options import as_text
from beepwise.diary.table import Table

EMPTY = frozenset({"", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "."})
GAP = -1


@dataclass(frozen=True, eq=False)
class Coded:
    """A column as its distinct texts and, for each row, which one it holds (`GAP` for none)."""

    levels: list[str]
    codes: Ints

    @property
    def gaps(self) -> Bools:
        return np.less(self.codes, 0)

    def text(self, row: int) -> str:
        return "" if self.codes[row] == GAP else self.levels[int(self.codes[row])]

    def texts(self) -> list[str | None]:
        return [None if code == GAP else self.levels[code] for code in self.codes.tolist()]

    def numbers(self) -> Floats:
        """NaN for gaps and for text that is no finite number."""
        return np.array([*map(_number, self.levels), math.nan])[self.codes]

    def among(self, values: Iterable[str]) -> Bools:
        wanted = set(map(meaning, values))
        return np.array([*(meaning(level) in wanted for level in self.levels), False])[self.codes]

    def present(self) -> list[str]:
        return [self.levels[code] for code in np.unique(self.codes[~self.gaps]).tolist()]

    def without(self, values: Iterable[str]) -> "Coded":
        return Coded(self.levels, np.where(self.among(values), GAP, self.codes))

    def take(self, rows: Ints | Bools) -> "Coded":
        return Coded(self.levels, self.codes[rows])


def meaning(text: str) -> str | float:
    """What a value is compared by, so that the code 1 matches a file's 1.0."""
    number = _number(text)
    return text if math.isnan(number) else number


def _number(text: str) -> float:
    try:
        number = math.nan if "_" in text else float(text)
    except ValueError:
        return math.nan
    return number + 0.0 if math.isfinite(number) else math.nan


def natural_key(text: str) -> tuple[list[str | int], str]:
    """Sorts p2 before p10."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", text))], text


def coded(table: Table, name: str, *, ordered: bool = False) -> Coded:
    """A column's values as trimmed text; with `ordered`, the levels are in natural order."""
    codes, distinct = pd.factorize(table.cells[name])
    texts = [as_text(value) for value in distinct.tolist()]
    levels = [text for text in dict.fromkeys(texts) if text not in EMPTY]
    if ordered:
        levels.sort(key=natural_key)
    place = {level: i for i, level in enumerate(levels)}
    return Coded(levels, np.array([*(place.get(text, GAP) for text in texts), GAP])[codes])


def first(rows: Bools) -> int:
    return int(rows.argmax())


def such_values(rows: Bools) -> str:
    return f" ({rows.sum()} such values)" if rows.sum() > 1 else ""


def read_ratings(
    table: Table, item: str, missing: Sequence[str], scale: tuple[float, float] | None
) -> Floats:
    """One item's ratings, with NaN for no answer."""
    cells = table.cells[item]
    ratings: Floats
    if cells.dtype == np.float64 and not np.isinf(cells).any():
        # Continuous ratings are nearly all distinct, and a detour through text would be slow.
        ratings = cells.mask(cells.isin([_number(code) for code in missing])).to_numpy() + 0.0
    else:
        column = coded(table, item).without(missing)
        ratings = column.numbers()
        _refuse(table, item, np.isnan(ratings) & ~column.gaps, "not a number")
    if scale:
        low, high = scale
        _refuse(table, item, (ratings < low) | (ratings > high), f"outside the scale {low:g} to {high:g}")
    return ratings


def _refuse(table: Table, item: str, wrong: Bools, reason: str) -> None:
    if wrong.any():
        value = as_text(table.cells[item].iloc[first(wrong)])
        raise table.error(
            first(wrong),
            f'"{item}" is {value}, {reason}{such_values(wrong)}.\n'
            f'If {value} means "not answered", add --missing {value}.',
        )
