import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score
from sklearn.utils.estimator_checks import check_estimator

from beepwise.learners.blend import Blend
from beepwise.learners.forests.growing import Trees, forest_log_odds
from beepwise.learners.linear import block_ridge as ridge
from beepwise.learners.tuning.folds import stratified_folds
from beepwise.learners.tuning.sigmoid import fit_sigmoid

BLOCKS = [(r"\.signal", 0.03), (r"\.noise", 0.03)]


def cohort(rows, seed, shift=0.6, noise=40):
    rng = np.random.default_rng(seed)
    y = rng.random(rows) < 0.35
    X = rng.normal(size=(rows, 3 + noise))
    X[y, :3] += shift
    return pd.DataFrame(X, columns=[f"x{i}.{'signal' if i < 3 else 'noise'}" for i in range(3 + noise)]), y


def test_block_ridge_maximises_the_evidence(monkeypatch):
    X, y = cohort(120, 0, noise=8)
    X, block, expected = X.to_numpy(), np.repeat([0, 1], [3, 8]), np.array([0.03, 0.04])
    centred, target = X - X.mean(axis=0), (y - y.mean()) / y.std()

    def covariance(logs):
        return centred * np.exp(logs[block]) @ centred.T + np.exp(logs[2]) * np.eye(len(y))

    def surprise(logs):
        prior = ridge.PRIOR_COLUMNS * (logs[:2] + expected / [3, 8] / np.exp(logs[:2])).sum()
        return (
            np.linalg.slogdet(covariance(logs))[1]
            + target @ np.linalg.solve(covariance(logs), target)
            + prior
        )

    logs = minimize(surprise, [-4, -4, 0]).x
    best = np.exp(logs[block]) * (centred.T @ np.linalg.solve(covariance(logs), target))
    monkeypatch.setattr(ridge, "UPDATES", 100)
    weights, _ = ridge.block_ridge(X, y, block, expected)
    np.testing.assert_allclose(weights, best / y.std() / np.exp(logs[2]), atol=1e-4)


def test_names_let_a_block_of_noise_be_shrunk():
    (X, y), (fresh, truth) = cohort(150, 1), cohort(3000, 2)
    named = Blend(BLOCKS, random_state=0).fit(X, y).decision_function(fresh)
    plain = Blend(BLOCKS, random_state=0).fit(X.to_numpy(), y).decision_function(fresh.to_numpy())
    assert roc_auc_score(truth, named) > roc_auc_score(truth, plain) + 0.02


def test_probabilities_are_calibrated():
    fresh, truth = cohort(4000, 99)
    scores = [
        Blend(BLOCKS, random_state=0).fit(*cohort(400, seed)).decision_function(fresh) for seed in range(8)
    ]
    assert np.mean([fit_sigmoid(score, truth)[0] for score in scores]) == pytest.approx(1, abs=0.15)
    assert expit(scores).mean() == pytest.approx(truth.mean(), abs=0.03)


def test_log_odds_follow_from_the_plain_arrays():
    X, y = cohort(100, 3)
    model = Blend(BLOCKS, random_state=0).fit(X, y)
    Z = (X.to_numpy() - model.centre_) / model.spread_
    trees = Trees(model.column_, model.threshold_, model.children_, model.value_, model.roots_)
    score = Z @ model.coef_ + model.intercept_ + model.forest_weight_ * forest_log_odds(trees, Z)
    np.testing.assert_allclose(model.decision_function(X), model.sigmoid_[0] * score + model.sigmoid_[1])


def test_a_folds_own_labels_do_not_reach_its_inner_scores():
    X, y = cohort(100, 4)
    folds = stratified_folds(y, 4, np.random.default_rng(0))
    changed = y.copy()
    changed[folds == 0] = y[folds == 0][::-1]
    assert (changed != y).any()
    models = [Blend(BLOCKS, random_state=0).fit(X, labels, folds) for labels in (y, changed)]
    first, second = ((logit(m.inner_probability_) - m.sigmoid_[1]) / m.sigmoid_[0] for m in models)
    np.testing.assert_allclose(first[folds == 0], second[folds == 0], atol=1e-8)


def test_several_shares_let_the_forest_take_an_interaction():
    X = np.random.default_rng(0).normal(size=(300, 2))
    model = Blend(forest_share=[0, 0.5], random_state=0).fit(X, X[:, 0] * X[:, 1] > 0)
    assert model.setting_ == {"forest_share": 0.5}


def test_separable_wide_and_repeated_columns_stay_finite():
    X, y = cohort(24, 5, shift=50, noise=60)
    X = np.column_stack([X, X, y, np.ones(24)])
    model = Blend(random_state=0).fit(X, y)
    assert np.isfinite(model.decision_function(X)).all()
    assert (model.predict(X) == y).all()


@pytest.mark.parametrize(
    "wrong",
    [{"blocks": "level"}, {"blocks": [("(", 1)]}, {"blocks": [("a", 0)]}, {"forest_share": 2}, {"trees": 0}],
)
def test_a_wrong_parameter_is_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        Blend(**wrong).fit(*cohort(40, 0))


def test_is_a_scikit_learn_estimator():
    check_estimator(Blend(trees=12, cv=3), on_skip=None)
