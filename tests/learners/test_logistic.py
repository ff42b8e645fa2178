import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import check_estimator

from beepwise.learners.linear.logistic import SEPARABLE_PENALTY, Logistic, RidgeLogistic
from beepwise.learners.linear.newton import independent_columns, minimise, signed_design
from beepwise.learners.linear.ridge_path import held_out_log_odds
from beepwise.learners.linear.stepwise import StepwiseLogistic, steps

MODELS = [Logistic, RidgeLogistic, StepwiseLogistic]


def problem(rows=120, columns=6, seed=0, effect=1.0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 2)) @ rng.normal(size=(2, columns))
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    return X, rng.random(rows) < expit(effect * X[:, :3].sum(axis=1))


def oracle(X, is_case, penalty):
    C = 1 / penalty if penalty else np.inf
    return LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12, max_iter=500).fit(X, is_case)


@pytest.mark.parametrize("model", [Logistic(), RidgeLogistic((1, 100), cv=3), StepwiseLogistic()], ids=repr)
def test_is_a_scikit_learn_estimator(model):
    check_estimator(model, on_skip=None)


def test_matches_glm_and_step_aic(reference_table, expected):
    table, is_case = reference_table
    X, train = table[expected["model_columns"]], table.index <= 110
    probability = Logistic().fit(X[train], is_case[train]).predict_proba(X[~train])[:, 1]
    np.testing.assert_allclose(probability, expected["logistic_probability"], atol=1e-6)
    model = StepwiseLogistic().fit(X[train], is_case[train])
    assert set(model.feature_names_in_[model.support_]) == set(expected["stepwise_columns"])


@pytest.mark.parametrize("model", [Logistic, StepwiseLogistic])
def test_constant_and_collinear_columns_change_nothing(model):
    X, is_case = problem(effect=1.5, columns=3)
    wide = np.column_stack([X, np.full(len(X), 0.1), (X[:, 0] - X[:, 1]).round(10)])
    fitted = model().fit(wide, is_case)
    np.testing.assert_allclose(fitted.predict_proba(wide), model().fit(X, is_case).predict_proba(X))
    assert fitted.remarks_ == []


@pytest.mark.parametrize("model", [Logistic, StepwiseLogistic])
@pytest.mark.parametrize("kind", ["complete", "quasi", "wide", "one column"])
def test_separable_rows_give_probabilities_without_ties(model, kind):
    X, is_case = problem(columns={"wide": 90, "one column": 1}.get(kind, 6))
    if kind == "quasi":
        X[:, 5] = is_case & (np.arange(120) % 7 == 0)
    elif kind != "wide":
        is_case = X[:, 0] > 0
    fitted = model().fit(X[:60], is_case[:60])
    assert fitted.remarks_ == ["separable"]
    assert len(np.unique(fitted.predict_proba(X[60:])[:, 1])) == 60


def test_a_far_row_is_not_separation():
    X, is_case = problem(columns=1)
    X[0], is_case[0] = 500, True
    model = Logistic().fit(X, is_case)
    assert model.remarks_ == []
    np.testing.assert_allclose(model.raw_score(X), oracle(X, is_case, 0).decision_function(X), rtol=1e-6)


@pytest.mark.parametrize("model", [Logistic, StepwiseLogistic])
def test_inner_probabilities_come_from_the_other_folds(model):
    X, is_case = problem()
    folds = np.arange(120) % 3
    alone = model().fit(X[folds > 0], is_case[folds > 0]).predict_proba(X[folds == 0])[:, 1]
    np.testing.assert_allclose(model().fit(X, is_case, folds).inner_probability_[folds == 0], alone)


@pytest.mark.parametrize("model", MODELS)
def test_constant_columns_alone_give_the_share_of_cases(model):
    X, is_case = np.ones((40, 2)), np.arange(40) < 10
    np.testing.assert_allclose(model(random_state=0).fit(X, is_case).predict_proba(X)[:, 1], 0.25, atol=0.02)


@pytest.mark.parametrize("shape", [(120, 1), (120, 20), (40, 70)])
def test_ridge_matches_scikit_learn(shape):
    X, is_case = problem(*shape)
    folds, penalties = np.arange(len(X)) % 4, [1e4, 10, 0.1, 1e-4]
    for penalty, scores in zip(penalties, held_out_log_odds(X, is_case, folds, penalties), strict=True):
        reference = oracle(X[folds > 0], is_case[folds > 0], penalty).decision_function(X[folds == 0])
        np.testing.assert_allclose(scores[folds == 0], reference, atol=2e-3, rtol=2e-3)
        model = RidgeLogistic(penalty).fit(X, is_case, folds)
        np.testing.assert_allclose(model.coef_, oracle(X, is_case, penalty).coef_[0], atol=1e-5)


def test_a_heavy_penalty_still_calibrates_on_uneven_folds():
    X, is_case = problem(rows=53, columns=3, effect=3)
    heavy, heavier = (RidgeLogistic(penalty, random_state=0).fit(X, is_case) for penalty in (1e3, 1e5))
    assert heavier.decision_function(X).std() > 0.5
    np.testing.assert_allclose(heavier.predict_proba(X), heavy.predict_proba(X), atol=0.02)


def steps_by_refitting(design, kept, penalty):
    def half_aic(columns):
        if np.linalg.matrix_rank(design[:, columns]) < columns.sum():
            return np.inf
        return minimise(design[:, columns], penalty).loss + columns.sum()

    while True:
        order = [*np.flatnonzero(kept)[1:], *np.flatnonzero(~kept)]
        values = np.array([half_aic(kept ^ (np.arange(len(kept)) == column)) for column in order])
        if values.min() > half_aic(kept) - 1e-7:
            return
        column = order[np.argmax(values <= values.min() + 1e-7)]
        kept = kept ^ (np.arange(len(kept)) == column)
        yield column


@pytest.mark.parametrize("seed", range(24))
def test_takes_the_steps_that_refitting_every_candidate_takes(seed):
    X, is_case = problem(*[(150, 12), (60, 14), (20, 24)][seed % 3], seed, effect=seed % 4)
    if seed % 2:
        X[:, 5] = X[:, 0] - X[:, 1]
    design = signed_design(X, is_case)
    kept = independent_columns(design)
    penalty = SEPARABLE_PENALTY * minimise(design[:, kept]).separable
    assert list(steps(design, kept, penalty)) == list(steps_by_refitting(design, kept, penalty))
