"""Reading a diary: load a table, match its columns, parse the values, place the beeps, describe people."""

from typing import Any

import numpy as np
import pandas as pd

from beepwise.arrays import Bools
from beepwise.diary.columns import Columns
from beepwise.diary.diary import Diary
from beepwise.diary.grid import build_grid
from beepwise.diary.options import as_list, check_count, declared_scales
from beepwise.diary.people import Outcome, read_covariate, read_group, read_outcome
from beepwise.diary.roles import Roles, match_columns, quoted
from beepwise.diary.table import Table, load_table
from beepwise.diary.trimming import first_days, leave_out
from beepwise.diary.values import Coded, coded, first, read_ratings, such_values
from beepwise.errors import DiaryError


def read_diary(source: Any, columns: Columns, *, needs_outcome: bool = False) -> Diary:
    """The diary in a CSV file, or in a pandas or Polars table, with one row for each beep.

    Unless `needs_outcome` is set, an outcome that was not named is read only if the defaults resolve it.
    """
    for option, count in [("--beeps-per-day", columns.beeps_per_day), ("--min-beeps", columns.min_beeps)]:
        if count is not None:
            check_count(option, count)
    needs_outcome |= any(option is not None for option in (columns.outcome, columns.case, columns.control))
    whole = load_table(source)
    roles = match_columns(whole, columns, needs_outcome=needs_outcome)
    table = _rows_where(whole, roles.where)
    ids = _ids(table, roles.person)

    missing, scales = as_list(columns.missing), declared_scales(columns.scale, roles.items)
    ratings = np.column_stack([read_ratings(table, item, missing, scales.get(item)) for item in roles.items])
    answered = np.asarray(~np.isnan(ratings).all(axis=1))
    if not answered.any():
        raise DiaryError(f"{table.name} has no answer to {quoted(roles.items)}. Check --items and --missing.")
    grid = build_grid(table, roles, ids, answered, columns.beeps_per_day)
    has_answers = np.bincount(ids.codes[answered], minlength=len(ids.levels)) > 0

    outcome, outcome_notes = _outcome(table, roles, ids, columns, needs_outcome)
    included = has_answers & (outcome.is_case | outcome.is_control) if outcome else has_answers
    people = pd.DataFrame({"person": ids.levels})
    if outcome:
        people["is_case"] = outcome.is_case
    for role, name in roles.groups.items():
        people[role] = read_group(table, name, role, ids, included)
    covariates = {name: read_covariate(table, name, ids, missing) for name in roles.covariates}

    everyone = len(coded(whole, roles.person).levels) if roles.where else len(people)
    notes = grid.notes + outcome_notes + _missing_code_notes(table, roles.items + roles.covariates, missing)
    diary = Diary(
        people=people[has_answers].reset_index(drop=True),
        covariates=pd.DataFrame(covariates, index=people.index)[has_answers].reset_index(drop=True),
        items=tuple(roles.items),
        person=(np.cumsum(has_answers) - 1)[ids.codes[grid.rows]],
        day=grid.day,
        beep=grid.beep,
        ratings=ratings[grid.rows],
        beeps_per_day=grid.beeps_per_day,
        scales=scales,
        labels=outcome.labels if outcome else None,
        min_beeps=None if columns.min_beeps is None else int(columns.min_beeps),
        simulated="simulated" in table.cells and bool(coded(table, "simulated").among(["1", "True"]).any()),
        reading={
            "rows": len(whole),
            "people": everyone,
            "people_left_out": _counts(everyone - len(people), has_answers),
            "rows_left_out": _counts(len(whole) - len(table), answered),
            "notes": notes,
        },
    )
    if outcome:
        person_in_file = ids.codes[grid.rows]
        unknown, other = outcome.is_missing[person_in_file], ~included[person_in_file]
        diary = leave_out(diary, unknown, "no outcome")
        diary = leave_out(diary, other[~unknown], "an outcome that is neither case nor control")
    return first_days(diary, columns.days)


def _rows_where(table: Table, conditions: dict[str, list[str]]) -> Table:
    for name, values in conditions.items():
        column = coded(table, name, ordered=True)
        for value in values:
            if not column.among([value]).any():
                raise DiaryError(
                    f'{table.name}: no row is left with "{name}" equal to "{value}".\n'
                    f"Give --where one of its values: {quoted(column.levels)}."
                )
        table = table.keep(column.among(values))
    return table


def _ids(table: Table, name: str) -> Coded:
    ids = coded(table, name, ordered=True)
    if ids.gaps.any():
        raise table.error(
            first(ids.gaps), f'"{name}" is empty{such_values(ids.gaps)}.\nFill in the id or remove the row.'
        )
    return ids


def _outcome(
    table: Table, roles: Roles, ids: Coded, columns: Columns, needed: bool
) -> tuple[Outcome | None, list[str]]:
    if roles.outcome is None:
        return None, []
    try:
        return read_outcome(table, roles.outcome, ids, columns), []
    except DiaryError:
        if needed:
            raise
        return None, [f'"{roles.outcome}" was not read: it does not mark each person patient or control.']


def _missing_code_notes(table: Table, names: list[str], missing: list[str]) -> list[str]:
    """A code can also be a real value, such as an age of 99, so each use of one is on record."""
    counts = {name: coded(table, name).among(missing).sum() for name in names} if missing else {}
    listed = ", ".join(f'{count} in "{name}"' for name, count in counts.items() if count)
    return [f"Cells read as missing because of --missing: {listed}."] if listed else []


def _counts(not_chosen: int, answered: Bools) -> dict[str, int]:
    counts = {"not chosen by --where": not_chosen, "no answer": int((~answered).sum())}
    return {reason: count for reason, count in counts.items() if count}
