"""Saved models of scores, follow-ups and several groups give what their fits give."""

import json
from functools import cache
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

import beepwise as bw
from beepwise.api.studies import study_of
from beepwise.events import Listener
from beepwise.learners.catalogue import MODELS, REGRESSORS
from beepwise.measures.feature_sets import table_named
from beepwise.model.file import _from_format_1
from beepwise.model.model import Description, Model
from beepwise.plans.file import load_plan
from beepwise.plans.pipeline import Pipeline
from beepwise.problems import ModelError, Wording
from beepwise.reporting.model_card import model_card
from beepwise.study.fold_cache import FoldCache
from beepwise.study.fold_task import FoldTask

QUIET = {"jobs": 1, "quiet": True}
OF_NUMBERS = ["default", "baseline-covariates", *(f"base-mean+sd/{model}" for model in REGRESSORS)]
OF_TWO_GROUPS = ["default", "baseline-covariates", "base-mean+sd/corr0.9/relieff/svm-radial"]
OF_TWO_GROUPS += ["base-mean+sd/pca/ridge", "base-mean+sd/mixed/forest"]
OF_TWO_GROUPS += [f"base-mean/{model}" for model in MODELS if model not in ("blend", "svm-radial")]
PIPELINES = {"score": OF_NUMBERS, "groups": OF_NUMBERS, "two-groups": OF_TWO_GROUPS}
CASES = [
    (kind, baseline, name)
    for kind, names in PIPELINES.items()
    for baseline in (["before"] if kind == "two-groups" else [None, "before"])
    for name in names
]


def plan_of(kind):
    plan = {
        "headline": "default",
        "pipelines": PIPELINES[kind],
        "repeats": 1,
        "rankings": "none",
        "common_protocol": False,
    }
    settings = {"forest": {"trees": 50}}
    return plan | {"outer_folds": 3, "inner_folds": 3, "ladder": False, "settings": settings}


@cache
def diary_of(kind, baseline):
    table = bw.simulate(people=60, days=3, effect=3, kind=kind)
    table["before"] = table.get("score_before", table["age"] + 8 * (table.get("status") == "patient"))
    outcome = "score" if kind == "score" else "status"
    return bw.read(
        table, outcome=outcome, kind=kind, min_beeps=1, baseline_score=baseline, covariates="sex", scale="1:7"
    )


@cache
def results_of(kind, baseline):
    return bw.run(diary_of(kind, baseline), plan=plan_of(kind), **QUIET)


@cache
def model_of(kind, baseline, name="default"):
    return bw.export(results_of(kind, baseline), pipeline=name, include_training_rows=True, **QUIET)


def numbers_in(table):
    return table.filter(regex="^probability").squeeze() if "low" not in table else table["predicted"]


@pytest.mark.parametrize(("kind", "baseline", "name"), CASES)
def test_a_loaded_model_scores_as_the_fitted_pipeline_does(kind, baseline, name, tmp_path):
    results, diary, file = results_of(kind, baseline), diary_of(kind, baseline), tmp_path / "model.zip"
    model = bw.export(results, pipeline=name, include_training_rows=True, out=file, **QUIET)
    found = bw.predict(file, diary)
    pd.testing.assert_frame_equal(found, bw.predict(model, diary), check_exact=True)
    assert bw.load_model(file).description == model.description
    assert model.description.baseline_score == baseline

    study = study_of(diary, load_plan(plan_of(kind)), {}, Listener())
    everyone = FoldCache.of_everyone(study)
    features, fitted = everyone.fit(Pipeline.parse(name), for_cutoff=True)
    expected = study.outcome.scores(fitted, features.values[everyone.training])
    given = numbers_in(found).to_numpy()
    if "model.threshold" in model.arrays or "pca.minimum" in model.arrays:  # These are coarsened for sharing.
        assert np.abs(given - expected).mean() < 0.15 * expected.std()
    else:
        no_gaps = study.table(model.description.table, everyone.training).notna().all(axis=1)
        assert given[no_gaps] == pytest.approx(expected[no_gaps], abs=1e-7)
    metric = study.outcome.metric.name
    validated = results.leaderboard.set_index("pipeline").loc[Pipeline.parse(name).name, metric]
    assert model.description.performance[metric] == pytest.approx(validated)
    alone = bw.predict(model, diary.keep_people([7]))
    pd.testing.assert_frame_equal(alone, found.iloc[[7]].reset_index(drop=True), rtol=1e-9)


@pytest.mark.parametrize("kind", PIPELINES)
def test_the_studys_saved_folds_are_used_again(kind, monkeypatch):
    results = results_of(kind, "before")
    monkeypatch.setattr(FoldTask, "run", lambda *_: pytest.fail("a fold was fitted again"))
    assert bw.export(results, **QUIET).description.ladder == results.record.ladder


