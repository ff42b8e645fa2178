"""From a column's cells to text or numbers. Each distinct cell is parsed once."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from beepwise.arrays import Bools, Floats, Ints
from beepwise.reading.cells.wording import anchor_number, says_no_answer
from beepwise.reading.table import RawTable
from beepwise.words import as_text

EMPTY = frozenset(
    {"", ".", "na", "n/a", "#n/a", "<na>", "nan", "null", "#null!"}
    | {"<no-response>", "<not-shown>", "#skipped#", "no_answer", "condition_skipped"}
)
DECIMAL_COMMA = re.compile(r"[+-]?\d*,\d+(?:[eE][+-]?\d+)?")
MAY_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
TRUTH_VALUES = {"false": "0", "true": "1"}
GAP = -1
_POINT_MAY_GROUP = r"^\s*[+\-\x{2212}]?[1-9]\d{0,2}\.\d{3}\s*$"
_FIRST_ROWS = 1000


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

    def first_of_each(self, ids: "Coded") -> Ints:
        """For each of the levels of `ids`, the code in its first row that has one."""
        codes = np.full(len(ids.levels), GAP)
        filled = np.flatnonzero(~self.gaps)[::-1]  # Backwards, since the last assignment stays.
        codes[ids.codes[filled]] = self.codes[filled]
        return codes

    def take(self, rows: Ints | Bools) -> "Coded":
        return replace(self, codes=self.codes[rows])


def meaning(text: str) -> str | float:
    """What a value is compared by, so that the code 1 matches a file's 1.0, and "Patient" its "patient"."""
    number = _number(text)
    return text.casefold() if math.isnan(number) else number


def _number(text: str, commas_are_decimals: bool = False) -> float:
    has_comma = "," in text and DECIMAL_COMMA.fullmatch(text)
    if has_comma and (commas_are_decimals or not MAY_BE_THOUSANDS.fullmatch(text)):
        text = text.replace(",", ".")
    try:
        number = math.nan if "_" in text else float(text.replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return math.nan
    return number + 0.0 if math.isfinite(number) else math.nan  # Adding 0 turns -0 into 0.


def natural_key(text: str) -> tuple[list[str | int], str]:
    """Sorts p2 before p10."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", text))], text


def coded(table: RawTable, name: str, *, ordered: bool = False) -> Coded:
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


def numbers_in(table: RawTable, name: str, missing: Sequence[str]) -> tuple[Floats, Bools]:
    """A column's numbers, with NaN for no answer, and which of its cells hold other text."""
    cells = table.cells[name]
    plain = _plain_numbers(cells, missing)
    if plain is not None:
        for code in missing:
            plain[plain == _number(code)] = np.nan
        return plain, np.zeros(len(cells), dtype=bool)
    column = as_ratings(coded(table, name), missing)
    numbers = column.numbers()
    return numbers, np.isnan(numbers) & ~column.gaps


def as_ratings(column: Coded, missing: Sequence[str]) -> Coded:
    """With truth values and anchored numbers as plain ones, and without the missing codes."""
    bare = [_bare(level) for level in column.levels]
    answers = replace(column.without(missing), levels=bare).without(missing)
    # "99 - Don't know" stays text unless 99 is a missing code.
    levels = [
        level if level != number and says_no_answer(level) else number
        for level, number in zip(column.levels, bare, strict=True)
    ]
    return replace(answers, levels=levels)


def _bare(text: str) -> str:
    return TRUTH_VALUES.get(text.casefold()) or anchor_number(text) or text


def _plain_numbers(cells: "pd.Series[Any]", missing: Sequence[str]) -> Floats | None:
    """None unless the column converts in one go. Continuous ratings are too many to parse one by one."""
    if cells.dtype == np.float64:
        # R marks NA with a signalling NaN, which arithmetic would warn of.
        return None if np.isinf(cells).any() else cells.mask(cells.isna()).to_numpy() + 0.0
    texts = _texts(cells)
    if texts is None:
        return None
    found = _as_floats(texts)
    if found is None:
        gaps = [*EMPTY, *map(str.upper, EMPTY), "NaN", *missing]
        found = _as_floats(pc.if_else(pc.is_in(texts, pa.array(gaps, texts.type)), None, texts))
    return found


def _texts(cells: "pd.Series[Any]") -> Any:
    """A column of text as Arrow's chunks; None for any other column."""
    if not isinstance(cells.dtype, pd.StringDtype) or cells.dtype.storage != "pyarrow":
        return None
    texts = pa.array(cells)
    return texts if isinstance(texts, pa.ChunkedArray) else pa.chunked_array([texts])


def _as_floats(texts: Any) -> Floats | None:
    try:
        texts[:_FIRST_ROWS].cast(pa.float64())  # Arrow is slow to fail on a long column.
        numbers: Floats = texts.cast(pa.float64()).to_numpy() + 0.0
    except pa.ArrowInvalid:
        return None
    return numbers if np.count_nonzero(np.isfinite(numbers)) == len(texts) - texts.null_count else None


def points_may_group(table: RawTable, name: str, numbers: Floats) -> Bools:
    """The cells such as 9.484, if the column and its file leave open whether that is 9484."""
    texts, given = _texts(table.cells[name]), ~np.isnan(numbers)
    none = np.zeros(len(numbers), dtype=bool)
    if not _has_byte(texts, "."):
        return none
    # The first rows settle it for most columns of decimals.
    for rows in (slice(_FIRST_ROWS), slice(None)):
        grouped = _matches(texts[rows], _POINT_MAY_GROUP) & given[rows]
        if (_matches(texts[rows], r"\.") & given[rows] & ~grouped).any():
            return none
    others = numbers[given & ~grouped]
    # 100 itself may be the top of a slider whose other answers are 33.333 and 66.667.
    are_counts = (np.abs(others) > 100).any() and (others == others.round()).all()
    return grouped if grouped.any() and (are_counts or _has_decimal_commas(table)) else none


def _has_decimal_commas(table: RawTable) -> bool:
    columns = (_texts(cells) for _, cells in table.cells.items())
    pattern = rf"^\s*{DECIMAL_COMMA.pattern}\s*$"
    return any(_has_byte(texts, ",") and _matches(texts, pattern).any() for texts in columns)


def may_hold(table: RawTable, name: str, character: str) -> bool:
    """False if it is quickly seen that no cell of a column has this character."""
    cells = table.cells[name]
    texts = _texts(cells)
    return cells.dtype.kind in "OU" if texts is None else _has_byte(texts, character)


def _has_byte(texts: Any, character: str) -> bool:
    """A look at the column's bytes, which is far quicker than a search of each cell."""
    buffers = [] if texts is None else [chunk.buffers()[2] for chunk in texts.chunks]
    return any((np.frombuffer(buffer, np.uint8) == ord(character)).any() for buffer in buffers if buffer)


def _matches(texts: Any, pattern: str) -> Bools:
    return np.asarray(pc.match_substring_regex(texts, pattern).fill_null(False), dtype=bool)


def categories(table: RawTable, name: str) -> Coded:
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
