import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_t
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeCV
from sklearn.metrics import log_loss, r2_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import check_estimator

from beepwise.learners import Blend, RegressionForest, Ridge, RidgeBlend
from beepwise.learners.foreign import ForeignRegressor
from beepwise.learners.linear.ridge import PENALTIES
from beepwise.learners.linear.spectrum import RidgeSpectrum
from beepwise.learners.tuning.folds import folds_along, stratified_folds
from beepwise.learners.wrappers.baseline import GroupsBesideBaseline, ScoreBesideBaseline
from beepwise.learners.wrappers.several_groups import GroupDiscriminant
from beepwise.learners.wrappers.softmax import fit_softmax


def linear(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns)) * rng.uniform(0.5, 5, columns)
    return X, scale(X)[:, :3].sum(axis=1) + rng.normal(size=rows)


@pytest.mark.parametrize("model", [Ridge(), RidgeBlend(), RegressionForest(trees=20, min_leaf=2)])
def test_they_are_scikit_learn_estimators(model):
    check_estimator(model, on_skip=None)


@pytest.mark.parametrize("shape", [(80, 10), (30, 70)])
def test_the_ridge_is_scikit_learns(shape):
    X, y = linear(*shape)
    ours, theirs = Ridge().fit(X, y), RidgeCV(PENALTIES).fit(scale(X), y)
    assert ours.setting_["penalty"] == pytest.approx(theirs.alpha_)
    assert ours.predict(X) == pytest.approx(theirs.predict(scale(X)))
    left_out = cross_val_predict(RidgeCV([theirs.alpha_]), scale(X), y, cv=LeaveOneOut())
    assert ours.inner_prediction_[:, 0] == pytest.approx(left_out + (y - y.mean()) / (len(y) - 1))


def test_the_evidence_is_the_density_of_the_contrasts():
    X, y = linear(25, 6)
    X, y, penalties = X - X.mean(axis=0), y - y.mean(), np.array([0.3, 5.0, 200.0])
    spectrum = RidgeSpectrum(X, y[:, None])
    contrasts = np.linalg.svd(np.ones((1, 25)))[2][1:]
    shapes = [contrasts @ (np.eye(25) + X @ X.T / penalty) @ contrasts.T for penalty in penalties]
    # With hardly any degrees of freedom, the t distribution leaves the noise unknown.
    densities = [multivariate_t(shape=shape, df=1e-7).logpdf(contrasts @ y) for shape in shapes]
    assert np.diff(spectrum.log_evidence(spectrum.kept(penalties))) == pytest.approx(
        np.diff(densities), abs=1e-4
    )


def named(rng, rows):
    names = [f"item{number}.{measure}" for measure in ("level", "spread", "carryover") for number in range(8)]
    return pd.DataFrame(rng.normal(size=(rows, len(names))), columns=names)


@pytest.mark.parametrize("measure", ["level", "spread", "carryover"])
def test_the_blend_finds_the_aspect_that_carries_the_signal(measure):
    rng = np.random.default_rng(0)
    X = named(rng, 3150)
    y = X.filter(like=measure).sum(axis=1) + rng.normal(0, 3, len(X))
    blend, ridge = (model.fit(X[:150], y[:150]).score(X[150:], y[150:]) for model in (RidgeBlend(), Ridge()))
    assert blend > ridge > 0.25


def test_the_blend_follows_a_skewed_score_and_respects_its_floor_and_unit():
    rng = np.random.default_rng(0)
    X = named(rng, 3200)
    y = np.rint(5 * np.exp(0.25 * X.filter(like="level").sum(axis=1) + rng.normal(0, 0.3, len(X))) - 3).clip(
        0
    )
    predicted = RidgeBlend().fit(X[:200], y[:200]).predict(X[200:])
    assert predicted.min() >= 0
    assert r2_score(y[200:], predicted) > Ridge().fit(X[:200], y[:200]).score(X[200:], y[200:]) + 0.03
    assert RidgeBlend().fit(X[:200], 7 * y[:200] + 10).predict(X[200:]) == pytest.approx(7 * predicted + 10)


def test_a_tree_splits_where_scikit_learns_does():
    # Whole copies of rows leave a bootstrap sample the same best splits, as long as every row is in it.
    X = np.repeat(np.arange(8.0), 40)[:, None]
    y = np.repeat([0, 100, 150, 1023, 900, 700, 30, 10.0], 40)
    ours = RegressionForest(trees=1, min_leaf=1, random_state=0).fit(X, y)
    between = np.linspace(-1, 8, 50)[:, None]
    assert ours.predict(between) == pytest.approx(DecisionTreeRegressor().fit(X, y).predict(between))


@pytest.mark.parametrize("rows", [300, 3000])
def test_the_forest_predicts_as_scikit_learns_does(rows):
    X, y = linear(rows + 1000, 9)
    y = y + 2 * (X[:, 3] > 0) * (X[:, 4] > 0)
    theirs = RandomForestRegressor(100, max_features=3, min_samples_leaf=5, random_state=0)
    ours, theirs = (
        model.fit(X[:rows], y[:rows]).predict(X[rows:])
        for model in (RegressionForest(trees=100, random_state=0), theirs)
    )
    assert r2_score(y[rows:], ours) == pytest.approx(r2_score(y[rows:], theirs), abs=0.02)
    assert np.corrcoef(ours, theirs)[0, 1] > 0.98


