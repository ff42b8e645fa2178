"""Gaussian-process classifiers: the Laplace approximation with a logistic link, on fixed kernels."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import log_ndtr
from scipy.stats import kstwobign

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.catalogue import MODELS, register
from beepwise.learners.kernel.laplace import kernel_mode, rough_kernel_modes, weight_mode
from beepwise.learners.kernel.similarity import (
    DEGREE_SIZE,
    DEGREES,
    GAMMAS,
    SCALES,
    Kernel,
    kernel_matrix,
    polynomial_grid,
    radial_grid,
)
from beepwise.learners.tuning.classifier import TunedClassifier
from beepwise.learners.tuning.folds import held_out_rows
from beepwise.learners.tuning.model import Setting

# A logistic variable is a normal one whose standard deviation is twice a Kolmogorov variable (Andrews and
# Mallows 1974). These are the nodes and weights of the trapezoid rule for that mixture, on a log scale.
_DEVIATIONS = np.geomspace(0.5, 8, 20)
_SHARES = kstwobign.pdf(_DEVIATIONS / 2) * _DEVIATIONS
_SHARES /= _SHARES.sum()

_BLOCK_ROWS = 256
_KERNEL_GP = {
    "arrays": ("training_rows", "dual_coef", "root_precision", "cholesky"),
    "holds_rows": True,
    "bytes_per_pair": 28,
}


def averaged_log_odds(mean: Floats, variance: Floats) -> Floats:
    """The log-odds of the logistic function's average over a normal latent value."""
    log_tails = log_ndtr(-np.abs(mean)[:, None] / np.sqrt(np.maximum(variance, 0)[:, None] + _DEVIATIONS**2))
    widest = log_tails[:, -1]
    log_tail = widest + np.log((np.exp(log_tails - widest[:, None]) * _SHARES).sum(axis=1))
    return np.asarray(np.sign(mean) * np.abs(np.log1p(-np.exp(log_tail)) - log_tail))


def _whitened_squares(cholesky: Floats, rows: Floats) -> Floats:
    """x' (L L')^-1 x for each row x."""
    whitened = solve_triangular(cholesky, rows.T.astype(cholesky.dtype), lower=True, check_finite=False)
    return np.asarray(np.square(whitened, dtype=np.float64).sum(axis=0))


def _first_copies(X: Floats, folds: Ints) -> Ints:
    """Each row's first copy in its fold. Copies take its score, so that rounding cannot break their tie."""
    first: dict[tuple[int, bytes], int] = {}
    return np.array([first.setdefault((folds[index], row.tobytes()), index) for index, row in enumerate(X)])


