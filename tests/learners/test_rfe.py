import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from beepwise.learners.selection.rfe import NO_FOLDS, RFE


def planted(rows=200, columns=30, effects=(1.2,) * 5, seed=0):
    rng = np.random.default_rng(seed)
    is_case = np.arange(rows) % 3 == 0
    X = rng.normal(size=(rows, columns))
    X[:, -len(effects) :] += is_case[:, None] * np.array(effects)
    return X, is_case


def test_finds_planted_columns_and_keeps_their_names():
    X, is_case = planted()
    table = pd.DataFrame(X).add_prefix("item")
    selector = RFE(trees=100, random_state=0).fit(table, is_case)
    assert sorted(selector.ranking_[-5:]) == [1, 2, 3, 4, 5]
    assert list(selector.sizes_) == [5, 10, 20, 30]
    assert selector.support_.sum() == selector.sizes_[np.argmax(selector.inner_auc_.round(10))]
    assert set(table.columns[-5:]) <= set(selector.get_feature_names_out())


def test_importance_agrees_with_permuting_for_scikit_learn_trees():
    X, is_case = planted(columns=6, effects=(0.5, 1, 2))
    rng = np.random.default_rng(0)
    losses = np.empty((600, 2, 6))
    for index, loss in enumerate(losses):
        draws = np.bincount(rng.integers(len(X), size=len(X)), minlength=len(X))
        tree = DecisionTreeClassifier(max_features=2, random_state=index).fit(X, is_case, draws)
        copies, truth = np.tile(X[draws == 0], (7, 1, 1)), is_case[draws == 0]
        for column in range(6):
            copies[column, :, column] = rng.permutation(copies[column, :, column])
        correct = tree.predict(copies.reshape(-1, 6)).reshape(7, -1) == truth
        for label in (0, 1):
            accuracy = correct[:, truth == label].mean(axis=1)
            loss[label] = accuracy[6] - accuracy[:6]
    expected = (losses.mean(axis=0) / losses.std(axis=0) * np.sqrt(600)).mean(axis=0)
    scores = RFE(trees=600, random_state=0).fit(X, is_case, np.zeros(len(X))).scores_
    np.testing.assert_allclose(scores, expected, atol=2.5, rtol=0.1)


def test_held_out_rows_play_no_part_in_their_ranking():
    aucs = [
        RFE(5, 30, cv=5, random_state=seed).fit(*planted(60, 200, (0,), seed)).inner_auc_[0]
        for seed in range(20)
    ]
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.06)


def test_ties_go_to_the_smallest_size():
    X, is_case = planted(columns=12, effects=(50,) * 12)
    assert RFE(trees=20, random_state=0).fit(X, is_case).support_.sum() == 5


def test_given_folds_replace_random_ones():
    X, is_case = planted()
    first, second = (
        RFE(trees=10, cv=cv, random_state=0).fit(X, is_case, np.arange(200) % 2) for cv in (3, 9)
    )
    np.testing.assert_array_equal(first.scores_, second.scores_)
    with pytest.raises(ValueError, match="200 rows"):
        RFE().fit(X, is_case, [0, 1])


def test_constant_columns_and_contradictory_rows_are_ordinary():
    X, is_case = planted(rows=12)
    X[:, 0], X[1] = 3, X[0]
    selector = RFE(trees=20, random_state=0).fit(X, is_case)
    assert selector.scores_[0] == 0
    assert np.isfinite(selector.scores_).all()
    assert selector.remarks_ == []


def test_a_lone_case_keeps_every_column_with_a_remark():
    selector = RFE(trees=20, random_state=0).fit(planted(rows=10)[0], np.arange(10) == 0)
    assert selector.support_.all()
    assert selector.remarks_ == [NO_FOLDS]


def test_is_a_scikit_learn_estimator():
    check_estimator(RFE(sizes=(1, 2), trees=10, cv=3), on_skip=None)
