"""Reading a new diary for a model: with the training file's options, under the model's names."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from beepwise.diary.diary import Diary
from beepwise.diary.kinds import OutcomeKind
from beepwise.diary.trimming import days_from, leave_out
from beepwise.model.kinds import readout_of
from beepwise.model.model import Description
from beepwise.model.score_scale import declared_scale
from beepwise.plans.fitting import IN_WORDS
from beepwise.problems import DiaryError, Fix, Place, PlanError
from beepwise.reading.as_diary import as_diary
from beepwise.reading.columns import Columns
from beepwise.reading.formats.source import Source, open_source
from beepwise.reading.names import has_column
from beepwise.reading.options import Scale, as_list
from beepwise.reading.read import read_diary
from beepwise.words import quoted

# Ranges are held against the model's afterwards, which judges one person as it does a batch.
ANY_NUMBER = (-1e300, 1e300)
# Each training option is used again if the new file has its column, together with the options that depend on it.
CARRIED = {
    "person": (),
    "day": (),
    "beep": (),
    "time": ("timezone", "day_starts", "max_gap", "max_delay", "response_time"),
    "question": ("answer",),
}
CARRIED_WITH_OUTCOME = {"site": (), "family": ()}
OTHER_OUTCOME = ("two-values", "one-class", "too-many-groups", "small-group")
"""The reader's ways out of these are for a new study, and would not suit the model."""


def diary_for(
    about: Description,
    source: Any,
    columns: dict[str, Any],
    *,
    needs_outcome: bool,
    first_day: int | None = None,
) -> Diary:
    """The diary with the model's items and covariates, in its order, and cut to its days from `first_day`."""
    given = {name: value for name, value in columns.items() if value is not None}
    if "days" in given:
        text = f"The model uses {about.schedule.stretch}, as it did in training."
        raise PlanError("conflicting-options", text, Fix("days", remove=True))
    items = file_names("items", list(about.items), given.pop("items", None))
    baseline = _baseline_name(about, source, given.pop("baseline_score", None))
    covariates = _covariate_names(about, given.pop("covariates", None), baseline)
    if isinstance(source, Diary):
        diary, stated = as_diary(source, given, needs_outcome=needs_outcome), source.options
    else:
        stated = Columns.from_keywords(given).stated
        diary = _read(about, source, given | {"baseline_score": baseline}, items, covariates, needs_outcome)
    diary = _renamed(about, replace(diary, others=None), items, covariates)
    if needs_outcome:
        _check_kind(about, diary.kind)
        diary = readout_of(about).matched(diary, declared_scale(stated, diary.outcome_name))
    if baseline and about.baseline_scale:
        scores = pd.to_numeric(diary.covariates[about.baseline_score], errors="coerce").to_numpy(dtype=float)
        about.baseline_scale.check(baseline, scores, declared_scale(stated, baseline))
    return _cut(about, diary, first_day)


def _baseline_name(about: Description, source: Any, given: Any) -> str | None:
    if about.baseline_score:
        named = Columns(baseline_score=given).baseline_score
        return named or (source.baseline if isinstance(source, Diary) else None) or about.baseline_score
    if given is not None:
        text = "The model was fitted without a baseline score."
        raise PlanError("conflicting-options", text, Fix("baseline_score", remove=True))
    return None


def _covariate_names(about: Description, given: Any, baseline: str | None) -> list[str]:
    """The file's. The baseline has an option of its own."""
    others = [name for name in about.covariates if name != about.baseline_score]
    names = dict(zip(others, file_names("covariates", others, given), strict=True))
    return [names.get(name, baseline or name) for name in about.covariates]


def _check_kind(about: Description, kind: OutcomeKind | None) -> None:
    if kind and kind != about.outcome_kind:
        text = (
            f"The outcome is read as {IN_WORDS[kind]} here, but the model predicts {readout_of(about).target}. "
            "Check `outcome` and `kind`."
        )
        raise DiaryError("wrong-kind", text, place=Place(option="outcome"), value=kind)


def _cut(about: Description, diary: Diary, first_day: int | None) -> Diary:
    try:
        return days_from(diary, first_day, about.schedule.days)
    except DiaryError as error:
        if error.problem.place.option != "days":
            raise
        text = f"{error.problem.text} The model uses {about.schedule.stretch}, counted from each person's first answer."
        raise DiaryError(error.problem.code, text, value=first_day) from None


def _read(
    about: Description,
    source: Any,
    given: dict[str, Any],
    items: list[str],
    covariates: list[str],
    needs_outcome: bool,
) -> Diary:
    named, trained = Columns.from_keywords(given), Columns.from_keywords(about.columns)
    file = open_source(source, named.sheet, named.encoding)
    if needs_outcome:
        _check_kind(about, named.stated_kind)
    now = Columns(**_carried(about, file, given, needs_outcome) | given, items=items, covariates=covariates)
    now = replace(
        now,
        scale=_scales(about, trained, now, items, covariates),
        missing=_missing(about, trained, named, items + covariates) or None,
        where=_conditions(trained, named, file),
    )
    known: dict[str, Any] = {
        "may_be_daily": about.schedule.beeps_per_day == 1 and now.beeps_per_day in (None, 1)
    }
    # One person may have missed no beep, and then only the training file shows that times are scheduled.
    if now.time is not None and now.time == trained.time and trained.max_gap is None:
        known["scheduled"] = True
    try:
        return read_diary(file, now, needs_outcome=needs_outcome, outcome=None, **known)
    except DiaryError as error:
        if not needs_outcome or (problem := error.problem).code not in OTHER_OUTCOME:
            raise
        found = problem.text.partition("\n")[0]
        text = f"{found}\nThe model predicts {readout_of(about).target}. Check `outcome`."
        fixes = (
            [Fix("groups", ",".join(about.groups), when="If it holds those among others")]
            if about.groups
            else []
        )
        raise DiaryError(problem.code, text, *fixes, place=problem.place, value=problem.value) from None


