import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import check_estimator

from beepwise.learners.selection.components import BoxCoxPCA


@pytest.mark.parametrize("keep_columns", [False, True])
def test_is_a_scikit_learn_estimator(keep_columns):
    check_estimator(BoxCoxPCA(keep_columns=keep_columns), on_skip=None)


@pytest.mark.parametrize("shape", [(100, 12), (15, 40), (30, 1)])
def test_matches_scipy_and_scikit_learn(shape):
    X = np.random.default_rng(0).gamma(2, size=shape) + 0.1
    X[:, 1::3] = 20 - X[:, 1::3]
    X[:, 2::3] += 10
    model = BoxCoxPCA().fit(X)
    lambdas = np.clip([stats.boxcox_normmax(column, method="mle") for column in X.T], -2, 2)
    np.testing.assert_allclose(model.lambdas_, lambdas, atol=1e-5)
    powers = np.column_stack(
        [stats.boxcox(column, power) for column, power in zip(X.T, lambdas, strict=True)]
    )
    np.testing.assert_allclose(model.transform(X), PCA(0.8).fit_transform(scale(powers)), atol=1e-4)


def test_skips_floors_and_names_columns():
    table = pd.DataFrame({"a": [1, 2, 3, 9], "zero": [0, 1, 2, 3], "two": [1, 2, 1, 2], "same": 0.1})
    model = BoxCoxPCA(1, keep_columns=True).set_output(transform="pandas").fit(table)
    assert model.skipped_.tolist() == [False, True, True, True]
    assert model.remarks_ == ["skipped Box-Cox"]
    low = model.transform(table.assign(a=-5))
    assert list(low) == [*table, "PC1", "PC2", "PC3"]
    assert (low["a"] == -5).all()
    np.testing.assert_allclose(low.iloc[:, 4:], model.transform(table.assign(a=1)).iloc[:, 4:])


def test_constant_columns_give_one_flat_component():
    np.testing.assert_array_equal(BoxCoxPCA().fit_transform(np.ones((5, 3))), np.zeros((5, 1)))
