import json
import tomllib
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

from beepwise.diary.storage import fingerprint, load_diary, save_diary
from beepwise.problems import FolderError
from beepwise.reading.columns import Columns
from beepwise.reading.read import read_diary
from beepwise.simulation.diaries import simulate_diary

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture(scope="module")
def diary():
    frame = simulate_diary(people=12, sites=2).assign(blank=np.nan)
    frame.loc[frame["person"] == 2, ["age", "sex"]] = np.nan
    return read_diary(
        frame, Columns(covariates="age,sex,blank", site="site", scale=(1, 7), days=3, min_beeps=2)
    )


def assert_same(loaded, diary):
    for field in fields(diary):
        before, after = getattr(diary, field.name), getattr(loaded, field.name)
        compare = (
            pd.testing.assert_frame_equal if isinstance(before, pd.DataFrame) else np.testing.assert_equal
        )
        (assert_same if field.name == "others" and before else compare)(after, before)
    assert fingerprint(loaded) == fingerprint(diary)


def test_every_field_comes_back(diary, tmp_path):
    save_diary(diary, tmp_path / "diary.parquet")
    assert_same(load_diary(tmp_path / "diary.parquet"), diary)
    assert format_of(tmp_path / "diary.parquet") == 1
    assert list(pd.read_parquet(tmp_path / "diary.parquet")) == ["person", "day", "beep", *diary.items]


def test_the_fingerprint_follows_the_data_alone(diary):
    assert fingerprint(replace(diary, reading={}, day=diary.day.astype(">i4"))) == fingerprint(diary)
    changes = [
        {"ratings": diary.ratings[::-1]},
        {"people": diary.people.assign(is_case=~diary.people["is_case"])},
        {"covariates": diary.covariates.assign(age=1.0)},
        {"beeps_per_day": 11},
    ]
    assert all(fingerprint(replace(diary, **change)) != fingerprint(diary) for change in changes)


def test_another_file_is_refused(tmp_path):
    pd.DataFrame({"a": [1]}).to_parquet(tmp_path / "other.parquet")
    with pytest.raises(FolderError, match="no saved diary"):
        load_diary(tmp_path / "other.parquet")


NEWER = {
    "score": (
        "score",
        {"outcome": "score", "kind": "score", "baseline_score": "score_before", "days": "2:3"},
    ),
    "groups": ("groups", {"groups": "control,relative,patient", "ordered": True}),
    "others": ("groups", {"also_score": "relative", "covariates": "age,sex", "site": "site"}),
}


def newer(name):
    kind, options = NEWER[name]
    return read_diary(simulate_diary(30, 3, 3, kind=kind), Columns(items="down,anxious", **options))


def format_of(path):
    return json.loads(pq.read_metadata(path).metadata[b"beepwise"])["format"]


@pytest.mark.parametrize("name", NEWER)
def test_each_kind_comes_back_in_a_format_that_older_releases_refuse(name, tmp_path):
    save_diary(newer(name), tmp_path / "diary.parquet")
    assert_same(load_diary(tmp_path / "diary.parquet"), newer(name))
    assert format_of(tmp_path / "diary.parquet") == 2


def test_the_fingerprint_follows_the_outcome_and_the_stretch():
    score, groups, others = map(newer, NEWER)
    diaries = [
        *(score, groups, others),
        replace(score, people=score.people.assign(score=score.people["score"] + 1)),
        replace(score, baseline=None),
        replace(score, first_day=3),
        replace(groups, ordered=False),
        replace(groups, labels=groups.labels[::-1]),
        replace(others, others=None),
        replace(others, others=others.others.keep_people(np.arange(5))),
    ]
    assert len(set(map(fingerprint, diaries))) == len(diaries)


def test_stored_diaries_keep_their_fingerprints():
    settings = tomllib.loads((STORED / "results-1/study.toml").read_text())
    assert fingerprint(load_diary(STORED / "results-1/private/diary.parquet")) == settings["data"]["sha256"]
    for name, expected in json.loads((STORED / "diaries-2/fingerprints.json").read_text()).items():
        assert fingerprint(load_diary(STORED / f"diaries-2/{name}.parquet")) == expected
