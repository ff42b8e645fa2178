"""The values that belong to a person, not to a beep: outcome, site, family and covariates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from beepwise.arrays import Bools
from beepwise.problems import (
    DiaryError,
    Fix,
    UnnamedColumns,
)
from beepwise.reading.cells.codes import is_long_code, stray_codes
from beepwise.reading.cells.doubts import (
    add_missing,
    checked_numbers,
    find_doubt,
    no_answer_labels,
    refuse_sheet_errors,
)
from beepwise.reading.cells.ratings import codes_for
from beepwise.reading.cells.values import Coded, as_ratings, categories, coded, first, meaning
from beepwise.reading.cells.wording import says_no_answer
from beepwise.reading.columns import Columns
from beepwise.reading.options import Scale
from beepwise.reading.people.person_rows import PersonRows
from beepwise.reading.roles import Roles
from beepwise.reading.rows import MOST_CHOICES
from beepwise.reading.table import RawTable
from beepwise.words import as_text, quoted

Places = Sequence[PersonRows]
"""Where one column is written. If that is in two files, they must agree."""


@dataclass(frozen=True, eq=False)
class People:
    """One row for each id in the file."""

    table: pd.DataFrame
    covariates: pd.DataFrame
    labels: tuple[str, str] | None
    excluded: dict[str, Bools]
    notes: list[str]


def read_people(
    places: dict[str, list[PersonRows]],
    roles: Roles,
    ids: list[str],
    answers: Bools,
    columns: Columns,
    scales: dict[str, Scale],
    needs_outcome: bool,
) -> People:
    table, missing = pd.DataFrame({"person": ids}), columns.missing_codes
    excluded: dict[str, Bools] = {}
    labels, notes, included = None, [], answers
    if roles.outcome:
        try:
            table["is_case"], labels, excluded = _outcome(places[roles.outcome], roles.outcome, columns)
            included = answers & ~np.any(list(excluded.values()), axis=0)
        except DiaryError:
            if needs_outcome:
                raise
            notes.append(f'"{roles.outcome}" was not read, since the cases were not named.')
    for role, name in roles.groups.items():
        table[role] = _group(places[name], name, role, included)
    covariates = {
        name: _covariate(places[name], name, missing, scales.get(name)) for name in roles.covariates
    }
    return People(table, pd.DataFrame(covariates, index=table.index), labels, excluded, notes)


def person_values(places: Places, name: str, missing: Sequence[str] = ()) -> Coded:
    """Each person's one value, which may be written on only some of their rows."""
    values, *others = (_values_in(rows, name, missing) for rows in places)
    for other in others:
        for person, (ours, theirs) in enumerate(zip(values.texts(), other.texts(), strict=True)):
            if theirs is not None and (ours is None or meaning(ours) != meaning(theirs)):
                text = (
                    f'"{name}" of person "{places[0].ids.levels[person]}" is "{ours or ""}" here but "{theirs}" in '
                    f"{places[1].table.name}.\nCorrect it, or keep the column in one file only."
                )
                raise DiaryError(
                    "differing-values", text, place=places[0].table.place(column=name), value=ours
                )
    return values


def _values_in(rows: PersonRows, name: str, missing: Sequence[str]) -> Coded:
    table, ids = rows.table, rows.ids
    column = categories(table, name).without(missing)
    refuse_sheet_errors(table, name, column)
    codes = column.first_of_each(ids)
    if (differs := ~column.gaps & (column.codes != codes[ids.codes])).any():
        row = first(differs)
        earlier = first(~column.gaps & (ids.codes == ids.codes[row]))
        text = (
            f'"{name}" is "{column.text(row)}", but person "{ids.text(row)}" has "{column.text(earlier)}" in '
            f"row {table.row_number(earlier)}.\nIt must be the same in all of a person's rows. Correct it, "
            "or check that no two people share an id."
        )
        raise DiaryError("differing-values", text, place=table.place(row, name), value=column.text(row))
    return replace(column, codes=codes)