def file_names(option: str, wanted: list[str], given: Any) -> list[str]:
    """The file's name for each of the model's. They are matched by name, as MODEL=FILE, or else in order."""
    if isinstance(given, dict):
        given = [f"{ours}={theirs}" for ours, theirs in given.items()]
    entries, names = as_list(given, wanted), {name.casefold(): name for name in wanted}
    parts = [entry.rpartition("=") for entry in entries]
    pairs = [((ours.strip() or theirs.strip()).casefold(), theirs.strip()) for ours, _, theirs in parts]
    if all(ours in names for ours, _ in pairs):
        return list((names | dict(pairs)).values())
    # In order, then: none may be a renaming, or one of the model's names out of its place.
    is_misplaced = any(key in names and key != own for (key, _), own in zip(pairs, names, strict=False))
    if len(entries) == len(wanted) and not is_misplaced and not any(ours for ours, _, _ in parts):
        return entries
    text = (
        f"`{option}` does not match the model's {len(wanted)}: {quoted(wanted, 40) or 'none'}.\n"
        "Give the file's names for all of them in that order, or rename some as MODEL=FILE."
    )
    raise PlanError("unmatched-names", text, place=Place(option=option), value=entries)


def _carried(about: Description, file: Source, given: dict[str, Any], needs_outcome: bool) -> dict[str, Any]:
    trained = about.columns
    carried: dict[str, Any] = {"composite": trained["composite"]} if "composite" in trained else {}
    people = file
    if "people_file" in given:
        people = open_source(given["people_file"], None, given.get("encoding"))
    is_timed_anew = "day" in given or "time" in given
    for option, others in (CARRIED | CARRIED_WITH_OUTCOME if needs_outcome else CARRIED).items():
        names = as_list(trained.get(option))
        is_there = names and all(has_column(file, name) or has_column(people, name) for name in names)
        is_overruled = is_timed_anew and option in ("day", "beep", "time") and option not in given
        if is_there and not is_overruled and as_list(given.get(option, names)) == names:
            carried |= {name: trained[name] for name in (option, *others) if name in trained}
    if needs_outcome:
        has_outcome = has_column(file, about.outcome) or has_column(people, about.outcome)
        carried |= {"kind": about.outcome_kind} | readout_of(about).outcome_options(given, has_outcome)
    return carried


def _missing(about: Description, trained: Columns, named: Columns, names: list[str]) -> list[str]:
    """The training file's codes and the new ones. A column may go by the model's name for it."""
    in_file = dict(zip(map(str.casefold, [*about.items, *about.covariates]), names, strict=True))
    if named.outcome:
        in_file[about.outcome.casefold()] = named.outcome
    own = {name.casefold(): name for name in names}
    entries = []
    for columns, spelling in [(trained, in_file), (named, in_file | own)]:
        for column, equals, code in (entry.rpartition("=") for entry in columns.missing_codes):
            entries.append(spelling.get(column.casefold(), column) + equals + code)
    return entries


def _conditions(trained: Columns, named: Columns, file: Source) -> dict[str, list[str]]:
    """The training file's `where` holds wherever the new file has its column, unless that is named anew."""
    renamed = {name.casefold() for name in named.conditions}
    return {
        name: values
        for name, values in trained.conditions.items()
        if has_column(file, name) and name.casefold() not in renamed
    } | named.conditions


def _scales(
    about: Description, trained: Columns, now: Columns, items: Sequence[str], covariates: Sequence[str]
) -> dict[str, Scale]:
    """What the user declares now, else what was declared in training."""
    composites, parts = now.composites, now.parts
    rated = list(dict.fromkeys([item for item in items if item not in composites] + parts))
    scales = dict.fromkeys([*(name for name in rated if name not in parts), *covariates], ANY_NUMBER)
    declared = trained.scales([*about.items, *trained.parts], trained.listed("covariates", about.covariates))
    scales |= {part: declared[part] for part in parts if part in declared}
    for name, item in zip(items, about.items.values(), strict=True):
        if item.is_declared and name not in composites:
            scales[name] = (item.low, item.high)
    for column, scale in [(now.outcome, about.score_scale), (now.baseline_score, about.baseline_scale)]:
        if column and scale and scale.declared:
            scales[column] = scale.declared
    return scales | now.scales(rated, covariates)


def _renamed(about: Description, diary: Diary, items: list[str], covariates: list[str]) -> Diary:
    own = {name.casefold(): name for name in [*diary.items, *diary.covariates.columns]}
    if lacking := [name for name in items + covariates if name.casefold() not in own]:
        text = f"The diary lacks {quoted(lacking)}, which the model needs. Read it with those too."
        raise DiaryError("unknown-name", text, place=Place(column=lacking[0]))
    items, covariates = ([own[name.casefold()] for name in names] for names in (items, covariates))
    scales = {
        ours: diary.scales.get(theirs, ANY_NUMBER) for ours, theirs in zip(about.items, items, strict=True)
    }
    renamed = replace(
        diary,
        items=tuple(about.items),
        ratings=diary.ratings.take([diary.items.index(name) for name in items], axis=1),
        covariates=diary.covariates[covariates].set_axis(list(about.covariates), axis="columns"),
        baseline=about.baseline_score,
        scales={item: scale for item, scale in scales.items() if scale != ANY_NUMBER},
    )
    return leave_out(renamed, np.asarray(np.isnan(renamed.ratings).all(axis=1)), "no answer")
