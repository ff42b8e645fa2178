"""Reading a diary: open a file, assign its columns, parse the ratings, place the beeps, describe people."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from beepwise.arrays import Bools, Floats
from beepwise.diary.diary import Diary, listed_for
from beepwise.diary.limits import check_limit
from beepwise.diary.provenance import Reading
from beepwise.diary.trimming import days_from, leave_out
from beepwise.problems import (
    DiaryError,
    UnnamedColumns,
)
from beepwise.reading.answers import side_by_side
from beepwise.reading.beeps.grid import build_grid
from beepwise.reading.beeps.strays import refuse_totals, struck_out
from beepwise.reading.beeps.unnamed import Unnamed
from beepwise.reading.cells.ratings import codes_for, item_ratings, read_ratings
from beepwise.reading.cells.values import Coded, coded
from beepwise.reading.clock.zones import LocalClock, one_zone, zones_in_column
from beepwise.reading.columns import Columns
from beepwise.reading.formats.source import Source, open_source
from beepwise.reading.names import has_column, load_columns
from beepwise.reading.options import Scale
from beepwise.reading.people.people import People, read_people
from beepwise.reading.people.person_rows import PersonRows, in_diary, in_people_file, values_of_people
from beepwise.reading.roles import Roles, assign_roles
from beepwise.reading.rows import ONE_PERSON, chosen_rows, common_conditions, read_ids
from beepwise.reading.suggestion import suggest_options
from beepwise.reading.table import RawTable
from beepwise.words import quoted

NOT_CHOSEN = "not among the chosen rows"


def read_diary(source: Any, columns: Columns, *, needs_outcome: bool = False, **known: Any) -> Diary:
    """The diary in a file, or in a pandas or Polars table.

    Unless `needs_outcome` is set, an outcome that was not named is read only if the defaults resolve it.
    `known` overrules fields of `Roles`, such as `outcome=None` for a verb that has no use for one.
    """
    needs_outcome |= columns.outcome is not None or columns.stated_kind is not None
    file = source if isinstance(source, Source) else open_source(source, columns.sheet, columns.encoding)
    people = columns.people_file
    people_file = None if people is None else open_source(people, None, columns.encoding)
    try:
        roles = assign_roles(file, people_file, columns, needs_outcome=needs_outcome)
        if needs_outcome:
            known.pop("outcome", None)
        roles = replace(roles, **known)
        diary = _read(file, people_file, roles, columns, needs_outcome)
    except UnnamedColumns as error:
        if not columns.stated and people_file is None:
            error.likely_options = suggest_options(file)
        raise
    return days_from(diary, *columns.stretch)


def _read(
    file: Source, people_file: Source | None, roles: Roles, columns: Columns, needs_outcome: bool
) -> Diary:
    whole = load_columns(file, _columns_to_load(file, people_file, roles, columns.timezone))
    missing = columns.missing_codes
    scales = columns.scales(roles.rated, [*roles.covariates, *filter(None, [roles.outcome])])
    struck = struck_out(whole, roles, missing)
    rest = whole.keep(~struck)
    everything = PersonRows(rest, read_ids(rest, roles))
    everything = everything.keep(~everything.ids.gaps)
    check_limit(file.name, "people", len(everything.ids.levels), "Check `person`.")
    ratings_a_row = 1 if roles.question else len(roles.rated)
    check_limit(file.name, "ratings", len(whole) * ratings_a_row, "Name fewer items.")
    chosen, form_notes = chosen_rows(everything.table, roles)
    chosen_only = everything.keep(chosen)
    refuse_totals(chosen_only.table, roles, chosen_only.ids)

    of_people = partial(values_of_people, rest, people_file, roles)
    beeps, rated = _beeps(chosen_only, roles, missing, scales, of_people)
    ratings, item_scales = item_ratings(rated, roles, scales)
    answered = np.asarray(~np.isnan(ratings).all(axis=1))
    if not answered.any():
        text = f"no row has an answer to {quoted(roles.items)}. Check `items` and `missing`."
        raise DiaryError("no-answers", text, place=whole.place())
    zones = _zones(columns.timezone, beeps, everything, people_file, roles, answered)
    clock = LocalClock(beeps.table, roles.date_order, zones, roles.layout.is_local)
    grid = build_grid(Unnamed(file, beeps.table), clock, roles, beeps.ids, ratings, columns)
    person = beeps.ids.codes[grid.rows]
    answers = np.bincount(person, minlength=len(beeps.ids.levels)) > 0

    places = {
        name: [in_diary(everything, chosen, roles, name)] if name in whole.cells else []
        for name, _ in roles.of_people
    }
    never_answered = 0
    if people_file:
        listed, never_answered = in_people_file(people_file, roles, beeps.ids.levels)
        for name in places.keys() & set(listed.table.cells):
            places[name].insert(0, listed)
    people = read_people(places, roles, beeps.ids.levels, answers, columns, scales, needs_outcome)

    is_chosen = np.bincount(beeps.ids.codes, minlength=len(answers)) > 0
    ids = np.array(beeps.ids.levels, dtype=object)
    left_out = {NOT_CHOSEN: ids[~is_chosen], "no answer": ids[is_chosen & ~answers]}
    people_left_out = {reason: len(some) for reason, some in left_out.items()}
    people_left_out["only in the people file"] = never_answered
    rows_left_out = {
        "named as missing": int(struck.sum()),
        NOT_CHOSEN: int((~chosen).sum()),
        "no answer": int((~answered).sum()),
    }
    notes = whole.notes + _role_notes(roles) + form_notes + grid.notes + people.notes
    diary = Diary(
        people=people.table[answers].reset_index(drop=True),
        covariates=people.covariates[answers].reset_index(drop=True),
        items=tuple(roles.items),
        person=(np.cumsum(answers) - 1)[person],
        day=grid.day,
        beep=grid.beep,
        ratings=ratings[grid.rows],
        beeps_per_day=grid.beeps_per_day,
        listed=listed_for(grid.listed, answers),
        scales=item_scales,
        labels=people.labels,
        ordered=bool(columns.ordered),
        baseline=roles.baseline,
        min_beeps=columns.min_beeps,
        simulated="simulated" in whole.cells and bool(coded(whole, "simulated").among(["1", "True"]).any()),
        options=columns.stated,
        left_out={reason: some.tolist() for reason, some in left_out.items() if len(some)},
        reading=Reading(
            rows=len(whole),
            people=len(answers) + never_answered,
            people_left_out=_without_zeros(people_left_out),
            rows_left_out=_without_zeros(rows_left_out | grid.left_out),
            notes=notes + _missing_code_notes(beeps.table, roles, missing),
            common_where=common_conditions(chosen_only.table, roles, chosen_only.ids),
        ),
    )
    return _with_outcome_only(diary, people, answers)


def _without_zeros(counts: dict[str, int]) -> dict[str, int]:
    return {reason: count for reason, count in counts.items() if count}


def _zones(
    name: str | None,
    beeps: PersonRows,
    everything: PersonRows,
    people_file: Source | None,
    roles: Roles,
    answered: Bools,
) -> Coded | None:
    """Each beep's time zone: the one that was named, or those in a column of either file."""
    if name is None:
        return None
    if name in everything.table.cells:
        return zones_in_column(name, beeps, everything, answered)
    if people_file and has_column(people_file, name):
        listed, _ = in_people_file(people_file, replace(roles, groups={"timezone": name}), beeps.ids.levels)
        return zones_in_column(name, beeps, listed, answered)
    return one_zone(name, beeps.table)


