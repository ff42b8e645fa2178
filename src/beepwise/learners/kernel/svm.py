"""Support vector machines with radial, polynomial and linear kernels."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.catalogue import MODELS, Size, register
from beepwise.learners.kernel._smo import padded_zeros, solve_path
from beepwise.learners.kernel.similarity import (
    DEGREE_SIZE,
    DEGREES,
    GAMMAS,
    SCALES,
    Kernel,
    kernel_matrix,
    kernel_sums,
    polynomial_grid,
    radial_grid,
)
from beepwise.learners.tuning.classifier import TunedClassifier
from beepwise.learners.tuning.folds import held_out_rows
from beepwise.learners.tuning.inputs import positive_values
from beepwise.learners.tuning.model import Setting

COSTS = tuple(2.0**power for power in range(-3, 5))
LINEAR_COSTS = tuple(2.0**power for power in range(-9, 1))

_MAX_STEPS = 10_000_000  # For one value of C, as in libsvm.
_SMALLEST_TOL = 1e-12
_COST_SIZE = Size(2**20)
_KERNEL_SVM = {
    "arrays": ("support_vectors", "dual_coef", "intercept"),
    "holds_rows": True,
    "bytes_per_pair": 5,
}


@dataclass(eq=False, repr=False)
class _SVM(TunedClassifier):
    """A soft-margin machine that solves libsvm's problem and stops by libsvm's rule, at `tol`."""

    calibrates = True
    _kernel: ClassVar[Kernel]

    C: Any = COSTS
    _: KW_ONLY
    tol: float = 1e-3

    def _kernel_grid(self) -> list[Setting]:
        """The kernel's settings, simplest first."""
        return [{}]

    def _grid(self, columns: int) -> list[Setting]:
        if len(positive_values("tol", self.tol)) > 1 or np.ndim(self.tol):
            raise ValueError(f"tol takes one number, not {self.tol!r}.")
        if self.tol < _SMALLEST_TOL:
            raise ValueError(
                f"tol is {self.tol:g}, which rounding never reaches. Give {_SMALLEST_TOL:g} or more."
            )
        return [
            {**setting, "C": cost} for setting in self._kernel_grid() for cost in positive_values("C", self.C)
        ]

    def _path(self, X: Floats, is_case: Bools, folds: Ints, grid: list[Setting], seed: int) -> Floats:
        costs = np.unique([setting["C"] for setting in grid])
        kernel_settings = grid[:: len(costs)]
        scores = np.empty((len(kernel_settings), len(costs), len(X)))
        signs = np.where(is_case, 1.0, -1.0)
        matrix = padded_zeros(len(X), len(X))
        for of_kernel, setting in zip(scores, kernel_settings, strict=True):
            kernel_matrix(self._kernel, setting, X, X, out=matrix[:, : len(X)])
            for held_out in held_out_rows(folds):
                training_signs = np.where(held_out, 0.0, signs)
                decisions, *_ = solve_path(matrix, training_signs, costs, float(self.tol), _MAX_STEPS)
                of_kernel[:, held_out] = decisions[:, : len(X)][:, held_out]
        return scores.reshape(len(grid), len(X))

    def _fit(self, X: Floats, is_case: Bools, setting: Setting, seed: int) -> None:
        matrix = padded_zeros(len(X), len(X))
        kernel_matrix(self._kernel, setting, X, X, out=matrix[:, : len(X)])
        signs, costs = np.where(is_case, 1.0, -1.0), np.array([setting["C"]])
        _, weights, self.intercept_, converged = solve_path(matrix, signs, costs, float(self.tol), _MAX_STEPS)
        if not converged:
            self.remarks_.append("not converged")
        self._keep(X[weights != 0], weights[weights != 0])

    def _keep(self, support_vectors: Floats, weights: Floats) -> None:
        self.support_vectors_, self.dual_coef_ = support_vectors, weights

    def _score(self, X: Floats) -> Floats:
        return (
            kernel_sums(self._kernel, self.setting_, X, self.support_vectors_, self.dual_coef_)
            + self.intercept_
        )


@register(
    MODELS,
    "svm-radial",
    "a support vector machine with a radial kernel",
    sizes={"C": _COST_SIZE},
    **_KERNEL_SVM,
)
@dataclass(eq=False, repr=False)
class RadialSVM(_SVM):
    """The kernel is exp(-gamma |x - z|^2 / p), for p standardised columns.

    Attributes:
        support_vectors_: The standardised training rows that carry weight.
        dual_coef_: Their weights, positive for cases.
        intercept_: The constant in the decision value.
    """

    _kernel = "radial"

    gamma: Any = GAMMAS

    def _kernel_grid(self) -> list[Setting]:
        return radial_grid(self.gamma)


@register(
    MODELS,
    "svm-polynomial",
    "a support vector machine with a polynomial kernel",
    sizes={"C": _COST_SIZE, "degree": DEGREE_SIZE},
    **_KERNEL_SVM,
)
@dataclass(eq=False, repr=False)
class PolynomialSVM(_SVM):
    """The kernel is (scale x.z / p + offset)^degree, for p standardised columns.

    The attributes are those of `RadialSVM`.
    """

    _kernel = "polynomial"

    degree: Any = DEGREES
    scale: Any = SCALES
    offset: Any = 1

    def _kernel_grid(self) -> list[Setting]:
        return polynomial_grid(self.degree, self.scale, self.offset)


@register(
    MODELS,
    "svm-linear",
    "a linear support vector machine",
    arrays=("coef", "intercept"),
    bytes_per_pair=5,
    sizes={"C": _COST_SIZE},
)
@dataclass(eq=False, repr=False)
class LinearSVM(_SVM):
    """The kernel is x.z. The fitted model holds no training rows.

    Attributes:
        coef_: Each standardised column's weight.
        intercept_: The constant in the decision value.
    """

    _kernel = "linear"

    C: Any = LINEAR_COSTS

    def _keep(self, support_vectors: Floats, weights: Floats) -> None:
        self.coef_ = weights @ support_vectors

    def _score(self, X: Floats) -> Floats:
        return X @ self.coef_ + self.intercept_
