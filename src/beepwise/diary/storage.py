"""A whole `Diary` in one Parquet file, and its fingerprint."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from beepwise.diary.diary import Diary
from beepwise.diary.provenance import Reading
from beepwise.problems import (
    FolderError,
    Place,
)

FORMAT = 2
"""Adds scores, several groups, a baseline, a first day and others. A diary with none of them is still written as 1."""
KEY = b"beepwise"
SETTINGS = ("beeps_per_day", "days", "min_beeps", "simulated", "options", "left_out")
SINCE_FORMAT_2 = {"ordered": False, "baseline": None, "first_day": 1}
"""Settings, with the value that each has in format 1."""


def save_diary(diary: Diary, path: str | Path) -> None:
    """Write the beeps as a long table, those of any others last, with the rest as JSON in the file's metadata."""
    beeps = pa.concat_tables([_beeps(part) for part in (diary, diary.others) if part])
    rest = _rest(diary) | {"format": FORMAT if _beyond_format_1(diary) else 1}
    pq.write_table(beeps.replace_schema_metadata({KEY: json.dumps(rest)}), path)


def _beeps(diary: Diary) -> Any:
    ids = pa.array(diary.people["person"].tolist()).take(diary.person)
    # Items are read back by position, so the prefix only keeps the names distinct for other readers.
    places = ["person", "day", "beep"]
    names = places + [f"item.{item}" if item in places else item for item in diary.items]
    ratings = [pa.array(column, from_pandas=True) for column in diary.ratings.T]
    return pa.table([ids, diary.day, diary.beep, *ratings], names=names)


def _rest(diary: Diary) -> dict[str, Any]:
    rest = _description(diary) | {name: getattr(diary, name) for name in (*SETTINGS, *SINCE_FORMAT_2)}
    return rest | {
        "scales": diary.scales,
        "labels": diary.labels,
        "reading": vars(diary.reading),
        "listed": None if diary.listed is None else diary.listed.ravel().tolist(),
        "others": _rest(diary.others) if diary.others else None,
    }


def load_diary(path: str | Path) -> Diary:
    """The diary that `save_diary` wrote."""
    try:
        with pq.ParquetFile(path) as file:
            table = file.read()
        rest = json.loads((table.schema.metadata or {})[KEY])
    except (OSError, KeyError, ValueError) as error:
        text = "it is missing or is no saved diary. Run the study again."
        raise FolderError("damaged-file", text, place=Place(str(path))) from error
    if rest["format"] not in range(1, FORMAT + 1):
        text = f"it has format {rest['format']}, not {FORMAT}. Upgrade beepwise to read it."
        raise FolderError("newer-format", text, place=Place(str(path)), value=rest["format"])
    return _diary(table, SINCE_FORMAT_2 | rest)


def _diary(table: Any, rest: dict[str, Any]) -> Diary:
    people = pd.DataFrame(dict(rest["people"]))
    covariates = {
        name: pd.Series(values, dtype=None if any(isinstance(v, str) for v in values) else float)
        for name, values in rest["covariates"]
    }
    person = pd.Index(people["person"]).get_indexer(pd.Index(table.column(0).to_numpy()))
    own = int((person >= 0).sum())
    day, beep, *ratings = (column.to_numpy() for column in table[:own].columns[1:])
    return Diary(
        people=people,
        covariates=pd.DataFrame(covariates, index=people.index),
        items=tuple(rest["items"]),
        person=person[:own],
        day=day.copy(),
        beep=beep.copy(),
        ratings=np.column_stack(ratings),
        listed=None if rest.get("listed") is None else np.array(rest["listed"], dtype=int).reshape(-1, 3),
        scales={item: (low, high) for item, (low, high) in rest["scales"].items()},
        labels=tuple(rest["labels"]) if rest["labels"] else None,
        reading=Reading(**rest["reading"]),
        others=_diary(table[own:], rest["others"]) if rest.get("others") else None,
        **{name: rest[name] for name in (*SETTINGS, *SINCE_FORMAT_2)},
    )


def fingerprint(diary: Diary) -> str:
    """A SHA-256 of the analysed data, the same on every platform. How they were read plays no part."""
    scales = {item: [float(end) for end in ends] for item, ends in diary.scales.items()}
    description = _description(diary) | {"beeps_per_day": diary.beeps_per_day, "scales": scales}
    description |= _beyond_format_1(diary)
    if diary.others:
        description["others"] = fingerprint(diary.others)
    digest = hashlib.sha256(json.dumps(description, sort_keys=True).encode())
    for numbers in (diary.person, diary.day, diary.beep):
        digest.update(numbers.astype("<i8").tobytes())
    # NaN and zero each have several bit patterns; no rating is infinite.
    digest.update(np.where(np.isnan(diary.ratings), np.inf, diary.ratings + 0.0).astype("<f8").tobytes())
    return digest.hexdigest()


def _beyond_format_1(diary: Diary) -> dict[str, Any]:
    """Empty for a diary that format 1 can hold, whose fingerprint thus stays what it was."""
    found = {
        name: getattr(diary, name) for name, usual in SINCE_FORMAT_2.items() if getattr(diary, name) != usual
    }
    if diary.kind in ("score", "groups"):
        found |= {"kind": diary.kind, "labels": diary.labels}
    return found | ({"others": True} if diary.others else {})


def _description(diary: Diary) -> dict[str, Any]:
    return {"items": diary.items, "people": _plain(diary.people), "covariates": _plain(diary.covariates)}


def _plain(frame: pd.DataFrame) -> list[tuple[str, list[Any]]]:
    return [(name, [None if pd.isna(v) else v for v in frame[name].tolist()]) for name in frame.columns]
