"""A model of a score tells no one person's score or baseline."""

import numpy as np
import pytest

import beepwise as bw
from beepwise.problems import ModelError, Wording
from beepwise.reporting.model_card import model_card
from beepwise.results.disclosure.values import NO_SPLIT

PEOPLE = 60
QUIET = {"jobs": 1, "quiet": True}


def study_of(score, before, headline, forest=None, **columns):
    table = bw.simulate(people=PEOPLE, days=2, kind="score")
    values = {"score": score, "score_before": before, **columns}
    table = table.assign(**{name: np.asarray(each)[table["person"] - 1] for name, each in values.items()})
    plan = {"headline": headline, "repeats": 1, "outer_folds": 3, "inner_folds": 3, "rankings": "none"}
    plan["settings"] = {"forest": {"trees": 30, "min_leaf": 5, "columns_per_split": 3} | (forest or {})}
    options = {"outcome": "score", "kind": "score", "covariates": list(columns) or None}
    return bw.run(table, plan=plan, baseline_score="score_before", **options, **QUIET)


@pytest.fixture(scope="module")
def scores():
    rng = np.random.default_rng(0)
    before = rng.lognormal(2, 0.5, PEOPLE)
    return before * rng.lognormal(0, 0.4, PEOPLE), before


def numbers_in(data):
    if isinstance(data, dict | list | tuple):
        return [
            each for part in (data.values() if isinstance(data, dict) else data) for each in numbers_in(part)
        ]
    return [data] if isinstance(data, float) else []


@pytest.mark.parametrize("headline", ["default", "base-mean/ridge", "base-mean/forest"])
def test_no_number_is_someones_score_baseline_or_error(headline, scores):
    score, before = scores
    model = bw.export(study_of(score, before, headline), **QUIET)
    left = score - np.polyval(np.polyfit(before, score, 1), before)
    own = np.concatenate([score, before, left, [np.ptp(score), np.ptp(left)]])
    numbers = np.concatenate(
        [numbers_in(model.description.model_dump()), *map(np.ravel, model.arrays.values())]
    )
    assert np.abs(np.unique(numbers)[:, None] - own).min() > 1e-7


def test_a_forest_beside_a_baseline_splits_between_groups_of_five(scores):
    age = np.random.default_rng(1).uniform(20, 60, PEOPLE)
    model = bw.export(study_of(*scores, "covariates/forest", age=age), **QUIET)
    arrays, before = model.arrays, scores[1]
    splits = np.unique(arrays["model.threshold"][arrays["model.column"] == 0])
    between = np.bincount(np.searchsorted(splits, age - np.polyval(np.polyfit(before, age, 1), before)))
    assert between[between > 0].min() >= 5
    assert (np.abs(splits) < NO_SPLIT).sum() >= 5
    assert not arrays["model.value"][arrays["model.column"] >= 0].any()


def test_leaves_of_a_few_people_take_an_option(scores):
    study = study_of(*scores, "base-mean/forest", forest={"min_leaf": 2})
    with pytest.raises(ModelError, match=r"(?s)min_leaf of 5.*include_training_rows=True"):
        bw.export(study, **QUIET)
    about = bw.export(study, include_training_rows=True, **QUIET).description
    assert "health data" in model_card(about, Wording())


def test_a_mean_does_not_give_away_the_one_rare_score():
    score, before = np.random.default_rng(0).integers(0, 4, (2, PEOPLE))
    plain, rare = (
        bw.export(study_of([first, *score[1:]], [*before[1:], first], "default"), **QUIET) for first in (3, 6)
    )
    assert rare.description.score_scale == plain.description.score_scale
    assert rare.description.baseline_scale == plain.description.baseline_scale
    assert all(np.array_equal(rare.arrays[name], each) for name, each in plain.arrays.items())


def test_a_level_of_one_person_has_no_slope_on_the_baseline(scores):
    sex = ["diverse", *["female", "male"] * 29, "male"]
    model = bw.export(study_of(*scores, "baseline-covariates", sex=sex), **QUIET)
    slopes = dict(zip(model.description.features, model.arrays["wrapper1.overlap"][1], strict=False))
    assert slopes["sex=other"] == pytest.approx(0)
    assert slopes["sex=female"] == pytest.approx(-slopes["sex=male"])
