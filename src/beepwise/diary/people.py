"""The values that belong to a person, not to a beep: outcome, site, family and covariates."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from beepwise.arrays import Bools
from beepwise.diary.columns import Columns
from beepwise.diary.options import as_list
from beepwise.diary.roles import quoted
from beepwise.diary.table import Table
from beepwise.diary.values import GAP, Coded, coded, first, meaning
from beepwise.errors import DiaryError


@dataclass(frozen=True, eq=False)
class Outcome:
    is_case: Bools
    is_control: Bools
    is_missing: Bools
    labels: tuple[str, str]


def person_values(table: Table, name: str, ids: Coded, missing: Sequence[str] = ()) -> Coded:
    """Each person's one value, which may be written on only some of their rows."""
    column = coded(table, name, ordered=True).without(missing)
    rows = np.flatnonzero(~column.gaps)
    people, firsts = np.unique(ids.codes[rows], return_index=True)
    codes = np.full(len(ids.levels), GAP)
    codes[people] = column.codes[rows[firsts]]
    if (differs := ~column.gaps & (column.codes != codes[ids.codes])).any():
        row = first(differs)
        earlier = first(~column.gaps & (ids.codes == ids.codes[row]))
        raise table.error(
            row,
            f'"{name}" is "{column.text(row)}", but person "{ids.text(row)}" has "{column.text(earlier)}" in '
            f"row {table.row_number(earlier)}.\nIt must be the same in all of a person's rows. Correct it, "
            "or check that no two people share an id.",
        )
    return Coded(column.levels, codes)


def read_outcome(table: Table, name: str, ids: Coded, columns: Columns) -> Outcome:
    case, control = as_list(columns.case), as_list(columns.control)
    named = set(map(meaning, case + control))
    missing = [code for code in as_list(columns.missing) if meaning(code) not in named]
    values = person_values(table, name, ids, missing)
    present = values.present()
    found = f'{table.name}: "{name}" holds {quoted(present) or "no values"}'
    if not case:
        if set(present) != {"patient", "control"}:
            raise DiaryError(f"{found}.\nSay which value marks the cases with --case.")
        case = ["patient"]
    for option, labels in [("case", case), ("control", control)]:
        for label in labels:
            if not values.among([label]).any():
                raise DiaryError(f'{found}, but not "{label}".\nGive --{option} one of those values.')
    is_case = values.among(case)
    if not control:
        control = values.take(~is_case).present()
        if not control:
            raise DiaryError(f"{found}, so there are no controls.\nCheck --outcome and --case.")
        if len(set(map(meaning, present))) != 2:
            raise DiaryError(f"{found}.\nSay which values mark the controls with --control.")
    is_control = values.among(control)
    if both := values.take(is_case & is_control).present():
        raise DiaryError(
            f"{found}, and {quoted(both)} marks cases and controls.\nCheck --case and --control."
        )
    return Outcome(is_case, is_control, values.gaps, (", ".join(case), ", ".join(control)))


def read_group(table: Table, name: str, role: str, ids: Coded, included: Bools) -> list[str | None]:
    """Each person's site or family. Folds are built on it, so nobody who is included may lack it."""
    values = person_values(table, name, ids)
    if (lacking := values.gaps & included).any():
        row = first(lacking[ids.codes])
        raise table.error(
            row,
            f'person "{ids.text(row)}" has no "{name}" ({lacking.sum()} in all).\n'
            f"Give everyone a {role}, even if it is theirs alone, or leave out --{role}.",
        )
    return values.texts()


def read_covariate(table: Table, name: str, ids: Coded, missing: Sequence[str]) -> pd.Series:
    """Floats if the values are numbers, otherwise text."""
    values = person_values(table, name, ids, missing)
    numbers = values.numbers()
    is_text = np.isnan(numbers) & ~values.gaps
    if not is_text.any():
        return pd.Series(numbers)
    # One "unknown" among the ages must not turn age into categories.
    if (~np.isnan(numbers)).sum() > is_text.sum():
        value = values.text(first(is_text))
        raise table.error(
            first(coded(table, name).among([value])),
            f'"{name}" is {value}, but most of its values are numbers.\n'
            f'If {value} means "not answered", add --missing {value}.',
        )
    return pd.Series(values.texts())
