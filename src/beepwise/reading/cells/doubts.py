"""Cells that may be no answers: finding them in a column, and asking about them."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from beepwise.arrays import Bools, Floats
from beepwise.problems import (
    DiaryError,
    Fix,
)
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
from beepwise.reading.options import Scale
from beepwise.reading.table import UNCOMPUTED, RawTable
from beepwise.words import as_text, listed

MOST_CODES = 8
SHEET_ERROR = re.compile(r"#[^#]+[!?]|#{3,}")


def checked_numbers(table: RawTable, name: str, codes: Sequence[str]) -> Floats:
    """One column's numbers, with NaN for no answer. Any other text is refused."""
    numbers, is_text = numbers_in(table, name, codes)
    if is_text.any():
        raise _not_numbers(table, name, is_text)
    column = coded(table, name).without(codes) if may_hold(table, name, ",") else None
    if column and are_ticked_boxes(column.present()):
        pairs = column.among(level for level in column.levels if "," in level)
        reason = (
            f"which looks like a list of ticked boxes{such_values(pairs)}.\n"
            "Give each box a column of 0 and 1. If these are decimals, save them with a point."
        )
        raise table.error("lists-in-cells", first(pairs), [name], reason)
    if (unclear := points_may_group(table, name, numbers)).any():
        value = as_text(table.cells[name].iloc[first(unclear)])
        reason = (
            f"where the point may mark decimals or thousands{such_values(unclear)}.\n"
            f"Save the column without grouping, as {value.replace('.', '')}, or with four decimals, as {value}0."
        )
        raise table.error("unclear-number", first(unclear), [name], reason)
    return numbers


def _not_numbers(table: RawTable, name: str, is_text: Bools) -> DiaryError:
    column = coded(table, name)
    texts = column.take(is_text).present()
    # A text with a comma could not be given to `missing`.
    codes = {text: anchor_number(text) or text for text in texts if may_say_no_answer(text)}
    others = [text for text in texts if text not in codes or "," in codes[text]]
    wrong = is_text & column.among(others) if others else is_text
    value, row = column.text(first(wrong)), first(wrong)
    code, reason = "not-a-number", f"not a number{such_values(wrong)}."
    if not others:
        own = [each if each == text else f"{name}={each}" for text, each in codes.items()]
        return table.error("missing-code", row, [name], reason, add_missing(list(codes), own))
    if SHEET_ERROR.fullmatch(value):
        return _sheet_error(table, name, column, wrong)
    if MAY_BE_THOUSANDS.fullmatch(value):
        code = "unclear-number"
        way_out = "The comma may mark decimals or thousands. Save the numbers with a point and no grouping."
    elif LIST.fullmatch(value):
        code, reason = "lists-in-cells", f"so the column holds lists, not ratings{such_values(wrong)}."
        way_out = "Give each option a column of 0 and 1, or leave this column out."
    else:
        way_out = "Replace each such text with its number, and empty the cells that hold no answer."
    return table.error(code, row, [name], f"{reason}\n{way_out}")


def refuse_sheet_errors(table: RawTable, name: str, column: Coded) -> None:
    if (wrong := column.among(filter(SHEET_ERROR.fullmatch, column.levels))).any():
        raise _sheet_error(table, name, column, wrong)


def _sheet_error(table: RawTable, name: str, column: Coded, wrong: Bools) -> DiaryError:
    row, such = first(wrong), such_values(wrong)
    if column.text(row) != UNCOMPUTED:
        reason = f"a spreadsheet's error{such}.\nMend the formula, or empty the cell if it has no value."
        return table.error("sheet-error", row, [name], reason)
    text = (
        f'"{name}" is a formula that was never computed{such}.\n'
        "Open the workbook in a spreadsheet program, recalculate it and save it."
    )
    return DiaryError("sheet-error", text, place=table.place(row, name))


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

    def question(self, entries: Sequence[str]) -> DiaryError:
        """`entries` are what `missing` would need."""
        numbers, place = self.numbers, self.table.place(self.row, self.name)
        value = as_text(float(numbers[self.row]))
        text = f'"{self.name}" is {value}, {self.reason}{such_values(np.isin(numbers, self.codes))}.'
        if len(self.codes) > MOST_CODES:
            text += f"\nIts values run from {np.nanmin(numbers):g} to {np.nanmax(numbers):g}. Check `scale`."
            return DiaryError("outside-scale", text, place=place, value=value)
        if_real = Fix("scale", example=[f"{self.name}=LO:HI"], when="If it is a real answer")
        if_missing = add_missing(list(map(as_text, self.codes)), entries)
        return DiaryError("missing-code", text, if_missing, if_real, place=place, value=value)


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
    reason = f"outside the scale {scale[0]:g} to {scale[1]:g}" if scale else "apart from its other values"
    if labels:
        reason = f'labelled "{labels[numbers[row]]}"'
    return Doubt(table, name, numbers, list(dict.fromkeys([*labels, *strays])), reason, row)


def missing_entries(
    codes: Mapping[str, Sequence[float]], columns: Mapping[str, Floats], elsewhere: Collection[str | float]
) -> list[str]:
    """What to give `missing`. A code goes by its column's name if it is a real value in another, or `elsewhere`."""
    entries = []
    for code in dict.fromkeys(code for own in codes.values() for code in own):
        names = [name for name, own in codes.items() if code in own]
        is_real = code in elsewhere or any((columns[name] == code).any() for name in columns.keys() - names)
        text = as_text(float(code))
        entries += [f"{name}={text}" for name in names] if is_real else [text]
    return entries


def add_missing(values: Sequence[str], entries: Sequence[str]) -> Fix:
    verb = "means" if len(values) == 1 else "mean"
    return Fix("missing", [",".join(entries)], when=f'If {listed(values)} {verb} "not answered"')
