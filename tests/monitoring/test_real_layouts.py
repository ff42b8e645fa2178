import numpy as np
import pandas as pd
import pytest

import beepwise as bw
from beepwise.cli.wording import FLAGS
from beepwise.problems import PlanError
from beepwise.reporting.monitoring import monitoring_text

TWO_LEVELS = {"sensors": "sleep,steps", "items": "down"}


@pytest.fixture(scope="module")
def daily():
    return bw.simulate(people=6, days=70, sensors=True)


def test_sensor_days_need_no_beep_number(daily):
    answers = daily[["person", "day", "down"]].assign(beep=1)
    stacked = pd.concat([daily.drop(columns="down"), answers]).sample(frac=1, random_state=0)
    pd.testing.assert_frame_equal(
        bw.monitor(stacked, **TWO_LEVELS).days, bw.monitor(daily, **TWO_LEVELS).days
    )


def test_people_without_a_diagnosis_are_watched_too(daily):
    status = daily["person"].map({1: "patient", 2: "control"})
    assert bw.monitor(daily.assign(status=status), items="sleep").signals["person"].nunique() == 6


def test_rows_without_a_day_and_a_missing_id_column_are_said_aloud(daily):
    one = daily[daily["person"] == 1].drop(columns="person")
    text = monitoring_text(bw.monitor(one.assign(day=one["day"].mask(one["day"] > 65)), items="sleep"), FLAGS)
    assert "went unused" in text
    assert "add --person" in text


def test_one_persons_pause_is_no_wrapping_year():
    year = bw.simulate(people=3, days=365, sensors=True).query("person > 1 or not 100 <= day <= 140")
    assert bw.monitor(year, items="sleep").days["day"].max() == 365


def test_shifts_may_be_true_and_false(daily):
    tables = (daily, daily.assign(shift=daily["shift"].astype(bool)))
    pd.testing.assert_frame_equal(
        *(bw.monitor(table, shifts="shift", **TWO_LEVELS).replay for table in tables)
    )


def test_the_rate_holds_at_the_highest_smoothing_that_is_allowed():
    person, day = np.indices((400, 120)).reshape(2, -1) + 1
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(len(day), 3)), columns=list("abc"))
    table = noise.assign(person=person, day=day)
    days = bw.monitor(table, items="a,b,c", smoothing=0.3, baseline_days=7).days.query("day > 7")
    assert 0 < 3 * days["alarm"].mean() < 0.0115
    with pytest.raises(PlanError, match="`limit`"):
        bw.monitor(table, items="a", smoothing=0.5)