def test_the_columns_suit_the_kind():
    score, groups = (bw.predict(model_of(kind, None), diary_of(kind, None)) for kind in ("score", "groups"))
    assert list(score)[:6] == ["person", "predicted", "low", "high", "note", "drivers"]
    assert (score["predicted"].between(score["low"], score["high"]) & (score["low"] >= 0)).all()
    about = model_of("groups", None).description
    names = [f"probability_{label}" for label in about.labels]
    assert list(groups)[:7] == ["person", "predicted", *names, "note", "drivers"]
    assert groups[names].sum(axis=1).tolist() == pytest.approx([1] * 60)

    rare = about.model_copy(update={"groups": about.groups | {"patient": 2}})
    called = bw.predict(Model(rare, model_of("groups", None).arrays), diary_of("groups", None))["predicted"]
    ratios = groups[names] / [rare.groups[label] for label in about.labels]
    assert ("probability_" + called).tolist() == ratios.idxmax(axis=1).tolist()


@pytest.mark.parametrize("kind", ["score", "groups"])
def test_drivers_are_in_points_or_for_the_predicted_group(kind):
    model, diary = model_of(kind, "before", "base-mean+sd/ridge"), diary_of(kind, "before")
    about, found = model.description, bw.predict(model, diary)
    features = table_named(about.table).features(diary, about.learned)[about.features].to_numpy()
    for row, person in zip(features[:10], found.itertuples(), strict=False):
        scores = model.scores(np.vstack([row, np.where(np.eye(len(row)), np.nan, row)]))
        if kind == "groups":
            scores = logit(scores[:, about.labels.index(person.predicted)])
        effects = scores[0] - scores[1:]
        largest = effects[np.abs(effects) > 0.7 * np.abs(effects).max()]
        assert person.drivers.partition(";")[0].endswith(tuple(f"({each:+.2f})" for each in largest))


@pytest.mark.parametrize(
    ("kind", "baseline", "said", "unsaid"),
    [
        ("score", None, ["predicts the score `score`", "R²", "95% of people"], ["case", "AUC", "baseline"]),
        ("score", "before", ["Baseline score: `before`", "Gain in R² over the baseline score"], ["AUC"]),
        ("groups", None, ["20 `relative`", "Mean AUC"], ["case", "cut-off", "prevalence"]),
    ],
)
def test_the_card_speaks_of_its_own_kind(kind, baseline, said, unsaid):
    about = model_of(kind, baseline).description
    card = model_card(about, Wording())
    assert [words for words in said + unsaid if words in card] == said
    assert ("not shown to add" in card) != ("diaries added to" in card)
    assert ("diaries added to" in card) == (about.beyond_covariates.gain.low > 0)


@pytest.mark.parametrize(
    ("kind", "lost", "changes"),
    [
        ("score", "arrays/wrapper1.line.npy", {}),
        ("score", "arrays/level/centre.npy", {}),
        ("groups", "arrays/wrapper2.mixing.npy", {}),
        ("score", None, {"interval": None}),
        ("score", None, {"interval": {"predicted": [1, 2], "below": [1], "above": [1], "ends": [0, 9]}}),
        ("score", None, {"baseline_scale": None}),
        ("score", None, {"baseline_score": None}),
        ("score", None, {"outcome_kind": "groups"}),
        ("score", None, {"outcome_kind": "survival"}),
        ("groups", None, {"labels": ["control", "patient"]}),
        ("groups", None, {"groups": None}),
        ("two-groups", None, {"cutoff": None}),
    ],
)
def test_a_damaged_file_is_refused(kind, lost, changes, tmp_path):
    bw.export(results_of(kind, "before"), out=tmp_path / "model.zip", **QUIET)
    with ZipFile(tmp_path / "model.zip") as old, ZipFile(tmp_path / "hurt.zip", "w") as new:
        for name in set(old.namelist()) - {lost, "model.json"}:
            new.writestr(name, old.read(name))
        new.writestr("model.json", json.dumps(json.loads(old.read("model.json")) | changes))
    with pytest.raises(ModelError, match="damaged"):
        bw.load_model(tmp_path / "hurt.zip")


def test_the_weighted_covariates_of_format_1_rank_people_as_they_did():
    model = model_of("two-groups", "before")
    terms = {"born": {"weight": 0.5, "typical": 1980.0}, "sex=male": {"weight": -1.2, "typical": 0.0}}
    data, arrays = _from_format_1(model.description.model_dump() | {"covariates_alone": terms}, {})
    table = pd.DataFrame({"sex=male": [0, 1, 1], "born": [1982, 1982, np.nan]})
    scores = Model(Description.model_validate(data), arrays).step_scores("covariates-ridge", table)
    assert logit(scores).tolist() == pytest.approx([1, -0.2, -1.2])