def _outcome(places: Places, name: str, columns: Columns) -> tuple[Bools, tuple[str, str], dict[str, Bools]]:
    """Who is a case, what the classes are called, and who is in neither and why."""
    known = categories(places[0].table, name).levels
    case, control = columns.listed("case", known), columns.listed("control", known)
    named = set(map(meaning, case + control))
    missing = [code for code in codes_for(name, columns.missing_codes) if meaning(code) not in named]
    values = person_values(places, name, missing)
    present = values.present()
    found, place = f'"{name}" holds {quoted(present) or "no values"}', places[0].table.place(column=name)

    def choose(option: str, among: list[str]) -> Fix:
        return Fix(option, choices=tuple(among[:MOST_CHOICES]), when=f"To say what marks the {option}s")

    if not control:
        _refuse_no_outcome(places[0].table, name, values.take(~values.among(case)))
    if not case:
        if set(map(meaning, present)) != {"patient", "control"}:
            raise UnnamedColumns("unnamed-cases", f"{found}.", choose("case", present), place=place)
        case = ["patient"]
    for option, labels in [("case", case), ("control", control)]:
        for label in labels:
            if not values.among([label]).any():
                text = f'{found}, but not "{label}", which `{option}` names.'
                raise DiaryError("unknown-value", text, choose(option, present), place=place, value=label)
    is_case = values.among(case)
    if not control:
        control = values.take(~is_case).present()
        if not control:
            text = f"{found}, so there is one class only and no controls.\nCheck `outcome` and `case`."
            raise DiaryError("one-class", text, place=place)
        if len(present) != 2:
            raise DiaryError("unnamed-controls", f"{found}.", choose("control", control), place=place)
    is_control = values.among(control)
    if both := values.take(is_case & is_control).present():
        text = f"{found}, and {quoted(both)} marks cases and controls.\nCheck `case` and `control`."
        raise DiaryError("conflicting-options", text, place=place, value=both)
    cases, controls = (", ".join(values.take(members).present()) for members in (is_case, is_control))
    neither = ~(is_case | is_control | values.gaps)
    excluded = {"no outcome": values.gaps, "an outcome that is neither case nor control": neither}
    return is_case, (cases, controls), excluded


def _refuse_no_outcome(table: RawTable, name: str, others: Coded) -> None:
    """Whoever is no case would be a control, so a code for "unknown" must not pass."""
    labelled, present = no_answer_labels(table, name), set(others.present())

    def is_code(level: str, code: str | float) -> bool:
        return (
            says_no_answer(level)
            or code in (-9, *labelled)
            or (isinstance(code, float) and is_long_code(code))
        )

    codes = {
        level: code
        for level, code in zip(others.levels, others.aliases, strict=True)
        if level in present and is_code(level, code)
    }
    if codes:
        column = categories(table, name)
        row = first(column.among(codes))
        entries = [f"{name}={as_text(code)}" for code in codes.values()]
        fixes = (
            add_missing(list(codes), entries),
            Fix("control", when="If not, to name the groups beside `case`"),
        )
        text = f'"{name}" is "{column.text(row)}", which may be no group.'
        raise DiaryError("missing-code", text, *fixes, place=table.place(row, name), value=column.text(row))


def _group(places: Places, name: str, role: str, included: Bools) -> list[str | None]:
    """Each person's site or family. Folds are built on it, so nobody who is included may lack it."""
    values = person_values(places, name)
    if (lacking := values.gaps & included).any():
        text = (
            f'person "{places[0].ids.levels[first(lacking)]}" has no "{name}" ({lacking.sum()} in all).\n'
            f"Give everyone a {role}, even if it is theirs alone."
        )
        fix = Fix(role, remove=True, when="To do without")
        raise DiaryError("empty-cell", text, fix, place=places[0].table.place(column=name))
    return values.texts()


def _covariate(places: Places, name: str, missing: Sequence[str], scale: Scale | None) -> pd.Series:
    """Floats if most values are numbers, since one "unknown" must not turn age into categories."""
    table, codes = places[0].table, codes_for(name, missing)
    values = person_values(places, name, codes)
    ratings = as_ratings(values, codes)
    numbers = ratings.numbers()
    is_text = np.isnan(values.numbers()) & ~ratings.gaps
    if is_text.sum() >= max((~is_text & ~ratings.gaps).sum(), 1):
        column, strays = pd.Series(replace(values, codes=ratings.codes).texts()), []
        cells = np.where(categories(table, name).among(codes), np.nan, coded(table, name).numbers())
    else:
        column, cells = pd.Series(numbers), checked_numbers(table, name, codes)
        strays = stray_codes({name: numbers}, of_people=True)[name]
    if doubt := find_doubt(table, name, cells, scale, strays):
        raise doubt.question([f"{name}={as_text(code)}" for code in doubt.codes])
    return column