def test_a_ridge_beside_a_baseline_leaves_it_out_of_the_penalty():
    X, y = linear(90, 12)
    baseline, none = y + np.random.default_rng(1).normal(size=90), np.zeros(90)
    table = np.column_stack([X, baseline])
    crushed = ScoreBesideBaseline(Ridge(penalty=1e14)).fit(table, y, none)
    assert crushed.predict(table) == pytest.approx(
        LinearRegression().fit(table[:, -1:], y).predict(table[:, -1:])
    )
    # A baseline with no extreme value is inside the reach of its bends.
    table[:, -1] = baseline.argsort().argsort() // 15
    free = ScoreBesideBaseline(Ridge(penalty=1e-9)).fit(table, y, none)
    bumps = [np.exp(-((scale(table[:, -1]) - bump) ** 2) / 1.28) for bump in (-1, 0, 1)]
    every = np.column_stack([table, *bumps])
    assert free.predict(table) == pytest.approx(LinearRegression().fit(every, y).predict(every), abs=1e-5)


def test_the_bends_do_not_run_away_with_a_skewed_baseline():
    rng = np.random.default_rng(0)
    before, change = rng.normal(size=(2, 6000))
    X, y = (
        np.clip(5 * np.exp(0.6 * each) - 3, 0, 40).round() for each in (before, 0.7 * before + 0.7 * change)
    )
    fits = [
        ScoreBesideBaseline(Ridge()).fit(X[rows, None], y[rows], np.zeros(60))
        for rows in np.split(np.arange(6000), 100)
    ]
    line = LinearRegression().fit(X[:, None], y).score(X[:, None], y)
    assert np.mean([r2_score(y, each.predict(X[:, None])) for each in fits]) > line - 0.06


def useless_diary(seed):
    """Its columns follow the baseline, and know nothing else."""
    rng = np.random.default_rng(seed)
    baseline = rng.normal(size=2100)
    X = named(rng, 2100).add(0.7 * baseline, axis="index").assign(before=baseline)
    return X, baseline + rng.normal(0, 0.8, 2100)


@pytest.mark.parametrize(
    "model", [Ridge(), RidgeBlend(), RegressionForest(trees=50), ForeignRegressor(LinearRegression())]
)
def test_a_useless_diary_costs_a_score_almost_nothing(model):
    costs = []
    for X, y in map(useless_diary, range(8)):
        fitted = ScoreBesideBaseline(model.set_params(random_state=0)).fit(
            X[:100], y[:100], np.arange(100) % 10, list(X)
        )
        alone = LinearRegression().fit(X[["before"]][:100], y[:100]).score(X[["before"]][100:], y[100:])
        costs.append(alone - r2_score(y[100:], fitted.predict(X[100:])))
    assert np.mean(costs) < 0.015


@pytest.mark.parametrize("groups", [2, 3])
def test_a_useless_diary_costs_groups_almost_nothing(groups):
    costs = []
    for X, y in map(useless_diary, range(6)):
        group = pd.qcut(y, groups, labels=False)
        model = Blend(random_state=0) if groups == 2 else GroupDiscriminant(RidgeBlend())
        fitted = GroupsBesideBaseline(model).fit(X[:100], group[:100], np.arange(100) % 10, list(X))
        alone = (
            LogisticRegression(C=100).fit(X[["before"]][:100], group[:100]).predict_proba(X[["before"]][100:])
        )
        costs.append(log_loss(group[100:], fitted.predict_proba(X[100:])) - log_loss(group[100:], alone))
    assert np.mean(costs) < 0.02


def test_the_softmax_is_a_multinomial_regression():
    X, y = linear(400, 3)
    group = pd.qcut(y, 3, labels=False)
    weights, _ = fit_softmax(group, np.column_stack([np.ones(400), X]), np.zeros((400, 3, 0)))
    assert pytest.approx(LogisticRegression(C=100, tol=1e-10).fit(X, group).coef_, abs=2e-3) == weights[1:].T


def test_contrary_evidence_is_not_turned_upside_down():
    group = np.arange(300) % 3
    _, [slope] = fit_softmax(group, np.ones((300, 1)), -np.eye(3)[group][:, :, None])
    assert 0 < slope < 0.01


@pytest.mark.parametrize("model", [Ridge(), RidgeBlend()])
@pytest.mark.parametrize(
    "means", [[[0, 0], [2, 0], [4, 0]], [[0, 0], [5, 0], [5, 0.8]]], ids=["in a row", "uneven"]
)
def test_group_probabilities_are_as_good_as_a_discriminant_analysis(model, means):
    rng = np.random.default_rng(0)
    group = rng.choice(3, 5400, p=[0.5, 0.15, 0.35])
    X = np.array(means)[group] + rng.normal(size=(5400, 2))
    ours = GroupDiscriminant(model).fit(X[:400], group[:400], np.zeros(400)).predict_proba(X[400:])
    theirs = LinearDiscriminantAnalysis().fit(X[:400], group[:400]).predict_proba(X[400:])
    assert log_loss(group[400:], ours) < log_loss(group[400:], theirs) + 0.02


@pytest.mark.parametrize("seed", range(10))
def test_folds_are_alike_and_keep_families_whole(seed):
    rng = np.random.default_rng(seed)
    people = int(rng.integers(60, 200))
    scores, family, group = (
        rng.exponential(size=people),
        rng.integers(people, size=people),
        np.arange(people) % 4,
    )
    alone = folds_along(scores, 5, rng)
    assert np.ptp(np.bincount(alone)) <= 1
    assert sorted(alone[np.argsort(-scores)[:5]]) == [0, 1, 2, 3, 4]
    by_group = stratified_folds(group, 5, rng, family)
    assert (pd.crosstab(by_group, group) > 0).all(axis=None)
    for folds in (folds_along(scores, 5, rng, family), by_group):
        assert pd.Series(folds).groupby(family).nunique().max() == 1
        assert folds.max() == 4
