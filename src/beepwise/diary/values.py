"""From a column's cells to text or numbers. Each distinct cell is parsed once."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary.options import as_text
from beepwise.diary.table import Table

EMPTY = frozenset(
    {"", ".", "na", "n/a", "#n/a", "<na>", "nan", "null", "#null!"}
    | {"<no-response>", "<not-shown>", "#skipped#", "no_answer", "condition_skipped"}
)
DECIMAL_COMMA = re.compile(r"[+-]?\d*,\d+(?:[eE][+-]?\d+)?")
MAY_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
GAP = -1


@dataclass(frozen=True, eq=False)
class Coded:
    """A column as its distinct texts and, for each row, which one it holds (`GAP` for none)."""

    levels: list[str]
    codes: Ints
    aliases: Sequence[str | float] = ()
    """For value labels: the number behind each level, which `among` accepts too."""

    @property
    def gaps(self) -> Bools:
        return np.less(self.codes, 0)

    def text(self, row: int) -> str:
        return "" if self.codes[row] == GAP else self.levels[int(self.codes[row])]

    def texts(self) -> list[str | None]:
        return [None if code == GAP else self.levels[code] for code in self.codes.tolist()]

    def numbers(self) -> Floats:
        """NaN for gaps and for text that is no finite number."""
        commas = [level for level in self.levels if "," in level and DECIMAL_COMMA.fullmatch(level)]
        are_decimals = not all(map(MAY_BE_THOUSANDS.fullmatch, commas))
        return np.array([*(_number(level, are_decimals) for level in self.levels), math.nan])[self.codes]

    def among(self, values: Iterable[str]) -> Bools:
        wanted = set(map(meaning, values))
        if not wanted:
            return np.zeros(len(self.codes), dtype=bool)
        names = zip_longest(map(meaning, self.levels), self.aliases)
        return np.array([*(not wanted.isdisjoint(each) for each in names), False])[self.codes]

    def present(self) -> list[str]:
        return [self.levels[code] for code in np.unique(self.codes[~self.gaps]).tolist()]

    def without(self, values: Iterable[str]) -> "Coded":
        return replace(self, codes=np.where(self.among(values), GAP, self.codes))

    def take(self, rows: Ints | Bools) -> "Coded":
        return replace(self, codes=self.codes[rows])


def meaning(text: str) -> str | float:
    """What a value is compared by, so that the code 1 matches a file's 1.0, and "Patient" its "patient"."""
    number = _number(text)
    return text.casefold() if math.isnan(number) else number


def _number(text: str, commas_are_decimals: bool = False) -> float:
    if (
        "," in text
        and DECIMAL_COMMA.fullmatch(text)
        and (commas_are_decimals or not MAY_BE_THOUSANDS.fullmatch(text))
    ):
        text = text.replace(",", ".")
    try:
        number = math.nan if "_" in text else float(text.replace("\N{MINUS SIGN}", "-"))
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
    levels = [text for text in dict.fromkeys(texts) if text.casefold() not in EMPTY]
    if ordered:
        levels.sort(key=natural_key)
    place = {level: i for i, level in enumerate(levels)}
    return Coded(levels, np.array([*(place.get(text, GAP) for text in texts), GAP])[codes])


def first(rows: Bools) -> int:
    return int(rows.argmax())


def such_values(rows: Bools) -> str:
    return f" ({rows.sum()} such values)" if rows.sum() > 1 else ""


def numbers_in(table: Table, name: str, missing: Sequence[str]) -> tuple[Floats, Bools]:
    """A column's numbers, with NaN for no answer, and which of its cells hold other text."""
    cells = table.cells[name]
    if cells.dtype == np.float64 and not np.isinf(cells).any():
        # Continuous ratings are nearly all distinct, and a detour through text would be slow.
        # R marks NA with a signalling NaN, which arithmetic would warn of.
        numbers: Floats = (
            cells.mask(cells.isna() | cells.isin([_number(code) for code in missing])).to_numpy() + 0.0
        )
        return numbers, np.zeros(len(cells), dtype=bool)
    column = coded(table, name).without(missing)
    numbers = column.numbers()
    return numbers, np.isnan(numbers) & ~column.gaps


def categories(table: Table, name: str) -> Coded:
    """A column of groups: spellings that mean the same are one level, and value labels replace their codes."""
    column = coded(table, name, ordered=True)
    labels = {meaning(code): label for code, label in table.value_labels.get(name, {}).items()}
    meanings = [meaning(level) for level in column.levels]
    # A number with a label here and there, such as an age with "0 = under one", stays a number.
    is_labelled = 2 * sum(each in labels for each in meanings) > len(meanings)
    spelling = dict(zip(reversed(meanings), reversed(column.levels), strict=True))
    distinct = list(dict.fromkeys(meanings))
    levels = [labels.get(each, spelling[each]) if is_labelled else spelling[each] for each in distinct]
    place = {each: index for index, each in enumerate(distinct)}
    codes = np.array([*(place[each] for each in meanings), GAP])[column.codes]
    return Coded(levels, codes, distinct)
