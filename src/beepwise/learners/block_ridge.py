"""A linear discriminant whose blocks of columns each get the penalty that the data call for."""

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
    gram, moment = centred.T @ centred, (is_case - share) / class_sd @ centred
    prior = expected / np.maximum(np.bincount(block, minlength=len(expected)), 1)
    variance, noise = prior, 1.0
    for _ in range(UPDATES + 1):
        penalty = noise / variance[block]
        root = lapack.dtrtri(lapack.dpotrf(gram + np.diag(penalty), lower=True)[0], lower=True)[0]
        weights = root @ moment @ root
        measured = np.bincount(block, 1 - penalty * np.einsum("ij,ij->j", root, root), len(prior))
        squares = np.bincount(block, weights**2, len(prior))
        variance = (squares + PRIOR_COLUMNS * prior) / (measured + PRIOR_COLUMNS)
        residual = rows - weights @ moment - penalty @ weights**2
        noise = max(residual / max(rows - measured.sum(), 1), LEAST_NOISE)
    weights /= class_sd * noise
    return weights, float(np.log(share / (1 - share)) - centre @ weights)
