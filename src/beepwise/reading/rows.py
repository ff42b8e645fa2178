"""Choosing the rows that are beeps, and saying whose they are."""

import re

import numpy as np

from beepwise.arrays import Bools
from beepwise.diary.diary import SMALLEST_GROUP
from beepwise.problems import (
    DiaryError,
    Fix,
    Place,
)
from beepwise.reading.cells.values import Coded, categories, coded, first, such_values
from beepwise.reading.roles import Roles
from beepwise.reading.table import RawTable
from beepwise.words import quoted

ONLY_ID = "1"
MOST_CHOICES = 10
ROUNDED_ID = re.compile(r"\d[.,]\d{1,5}E\+[1-9]\d")
ONE_PERSON = "There is no column of ids, so the file is read as one person's."


def has_answers(table: RawTable, roles: Roles) -> Bools:
    if roles.question:
        return coded(table, roles.question).among(roles.rated)
    return np.asarray(np.any([~coded(table, item).gaps for item in roles.rated], axis=0))


def common_conditions(table: RawTable, roles: Roles, ids: Coded) -> dict[str, list[str]]:
    """The values of `where` that enough people have for them to name nobody."""
    common: dict[str, list[str]] = {}
    for name, values in roles.where.items():
        column = categories(table, name)
        for value in values:
            if len(np.unique(ids.codes[column.among([value])])) >= SMALLEST_GROUP:
                common.setdefault(name, []).append(value)
    return common


def chosen_rows(table: RawTable, roles: Roles) -> tuple[Bools, list[str]]:
    """The rows that `where` picks and, on a platform with several forms, those of the items' form."""
    chosen = np.ones(len(table), dtype=bool)
    for name, values in roles.where.items():
        column = categories(table, name)
        for value in values:
            if not (column.among([value]) & chosen).any():
                text = (
                    f'no row is left with "{name}" equal to "{value}".\n'
                    f"Give `where` one of its values: {quoted(column.take(chosen).present())}."
                )
                raise DiaryError(
                    "unknown-value", text, place=Place(table.name, None, name, "where"), value=value
                )
        is_form = name.casefold() == (roles.form or "").casefold()
        chosen &= column.among([*values, *roles.layout.missed_forms] if is_form else values)
    if not roles.form or roles.form.casefold() in map(str.casefold, roles.where):
        return chosen, []
    forms = categories(table, roles.form)
    asking = forms.take(chosen & has_answers(table, roles)).present()
    if len(asking) > 1:
        text = f"the items are answered in several forms: {quoted(asking)}."
        fix = choose_rows(roles.form, asking, "To pick the beeps, once for each form that counts")
        raise DiaryError("several-forms", text, fix, place=table.place(column=roles.form), value=asking)
    if not asking:
        return chosen, []
    note = f'The beeps are the rows of "{asking[0]}", the form that holds the items.'
    return chosen & forms.among([*asking, *roles.layout.missed_forms]), [note]


def choose_rows(column: str, values: list[str], when: str) -> Fix:
    return Fix("where", choices=tuple(f"{column}={value}" for value in values[:MOST_CHOICES]), when=when)


def read_ids(table: RawTable, roles: Roles) -> Coded:
    """A row without an id is a gap here, and an error if it holds answers."""
    if roles.person is None:
        return Coded([ONLY_ID], np.zeros(len(table), dtype=int))
    ids = coded(table, roles.person, ordered=True)
    if ids.gaps.any() and (lost := ids.gaps & has_answers(table, roles)).any():
        reason = f"though the row holds answers{such_values(lost)}.\nFill in the id or remove the row."
        raise table.error("empty-cell", first(lost), [roles.person], reason)
    spelling: dict[str, str] = {}
    for code, id in enumerate(ids.levels):
        if ROUNDED_ID.fullmatch(id):
            reason = (
                "a long id that a spreadsheet has rounded. People may now share it.\n"
                "Export the file again, and open the ids as text."
            )
            raise table.error("rounded-id", first(ids.codes == code), [roles.person], reason)
        if spelling.setdefault(id.casefold(), id) != id:
            text = (
                f'"{roles.person}" holds both "{spelling[id.casefold()]}" and "{id}".\n'
                "If they are one person, spell them alike. If not, make them differ by more than letter case."
            )
            raise DiaryError("similar-ids", text, place=table.place(column=roles.person), value=id)
    return ids
