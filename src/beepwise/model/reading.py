"""Reading a new diary for a model: with the training file's options, under the model's names."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from beepwise.diary.diary import Diary
from beepwise.diary.trimming import first_days, leave_out
from beepwise.model.model import Description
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
CARRIED_WITH_OUTCOME = {"outcome": ("case", "control"), "site": (), "family": ()}


def diary_for(about: Description, source: Any, columns: dict[str, Any], *, needs_outcome: bool) -> Diary:
    """The diary with the model's items and covariates, in its order, and cut to its days."""
    given = {name: value for name, value in columns.items() if value is not None}
    if "days" in given:
        text = f"The model uses {about.schedule.days} days, as it did in training."
        raise PlanError("conflicting-options", text, Fix("days", remove=True))
    items = file_names("items", list(about.items), given.pop("items", None))
    covariates = file_names("covariates", list(about.covariates), given.pop("covariates", None))
    if isinstance(source, Diary):
        diary = as_diary(source, given, needs_outcome=needs_outcome)
    else:
        diary = _read(about, source, given, items, covariates, needs_outcome)
    if needs_outcome and diary.labels and diary.labels[0].casefold() == about.labels[1].casefold():
        text = f'"{diary.labels[0]}" marks the cases here, but the model\'s controls. Check `case`.'
        raise DiaryError("swapped-groups", text, place=Place(option="case"), value=diary.labels[0])
    return first_days(_renamed(about, diary, items, covariates), about.schedule.days)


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
    return read_diary(file, now, needs_outcome=needs_outcome, outcome=None, **known)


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
    if needs_outcome:
        # The labels, not the codes that were typed for them: another file may number its groups otherwise.
        labels = dict(zip(("case", "control"), about.labels, strict=True))
        trained = {"outcome": "status"} | trained | {name: labels[name] for name in labels.keys() & trained}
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
    if "case" in given:
        carried.pop("control", None)
    return carried


def _missing(about: Description, trained: Columns, named: Columns, names: list[str]) -> list[str]:
    """The training file's codes and the new ones. A column may go by the model's name for it."""
    in_file = dict(zip(map(str.casefold, [*about.items, *about.covariates]), names, strict=True))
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
        scales={item: scale for item, scale in scales.items() if scale != ANY_NUMBER},
    )
    return leave_out(renamed, np.asarray(np.isnan(renamed.ratings).all(axis=1)), "no answer")
