"""study.toml: every setting of a study, the data's hash and the versions."""

import hashlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import joblib
import tomli_w
from pydantic import ValidationError
from sklearn.base import clone

from beepwise.diary.diary import Diary
from beepwise.diary.storage import fingerprint
from beepwise.execution.versions import other_versions, versions
from beepwise.output.files import write_text
from beepwise.plain import plain
from beepwise.plans.file import read_toml
from beepwise.plans.plan import Plan
from beepwise.problems import FolderError
from beepwise.records import Record
from beepwise.results.disclosure.options import shared_options
from beepwise.results.folder import newer_format
from beepwise.results.summary import FORMAT

# More of these only adds to a study, so the work that is saved stays valid.
MAY_GROW = ("repeats", "permutations", "prevalence")


class DataSettings(Record):
    sha256: str
    """Of the answers."""
    due: str | None = None
    """A hash of the beeps that were due, on which compliance depends too."""
    columns: dict[str, Any]


class ShorteningSettings(Record):
    loss: float
    without: list[str]


class Settings(Record):
    format: int = FORMAT
    plan: dict[str, Any]
    """Its keys as they were written, so that they compare one by one."""
    data: DataSettings
    versions: dict[str, str]
    classifiers: dict[str, str] | None = None
    shortening: ShorteningSettings | None = None
    """Only in a folder of `shorten`."""

    def would_repeat(self, diary: Diary) -> bool:
        """Whether the same plan would now give the same results on this diary."""
        return self.data.sha256 == fingerprint(diary) and self.versions == versions()


def settings_of(diary: Diary, plan: Plan, shortening: ShorteningSettings | None = None) -> Settings:
    own = {
        name: f"{type(each).__name__} {joblib.hash(clone(each))}" for name, each in plan.classifiers.items()
    }
    columns = shared_options(diary.options, [*diary.items, *diary.covariates.columns], diary.reading)
    due = hashlib.sha256(diary.calendar.due.astype("<f8").tobytes()).hexdigest()[:12]
    return Settings.of(
        plan=_for_toml(plain(plan.model_dump(exclude_none=True) | {"settings": plan.full_settings()})),
        data=DataSettings(sha256=fingerprint(diary), due=due, columns=_for_toml(columns)),
        versions=versions(),
        classifiers=own or None,
        shortening=shortening,
    )


def _for_toml(data: Any) -> Any:
    """TOML has no place for None, or for an object in a classifier's grid."""
    if isinstance(data, dict):
        return {str(key): _for_toml(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_for_toml(value) for value in data]
    return data if isinstance(data, str | int | float) else repr(data)


def write_settings(settings: Settings, path: Path) -> None:
    write_text(path, tomli_w.dumps(settings.as_data()))


def read_settings(path: Path) -> Settings:
    data = read_toml(path)
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise newer_format(path, data["format"])
    try:
        return Settings(**data)
    except ValidationError:
        text = f"{path} is damaged, or is not the study.toml of a results folder. A plan is given as `plan`."
        raise FolderError("not-settings", text) from None


def differences(stored: Settings, wanted: Settings, finished: Plan | None) -> Iterator[str]:
    """Why a stored study cannot go on as the wanted one. `finished` is the plan of its results so far."""
    if bool(stored.shortening) != bool(wanted.shortening):
        yield f"it was written by `{'shorten' if stored.shortening else 'run'}()`"
        return
    if stored.shortening and wanted.shortening:
        yield from _changes(stored.shortening.as_data(), wanted.shortening.as_data())
    if stored.data.sha256 != wanted.data.sha256:
        options = "; ".join(_changes(stored.data.columns, wanted.data.columns))
        yield f"the data ({options})" if options else "the data"
    elif stored.data.due not in (None, wanted.data.due):
        yield "the beeps that were sent and not answered"
    may_differ = dict.fromkeys([*MAY_GROW, "name"])
    yield from _changes(stored.plan | may_differ, wanted.plan | may_differ)
    for key in MAY_GROW:
        done, asked = getattr(finished, key, None), wanted.plan.get(key)
        if done and (asked != done if key == "prevalence" else asked < done):
            yield f"{key} is {done} there and {asked} here"
    yield from _changes(stored.classifiers or {}, wanted.classifiers or {})
    yield from other_versions(stored.versions)


def _changes(there: Mapping[str, Any], here: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key in {**there, **here}:
        theirs, ours = there.get(key, "unset"), here.get(key, "unset")
        if isinstance(theirs, dict) and isinstance(ours, dict):
            yield from _changes(theirs, ours, f"{prefix}{key}.")
        elif theirs != ours:
            is_short = len(f"{theirs}{ours}") < 100
            yield f"{prefix}{key} is {theirs} there and {ours} here" if is_short else f"{prefix}{key}"
