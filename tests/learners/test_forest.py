import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.utils.estimator_checks import check_estimator

from beepwise.learners.forests._growing import bootstrap
from beepwise.learners.forests.forest import RandomForest
from beepwise.learners.forests.growing import Growth, RankedColumns, forest_log_odds, grow
from beepwise.learners.tuning.folds import stratified_folds


def problem(kind="continuous", rows=150, columns=6, seed=0):
    rng = np.random.default_rng(seed)
    is_case = np.arange(rows) % 3 == 0
    X = rng.normal(size=(rows, columns)) + is_case[:, None] * np.linspace(1, 0, columns)
    if kind != "continuous":
        X = (X * 2).round()
    if kind == "awkward":
        X[:, 1:3] = 4
        X[-20:] = X[1:21]
    return X, is_case


def forest(X, is_case, growth):
    return grow(RankedColumns.of(X), is_case, np.ones_like(is_case), growth)


def impurity(draws, cases):
    return cases * (draws - cases) / draws


def least_impurity(X, is_case, draws, min_leaf):
    least = np.inf
    for values in X.T:
        order = np.argsort(values)
        sizes = np.flatnonzero(np.diff(values[order])) + 1
        sizes = sizes[(sizes >= min_leaf) & (len(X) - sizes >= min_leaf)]
        left, cases = np.cumsum(draws[order])[sizes - 1], np.cumsum((draws * is_case)[order])[sizes - 1]
        sums = impurity(left, cases) + impurity(draws.sum() - left, draws @ is_case - cases)
        least = sums.min(initial=least)
    return least


@pytest.mark.parametrize(
    ("kind", "size", "columns", "min_leaf"),
    [(kind, 150, 6, leaf) for kind in ("continuous", "ties", "awkward") for leaf in (1, 5)]
    + [("continuous", 4200, 2, 1), ("continuous", 66_000, 1, 500), ("ties", 12, 40, 1)],
)
def test_every_split_is_the_best_and_midway(kind, size, columns, min_leaf):
    X, is_case = problem(kind, size, columns)
    trees = forest(X, is_case, Growth(2, columns, min_leaf, 7))
    draws = np.empty(size, dtype=np.int64)
    for tree, root in enumerate(trees.roots):
        bootstrap(7, tree, draws)
        waiting = [(root, np.flatnonzero(draws))]
        while waiting:
            node, rows = waiting.pop()
            assert len(rows) >= min_leaf
            assert trees.value[node] == draws[rows] @ is_case[rows] / draws[rows].sum()
            least = least_impurity(X[rows], is_case[rows], draws[rows], min_leaf)
            assert (trees.column[node] < 0) == (trees.value[node] in (0, 1) or least == np.inf)
            if trees.column[node] >= 0:
                values = X[rows, trees.column[node]]
                left = values <= trees.threshold[node]
                parts = rows[left], rows[~left]
                found = sum(impurity(draws[part].sum(), draws[part] @ is_case[part]) for part in parts)
                assert abs(found - least) < 1e-9
                assert trees.threshold[node] == (values[left].max() + values[~left].min()) / 2
                waiting += [(trees.children[node] + side, parts[side]) for side in (0, 1)]


def test_samples_and_columns_are_drawn_evenly():
    draws = np.empty((4000, 20), dtype=np.int64)
    for tree, sample in enumerate(draws):
        bootstrap(0, tree, sample)
    assert (draws.sum(axis=1) == 20).all()
    np.testing.assert_allclose((draws == 0).mean(axis=0), 0.95**20, atol=0.03)
    X, is_case = problem(columns=1)
    columns = forest(np.tile(X, 5), is_case, Growth(300, 2, 1, 0)).column
    np.testing.assert_allclose(np.bincount(columns[columns >= 0]) / (columns >= 0).sum(), 0.2, atol=0.02)


