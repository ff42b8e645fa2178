import itertools
import tomllib

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

import beepwise as bw
from beepwise.plans.file import BUILT_IN, load_plan
from beepwise.problems import PlanError
from beepwise.study.design_choices import by_design_choice

GRID = {
    "tables": ["base-v1", "acc-v2"],
    "filters": ["none", "corr0.9"],
    "selectors": ["relieff", "lvq", "pca"],
    "models": ["svm-radial", "logistic", "gp-linear"],
}
SCREEN = {"headline": "paper-best", "finalists": 3, "repeats": 2, "grid": [GRID]}


@pytest.fixture(scope="module")
def diary():
    return bw.read(bw.simulate(people=50, days=3, effect=2.5))


@pytest.fixture(scope="module")
def screen(diary, tmp_path_factory):
    return bw.run(diary, plan=SCREEN, out=tmp_path_factory.mktemp("screen"), jobs=1, quiet=True)


def test_the_paper_has_1368_pipelines_and_one_is_paper_best():
    names = [pipeline.name for pipeline in load_plan("paper").all_pipelines]
    assert len(set(names)) == len(names) == 1368
    assert names.count("paper-best") == 1
    assert "acc-v2/corr0.9/relieff/svm-radial" not in names


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_printed_plan_is_the_built_in_one(name):
    printed, built_in = load_plan(tomllib.loads(bw.plan(name))), load_plan(name)
    assert printed.all_pipelines == built_in.all_pipelines
    assert printed.settings == built_in.full_settings()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("repeets = 3", '"repeets". Did you mean "repeats"'),
        ('repeats = "many"', "\"repeats\" is 'many'"),
        ("days = 0", '"days" is 0'),
        ('cutoff_rule = "best"', "cutoff_rule"),
        ('pipelines = ["acc-v3/forest"]', "acc-v3"),
        ('pipelines = ["acc-v2/corr9/forest"]', "corr9"),
        ('pipelines = ["acc-v2/relieff/corr0.9/forest"]', "in that order"),
        ('[[grid]]\ntables = ["acc-v2"]\nmodels = ["svm-radical"]', 'Did you mean "svm-radial"'),
        ('[[grid]]\ntables = ["acc-v2"]\nmodel = ["forest"]', '"grid.model"'),
        ("[settings.svm-radial]\ncost = [1]", '"cost"'),
        ("[settings.svm-radial]\nC = [-1]", "C takes positive"),
        ("[settings.relief]\nalpha = 0.2", '"relief"'),
        ("[settings.relieff]\nalpha = 2", "alpha"),
        ("repeats 3", "not valid TOML"),
    ],
)
def test_a_wrong_key_or_value_is_refused_by_name(text, named, diary, tmp_path):
    (tmp_path / "mine.toml").write_text(f'headline = "paper-best"\n{text}')
    with pytest.raises(PlanError, match=r"mine\.toml") as refusal:
        bw.run(diary, plan=tmp_path / "mine.toml", out=tmp_path / "results")
    assert named in str(refusal.value)
    assert not (tmp_path / "results").exists()


def test_the_screen_keeps_everyone_and_repeats_the_best(screen):
    board = screen.leaderboard
    assert len(board) == 36
    best = board.sort_values(["first_repeat_auc", "pipeline"], ascending=[False, True]).head(3)
    assert set(board.query("repeats == 2")["pipeline"]) == {*best["pipeline"], "paper-best"}
    assert screen.headline["pipeline"] == "paper-best"
    assert board["failed_fits"].sum() == 0


@pytest.mark.parametrize("name", ["paper-best", "base-v1/corr0.9/pca/gp-linear", "acc-v2/lvq/logistic"])
def test_a_pipeline_gives_the_same_in_any_plan(name, screen, diary, tmp_path):
    plan = {"headline": name, "repeats": 1, "rankings": "none"}
    alone = bw.run(diary, plan=plan, out=tmp_path, jobs=1, quiet=True).predictions
    among_others = screen.predictions.query("pipeline == @name and repeat == 1").reset_index(drop=True)
    pd.testing.assert_frame_equal(alone, among_others, check_exact=True)


def test_rankings_and_selection_frequency(screen):
    rankings = screen.summary["rankings"]
    tops = [set(rankings["methods"][method]["features"][:20]) for method in ("lvq", "rfe", "relieff")]
    assert set(rankings["shared"]) == set.intersection(*tops) != set()
    details = screen.summary["details"]["paper-best"]
    assert details["fits"] == 10
    assert sum(details["selected"].values()) / 10 == screen.headline["columns"]


