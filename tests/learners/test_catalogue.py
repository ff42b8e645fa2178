from dataclasses import dataclass, replace
from zipfile import ZipFile

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import beepwise as bw
from beepwise import learners
from beepwise.learners.catalogue import LEARNERS, MODELS, SELECTORS, Size, register
from beepwise.learners.tuning.classifier import TunedClassifier
from beepwise.learners.tuning.inputs import positive_values
from beepwise.learners.tuning.model import crossed
from beepwise.plans.file import load_plan
from beepwise.plans.sizes import effort
from beepwise.problems import PlanError
from beepwise.study.memory import check_fits
from beepwise.study.study import Study

WORDS = "a comparison with each group's mean"
PLAN = {"headline": "base-mean/centroid", "repeats": 1, "inner_folds": 3, "rankings": "none"}


@pytest.fixture
def centroid():
    """All that a new model's file holds."""

    @register(
        MODELS, "centroid", WORDS, arrays=("gap",), bytes_per_pair=1e7, sizes={"columns": Size(50, True)}
    )
    @dataclass(eq=False, repr=False)
    class Centroid(TunedClassifier):
        calibrates = True

        columns: object = (2, 5)

        def _grid(self, columns):
            return crossed(columns=positive_values("columns", self.columns, whole=True))

        def _fit(self, X, is_case, setting, seed):
            self.gap_ = X[is_case].mean(axis=0) - X[~is_case].mean(axis=0)

        def _score(self, X):
            largest = np.argsort(-np.abs(self.gap_))[: self.setting_["columns"]]
            return X[:, largest] @ self.gap_[largest]

    yield
    del MODELS["centroid"]


def test_a_new_model_runs_reports_exports_and_predicts(centroid, tmp_path):
    diary = bw.read(bw.simulate(people=24, days=2, effect=3))
    MODELS["centroid"] = replace(MODELS["centroid"], bytes_per_pair=0)
    results = bw.run(diary, plan=PLAN, out=tmp_path / "study", jobs=1, quiet=True)
    assert results.headline["auc"] > 0.7
    assert "a comparison with each group" in results.folder.report.read_text(encoding="utf-8")

    bw.export(results, out=tmp_path / "model.zip", jobs=1, quiet=True)
    with ZipFile(tmp_path / "model.zip") as file:
        assert "arrays/model.gap.npy" in file.namelist()
        assert WORDS in file.read("README.md").decode()
    assert (
        roc_auc_score(diary.people["is_case"], bw.predict(tmp_path / "model.zip", diary)["probability"]) > 0.7
    )


def test_a_new_model_has_its_settings_limits_and_memory_checked(centroid):
    assert load_plan(PLAN).full_settings() == {"centroid": {"columns": [2, 5]}}
    assert effort("centroid", {"columns": [10, 50]}) == 10
    for columns, code in [(51, "too-large"), (-1, "bad-value")]:
        with pytest.raises(PlanError) as refusal:
            load_plan(PLAN | {"settings": {"centroid": {"columns": columns}}})
        assert refusal.value.problem.code == code
    study = Study(bw.read(bw.simulate(people=40, days=1)), load_plan(PLAN))
    with pytest.raises(PlanError, match="centroid") as refusal:
        check_fits(study, 1e9, "this machine")
    assert refusal.value.problem.code == "too-little-memory"


def test_a_name_is_registered_once():
    with pytest.raises(ValueError, match="relieff"):
        register(MODELS, "relieff", "another")(TunedClassifier)


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner_is_exported_and_its_facts_name_real_settings(name):
    learner = LEARNERS[name]
    assert getattr(learners, learner.estimator.__name__) is learner.estimator
    assert {*learner.sizes, *learner.untuned} <= set(learner.default_settings())
    assert "{" not in learner.words.format_map(learner.default_settings() if name in SELECTORS else {})


@pytest.mark.parametrize("name", MODELS)
def test_a_model_restored_from_its_arrays_scores_the_same(name):
    X, is_case = np.random.default_rng(0).normal(size=(30, 4)), np.arange(30) % 2 == 0
    fitted = MODELS[name].build({"cv": 2, "random_state": 0}).fit(X, is_case)
    restored = MODELS[name].restored(MODELS[name].exported(fitted, "model"), "model")
    restored.setting_ = fitted.setting_
    np.testing.assert_array_equal(restored._score(X), fitted._score(X))
