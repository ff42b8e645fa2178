"""The seconds that the usual libraries need for the same work as each learner, on one thread.

Work that repeats is timed once and multiplied: one inner fold of ten, 40 permutations of 2,000, and for
stepwise selection a few of the candidates. The final refit is left out, in the peer's favour.
"""

import warnings
from functools import partial

import numpy as np
import ydf
from fast_select import ReliefF
from measuring import seconds
from scipy.stats import boxcox, rankdata
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.gaussian_process import GaussianProcessClassifier, kernels
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from beepwise.learners import StepwiseLogistic
from beepwise.learners.catalogue import LEARNERS

warnings.simplefilter("ignore")
ydf.verbose(0)


def searched(estimator, grid, X, y, folds):
    split = PredefinedSplit(np.where(folds == 0, 0, -1))
    search = GridSearchCV(estimator, grid, scoring="roc_auc", cv=split, refit=False, error_score="raise")
    return seconds(lambda: search.fit(scale(X), y)) * (folds.max() + 1)


def svm(kind, X, y, folds):
    ours = LEARNERS[f"svm-{kind}"].default_settings()
    grid = {name: ours[name] for name in ("C", "degree") if name in ours}
    grid["gamma"] = np.array(ours.get("gamma", ours.get("scale", [1]))) / X.shape[1]
    kernel = {"radial": "rbf", "polynomial": "poly", "linear": "linear"}[kind]
    return searched(SVC(kernel=kernel, coef0=1), grid, X, y, folds)


def gaussian_process(kind, X, y, folds):
    ours, columns = LEARNERS[f"gp-{kind}"].default_settings(), X.shape[1]
    if kind == "radial":
        grid = [kernels.RBF(np.sqrt(columns / gamma / 2)) for gamma in ours["gamma"]]
    elif kind == "polynomial":
        grid = [(s / columns * kernels.DotProduct(0) + 1) ** d for d in ours["degree"] for s in ours["scale"]]
    else:
        once = GaussianProcessClassifier(kernels.DotProduct(0), optimizer=None)
        return seconds(lambda: once.fit(scale(X), y), runs=2)
    return searched(GaussianProcessClassifier(optimizer=None), {"kernel": grid}, X, y, folds)


def network(X, y, folds):
    ours = LEARNERS["neural-net"].default_settings()
    grid = {"hidden_layer_sizes": ours["units"], "alpha": 2 * np.array(ours["decay"])}
    return searched(MLPClassifier(activation="logistic", solver="lbfgs", max_iter=100), grid, X, y, folds)


def one_forest(X, y, training, per_split, importance=False):
    """The faster of scikit-learn and YDF. Only YDF has out-of-bag permutation importance."""
    table = {f"x{index}": column for index, column in enumerate(X[training].T)} | {"y": y[training]}
    learner = ydf.RandomForestLearner(
        label="y",
        num_trees=500,
        max_depth=-1,
        min_examples=1,
        num_candidate_attributes=per_split,
        num_threads=1,
        compute_oob_performances=importance,
        compute_oob_variable_importances=importance,
    )
    times = [seconds(lambda: learner.train(table))]
    if not importance:
        forest = RandomForestClassifier(500, max_features=per_split)
        times.append(seconds(lambda: forest.fit(X[training], y[training]).predict_proba(X[~training])))
    return min(times)


def forest(X, y, folds):
    counts = {min(2, X.shape[1]), int(X.shape[1] ** 0.5), max(1, X.shape[1] // 3)}
    return sum(one_forest(X, y, folds != 0, count) for count in counts) * (folds.max() + 1)


def rfe(X, y, folds):
    ranking = one_forest(X, y, folds != 0, int(X.shape[1] ** 0.5), importance=True)
    sizes = [size for size in LEARNERS["rfe"].default_settings()["sizes"] if size < X.shape[1]]
    return (ranking + sum(one_forest(X[:, :n], y, folds != 0, int(n**0.5)) for n in sizes)) * (
        folds.max() + 1
    )


def logistic(X, y, folds=None):
    fits = [LogisticRegression(C=np.inf, solver=solver, tol=1e-6) for solver in ("newton-cholesky", "lbfgs")]
    return min(seconds(lambda fit=fit: fit.fit(scale(X), y), runs=3) for fit in fits)


def stepwise(X, y, folds):
    """Every step refits one candidate for each column."""
    columns, kept = X.shape[1], int(StepwiseLogistic().fit(X, y).support_.sum())
    widths = np.linspace(max(kept, 1), columns, 4).astype(int)
    return np.mean([logistic(X[:, :width], y) for width in widths]) * columns * (columns - kept + 1)


def relieff(X, y, folds, timed=40):
    selector = ReliefF(n_neighbors=10, discrete_limit=1, backend="cpu", n_jobs=1).fit(X, y)
    rng = np.random.default_rng(0)
    return seconds(lambda: [selector.fit(X, rng.permutation(y)) for _ in range(timed)]) * 2001 / timed


def lvq(X, y, folds):
    resamples = np.random.default_rng(0).integers(len(y), size=(25, len(y)))
    return seconds(lambda: [rankdata(X[rows], axis=0)[y[rows]].mean(axis=0) for rows in resamples], runs=2)


def pca(X, y, folds):
    def fit():
        columns = [boxcox(column)[0] if column.min() > 0 and np.ptp(column) else column for column in X.T]
        PCA(0.8).fit(scale(np.column_stack(columns)))

    return seconds(fit, runs=2)


PEERS = {
    **{f"svm-{kind}": partial(svm, kind) for kind in ("radial", "polynomial", "linear")},
    **{f"gp-{kind}": partial(gaussian_process, kind) for kind in ("radial", "polynomial", "linear")},
    "forest": forest,
    "neural-net": network,
    "logistic": logistic,
    "logistic-stepwise": stepwise,
    "relieff": relieff,
    "rfe": rfe,
    "lvq": lvq,
    "pca": pca,
}
