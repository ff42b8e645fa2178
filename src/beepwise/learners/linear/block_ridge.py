"""A linear discriminant whose blocks of columns each get the penalty that the data call for."""

from functools import partial

import numpy as np
from scipy.linalg import lapack

from beepwise.arrays import Bools, Floats, Ints

UPDATES = 8
PRIOR_COLUMNS = 0.7
"""A block's expected share counts for as much as this many well-measured columns."""
LEAST_NOISE = 0.05


def block_ridge(X: Floats, is_case: Bools, block: Ints, expected: Floats) -> tuple[Floats, float]:
    """The weights and intercept of the log-odds, for columns on a standard scale.

    This is ridge regression of the standardised class. The weights of `block` b have a normal prior, whose
    variances sum to `expected[b]` at first and then follow MacKay's (1992) evidence updates. That uses every
    row, and so is far steadier in a small sample than a search over penalties by cross-validation.
    """
    rows, share, centre = len(X), is_case.mean(), X.mean(axis=0)
    class_sd = np.sqrt(share * (1 - share))
    centred = X - centre
    target = (is_case - share) / class_sd
    moment = target @ centred
    is_wide = X.shape[1] > rows
    solve = (
        partial(_by_rows, centred, target) if is_wide else partial(_by_columns, centred.T @ centred, moment)
    )
    prior = expected / np.maximum(np.bincount(block, minlength=len(expected)), 1)
    variance, noise = prior, 1.0
    for _ in range(UPDATES + 1):
        penalty = noise / variance[block]
        weights, certainty = solve(penalty)
        measured = np.bincount(block, certainty, len(prior))
        squares = np.bincount(block, weights**2, len(prior))
        variance = (squares + PRIOR_COLUMNS * prior) / (measured + PRIOR_COLUMNS)
        residual = rows - weights @ moment - penalty @ weights**2
        noise = max(residual / max(rows - measured.sum(), 1), LEAST_NOISE)
    weights /= class_sd * noise
    return weights, float(np.log(share / (1 - share)) - centre @ weights)


def _by_columns(gram: Floats, moment: Floats, penalty: Floats) -> tuple[Floats, Floats]:
    """The ridge weights, and how far the data rather than the penalty decide each, from 0 to 1."""
    root = _inverse_root(gram + np.diag(penalty))
    return root @ moment @ root, 1 - penalty * np.einsum("ij,ij->j", root, root)


def _by_rows(centred: Floats, target: Floats, penalty: Floats) -> tuple[Floats, Floats]:
    """The same by Woodbury's identity, at a cost that is linear in the columns."""
    root = _inverse_root(centred / penalty @ centred.T + np.eye(len(centred)))
    whitened = root @ centred
    return root @ target @ whitened / penalty, np.einsum("ij,ij->j", whitened, whitened) / penalty


def _inverse_root(matrix: Floats) -> Floats:
    return np.asarray(lapack.dtrtri(lapack.dpotrf(matrix, lower=True)[0], lower=True)[0])
