import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import expit
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, DotProduct
from sklearn.utils.estimator_checks import check_estimator

from beepwise.learners.kernel import laplace
from beepwise.learners.kernel.gaussian_process import LinearGP, PolynomialGP, RadialGP, averaged_log_odds

MODELS = [RadialGP, PolynomialGP, LinearGP]
KINDS = ["plain", "separable", "constant", "duplicates", "outliers", "one column", "wide"]


def problem(kind="plain", rows=90):
    rng = np.random.default_rng(0)
    is_case = np.arange(rows) % 5 < 2
    X = rng.normal(size=(rows, {"one column": 1, "wide": 130}.get(kind, 6)))
    X += is_case[:, None] * (9 if kind == "separable" else 0.6)
    if kind == "duplicates":
        X[-20:], X[-40:-20] = X[:20], X[21:41]
    if kind == "outliers":
        X[:2] *= 30
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    if kind == "constant":
        X[:, 2] = 0
    return X, is_case


def oracle(setting, columns):
    kernel = DotProduct(0, "fixed")
    if "gamma" in setting:
        kernel = RBF(np.sqrt(columns / setting["gamma"] / 2))
    if "degree" in setting:
        kernel = (ConstantKernel(setting["scale"] / columns) * kernel + 1) ** setting["degree"]
    return GaussianProcessClassifier(kernel, optimizer=None)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("kind", KINDS)
def test_fit_matches_scikit_learn(model, kind):
    X, is_case = problem(kind)
    new = np.random.default_rng(1).normal(size=(300, X.shape[1]))
    for setting in model()._grid(X.shape[1]):
        fitted = model(**setting).fit(X, is_case)
        expected = oracle(setting, X.shape[1]).fit(X, is_case)
        np.testing.assert_allclose(fitted.predict_proba(new), expected.predict_proba(new), atol=1e-3)
        exact = expit(averaged_log_odds(*expected.latent_mean_and_variance(new)))
        np.testing.assert_allclose(fitted.predict_proba(new)[:, 1], exact, atol=5e-5)
        assert fitted.remarks_ == []


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("kind", KINDS)
def test_path_matches_separate_fits(model, kind):
    X, is_case = problem(kind)
    folds, grid = np.arange(len(X)) % 3, model()._grid(X.shape[1])
    for setting, scores in zip(grid, model()._path(X, is_case, folds, grid, 0), strict=True):
        for test in folds == np.arange(3)[:, None]:
            expected = oracle(setting, X.shape[1]).fit(X[~test], is_case[~test]).predict_proba(X[test])
            np.testing.assert_allclose(expit(scores[test]), expected[:, 1], atol=1e-3)


@pytest.mark.parametrize("model", MODELS)
def test_held_out_scores_ignore_held_out_labels_and_keep_ties(model):
    X, is_case = problem()
    X[-1] = X[-30]
    folds, grid = np.arange(len(X)) // 30, model()._grid(6)
    scores, flipped = (
        model()._path(X, y, folds, grid, 0)[:, -30:] for y in (is_case, is_case ^ (folds == 2))
    )
    np.testing.assert_allclose(scores, flipped, atol=1e-4)
    np.testing.assert_array_equal(scores[:, 0], scores[:, -1])


@pytest.mark.parametrize("variance", [0, 0.3, 4, 100])
def test_average_matches_quadrature(variance):
    means = np.array([-20, -6, -1, 0, 0.2, 3])
    exact = [
        quad(lambda z, m=m: expit(m + z * variance**0.5) * np.exp(-z * z / 2), -12, 12, epsabs=0)[0]
        for m in means
    ]
    averaged = expit(averaged_log_odds(means, np.full(6, variance)))
    np.testing.assert_allclose(averaged, np.array(exact) / np.sqrt(2 * np.pi), rtol=2e-3)
    np.testing.assert_allclose(averaged, np.array(exact) / np.sqrt(2 * np.pi), atol=1e-5)


@pytest.mark.parametrize("variance", [0, 1, 1e6])
def test_average_is_finite_and_strictly_monotone(variance):
    half = np.geomspace(1e-6, 1e6, 500)
    log_odds = averaged_log_odds(np.r_[-half[::-1], 0, half], np.full(1001, variance))
    assert np.isfinite(log_odds).all()
    assert (np.diff(log_odds) > 0).all()


@pytest.mark.parametrize("model", MODELS)
def test_constant_columns_score_chance(model):
    fitted = model().fit(np.ones((50, 3)), np.arange(50) < 20, folds=np.arange(50) % 5)
    np.testing.assert_allclose(fitted.inner_auc_, 0.5)


def test_step_limit_is_remarked(monkeypatch):
    monkeypatch.setattr(laplace, "_MAX_STEPS", 1)
    assert LinearGP().fit(*problem()).remarks_ == ["not converged"]


def test_a_kernel_too_large_to_solve_is_refused():
    with pytest.raises(ValueError, match="Lower its parameters"):
        PolynomialGP(degree=3, scale=1e9).fit(*problem("one column"))


@pytest.mark.parametrize("model", MODELS)
def test_scikit_learn_conventions(model):
    check_estimator(model(cv=2), on_skip=None)
