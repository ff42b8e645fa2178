import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from sklearn.neural_network import MLPClassifier
from sklearn.utils.estimator_checks import check_estimator

from beepwise.learners.neural import network
from beepwise.learners.neural.network import NeuralNet


def problem(kind="linear", rows=150, columns=4, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns))
    log_odds = 4 * X[:, 0] * X[:, 1] if kind == "crossed" else 2 * X[:, 0] - X[:, -1]
    return (X - X.mean(axis=0)) / X.std(axis=0), rng.random(rows) < expit(log_odds)


def loss(weights, X, is_case, units, decay):
    hidden, output = weights[: -units - 1].reshape(units, -1), weights[-units - 1 :]
    log_odds = expit(X @ hidden[:, :-1].T + hidden[:, -1]) @ output[:-1] + output[-1]
    return (np.logaddexp(0, log_odds) - is_case * log_odds).sum() + decay * weights @ weights


@pytest.mark.parametrize(("units", "decay"), [(1, 0.01), (3, 0.1), (5, 1)])
@pytest.mark.parametrize("columns", [1, 7, 8, 19])
def test_scipy_cannot_improve_the_optimum(units, decay, columns, monkeypatch):
    monkeypatch.setattr(network, "_MAX_ITERATIONS", 5000)
    X, is_case = problem(columns=columns)
    fitted = NeuralNet(units, decay, random_state=0).fit(X, is_case)
    hidden = np.column_stack([fitted.hidden_coef_, fitted.hidden_intercept_])
    weights = np.r_[hidden.ravel(), fitted.output_coef_, fitted.output_intercept_]
    arguments = X, is_case, units, decay
    assert np.abs(approx_fprime(weights, loss, 1e-7, *arguments)).max() < 0.05
    best = minimize(loss, weights, arguments, method="L-BFGS-B").fun
    assert loss(weights, *arguments) == pytest.approx(best, rel=1e-3)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kind", ["linear", "crossed"])
def test_predicts_like_scikit_learn(kind):
    gaps, differences = [], []
    for seed in range(5):
        (X, is_case), (new, truth) = problem(kind, 400, seed=seed), problem(kind, 1000, seed=seed + 9)
        peer = MLPClassifier((5,), "logistic", solver="lbfgs", alpha=0.2, max_iter=100, random_state=seed)
        ours, theirs = (
            model.fit(X, is_case).predict_proba(new)[:, 1]
            for model in (NeuralNet(5, 0.1, random_state=seed), peer)
        )
        assert roc_auc_score(truth, ours) > 0.8
        gaps.append(roc_auc_score(truth, ours) - roc_auc_score(truth, theirs))
        differences.append(np.abs(ours - theirs).mean())
    # Medians, as either network can end in a poor local minimum.
    assert abs(np.median(gaps)) < 0.015
    assert np.median(differences) < 0.06


def test_tuning_finds_an_interaction():
    assert NeuralNet(random_state=0).fit(*problem("crossed", 300)).setting_["units"] > 1


def test_path_is_separate_fits_that_never_see_held_out_labels():
    X, is_case = problem()
    X[49] = X[0]
    model, folds = NeuralNet(), np.arange(150) // 50
    grid = model._grid(4)
    path = model._path(X, is_case ^ (folds == 0), folds, grid, 7)
    for setting, scores in zip(grid, path, strict=True):
        model._fit(X[50:], is_case[50:], setting, 7)
        np.testing.assert_array_equal(scores[:50], model._score(X[:50]))
        assert scores[0] == scores[49]


@pytest.mark.parametrize("shape", [(40, 1), (40, 200), (2000, 3)])
def test_separable_data_with_copies_and_a_constant_column(shape):
    is_case = np.arange(shape[0]) % 2 == 0
    X = np.random.default_rng(0).normal(size=shape) + 20 * is_case[:, None]
    X[2] = X[0]
    X = np.column_stack([X, np.ones(len(X))])
    fitted = NeuralNet(cv=3, random_state=0).fit(X, is_case)
    assert fitted.setting_ == {"units": 1, "decay": 1}
    np.testing.assert_array_equal(fitted.predict(X), is_case)


def test_constant_columns_score_chance():
    fitted = NeuralNet(random_state=0).fit(np.ones((50, 3)), np.arange(50) < 20)
    np.testing.assert_allclose(fitted.inner_auc_, 0.5)


def test_seed_decides_the_fit():
    X, is_case = problem()
    first, again, other = (NeuralNet(5, 0.01, random_state=s).fit(X, is_case).raw_score(X) for s in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("wrong", [{"units": 1.5}, {"decay": -1}])
def test_wrong_parameters_are_named(wrong):
    with pytest.raises(ValueError, match=f"{next(iter(wrong))} takes"):
        NeuralNet(**wrong).fit(*problem())


def test_scikit_learn_conventions():
    check_estimator(NeuralNet(cv=2), on_skip=None)
