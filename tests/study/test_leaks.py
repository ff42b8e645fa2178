from dataclasses import replace

import numpy as np
import pytest

import beepwise as bw
from beepwise.plans.file import load_plan
from beepwise.plans.pipeline import Pipeline
from beepwise.study.fold_cache import FoldCache
from beepwise.study.study import Study

TRAINING = np.arange(60)


def fitted_on_training(diary, name):
    study = Study(diary, load_plan("paper-best").model_copy(update={"cutoff_rule": "training"}))
    cache, pipeline = FoldCache(study, TRAINING, study.outcome, (0, 0)), Pipeline.parse(name)
    features, model = cache.fit(pipeline, for_cutoff=True)
    training = features.rows(TRAINING, model)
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
