import json
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

import beepwise as bw
from beepwise.learners.catalogue import MODELS
from beepwise.outcomes.two_groups.cutoffs import closest_top_left
from beepwise.plans.file import load_plan
from beepwise.plans.pipeline import Pipeline
from beepwise.problems import BeepwiseError, ModelError
from beepwise.study.fold_cache import FoldCache
from beepwise.study.study import Study

PIPELINES = [
    "default",
    "paper-best",
    "baseline-multilevel",
    "base-usual/mixed/forest",
    "base-v1/corr0.8/pca/gp-radial",
]
PIPELINES += [f"base-v2/lvq/{model}" for model in MODELS if model not in ("blend", "svm-radial", "gp-radial")]
PLAN = {"headline": "default", "pipelines": PIPELINES, "repeats": 1, "inner_folds": 3, "rankings": "none"}
PLAN["settings"] = {"forest": {"trees": 50}}
QUIET = {"jobs": 1, "quiet": True}


@pytest.fixture(scope="module")
def diary():
    return bw.read(bw.simulate(people=60, days=3, effect=2), covariates="age,sex", days="all")


@pytest.fixture(scope="module")
def results(diary, tmp_path_factory):
    return bw.run(diary, plan=PLAN, out=tmp_path_factory.mktemp("study"), **QUIET)


@pytest.fixture(scope="module")
def file(results, tmp_path_factory):
    bw.export(results, out=(path := tmp_path_factory.mktemp("model") / "model.zip"), **QUIET)
    return path


@pytest.mark.parametrize("name", PIPELINES)
def test_a_loaded_model_scores_as_the_fitted_pipeline_does(name, results, diary, tmp_path):
    model = bw.export(results, pipeline=name, include_training_rows=True, out=tmp_path / "model.zip", **QUIET)
    study = Study.of(diary, load_plan(PLAN))
    diary = study.diary
    found = bw.predict(tmp_path / "model.zip", diary)
    pd.testing.assert_frame_equal(found, bw.predict(model, diary), check_exact=True)

    cache = FoldCache.of_everyone(study)
    features, fitted = cache.fit(Pipeline.parse(name), for_cutoff=True)
    expected = fitted.decision_function(features.values[cache.training])
    cutoff = closest_top_left(fitted.inner_probability_, study.outcome.values)
    validated = results.leaderboard.set_index("pipeline").loc[name]
    for figure in ("auc", "auc_low", "sensitivity", "specificity", "repeats"):
        assert model.description.performance[figure] == pytest.approx(validated[figure])
    if "model.threshold" in model.arrays or "pca.minimum" in model.arrays:  # These are coarsened for sharing.
        assert np.corrcoef(logit(found["probability"]), expected)[0, 1] > 0.95
        assert model.description.cutoff == pytest.approx(cutoff, abs=0.02)
    else:
        assert model.description.cutoff == pytest.approx(cutoff)
        no_gaps = study.table(model.description.table, cache.training).notna().all(axis=1)
        assert logit(found["probability"][no_gaps]).tolist() == pytest.approx(expected[no_gaps], abs=1e-6)
    alone = bw.predict(model, diary.keep_people([7]))
    pd.testing.assert_frame_equal(alone, found.iloc[[7]].reset_index(drop=True), rtol=1e-9)


def test_the_default_file_holds_plain_data_and_nobodys_row(file, diary):
    with ZipFile(file) as archive:
        assert {name.rpartition(".")[2] for name in archive.namelist()} == {"json", "md", "npy"}
        assert "simulated" in archive.read("README.md").decode()
        assert "sklearn" not in archive.read("model.json").decode()
        arrays = [np.load(BytesIO(archive.read(name))) for name in archive.namelist() if name.endswith("npy")]
    assert all(array.ndim < 2 and array.shape != (len(diary),) for array in arrays)


def test_a_model_that_needs_rows_takes_an_option(results, tmp_path):
    with pytest.raises(ModelError, match=r"(?s)participants' rows.*include_training_rows=True"):
        bw.export(results, pipeline="paper-best", out=tmp_path / "model.zip")
    assert not list(tmp_path.iterdir())


def rewritten(file, path, change):
    with ZipFile(file) as old, ZipFile(path, "w") as new:
        for name, data in change({name: old.read(name) for name in old.namelist()}).items():
            new.writestr(name, data)
    return path


def described(**changes):
    return lambda entries: entries | {"model.json": json.dumps(json.loads(entries["model.json"]) | changes)}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (described(format=3), "newer beepwise"),
        (described(family="oracle"), "damaged"),
        (described(features=["one"]), "damaged"),
        (lambda entries: {"thesis.txt": "hello"}, "no beepwise model"),
        (lambda entries: {name: data for name, data in entries.items() if "coef" not in name}, "damaged"),
    ],
)
def test_a_foreign_or_newer_file_is_refused(change, cause, file, tmp_path):
    with pytest.raises(ModelError, match=cause):
        bw.load_model(rewritten(file, tmp_path / "other.zip", change))


@pytest.mark.parametrize("seed", range(30))
def test_damage_is_refused_or_changes_nothing(seed, file, diary, tmp_path):
    data, rng = bytearray(file.read_bytes()), np.random.default_rng(seed)
    data[rng.integers(len(data))] ^= 0xFF
    (tmp_path / "hurt.zip").write_bytes(data if seed % 3 else data[: rng.integers(len(data))])
    try:
        found = bw.predict(tmp_path / "hurt.zip", diary)
    except BeepwiseError as error:
        assert "hurt.zip" in str(error)
    else:
        pd.testing.assert_frame_equal(found, bw.predict(file, diary))


@pytest.mark.parametrize("seed", range(3))
def test_a_model_of_noise_calls_as_many_cases_as_its_card_implies(seed, tmp_path):
    plan = {"headline": "default", "repeats": 2, "rankings": "none", "ladder": False}
    model = bw.export(
        bw.run(bw.simulate(people=80, effect=0, seed=seed), plan=plan, out=tmp_path, **QUIET), **QUIET
    )
    stated = model.description.performance
    called = bw.predict(model, bw.simulate(people=200, effect=0, seed=9))["predicted_case"].mean()
    assert called == pytest.approx((stated["sensitivity"] + 1 - stated["specificity"]) / 2, abs=0.25)
