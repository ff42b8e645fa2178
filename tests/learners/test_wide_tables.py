"""Tables with more columns than rows are solved in the rows' dimension, with the same results."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from beepwise.learners import CorrelationFilter, RidgeLogistic
from beepwise.learners.linear.block_ridge import block_ridge
from beepwise.learners.selection import filters

IS_CASE = np.arange(30) % 2 == 0


def table(columns):
    return np.random.default_rng(0).normal(size=(30, columns)) + 0.5 * IS_CASE[:, None]


def test_constant_columns_that_make_a_table_wide_change_no_weight():
    narrow, block, expected = table(25), np.arange(25) % 2, np.array([0.02, 0.05, 0.03])
    weights, intercept = block_ridge(narrow, IS_CASE, block, expected)
    wide = block_ridge(np.hstack([narrow, np.ones((30, 20))]), IS_CASE, np.append(block, [2] * 20), expected)
    assert wide[0] == pytest.approx([*weights, *[0] * 20], abs=1e-12)
    assert wide[1] == pytest.approx(intercept)


def test_wide_ridge_is_scikit_learns():
    values = table(200)
    ours = RidgeLogistic(10).fit(values, IS_CASE)
    theirs = LogisticRegression(C=0.1, tol=1e-10).fit((values - ours.centre_) / ours.spread_, IS_CASE)
    assert ours.coef_ == pytest.approx(theirs.coef_[0], abs=1e-6)


def test_correlations_in_blocks_drop_the_same_columns(monkeypatch):
    values = table(150).round()
    in_blocks = CorrelationFilter(0.4).fit(values).support_
    monkeypatch.setattr(filters, "COLUMNS_AT_ONCE", 150)
    assert 1 < in_blocks.sum() < 100
    assert (CorrelationFilter(0.4).fit(values).support_ == in_blocks).all()