class _KernelGP(TunedClassifier):
    _kernel: ClassVar[Kernel]

    def _path(self, X: Floats, is_case: Bools, folds: Ints, grid: list[Setting], seed: int) -> Floats:
        training = ~held_out_rows(folds)
        scores = np.empty((len(grid), len(X)))
        mean, variance = np.empty(len(X)), np.empty(len(X))
        for index, setting in enumerate(grid):
            matrix = kernel_matrix(self._kernel, setting, X, X)
            for train, start in zip(training, rough_kernel_modes(matrix, is_case, training), strict=True):
                columns = matrix.compress(train, axis=1)
                mode = kernel_mode(columns[train], is_case[train], start[train])
                cross = columns[~train]
                mean[~train] = cross @ mode.coef
                explained = _whitened_squares(mode.cholesky, cross * mode.root_precision)
                variance[~train] = matrix.diagonal()[~train] - explained
            scores[index] = averaged_log_odds(mean, variance)
        return scores[:, _first_copies(X, folds)]

    def _fit(self, X: Floats, is_case: Bools, setting: Setting, seed: int) -> None:
        matrix = kernel_matrix(self._kernel, setting, X, X)
        start = rough_kernel_modes(matrix, is_case, np.ones((1, len(X)), dtype=bool))[0]
        mode = kernel_mode(matrix, is_case, start)
        self.training_rows_, self.dual_coef_, self.root_precision_ = X, mode.coef, mode.root_precision
        self.cholesky_ = np.tril(mode.cholesky).astype(np.float64)
        if not mode.converged:
            self.remarks_.append("not converged")

    def _score(self, X: Floats) -> Floats:
        mean, variance = np.empty(len(X)), np.empty(len(X))
        for start in range(0, len(X), _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            cross = kernel_matrix(self._kernel, self.setting_, X[block], self.training_rows_)
            prior = kernel_matrix(self._kernel, self.setting_, X[block], X[block]).diagonal()
            mean[block] = cross @ self.dual_coef_
            variance[block] = prior - _whitened_squares(self.cholesky_, cross * self.root_precision_)
        return averaged_log_odds(mean, variance)


@register(MODELS, "gp-radial", "a Gaussian process with a radial kernel", **_KERNEL_GP)
@dataclass(eq=False, repr=False)
class RadialGP(_KernelGP):
    """The kernel is exp(-gamma |x - z|^2 / p), for p standardised columns.

    Attributes:
        training_rows_: The standardised training rows, whose kernel matrix is K.
        dual_coef_: Their weights in the latent mean.
        root_precision_: The square root, s, of the likelihood's curvature at each of them.
        cholesky_: The lower Cholesky factor of I + diag(s) K diag(s).
    """

    _kernel = "radial"

    gamma: Any = GAMMAS

    def _grid(self, columns: int) -> list[Setting]:
        return radial_grid(self.gamma)


@register(
    MODELS,
    "gp-polynomial",
    "a Gaussian process with a polynomial kernel",
    sizes={"degree": DEGREE_SIZE},
    **_KERNEL_GP,
)
@dataclass(eq=False, repr=False)
class PolynomialGP(_KernelGP):
    """The kernel is (scale x.z / p + offset)^degree, for p standardised columns.

    The attributes are those of `RadialGP`.
    """

    _kernel = "polynomial"

    degree: Any = DEGREES
    scale: Any = SCALES
    offset: Any = 1

    def _grid(self, columns: int) -> list[Setting]:
        return polynomial_grid(self.degree, self.scale, self.offset)


@register(MODELS, "gp-linear", "a Gaussian process with a linear kernel", arrays=("coef", "explained"))
class LinearGP(TunedClassifier):
    """The kernel is x.z: standard normal weights and no intercept. The fitted model holds no training rows.

    Attributes:
        coef_: Each standardised column's weight at the posterior mode.
        explained_: A matrix E such that the weights' posterior covariance is I - E E'.
    """

    def _path(self, X: Floats, is_case: Bools, folds: Ints, grid: list[Setting], seed: int) -> Floats:
        rows = X @ _row_basis(X)
        mean, variance = np.empty(len(X)), np.empty(len(X))
        start: Floats = np.zeros(rows.shape[1])
        for test in held_out_rows(folds):
            # The mode is unique, so the last fold's saves steps and leaves no trace of its labels.
            mode = weight_mode(rows[~test], is_case[~test], start)
            mean[test], variance[test] = rows[test] @ mode.coef, _whitened_squares(mode.cholesky, rows[test])
            start = mode.coef
        return averaged_log_odds(mean, variance)[None, _first_copies(X, folds)]

    def _fit(self, X: Floats, is_case: Bools, setting: Setting, seed: int) -> None:
        basis = _row_basis(X)
        mode = weight_mode(X @ basis, is_case, np.zeros(basis.shape[1]))
        cholesky = np.tril(mode.cholesky).astype(np.float64)
        precisions, axes = np.linalg.eigh(cholesky @ cholesky.T)
        self.coef_ = basis @ mode.coef
        self.explained_ = basis @ axes * np.sqrt(1 - 1 / np.maximum(precisions, 1))
        if not mode.converged:
            self.remarks_.append("not converged")

    def _score(self, X: Floats) -> Floats:
        variance = (X**2).sum(axis=1) - ((X @ self.explained_) ** 2).sum(axis=1)
        return averaged_log_odds(X @ self.coef_, variance)


def _row_basis(X: Floats) -> Floats:
    """Orthonormal columns that span the rows, and are no more numerous than they are."""
    return np.linalg.qr(X.T)[0] if X.shape[1] > len(X) else np.eye(X.shape[1])
