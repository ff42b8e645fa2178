import numpy as np
import pandas as pd
import pytest
from monitoring import STEADY, alarms_in_100_days, as_table, chart

import beepwise as bw


def test_the_textbook_chart_follows_its_formula():
    rng = np.random.default_rng(0)
    values = rng.normal(5, 2, 80) + 4 * (np.arange(80) > 50)
    values[rng.choice(np.arange(1, 80), 15)] = np.nan
    days = chart(values[None, None], 20, limit=2.5, smoothing=0.2).days
    baseline, later = pd.Series(values[:20]), pd.Series(values[20:]).dropna()
    ewma = pd.Series([baseline.mean(), *later]).ewm(alpha=0.2, adjust=False).mean()[1:]
    limit = 2.5 * baseline.std() * np.sqrt(0.2 / 1.8 * (1 - 0.8 ** (2 * ewma.index.to_numpy())))
    monitored = days[days["day"] > 20]
    assert list(days.columns[:6]) == ["person", "day", "signal", "value", "ewma", "alarm"]
    assert monitored["day"].tolist() == (later.index + 21).tolist()
    np.testing.assert_allclose(monitored["ewma"], ewma)
    assert monitored["alarm"].tolist() == (abs(ewma - baseline.mean()) > limit).tolist()
    assert 0 < monitored["alarm"].mean() < 1


def test_kossakowski_first_alarms_on_day_92(real_data):
    file = real_data / "kossakowski" / "ESMdata.csv"
    days = bw.monitor(file, time="date", beep="beepno", items="mood_down", limit=2.7).days
    assert days.loc[days["alarm"] == 1, "day"].min() == 92


@pytest.mark.parametrize("kind", [kind for kind in STEADY if kind != "autocorrelation .7"])
@pytest.mark.parametrize(("signals", "baseline_days"), [(1, 14), (3, 28)])
def test_default_limits_hold_their_rate(kind, signals, baseline_days):
    assert 0.15 < alarms_in_100_days(kind, signals, baseline_days, people=1000) < 1.25


def test_the_default_chart_finds_a_shift_and_restarts():
    values = np.random.default_rng(1).normal(size=(1, 200, 70))
    values[..., 56:] += 2
    days = chart(values, 28).days
    assert days.query("alarm == 1 and day > 56")["person"].nunique() > 190
    assert not (days["alarm"] & days["alarm"].shift(fill_value=0)).any()


@pytest.mark.parametrize("limit", [None, 2.7])
def test_unusable_baselines_are_reported(limit):
    values = np.random.default_rng(2).normal(size=(1, 4, 40))
    values[0, 0, :28], values[0, 1, 3:28], values[0, 2, 20:] = 0.1, np.nan, np.nan
    found = chart(values, 28, limit=limit)
    assert found.signals["state"].tolist() == [
        "constant baseline",
        "baseline too short",
        "baseline",
        "monitored",
    ]
    assert found.days.dropna()["person"].unique().tolist() == ["4"]


def test_indicators_match_pandas():
    rng = np.random.default_rng(3)
    table = pd.concat([as_table(rng.normal(1000, 1, (1, 2, 50))).assign(beep=beep) for beep in (1, 2, 3)])
    table = table.sort_values(["person", "day", "beep"], ignore_index=True)
    table.loc[(rng.random(len(table)) < 0.2) & (table["day"] > 1) | (table["day"] == 30), "s0"] = np.nan
    found = bw.monitor(table, items="s0", window=14).indicators.query("person == '2'").set_index("day")
    own = table[table["person"] == 2].assign(before=lambda own: own.groupby("day")["s0"].shift())
    means = own.groupby("day")["s0"].mean()
    windows = [own[own["day"].between(day - 13, day)] for day in found.index]
    assert found.index.min() == 14
    np.testing.assert_allclose(found["variance"], means.rolling(14, 7).var()[found.index])
    np.testing.assert_allclose(
        found["autocorrelation"], means.rolling(14, 7).corr(means.shift())[found.index], atol=1e-6
    )
    np.testing.assert_allclose(found["beep_autocorrelation"], [w["s0"].corr(w["before"]) for w in windows])


def test_a_window_at_the_floor_has_no_autocorrelation():
    values = np.concatenate([np.random.default_rng(4).random(20) * 7, np.ones(20)])
    last = chart(values[None, None], 14, window=10).indicators.iloc[-1]
    assert last["variance"] == 0
    assert np.isnan(last["autocorrelation"])
