import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

from beepwise.diary.diary import Diary
from beepwise.measures.multilevel import learn_multilevel, multilevel_table
from beepwise.reading.columns import Columns
from beepwise.reading.read import read_diary

pytestmark = pytest.mark.filterwarnings("error")
VARIANCES = ("person_variance", "day_variance", "beep_variance")


def make_diary(people=12, days=3, beeps=4, spreads=(1.0, 0.7, 1.0), missing=0.0, seed=0):
    rng = np.random.default_rng(seed)
    shapes = [(people, 1, 1), (people, days, 1), (people, days, beeps)]
    ratings = 4 + sum(rng.normal(0, spread, shape) for spread, shape in zip(spreads, shapes, strict=True))
    ratings[rng.random(ratings.shape) < missing] = np.nan
    person, day, beep = np.indices(ratings.shape).reshape(3, -1)
    return Diary(
        people=pd.DataFrame({"person": np.arange(people).astype(str)}),
        covariates=pd.DataFrame(index=range(people)),
        items=("down",),
        person=person,
        day=day + 1,
        beep=beep + 1,
        ratings=ratings.reshape(-1, 1),
        beeps_per_day=beeps,
    )


def fit(diary):
    learned = json.loads(json.dumps(learn_multilevel(diary), allow_nan=False))
    return learned["down"], multilevel_table(diary, learned)["down.level"].to_numpy()


def dense(diary, variances):
    """The answers, who gave them, and their covariance matrix."""
    kept = ~np.isnan(diary.ratings[:, 0])
    person, day = diary.person[kept], diary.day[kept]
    same_person = person[:, None] == person
    parts = [same_person, same_person & (day[:, None] == day), np.eye(len(day))]
    return diary.ratings[kept, 0], person, sum(v * part for v, part in zip(variances, parts, strict=True))


def dense_deviance(variances, diary):
    ratings, _, covariance = dense(diary, variances)
    inverse = np.linalg.inv(covariance)
    residual = ratings - (inverse @ ratings).sum() / inverse.sum()
    return np.linalg.slogdet(covariance)[1] + np.log(inverse.sum()) + residual @ inverse @ residual


def test_matches_lme4(reference_folder):
    diary = read_diary(reference_folder / "diary.csv", Columns())
    learned = learn_multilevel(diary)
    table = multilevel_table(diary, learned)
    assert list(table) == [f"{item}.level" for item in diary.items]
    assert table.index.equals(pd.RangeIndex(len(diary)))
    for item, expected in json.loads((reference_folder / "multilevel.json").read_text()).items():
        assert learned[item] == pytest.approx(expected["estimates"], abs=1e-5)
        np.testing.assert_allclose(table[f"{item}.level"], expected["levels"], atol=1e-5)


@pytest.mark.parametrize("spreads", [(1, 0.7, 1), (0, 1, 1), (1, 0, 1), (0, 0, 1), (20, 5, 1)])
@pytest.mark.parametrize("seed", range(3))
def test_no_variances_are_likelier(spreads, seed):
    diary = make_diary(people=8, spreads=spreads, missing=0.3, seed=seed)
    estimates, _ = fit(diary)
    bounds = [(0, None), (0, None), (1e-3, None)]
    best = minimize(dense_deviance, np.square(spreads) + 0.1, args=(diary,), bounds=bounds)
    assert dense_deviance([estimates[name] for name in VARIANCES], diary) <= best.fun + 1e-6


def test_held_out_people_match_dense_gls():
    learned = learn_multilevel(make_diary(missing=0.3))
    estimates, held_out = learned["down"], make_diary(days=5, missing=0.5, seed=1)
    ratings, person, covariance = dense(held_out, [estimates[name] for name in VARIANCES])
    scores = np.bincount(person, np.linalg.solve(covariance, ratings - estimates["mean"]))
    levels = multilevel_table(held_out, learned)["down.level"]
    np.testing.assert_allclose(levels, estimates["mean"] + estimates["person_variance"] * scores)
    assert multilevel_table(held_out.keep_people(np.array([3])), learned).iloc[0, 0] == levels[3]


@pytest.mark.parametrize(("scale", "shift"), [(1e-6, 0), (1e6, 0), (1, 1e6)])
def test_units_do_not_matter(scale, shift):
    diary = make_diary(missing=0.2)
    _, levels = fit(replace(diary, ratings=diary.ratings * scale + shift))
    np.testing.assert_allclose((levels - shift) / scale, fit(diary)[1], atol=1e-5)


@pytest.mark.parametrize("silent", [0, 5, 11])
def test_someone_who_never_answered_gets_the_mean(silent):
    diary = make_diary()
    diary.ratings[diary.person == silent] = np.nan
    estimates, levels = fit(diary)
    assert levels[silent] == estimates["mean"]
    assert estimates == pytest.approx(fit(diary.keep_beeps(diary.person != silent))[0])


def test_an_item_that_nobody_answered_has_no_level():
    estimates, levels = fit(make_diary(missing=1))
    assert estimates is None
    assert np.isnan(levels).all()


def test_a_constant_item_is_exactly_constant():
    diary = make_diary(missing=0.3)
    estimates, levels = fit(replace(diary, ratings=diary.ratings * 0 + 0.1))
    assert estimates == {"mean": 0.1} | dict.fromkeys(VARIANCES, 0)
    assert (levels == 0.1).all()


def test_people_who_do_not_differ_share_one_level():
    diary = make_diary(people=3)
    estimates, levels = fit(replace(diary, ratings=np.tile(diary.ratings[:12], (3, 1))))
    assert estimates["person_variance"] == 0
    assert (levels == estimates["mean"]).all()


@pytest.mark.parametrize(
    ("days", "beeps", "spreads"), [(1, 5, (1, 1, 1)), (5, 1, (1, 1, 1)), (5, 3, (1, 1, 0))]
)
def test_two_levels_match_the_analysis_of_variance(days, beeps, spreads):
    diary = make_diary(days=days, beeps=beeps, spreads=spreads)
    ratings = diary.ratings.reshape(12, 5, -1)[:, :, 0]
    within = ratings.var(axis=1, ddof=1).mean()
    between = ratings.mean(axis=1).var(ddof=1) - within / 5
    expected = [between, 0, within] if spreads[2] else [between, within, 0]
    estimates, _ = fit(diary)
    assert [estimates[name] for name in VARIANCES] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("design", [{"days": 1, "beeps": 1}, {"spreads": (1, 0, 0)}])
def test_people_with_one_value_each_keep_it(design):
    diary = make_diary(**design)
    estimates, levels = fit(diary)
    values = diary.ratings[diary.starts[:-1], 0]
    np.testing.assert_allclose(levels, values)
    assert [estimates[name] for name in VARIANCES] == pytest.approx([values.var(ddof=1), 0, 0])


def test_tiny_diaries_give_levels_within_the_ratings():
    rng = np.random.default_rng(0)
    for seed in range(150):
        diary = make_diary(*rng.integers(1, 4, 3), spreads=rng.integers(0, 2, 3), missing=0.3, seed=seed)
        ratings = diary.ratings.round()
        estimates, levels = fit(replace(diary, ratings=ratings))
        if estimates is not None:
            assert min(estimates[name] for name in VARIANCES) >= 0
            assert np.nanmin(ratings) - 1e-9 <= levels.min() <= levels.max() <= np.nanmax(ratings) + 1e-9
