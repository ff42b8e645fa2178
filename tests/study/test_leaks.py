from dataclasses import replace

import numpy as np
import pytest

import beepwise as bw
from beepwise.plans.file import load_plan
from beepwise.plans.fitting import plan_for
from beepwise.plans.pipeline import Pipeline
from beepwise.study.fold_cache import FoldCache
from beepwise.study.study import Study

TRAINING = np.arange(60)


def fitted_on_training(diary, name):
    study = Study(diary, load_plan("paper-best").model_copy(update={"cutoff_rule": "training"}))
    cache, pipeline = FoldCache(study, TRAINING, study.outcome, (0, 0)), Pipeline.parse(name)
    features, model = cache.fit(pipeline, for_cutoff=True)
    training = features.values[TRAINING]
    fitted = [
        features.names,
        np.asarray(training),
        model.setting_,
        model.inner_probability_,
        model.predict_proba(training),
    ]
    return fitted, features.values[len(TRAINING) :]


@pytest.mark.parametrize(
    "name",
    [
        "paper-best",
        "default",
        "baseline-multilevel",
        "base-usual/ridge",
        "velo-v1/rfe/forest",
        "acc-v2/pca/gp-radial",
        "base-v1/corr0.8/lvq/neural-net",
        "base-v2/mixed/logistic-stepwise",
    ],
)
def test_held_out_people_change_nothing_that_is_fitted(name):
    # Two short days leave some people without a triple, so the median that fills gaps is tested too.
    diary = bw.read(bw.simulate(people=90, days=2, beeps=5, effect=2), covariates="age,sex")
    rng = np.random.default_rng(0)
    noise = rng.integers(-20, 30, diary.ratings.shape)
    is_case = diary.people["is_case"] ^ (np.arange(len(diary)) >= len(TRAINING))
    changed = replace(
        diary,
        ratings=np.where(diary.person[:, None] >= len(TRAINING), noise, diary.ratings),
        people=diary.people.assign(is_case=is_case),
    )
    (before, held_out_before), (after, held_out_after) = (
        fitted_on_training(d, name) for d in (diary, changed)
    )
    np.testing.assert_equal(before, after)
    assert not np.array_equal(held_out_before, held_out_after)


@pytest.mark.parametrize("name", ["default", "baseline-multilevel", "base-usual/corr0.9/forest"])
@pytest.mark.parametrize("baseline", [None, "age"])
@pytest.mark.parametrize("kind", ["score", "groups", "two-groups"])
def test_nor_do_they_for_any_kind_of_outcome(kind, baseline, name):
    table = bw.simulate(people=90, days=2, beeps=5, effect=2, kind=kind)
    columns = {"outcome": "score"} if kind == "score" else {"kind": kind}
    diary = bw.read(table, covariates="age,sex", baseline_score=baseline, days="all", **columns)
    rng, is_held_out = np.random.default_rng(0), np.arange(len(diary)) >= len(TRAINING)
    outcome = diary.people.iloc[:, 1]
    changed = replace(
        diary,
        ratings=np.where(
            is_held_out[diary.person, None], rng.integers(-20, 30, diary.ratings.shape), diary.ratings
        ),
        people=diary.people.assign(**{outcome.name: outcome.mask(is_held_out, outcome.iloc[0])}),
        covariates=diary.covariates.assign(age=diary.covariates["age"].mask(is_held_out, 500)),
    )

    def fitted(diary):
        plan = load_plan({"headline": name, "inner_folds": 3, "settings": {"forest": {"trees": 20}}})
        study = Study(diary, plan_for(diary, plan))
        features, model = FoldCache(study, TRAINING, study.outcome, (0, 0)).fit(
            Pipeline.parse(name), for_cutoff=True
        )
        return features.names, model.setting_, study.outcome.scores(model, features.values[TRAINING])

    np.testing.assert_equal(fitted(diary), fitted(changed))
