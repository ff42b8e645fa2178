"""Each person's one value in a column."""

from collections.abc import Sequence
from dataclasses import replace

from beepwise.problems import DiaryError, Fix
from beepwise.reading.cells.doubts import refuse_sheet_errors
from beepwise.reading.cells.values import Coded, categories, first, meaning
from beepwise.reading.people.person_rows import PersonRows

Places = Sequence[PersonRows]
"""Where one column is written. If that is in two files, they must agree."""

SAME_IN_ALL_ROWS = (
    "It must be the same in all of a person's rows. Correct it, or check that no two people share an id."
)


def person_values(places: Places, name: str, missing: Sequence[str] = (), *, is_score: bool = False) -> Coded:
    """Each person's one value, which may be written on only some of their rows."""
    values, *others = (_values_in(rows, name, missing, is_score) for rows in places)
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


def _values_in(rows: PersonRows, name: str, missing: Sequence[str], is_score: bool) -> Coded:
    table, ids = rows.table, rows.ids
    column = categories(table, name).without(missing)
    refuse_sheet_errors(table, name, column)
    codes = column.first_of_each(ids)
    if (differs := ~column.gaps & (column.codes != codes[ids.codes])).any():
        row = first(differs)
        earlier = first(~column.gaps & (ids.codes == ids.codes[row]))
        text = (
            f'"{name}" is "{column.text(row)}", but person "{ids.text(row)}" has "{column.text(earlier)}" in '
            f"row {table.row_number(earlier)}.\n"
        )
        way_out, fixes = _one_score_each(rows) if is_score else (SAME_IN_ALL_ROWS, [])
        place = table.place(row, name)
        raise DiaryError("differing-values", text + way_out, *fixes, place=place, value=column.text(row))
    return replace(column, codes=codes)


def _one_score_each(rows: PersonRows) -> tuple[str, list[Fix]]:
    text = "A person can have one score only."
    if rows.is_people_file:
        return f"{text} Give each person one row, and each occasion a column of its own.", []
    return text, [
        Fix("where", example=["wave=1"], when="If the file holds several occasions"),
        Fix("people_file", when="To take it from a table with one row a person, under another name"),
    ]
