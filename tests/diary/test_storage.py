from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest

from beepwise.diary.storage import fingerprint, load_diary, save_diary
from beepwise.problems import FolderError
from beepwise.reading.columns import Columns
from beepwise.reading.read import read_diary
from beepwise.simulation.diaries import simulate_diary


@pytest.fixture(scope="module")
def diary():
    frame = simulate_diary(people=12, sites=2).assign(blank=np.nan)
    frame.loc[frame["person"] == 2, ["age", "sex"]] = np.nan
    return read_diary(
        frame, Columns(covariates="age,sex,blank", site="site", scale=(1, 7), days=3, min_beeps=2)
    )


def test_every_field_comes_back(diary, tmp_path):
    save_diary(diary, tmp_path / "diary.parquet")
    loaded = load_diary(tmp_path / "diary.parquet")
    for field in fields(diary):
        before, after = getattr(diary, field.name), getattr(loaded, field.name)
        compare = (
            pd.testing.assert_frame_equal if isinstance(before, pd.DataFrame) else np.testing.assert_equal
        )
        compare(after, before)
    assert fingerprint(loaded) == fingerprint(diary)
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