@pytest.mark.parametrize(
    ("kind", "tries", "min_leaf"), [("continuous", 2, 1), ("ties", 4, 5), ("awkward", 1, 1)]
)
def test_is_as_close_to_scikit_learn_as_its_own_seeds_are(kind, tries, min_leaf):
    training, (X, is_case) = problem(kind), problem(kind, rows=1000, seed=1)
    ours = RandomForest(tries, 300, min_leaf=min_leaf, random_state=0).fit(*training).predict_proba(X)[:, 1]
    first, second = (
        RandomForestClassifier(300, max_features=tries, min_samples_leaf=min_leaf, random_state=seed)
        .fit(*training)
        .predict_proba(X)[:, 1]
        for seed in (0, 1)
    )
    assert np.abs(ours - first).mean() < 1.3 * np.abs(second - first).mean()
    assert roc_auc_score(is_case, ours) == pytest.approx(roc_auc_score(is_case, first), abs=0.015)


@pytest.mark.parametrize("kind", ["continuous", "ties", "awkward"])
def test_the_path_equals_separate_fits(kind):
    X, is_case = problem(kind, columns=12)
    folds = stratified_folds(is_case, 4, np.random.default_rng(0))
    model = RandomForest(trees=20, random_state=3).fit(X, is_case, folds)
    for index, tries in enumerate((2, 3, 4)):
        probability = np.empty(len(X))
        for fold in range(4):
            alone = RandomForest(tries, 20, random_state=3).fit(X[folds != fold], is_case[folds != fold])
            probability[folds == fold] = alone.predict_proba(X[folds == fold])[:, 1]
        aucs = [roc_auc_score(is_case[folds == fold], probability[folds == fold]) for fold in range(4)]
        assert model.inner_auc_[index] == pytest.approx(np.mean(aucs))
        if model.setting_ == {"columns_per_split": tries}:
            np.testing.assert_array_equal(model.inner_probability_, probability)


def test_predicts_the_smoothed_mean_leaf_share():
    trees = forest(*problem("ties"), Growth(5, 2, 3, 0))
    X = problem("ties", rows=600, seed=1)[0] / 2
    sums = np.zeros(len(X))
    for row, values in enumerate(X):
        for node in trees.roots:
            while trees.column[node] >= 0:
                node = trees.children[node] + (values[trees.column[node]] > trees.threshold[node])
            sums[row] += trees.value[node]
    np.testing.assert_allclose(expit(forest_log_odds(trees, X)), (sums + 0.5) / 6)


def test_refuses_arrays_that_are_no_forest_or_do_not_fit():
    X, is_case = problem()
    trees = forest(X, is_case, Growth(5, 2, 1, 0))
    for damage in ({"children": trees.children * 0}, {"value": trees.value[1:]}, {"roots": trees.roots - 1}):
        with pytest.raises(ValueError, match="do not form a forest"):
            forest_log_odds(trees._replace(**damage), X)
    with pytest.raises(ValueError, match="at least 6 columns"):
        forest_log_odds(trees, X[:, :2])
    with pytest.raises(ValueError, match="finite"):
        forest_log_odds(trees, X * np.nan)


@pytest.mark.parametrize(("columns", "counts"), [(1, [1]), (6, [2]), (9, [2, 3]), (100, [2, 10, 33])])
def test_equal_counts_are_one_setting(columns, counts):
    assert RandomForest()._grid(columns) == [{"columns_per_split": count} for count in counts]


@pytest.mark.parametrize("pair", [(1.0, np.nextafter(1, 2)), (np.nextafter(1, 0), 1.0), (1e308, 1.7e308)])
def test_separates_adjacent_and_huge_values(pair):
    X, is_case = np.tile(pair, 10)[:, None], np.arange(20) % 2 == 1
    assert ((forest_log_odds(forest(X, is_case, Growth(9, 1, 1, 0)), X) > 0) == is_case).all()


def test_constant_columns_and_a_lone_case_are_ordinary():
    X = pd.DataFrame(np.ones((10, 3)), columns=list("abc"))
    model = RandomForest(random_state=0).fit(X, np.arange(10) == 0)
    assert list(model.feature_names_in_) == list("abc")
    np.testing.assert_allclose(model.predict_proba(X)[:, 1], 0.1, atol=0.02)


@pytest.mark.parametrize(
    ("name", "value"),
    [("trees", 0), ("min_leaf", (1, 2)), *(("columns_per_split", value) for value in ("half", 0.5, ()))],
)
def test_names_a_wrong_parameter(name, value):
    with pytest.raises(ValueError, match=name):
        RandomForest(**{name: value}).fit(*problem())


def test_is_a_scikit_learn_estimator():
    check_estimator(RandomForest(trees=10, cv=3), on_skip=None)