def _columns_to_load(
    file: Source, people_file: Source | None, roles: Roles, zone: str | None
) -> dict[str, str]:
    wanted = dict.fromkeys(roles.where, "where") | dict(roles.of_beeps)
    if zone is not None and has_column(file, zone):
        wanted[zone] = "timezone"
    for name, option in roles.of_people:
        if has_column(file, name) or not (people_file and has_column(people_file, name)):
            wanted[name] = option
    simulated = "simulated" if has_column(file, "simulated") else None
    return {name: "response_time" for name in (roles.response_time, roles.form, simulated) if name} | wanted


def _beeps(
    rows: PersonRows,
    roles: Roles,
    missing: list[str],
    scales: dict[str, Scale],
    of_people: Callable[[], set[str | float]],
) -> tuple[PersonRows, dict[str, Floats]]:
    """One row a beep, and each item's ratings."""
    parse = partial(read_ratings, missing=missing, scales=scales, of_people=of_people)
    if not roles.question:
        return rows, parse(dict.fromkeys(roles.rated, rows.table))
    beeps, rated = side_by_side(rows.table, roles, parse)
    return rows.keep(np.isin(np.arange(len(rows.table)), beeps)), rated


def _with_outcome_only(diary: Diary, people: People, answers: Bools) -> Diary:
    diary = replace(diary, others=_others(diary, people, answers))
    for reason, excluded in people.excluded.items():
        ids = people.table["person"][excluded & answers]
        diary = leave_out(diary, diary.people["person"].isin(ids).to_numpy()[diary.person], reason)
    return diary


def _others(everyone: Diary, people: People, answers: Bools) -> Diary | None:
    if people.others is None:
        return None
    group = people.others[answers].reset_index(drop=True)
    table = everyone.people.rename(columns={"is_case": "group"}).assign(group=group.astype(str))
    labels = tuple(group.cat.categories)
    return replace(everyone, people=table, labels=labels, left_out={}, reading=Reading()).keep_people(
        np.flatnonzero(group.notna())
    )


def _role_notes(roles: Roles) -> list[str]:
    notes = [f"The columns are those of {roles.layout.name}."] if roles.layout.name else []
    if roles.person is None:
        notes.append(ONE_PERSON)
    notes += [f'"{name}" is the mean of {", ".join(parts)}.' for name, parts in roles.composites.items()]
    return notes


def _missing_code_notes(table: RawTable, roles: Roles, missing: list[str]) -> list[str]:
    """A code can also be a real value, such as an age of 99, so each use of one is on record."""
    names = [name for name in roles.rated + roles.covariates if missing and name in table.cells]
    names = [name for name in names if name != roles.baseline]
    counts = {name: coded(table, name).among(codes_for(name, missing)).sum() for name in names}
    listed = ", ".join(f'{count} in "{name}"' for name, count in counts.items() if count)
    return [f"Cells read as missing because they hold a missing code: {listed}."] if listed else []
