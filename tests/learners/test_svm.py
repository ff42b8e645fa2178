import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from beepwise.learners.kernel import svm
from beepwise.learners.kernel.similarity import kernel_matrix
from beepwise.learners.kernel.svm import LinearSVM, PolynomialSVM, RadialSVM
from beepwise.learners.tuning.folds import stratified_folds

MODELS = [RadialSVM, PolynomialSVM, LinearSVM]
ONE_KERNEL = {RadialSVM: {"gamma": 0.5}, PolynomialSVM: {"degree": 3, "scale": 1}, LinearSVM: {}}


def problem(kind="plain", rows=120, columns=6, seed=0):
    rng = np.random.default_rng(seed)
    is_case = np.arange(rows) % (15 if kind == "imbalanced" else 2) == 0
    X = rng.normal(size=(rows, columns)) + is_case[:, None] * (1.5 if kind == "imbalanced" else 0.7)
    if kind == "ties":
        X = X.round().clip(-1, 1)
    if kind == "duplicates":
        X[-20:], X[-40:-20] = X[:20], X[21:41]  # With the same label, and with the opposite one.
    if kind == "outliers":
        X[:2] *= 30
    return (X - X.mean(axis=0)) / X.std(axis=0), is_case


def libsvm(setting, columns, tol=1e-6):
    if "gamma" in setting:
        kernel = {"gamma": setting["gamma"] / columns}
    elif "degree" in setting:
        kernel = {
            "kernel": "poly",
            "degree": setting["degree"],
            "gamma": setting["scale"] / columns,
            "coef0": 1,
        }
    else:
        kernel = {"kernel": "linear"}
    return SVC(C=setting["C"], tol=tol, **kernel)


def assert_like_libsvm(model, X, is_case, atol):
    model.fit(X, is_case, folds=np.zeros(len(X)))
    oracle = libsvm(model.setting_, X.shape[1], model.tol).fit(X, is_case)
    np.testing.assert_allclose(model.raw_score(X), oracle.decision_function(X), atol=atol, rtol=atol)
    assert model.remarks_ == []


@pytest.mark.parametrize("name", ["svm_radial", "svm_polynomial", "svm_linear"])
def test_scores_match_kernlab(name, expected, reference_table):
    table, is_case = reference_table
    X, train = table[expected["model_columns"]].to_numpy(), table.index <= 110
    model = {
        "svm_radial": RadialSVM(1, 0.05 * X.shape[1], tol=1e-6),
        "svm_polynomial": PolynomialSVM(1, 2, 0.1 * X.shape[1], tol=1e-6),
        "svm_linear": LinearSVM(1, tol=1e-6),
    }[name].fit(X[train], is_case[train])
    np.testing.assert_allclose(model.raw_score(X[~train]), expected[name], atol=1e-4)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("kind", ["plain", "ties", "duplicates", "outliers", "imbalanced"])
@pytest.mark.parametrize("cost", [0.01, 1, 30])
def test_scores_match_libsvm(model, kind, cost):
    assert_like_libsvm(model(cost, **ONE_KERNEL[model], tol=1e-5), *problem(kind), atol=2e-3)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("kind", ["plain", "duplicates"])
def test_large_cost(model, kind):
    assert_like_libsvm(model(2000, **ONE_KERNEL[model]), *problem(kind, rows=90), atol=0.03)


@pytest.mark.parametrize("model", MODELS)
def test_thousands_of_rows(model):
    assert_like_libsvm(model(0.5, **ONE_KERNEL[model]), *problem(rows=2500), atol=0.01)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("kind", ["plain", "duplicates"])
def test_path_matches_separate_fits(model, kind):
    X, is_case = problem(kind)
    folds = stratified_folds(is_case, 3, np.random.default_rng(0))
    fitted = model(tol=1e-5).fit(X, is_case, folds=folds)
    grid = fitted._grid(X.shape[1])
    scores = np.empty((len(grid), len(X)))
    aucs = np.zeros(len(grid))
    for index, setting in enumerate(grid):
        for test in folds == np.arange(3)[:, None]:
            oracle = libsvm(setting, X.shape[1]).fit(X[~test], is_case[~test])
            scores[index, test] = oracle.decision_function(X[test])
            aucs[index] += roc_auc_score(is_case[test], scores[index, test]) / 3
    np.testing.assert_allclose(fitted._path(X, is_case, folds, grid, 0), scores, atol=2e-3)
    if (
        kind == "plain"
    ):  # Copies of rows on the margin all score 1 or -1, in an order that the tolerance decides.
        np.testing.assert_allclose(fitted.inner_auc_, aucs, atol=1e-3)


@pytest.mark.parametrize("model", MODELS)
def test_held_out_scores_ignore_held_out_labels_and_keep_ties(model):
    X, is_case = problem()
    folds = np.arange(len(X)) // 40
    X[1] = X[0]
    grid = model()._grid(X.shape[1])
    scores = model()._path(X, is_case, folds, grid, 0)[:, :40]
    np.testing.assert_array_equal(model()._path(X, is_case ^ (folds == 0), folds, grid, 0)[:, :40], scores)
    np.testing.assert_array_equal(scores[:, 0], scores[:, 1])


@pytest.mark.parametrize("model", MODELS)
def test_score_ignores_the_batch(model):
    X, is_case = problem()
    fitted = model(random_state=0).fit(X, is_case)
    np.testing.assert_allclose(
        [fitted.raw_score([row])[0] for row in X[:9]], fitted.raw_score(X)[:9], atol=1e-10
    )


@pytest.mark.parametrize("model", MODELS)
def test_constant_columns_score_chance(model):
    fitted = model(random_state=0).fit(np.ones((50, 3)), np.arange(50) < 20)
    np.testing.assert_allclose(fitted.inner_auc_, 0.5)


def test_step_limit_is_remarked(monkeypatch):
    monkeypatch.setattr(svm, "_MAX_STEPS", 1)
    assert LinearSVM(100).fit(*problem()).remarks_ == ["not converged"]


def test_grid_is_simplest_first():
    settings = [(setting["gamma"], setting["C"]) for setting in RadialSVM((2, 1), (4, 3))._grid(5)]
    assert settings == [(3, 1), (3, 2), (4, 1), (4, 2)]


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (RadialSVM(C=0), "C takes"),
        (RadialSVM(gamma="scale"), "gamma takes"),
        (PolynomialSVM(degree=1.5), "degree takes"),
        (PolynomialSVM(offset=-1), "offset takes"),
        (PolynomialSVM(degree=200), "overflows"),
        (LinearSVM(tol=(0.1, 0.2)), "tol takes"),
    ],
)
def test_wrong_parameters_are_named(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*problem())


@pytest.mark.parametrize(
    ("kernel", "setting", "oracle"),
    [
        ("radial", {"gamma": 3}, {"metric": "rbf", "gamma": 0.5}),
        ("polynomial", {"degree": 3, "scale": 3, "offset": 2}, {"metric": "poly", "gamma": 0.5, "coef0": 2}),
        ("linear", {}, {"metric": "linear"}),
    ],
)
def test_kernel_matrices_match_scikit_learn(kernel, setting, oracle):
    X, _ = problem(rows=400)
    np.testing.assert_allclose(
        kernel_matrix(kernel, setting, X, X[:150]), pairwise_kernels(X, X[:150], **oracle)
    )


@pytest.mark.parametrize("model", MODELS)
def test_scikit_learn_conventions(model):
    check_estimator(model(), on_skip=None)
