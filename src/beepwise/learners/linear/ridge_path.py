"""Ridge logistic regression for every penalty and every fold, with all folds advancing together."""

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.linear.newton import column_penalties, inverse_hessian, minimise, signed_design
from beepwise.learners.tuning.folds import held_out_rows

_TOLERANCE = 1e-8  # About twice the loss left to save, at penalties up to 1.
_STEPS_PER_HESSIAN = 12
_MAX_STEPS = 120
_SAFE_SHIFT = 1.5  # A Newton step that moves no margin further than this always lowers the loss.


def held_out_log_odds(X: Floats, is_case: Bools, folds: Ints, penalties: list[float]) -> Floats:
    """Penalties by rows: each row's log-odds from the fit without its fold. Falling penalties are fastest."""
    if X.shape[1] > len(X):
        X = np.asarray(np.linalg.qr(X.T, mode="r")).T  # A rotation, which the penalty does not see.
    design = signed_design(X, is_case)
    _, fold_of_row = np.unique(folds, return_inverse=True)
    trains = (~held_out_rows(folds)).astype(float)
    weights: Floats = np.zeros((len(trains), design.shape[1]))
    scores = np.empty((len(penalties), len(X)))
    for index, penalty in enumerate(penalties):
        weights = _descend(design, trains, penalty, weights)
        scores[index] = np.einsum("ij,ij->i", design, weights[fold_of_row])
    return np.asarray(scores * design[:, 0])


def _descend(design: Floats, trains: Floats, penalty: float, weights: Floats) -> Floats:
    """Conjugate gradients, one row of `weights` a fold, preconditioned by the folds' mean Hessian."""
    penalties = column_penalties(design.shape[1], penalty)
    margins = weights @ design.T
    direction, last_descent = np.zeros_like(weights), np.zeros_like(weights)
    last_gain: Floats = np.ones(len(weights))
    for step in range(_MAX_STEPS):
        errors = trains / (1 + np.exp(np.minimum(margins, 500)))
        curvature = errors - errors * errors
        descent = errors @ design - penalties * weights
        if step % _STEPS_PER_HESSIAN == 0:
            inverse = inverse_hessian(design, curvature.mean(axis=0), penalties)
            direction[:] = 0
        newton = descent @ inverse
        gain = _dots(newton, descent)
        if gain.max() < _TOLERANCE / max(penalty, 1):
            return weights
        momentum = np.maximum(gain - _dots(newton, last_descent), 0) / last_gain
        direction = newton + momentum[:, None] * direction
        last_descent, last_gain = descent, gain + 1e-300
        shift = direction @ design.T
        bend = _dots(curvature * shift, shift) + (direction * direction) @ penalties
        length = _dots(descent, direction) / (bend + 1e-300)
        length /= np.maximum(np.abs(length) * np.abs(shift).max(axis=1) / _SAFE_SHIFT, 1)
        weights = weights + length[:, None] * direction
        margins += length[:, None] * shift
    # The folds differ too much to share a Hessian, as when a tiny penalty meets separable rows.
    return np.array(
        [
            minimise(design[rows > 0], penalty, start).weights
            for rows, start in zip(trains, weights, strict=True)
        ]
    )


def _dots(left: Floats, right: Floats) -> Floats:
    return np.asarray((left[:, None, :] @ right[:, :, None]).ravel())
