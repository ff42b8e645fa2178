import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.utils.estimator_checks import check_estimator

from beepwise.learners.selection.filters import CorrelationFilter, NearConstantFilter


def naive_filter(table, threshold):
    names = sorted(table.columns)
    strength = np.abs(spearmanr(table[names]).statistic)
    np.fill_diagonal(strength, 0)
    while strength.round(12).max() > threshold:
        first, second = sorted(np.unravel_index(strength.round(12).argmax(), strength.shape))
        dropped = first if strength[first].mean() > strength[second].mean() + 1e-12 else second
        strength = np.delete(np.delete(strength, dropped, 0), dropped, 1)
        del names[dropped]
    return names


def test_near_constant_columns_match_caret(expected, reference_table):
    table, _ = reference_table
    fitted = NearConstantFilter().fit(table)
    assert set(table.columns[~fitted.support_]) == set(np.atleast_1d(expected["near_zero_variance"]))
    assert fitted.remarks_ == []


@pytest.mark.parametrize(
    ("counts", "kept"), [([95, 5], True), ([96, 4], False), ([91] + [1] * 9, False), ([90] + [1] * 10, True)]
)
def test_the_edges_of_carets_rule(counts, kept):
    values = np.column_stack([np.repeat(np.arange(len(counts)), counts), np.arange(100)])
    assert NearConstantFilter().fit(values).support_[0] == kept


def test_the_least_constant_column_stays_if_nothing_passes():
    fitted = NearConstantFilter().fit(np.arange(100)[:, None] < [0, 3, 1])
    assert fitted.support_.tolist() == [False, True, False]
    assert fitted.remarks_ == ["nothing passed"]


@pytest.mark.parametrize("threshold", [0.9, 0.8, 0.5])
def test_correlation_filter_matches_a_naive_loop_in_any_column_order(reference_table, threshold):
    table, _ = reference_table
    table = table.loc[:, table.nunique() > 1]
    table = table.copy().assign(copy=table.iloc[:, 0], mirror=-table.iloc[:, 1])
    for rows in (table, table.iloc[:12].loc[:, lambda few: few.nunique() > 1]):
        names = naive_filter(rows, threshold)
        for seed in range(3):
            fitted = CorrelationFilter(threshold).fit(rows.sample(frac=1, axis=1, random_state=seed))
            assert sorted(fitted.get_feature_names_out()) == names
        plain = CorrelationFilter(threshold).fit(rows.sort_index(axis=1).to_numpy())
        assert list(rows.columns.sort_values()[plain.support_]) == names


def test_constant_columns_and_a_correlation_at_the_threshold_stay():
    table = pd.DataFrame({"a": [1, 2, 3, 4, 5], "b": [1, 2, 3, 5, 4], "c": 1, "d": 1})
    assert CorrelationFilter(0.9).fit(table).support_.all()
    assert list(CorrelationFilter(0.89).fit(table).get_feature_names_out()) == ["a", "c", "d"]


@pytest.mark.parametrize("threshold", [0, 90, "0.9", None, np.nan])
def test_a_bad_threshold_is_named(threshold):
    with pytest.raises(ValueError, match="threshold"):
        CorrelationFilter(threshold).fit(np.eye(3))


@pytest.mark.parametrize("estimator", [NearConstantFilter(), CorrelationFilter()])
def test_is_a_scikit_learn_estimator(estimator):
    check_estimator(estimator, on_skip=None)