def test_design_choices_are_adjusted_for_an_unbalanced_grid():
    rows = [("none", "weak", 0.6), ("none", "strong", 0.8), ("mixed", "strong", 0.8)]
    board = pd.DataFrame(rows, columns=["selector", "model", "auc"]).assign(series="a", rule="b", filter="c")
    found = {row.option: row.as_data() for row in by_design_choice(board, "auc", "auc")}
    assert found["mixed"]["mean_auc"] - found["none"]["mean_auc"] == pytest.approx(0.1)
    assert found["mixed"]["adjusted_auc"] == pytest.approx(found["none"]["adjusted_auc"])
    assert found["strong"]["adjusted_auc"] - found["weak"]["adjusted_auc"] == pytest.approx(0.2)


class Brittle(GaussianNB):
    def fit(self, X, y):
        raise RuntimeError("no luck")


def test_any_classifier_can_join_and_a_failing_one_is_shown(diary, tmp_path):
    plan = {"headline": "base-v2/logistic", "repeats": 1, "settings": {"knn": {"n_neighbors": [9, 3]}}}
    classifiers = {"knn": KNeighborsClassifier(), "no-proba": RidgeClassifier(100), "brittle": Brittle()}
    results = bw.run(diary, plan=plan, classifiers=classifiers, out=tmp_path, jobs=1, quiet=True)
    board = results.leaderboard.set_index("pipeline")
    assert (board.loc[["base-v2/knn", "base-v2/no-proba"], "auc"] > 0.7).all()
    assert np.isnan(board.loc["base-v2/brittle", "auc"])
    assert results.summary["failures"] == [
        {"pipeline": "base-v2/brittle", "reason": "RuntimeError: no luck", "fits": 5}
    ]
    assert "no luck" in results.folder.report.read_text(encoding="utf-8")


def test_a_failing_headline_has_no_score(diary, tmp_path):
    plan = {"headline": "base-v2/brittle", "repeats": 1, "rankings": "none"}
    results = bw.run(diary, plan=plan, classifiers={"brittle": Brittle()}, out=tmp_path, jobs=1, quiet=True)
    assert results.headline["auc"] is None


def test_a_diary_of_constant_ratings_is_an_ordinary_case(tmp_path):
    table = bw.simulate(people=24, days=1).assign(down=1)
    grid = {"tables": ["acc-v1"], "selectors": ["relieff", "rfe", "lvq", "pca"]}
    plan = {
        "headline": "paper-best",
        "repeats": 1,
        "grid": [grid | {"models": load_plan("paper").grid[0].models}],
    }
    board = bw.run(table, items="down", plan=plan, out=tmp_path, jobs=1, quiet=True).leaderboard
    assert board["failed_fits"].sum() == 0
    assert (board["auc"] == 0.5).all()
    assert board["remarks"].str.contains("nothing passed").all()


class FailsOnce(GaussianNB):
    fits = itertools.count()

    def fit(self, X, y):
        if next(self.fits) == 0:
            raise RuntimeError("no luck")
        return super().fit(X, y)


def test_a_pipeline_that_fails_once_still_equals_its_twin(diary, tmp_path):
    plan = {"headline": "base-v2/twin", "repeats": 3, "inner_folds": 2, "rankings": "none"}
    classifiers = {"twin": GaussianNB(), "once": FailsOnce()}
    results = bw.run(diary, plan=plan, classifiers=classifiers, out=tmp_path, jobs=1, quiet=True)
    once = results.leaderboard.set_index("pipeline").loc["base-v2/once"]
    assert once["repeats"] == 2
    assert once["auc_minus_headline"] == results.summary["differences"][0]["difference"] == 0


@pytest.mark.parametrize(
    ("text", "code", "value"),
    [
        ("repeets = 3", "unknown-name", "repeets"),
        ("days = 0", "bad-value", 0),
        ('pipelines = ["acc-v2/forrest"]', "unknown-name", "forrest"),
        ("[settings.forest]\ntrees = 100_001", "too-large", 100_001),
    ],
)
def test_a_refusal_keeps_its_code_and_value_and_gains_the_file(text, code, value, tmp_path):
    (tmp_path / "mine.toml").write_text(f'headline = "paper-best"\n{text}')
    with pytest.raises(PlanError) as refusal:
        load_plan(tmp_path / "mine.toml")
    problem = refusal.value.problem
    assert (problem.code, problem.value, problem.place.file) == (code, value, "mine.toml")


def test_a_wrong_option_is_placed_in_the_option_and_not_in_the_plan():
    with pytest.raises(PlanError) as refusal:
        load_plan("paper", repeats=0)
    assert (refusal.value.problem.place.option, refusal.value.problem.place.file) == ("repeats", None)
