"""The values that belong to a person, not to a beep: outcome, baseline, site, family and covariates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from beepwise.arrays import Bools
from beepwise.diary.kinds import OUTCOME_COLUMNS
from beepwise.problems import DiaryError, Fix
from beepwise.reading.cells.codes import stray_codes
from beepwise.reading.cells.doubts import checked_numbers, find_doubt
from beepwise.reading.cells.ratings import codes_for
from beepwise.reading.cells.values import as_ratings, categories, coded, first
from beepwise.reading.columns import Columns
from beepwise.reading.options import Scale
from beepwise.reading.people.baseline import check_baseline
from beepwise.reading.people.outcome import read_outcome
from beepwise.reading.people.outcome_column import OutcomeColumn, ReadOutcome
from beepwise.reading.people.person_rows import PersonRows
from beepwise.reading.people.person_values import Places, person_values
from beepwise.reading.people.scores import missing_code_notes, read_scores
from beepwise.reading.roles import Roles
from beepwise.words import as_text

NO_BASELINE = "no baseline score"


@dataclass(frozen=True, eq=False)
class People:
    """One row for each id in the file."""

    table: pd.DataFrame
    covariates: pd.DataFrame
    labels: tuple[str, ...] | None
    excluded: dict[str, Bools]
    others: pd.Series | None
    """The group of each person who is only scored, as a category."""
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
    covariates: dict[str, pd.Series] = {}
    notes: list[str] = []
    usable = answers
    if name := roles.baseline:
        covariates[name] = pd.Series(
            read_scores(places[name], name, missing, scales.get(name), "baseline_score")
        )
        notes += missing_code_notes(places[name], name, missing)
        excluded[NO_BASELINE] = covariates[name].isna().to_numpy()
        usable = answers & ~excluded[NO_BASELINE]
        if not usable.any():
            text = f'nobody who answered has a value in "{name}". Check `baseline_score` and `missing`.'
            raise DiaryError("nobody-left", text, place=places[name][0].table.place(column=name))

    outcome: ReadOutcome | None = None
    if name := roles.outcome:
        try:
            outcome = read_outcome(OutcomeColumn(places[name], name, columns, usable), scales.get(name))
        except DiaryError:
            if needs_outcome:
                raise
            notes.append(f'"{name}" was not read, since the cases were not named.')
    if outcome:
        table[OUTCOME_COLUMNS[outcome.kind]] = outcome.values
        excluded, notes = outcome.excluded | excluded, outcome.notes + notes
    included = answers & ~np.any([np.zeros_like(answers), *excluded.values()], axis=0)
    if outcome and roles.outcome and (name := roles.baseline):
        place = places[name][0].table.place(column=name)
        values = table[OUTCOME_COLUMNS[outcome.kind]][included].rename(roles.outcome)
        check_baseline(covariates[name][included].to_numpy(), values, place)

    others = outcome.others.where(usable) if outcome and outcome.others is not None else None
    scored = included if others is None else included | others.notna().to_numpy()
    for role, name in roles.groups.items():
        table[role] = _group(places[name], name, role, scored)
    covariates = {
        name: covariates[name]
        if name in covariates
        else _covariate(places[name], name, missing, scales.get(name))
        for name in roles.covariates
    }
    labels = outcome.labels if outcome else None
    return People(table, pd.DataFrame(covariates, index=table.index), labels, excluded, others, notes)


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
