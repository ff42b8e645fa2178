import numpy as np
import pandas as pd
import pytest

from beepwise.measures.covariates import covariate_table
from beepwise.problems import DiaryError
from beepwise.reading.columns import Columns
from beepwise.reading.read import read_diary


def table_of(people, **covariates):
    frame = pd.DataFrame({"person": range(people), "day": 1, "beep": 1, "down": 1, **covariates})
    return covariate_table(read_diary(frame, Columns(items="down", covariates=list(covariates))))


def test_text_becomes_indicators_and_gaps_stay():
    table = table_of(3, age=[20, None, 40], sex=["male", "female", None], town=["b", "c", "a"])
    expected = {"age": [20, np.nan, 40], "sex=male": [1, 0, np.nan]}
    expected |= {"town=a": [0, 0, 1], "town=b": [1, 0, 0], "town=c": [0, 1, 0]}
    pd.testing.assert_frame_equal(table, pd.DataFrame(expected, dtype=float))


def test_no_covariates_give_no_columns():
    assert table_of(3).shape == (3, 0)


def test_free_text_is_refused():
    with pytest.raises(DiaryError, match='"job" has 30 different'):
        table_of(30, job=[f"job{i}" for i in range(30)])
