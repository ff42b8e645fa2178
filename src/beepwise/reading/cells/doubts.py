"""Cells that may be no answers: finding them in a column, and asking about them."""

import re
import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from beepwise.arrays import Bools, Floats
from beepwise.problems import DiaryError
from beepwise.reading.cells.values import (
    MAY_BE_THOUSANDS,
    Coded,
    coded,
    first,
    may_hold,
    meaning,
    numbers_in,
    points_may_group,
    such_values,
)
from beepwise.reading.cells.wording import (
    LIST,
    anchor_number,
    are_ticked_boxes,
    may_say_no_answer,
    says_no_answer,
)
from beepwise.reading.table import UNCOMPUTED, RawTable
from beepwise.words import as_text

Scale = tuple[float, float]
MOST_CODES = 8
SHEET_ERROR = re.compile(r"#[^#]+[!?]|#{3,}")


def checked_numbers(table: RawTable, name: str, codes: Sequence[str]) -> Floats:
    """One column's numbers, with NaN for no answer. Any other text is refused."""
    numbers, is_text = numbers_in(table, name, codes)
    if is_text.any():
        raise _not_numbers(table, name, is_text)
    if may_hold(table, name, ",") and are_ticked_boxes(
        (column := coded(table, name).without(codes)).present()
    ):
        pairs = column.among(level for level in column.levels if "," in level)
        raise table.error(
            first(pairs),
            f'"{name}" is {column.text(first(pairs))}, which looks like a list of ticked boxes{such_values(pairs)}.\n'
            "Give each box a column of 0 and 1. If these are decimals, save them with a point.",
        )
    if (unclear := points_may_group(table, name, numbers)).any():
        value = as_text(table.cells[name].iloc[first(unclear)])
        raise table.error(
            first(unclear),
            f'"{name}" is {value}, where the point may mark decimals or thousands{such_values(unclear)}.\n'
            f"Save the column without grouping, as {value.replace('.', '')}, "
            f"or with four decimals, as {value}0.",
        )
    return numbers


def _not_numbers(table: RawTable, name: str, is_text: Bools) -> DiaryError:
    column = coded(table, name)
    texts = column.take(is_text).present()
    # A text with a comma could not be given to --missing.
    codes = {text: anchor_number(text) or text for text in texts if may_say_no_answer(text)}
    others = [text for text in texts if text not in codes or "," in codes[text]]
    wrong = is_text & column.among(others) if others else is_text
    value, reason = column.text(first(wrong)), "not a number"
    if not others:
        own = [code if code == text else f"{name}={code}" for text, code in codes.items()]
        way_out = add_missing(list(codes), own)
    elif SHEET_ERROR.fullmatch(value):
        return _sheet_error(table, name, column, wrong)
    elif MAY_BE_THOUSANDS.fullmatch(value):
        way_out = "The comma may mark decimals or thousands. Save the numbers with a point and no grouping."
    elif LIST.fullmatch(value):
        reason = "so the column holds lists, not ratings"
        way_out = "Give each option a column of 0 and 1, or leave this column out."
    else:
        way_out = "Replace each such text with its number, and empty the cells that hold no answer."
    return table.error(first(wrong), f'"{name}" is {value}, {reason}{such_values(wrong)}.\n{way_out}')


def refuse_sheet_errors(table: RawTable, name: str, column: Coded) -> None:
    if (wrong := column.among(filter(SHEET_ERROR.fullmatch, column.levels))).any():
        raise _sheet_error(table, name, column, wrong)


def _sheet_error(table: RawTable, name: str, column: Coded, wrong: Bools) -> DiaryError:
    value = column.text(first(wrong))
    problem, way_out = (
        f"{value}, a spreadsheet's error",
        "Mend the formula, or empty the cell if it has no value.",
    )
    if value == UNCOMPUTED:
        problem = "a formula that was never computed"
        way_out = "Open the workbook in a spreadsheet program, recalculate it and save it."
    return table.error(first(wrong), f'"{name}" is {problem}{such_values(wrong)}.\n{way_out}')


def no_answer_labels(table: RawTable, name: str) -> dict[str | float, str]:
    """The column's value labels that say "no answer", by the meaning of their code."""
    labels = table.value_labels.get(name, {})
    return {meaning(code): label for code, label in labels.items() if says_no_answer(label)}


@dataclass(frozen=True, eq=False)
class Doubt:
    """The numbers in a column that seem to be no answers."""

    table: RawTable
    name: str
    numbers: Floats
    codes: list[float]
    reason: str
    """What is wrong with `numbers[row]`."""
    row: int
    if_real: str

    def question(self, entries: Sequence[str]) -> DiaryError:
        """`entries` are what --missing would need."""
        such = such_values(np.isin(self.numbers, self.codes))
        way_out = f"{add_missing(list(map(as_text, self.codes)), entries)} {self.if_real}"
        if len(self.codes) > MOST_CODES:
            way_out = f"Its values run from {np.nanmin(self.numbers):g} to {np.nanmax(self.numbers):g}. Check --scale."
        value = as_text(float(self.numbers[self.row]))
        return self.table.error(self.row, f'"{self.name}" is {value}, {self.reason}{such}.\n{way_out}')


def find_doubt(
    table: RawTable, name: str, numbers: Floats, scale: Scale | None, strays: list[float]
) -> Doubt | None:
    """A declared scale overrules the `strays`, and the label of a value at one of its ends."""
    labels = {
        code: label
        for code, label in no_answer_labels(table, name).items()
        if isinstance(code, float) and code not in (scale or ()) and (numbers == code).any()
    }
    if scale:
        strays = np.unique(numbers[(numbers < scale[0]) | (numbers > scale[1])]).tolist()
    if not labels and not strays:
        return None
    row = first(np.isin(numbers, list(labels) or strays))
    reason, if_real = "apart from its other values", "If not, declare the range with"
    if labels:
        reason = f'labelled "{labels[numbers[row]]}"'
    elif scale:
        reason, if_real = (
            f"outside the scale {scale[0]:g} to {scale[1]:g}",
            "If not, correct the cell or give",
        )
    codes = list(dict.fromkeys([*labels, *strays]))
    return Doubt(
        table, name, numbers, codes, reason, row, f"{if_real} --scale {shlex.quote(f'{name}=LO:HI')}."
    )


def missing_entries(
    codes: Mapping[str, Sequence[float]], columns: Mapping[str, Floats], elsewhere: Collection[str | float]
) -> list[str]:
    """What to give --missing. A code goes by its column's name if it is a real value in another, or `elsewhere`."""
    entries = []
    for code in dict.fromkeys(code for own in codes.values() for code in own):
        names = [name for name, own in codes.items() if code in own]
        is_real = code in elsewhere or any((columns[name] == code).any() for name in columns.keys() - names)
        text = as_text(float(code))
        entries += [f"{name}={text}" for name in names] if is_real else [text]
    return entries


def add_missing(values: Sequence[str], entries: Sequence[str]) -> str:
    subject = f"{values[0]} means" if len(values) == 1 else f"{', '.join(values[:-1])} and {values[-1]} mean"
    return f'If {subject} "not answered", add --missing {shlex.quote(",".join(entries))}.'
