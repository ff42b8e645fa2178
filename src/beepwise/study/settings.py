"""study.toml: every setting of a study, the data's hash and the versions."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import joblib
from sklearn.base import clone

from beepwise.diary.storage import fingerprint
from beepwise.errors import FolderError
from beepwise.plain import plain
from beepwise.study.disclosure import shared_options
from beepwise.study.folder import FORMAT
from beepwise.study.plan_file import read_toml
from beepwise.study.study import Study
from beepwise.study.versions import other_versions, versions

Settings = dict[str, Any]
# More of these only adds to a study, so the work that is saved stays valid.
MAY_GROW = ("repeats", "permutations", "prevalence")


def settings_of(study: Study) -> Settings:
    plan, diary = study.plan, study.diary
    columns = shared_options(diary.options, [*diary.items, *diary.covariates.columns], diary.reading)
    settings = {
        "format": FORMAT,
        "plan": plan.model_dump(exclude_none=True) | {"settings": plain(plan.full_settings())},
        "data": {"sha256": fingerprint(diary), "due": _due(study), "columns": columns},
        "versions": versions(),
    }
    own = {
        name: f"{type(each).__name__} {joblib.hash(clone(each))}" for name, each in plan.classifiers.items()
    }
    # TOML has no place for None, or for an object in a classifier's grid.
    as_text = json.dumps(settings | ({"classifiers": own} if own else {}), default=repr)
    return dict(_without_null(json.loads(as_text)))


def _due(study: Study) -> str:
    """The data's hash covers the answers. Compliance also depends on the beeps that were due."""
    return hashlib.sha256(study.diary.calendar.due.astype("<f8").tobytes()).hexdigest()[:12]


def _without_null(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _without_null(value) for key, value in data.items()}
    return (
        [_without_null(value) for value in data]
        if isinstance(data, list)
        else "None"
        if data is None
        else data
    )


def read_settings(path: Path) -> Settings:
    settings = read_toml(path)
    if isinstance(settings.get("format"), int) and settings["format"] > FORMAT:
        raise FolderError(
            f"{path} has format {settings['format']}, from a later beepwise. Upgrade to use it."
        )
    if not all(isinstance(settings.get(section), dict) for section in ("plan", "data", "versions")):
        raise FolderError(f"{path} is not the study.toml of a results folder. A plan goes after --plan.")
    return settings


def differences(stored: Settings, wanted: Settings, finished: Settings) -> Iterator[str]:
    """Why a stored study cannot go on as the wanted one. `finished` is the plan of its results so far."""
    if stored["data"].get("sha256") != wanted["data"]["sha256"]:
        options = list(_changes(stored["data"].get("columns", {}), wanted["data"]["columns"]))
        yield f"the data{' (' + '; '.join(options) + ')' if options else ''}"
    elif stored["data"].get("due") not in (None, wanted["data"]["due"]):
        yield "the beeps that were sent and not answered"
    fixed = [
        {key: value for key, value in each["plan"].items() if key not in (*MAY_GROW, "name")}
        for each in (stored, wanted)
    ]
    yield from _changes(fixed[0], fixed[1])
    for key in MAY_GROW:
        done, asked = finished.get(key), wanted["plan"].get(key)
        if done and (asked != done if key == "prevalence" else asked < done):
            yield f"{key} is {done} there and {asked} here"
    yield from _changes(stored.get("classifiers", {}), wanted.get("classifiers", {}))
    yield from other_versions(stored["versions"])


def _changes(there: Settings, here: Settings, prefix: str = "") -> Iterator[str]:
    for key in there | here:
        theirs, ours = there.get(key, "unset"), here.get(key, "unset")
        if isinstance(theirs, dict) and isinstance(ours, dict):
            yield from _changes(theirs, ours, f"{prefix}{key}.")
        elif theirs != ours:
            is_short = len(f"{theirs}{ours}") < 100
            yield f"{prefix}{key} is {theirs} there and {ours} here" if is_short else f"{prefix}{key}"
