"""Newton's method for logistic regression.

Everything works on a signed design: a column of ones and then the columns, negated in the controls' rows.
Its product with the weights is each row's margin, the log-odds of that row's own class.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.special import expit

from beepwise.arrays import Bools, Floats

ALIASED = 1e-11
"""A column repeats others if they leave less than this share of its sum of squares unexplained."""

_TOLERANCE = 1e-12  # Twice the loss that one more step would save.
_MAX_STEPS = 200


class Fit(NamedTuple):
    weights: Floats
    loss: float
    """The summed log-loss plus penalty / 2 times the squared weights, the intercept aside."""
    separable: bool = False
    """Whether the loss has no minimum, so that the weights mean nothing."""


def signed_design(X: Floats, is_case: Bools) -> Floats:
    design = np.ones((len(X), X.shape[1] + 1), order="F")
    design[:, 1:] = X
    design *= np.where(is_case, 1.0, -1.0)[:, None]
    return design


def independent_columns(design: Floats) -> Bools:
    """The columns that are no combination of earlier ones, which are those that R's `glm` estimates."""
    rows, columns = design.shape
    if columns <= rows:
        gram = design.T @ design
        factor, failed = lapack.dpotrf(gram)
        if not failed and (factor.diagonal() ** 2 > 1e-6 * gram.diagonal()).all():
            return np.ones(columns, dtype=bool)
    kept, rank = np.zeros(columns, dtype=bool), 0
    basis = np.empty((min(design.shape), len(design)))
    for index, column in enumerate(design.T):
        rest = column - (basis[:rank] @ column) @ basis[:rank]
        if rest @ rest > ALIASED * (column @ column):
            rest -= (basis[:rank] @ rest) @ basis[:rank]  # A second pass keeps the basis orthogonal.
            basis[rank], kept[index] = rest / np.sqrt(rest @ rest), True
            rank += 1
    return kept


def column_penalties(columns: int, penalty: float) -> Floats:
    penalties = np.full(columns, penalty)
    penalties[0] = 0.0
    return penalties


def hessian_factor(design: Floats, curvature: Floats, penalties: Floats) -> Floats:
    """The lower Cholesky factor of the Hessian, damped if rounding has left it singular."""
    scaled = design * np.sqrt(curvature)[:, None]
    hessian = scaled.T @ scaled
    hessian.flat[:: len(hessian) + 1] += penalties
    factor, failed = lapack.dpotrf(hessian.T, lower=True)
    if failed:
        hessian.flat[:: len(hessian) + 1] += 1e-12 * hessian.trace() + 1e-12
        factor = np.linalg.cholesky(hessian)
    return np.asarray(factor)


def inverse_hessian(design: Floats, curvature: Floats, penalties: Floats) -> Floats:
    root = lapack.dtrtri(hessian_factor(design, curvature, penalties), lower=True)[0]
    return np.asarray(root.T @ root)


def loss_at(margins: Floats, weights: Floats, penalties: Floats) -> float:
    log_loss = np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)
    return float(log_loss.sum() + (penalties * weights) @ weights / 2)


def minimise(design: Floats, penalty: float = 0.0, start: Floats | None = None) -> Fit:
    """The weights of least loss. Without a penalty, the columns must be independent."""
    if penalty and design.shape[1] > len(design) + 1:
        return _minimise_wide(design, penalty, start)
    penalties = column_penalties(design.shape[1], penalty)
    weights = np.zeros(design.shape[1]) if start is None else start
    margins = design @ weights
    loss = loss_at(margins, weights, penalties)
    moved = np.inf
    for _ in range(_MAX_STEPS):
        if not penalty and margins.min() > 0:
            return Fit(weights, loss, separable=True)
        errors = expit(-margins)
        descent = errors @ design - penalties * weights
        if moved > 0.1:  # No row's curvature has changed by more than a tenth until then.
            factor, moved = hessian_factor(design, errors * (1 - errors), penalties), 0.0
        step = lapack.dpotrs(factor, descent, lower=True)[0]
        shift, gain = design @ step, step @ descent
        if gain < _TOLERANCE:
            # Separated rows gain a whole unit of margin at every step, however little loss is left.
            return Fit(weights + step, loss, separable=not penalty and bool(shift.max() > 0.5))
        length = 1.0
        while True:
            trial = loss_at(margins + length * shift, weights + length * step, penalties)
            if trial <= loss * (1 + 1e-13) - 0.1 * length * gain or length < 1e-30:
                break
            length /= 2
        weights, margins, loss = weights + length * step, margins + length * shift, trial
        moved += length * np.abs(shift).max()
    if penalty:
        raise ArithmeticError(f"Logistic regression with penalty {penalty} did not converge.")
    return Fit(weights, loss, separable=True)


def _minimise_wide(design: Floats, penalty: float, start: Floats | None) -> Fit:
    """The best weights lie in the span of the rows, and the penalty does not see a rotation into it."""
    basis, rotated = np.linalg.qr(design[:, 1:].T)
    start = None if start is None else np.append(start[0], start[1:] @ basis)
    fit = minimise(np.column_stack([design[:, 0], rotated.T]), penalty, start)
    return fit._replace(weights=np.append(fit.weights[0], basis @ fit.weights[1:]))
