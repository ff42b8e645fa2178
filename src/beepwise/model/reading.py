"""Reading a new diary for a model: with the training file's options, under the model's names."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from beepwise.diary.diary import Diary
from beepwise.diary.trimming import first_days, leave_out
from beepwise.model.model import Description
from beepwise.problems import DiaryError, PlanError
from beepwise.reading.formats.source import Source, open_source
from beepwise.reading.names import has_column
from beepwise.reading.options import (
    as_list,
    columns_from,
    composite_parts,
    declared_scales,
    missing_codes,
    parts_of,
    row_conditions,
)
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
        raise PlanError(
            "TODO", f"The model uses {about.schedule.days} days, as it did in training. Leave out --days."
        )
    items = file_names("items", list(about.items), given.pop("items", None))
    covariates = file_names("covariates", list(about.covariates), given.pop("covariates", None))
    if not isinstance(source, Diary):
        file = open_source(source, given.get("sheet"), given.get("encoding"))
        options: dict[str, Any] = (
            _carried(about, file, given, needs_outcome) | given | {"items": items, "covariates": covariates}
        )
        options["scale"] = _scales(about, options, items, covariates)
        options["missing"] = _missing(about, given, items + covariates) or None
        options["where"] = _conditions(about, file, given)
        # One person may have missed no beep, and then only the training file shows that times are scheduled.
        is_scheduled = (
            "time" in options
            and options["time"] == about.columns.get("time")
            and "max_gap" not in about.columns
        )
        known = {"scheduled": True} if is_scheduled else {}
        known["may_be_daily"] = about.schedule.beeps_per_day == 1 and options.get("beeps_per_day", 1) == 1
        source = read_diary(file, columns_from(options), needs_outcome=needs_outcome, outcome=None, **known)
    elif given:
        raise PlanError(
            "TODO", f"This diary is already read, so give {', '.join(given)} to beepwise.read instead."
        )
    elif needs_outcome and source.labels is None:
        raise PlanError("TODO", "This diary has no outcome. Give outcome= and case= to beepwise.read.")
    if needs_outcome and source.labels and source.labels[0].casefold() == about.labels[1].casefold():
        raise DiaryError(
            "TODO", f'"{source.labels[0]}" marks the cases here, but the model\'s controls. Check --case.'
        )
    return first_days(_renamed(about, source, items, covariates), about.schedule.days)


def file_names(option: str, wanted: list[str], given: Any) -> list[str]:
    """The file's name for each of the model's. They are matched by name, as MODEL=FILE, or else in order."""
    entries = (
        [f"{ours}={theirs}" for ours, theirs in given.items()]
        if isinstance(given, dict)
        else as_list(given, wanted)
    )
    names = {name.casefold(): name for name in wanted}
    pairs = [
        (ours.strip(), theirs.strip()) for ours, _, theirs in (entry.rpartition("=") for entry in entries)
    ]
    known = [(ours or theirs).casefold() in names for ours, theirs in pairs]
    if all(known):
        names |= {(ours or theirs).casefold(): theirs for ours, theirs in pairs}
        return list(names.values())
    in_place = all(
        not is_known or name.casefold() == own
        for name, is_known, own in zip(entries, known, names, strict=False)
    )
    if len(entries) == len(wanted) and in_place and not any(ours for ours, _ in pairs):
        return entries
    raise PlanError(
        "TODO",
        f"--{option} does not match the model's {len(wanted)}: {quoted(wanted, 40) or 'none'}.\n"
        "Give the file's names for all of them in that order, or rename some as MODEL=FILE.",
    )


def _carried(about: Description, file: Source, given: dict[str, Any], needs_outcome: bool) -> dict[str, Any]:
    trained = about.columns
    carried: dict[str, Any] = {"composite": trained["composite"]} if "composite" in trained else {}
    if needs_outcome:
        # The labels, not the codes that were typed for them: another file may number its groups otherwise.
        labels = dict(zip(("case", "control"), about.labels, strict=True))
        trained = (
            {"outcome": "status"}
            | trained
            | {option: labels[option] for option in labels if option in trained}
        )
    people = (
        open_source(given["people_file"], None, given.get("encoding")) if "people_file" in given else file
    )
    for option, others in (CARRIED | CARRIED_WITH_OUTCOME if needs_outcome else CARRIED).items():
        names = as_list(trained.get(option))
        is_there = names and all(has_column(file, name) or has_column(people, name) for name in names)
        is_overruled = (
            option in ("day", "beep", "time") and option not in given and {"day", "time"} & set(given)
        )
        if is_there and not is_overruled and as_list(given.get(option, names)) == names:
            carried |= {name: trained[name] for name in (option, *others) if name in trained}
    if "case" in given:
        carried.pop("control", None)
    return carried


def _missing(about: Description, given: dict[str, Any], names: list[str]) -> list[str]:
    """The training file's codes and the new ones. A column may go by the model's name for it."""
    in_file = dict(zip(map(str.casefold, [*about.items, *about.covariates]), names, strict=True))
    own = {name.casefold(): name for name in names}
    entries = []
    for option, spelling in [(about.columns.get("missing"), in_file), (given.get("missing"), in_file | own)]:
        for column, equals, code in (entry.rpartition("=") for entry in missing_codes(option)):
            entries.append(spelling.get(column.casefold(), column) + equals + code)
    return entries


def _conditions(about: Description, file: Source, given: dict[str, Any]) -> dict[str, list[str]]:
    """The training file's --where holds wherever the new file has its column, unless that is named anew."""
    named = row_conditions(given.get("where"))
    trained = row_conditions(about.columns.get("where")).items()
    renamed = {name.casefold() for name in named}
    return {
        name: values for name, values in trained if has_column(file, name) and name.casefold() not in renamed
    } | named


def _scales(
    about: Description, options: dict[str, Any], items: Sequence[str], covariates: Sequence[str]
) -> Any:
    """What the user declares now, else what was declared in training."""
    composites = composite_parts(options.get("composite"))
    parts = parts_of(composites)
    rated = list(dict.fromkeys([item for item in items if item not in composites] + parts))
    scales = dict.fromkeys([*(name for name in rated if name not in parts), *covariates], ANY_NUMBER)
    trained_parts = parts_of(composite_parts(about.columns.get("composite")))
    trained = declared_scales(
        about.columns.get("scale"),
        [*about.items, *trained_parts],
        as_list(about.columns.get("covariates"), about.covariates),
    )
    scales |= {part: trained[part] for part in parts if part in trained}
    for name, item in zip(items, about.items.values(), strict=True):
        if item.is_declared and name not in composites:
            scales[name] = (item.low, item.high)
    return scales | declared_scales(options.get("scale"), rated, covariates)


def _renamed(about: Description, diary: Diary, items: list[str], covariates: list[str]) -> Diary:
    own = {name.casefold(): name for name in [*diary.items, *diary.covariates.columns]}
    if lacking := [name for name in items + covariates if name.casefold() not in own]:
        raise DiaryError(
            "TODO", f"The diary lacks {quoted(lacking)}, which the model needs. Read it with those too."
        )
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
