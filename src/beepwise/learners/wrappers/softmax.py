"""Calibrated probabilities of groups, from evidence that was gathered out of fold."""

import numpy as np
from scipy.special import log_softmax

from beepwise.arrays import Floats, Ints
from beepwise.learners.tuning.sigmoid import SMALLEST_SLOPE

FREE = 1e-2
"""A penalty that does nothing but keep the weights finite where the groups do not overlap."""


def fit_softmax(group: Ints, columns: Floats, evidence: Floats) -> tuple[Floats, Floats]:
    """A multinomial logistic regression, whose log-odds are `columns @ weights + evidence @ slopes`.

    `columns` (rows by columns) get a free weight for each group. `evidence` (rows by groups by kinds) is already
    on the scale of log-odds, so each kind's slope has a standard normal prior around 1. It stays positive, since
    noise must not turn a model upside down.
    """
    rows, groups, kinds = evidence.shape
    free = np.einsum("rc,gh->rgch", columns, np.eye(groups)).reshape(rows, groups, -1)
    terms = np.concatenate([free, evidence], axis=2)
    is_slope = np.arange(terms.shape[2]) >= free.shape[2]
    prior, penalty = is_slope * 1.0, np.where(is_slope, 1.0, FREE)
    for _ in range(kinds + 1):
        found = _most_probable(group, terms, prior, penalty)
        if not (falls := is_slope & (found < SMALLEST_SLOPE / 2)).any():
            break
        prior[falls], penalty[falls] = SMALLEST_SLOPE, 1e9
    return found[~is_slope].reshape(-1, groups), found[is_slope]


def _most_probable(group: Ints, terms: Floats, prior: Floats, penalty: Floats) -> Floats:
    """By Newton's method, halving a step that overshoots."""
    own = np.arange(len(group)), group

    def loss(weights: Floats) -> float:
        return float(penalty @ (weights - prior) ** 2 / 2 - log_softmax(terms @ weights, axis=1)[own].sum())

    weights = np.zeros(len(prior))
    for _ in range(100):
        probability = np.exp(log_softmax(terms @ weights, axis=1))
        centred = terms - probability[:, None] @ terms
        descent = centred[own].sum(axis=0) - penalty * (weights - prior)
        weighted = (centred * np.sqrt(probability)[:, :, None]).reshape(-1, len(prior))
        step = np.linalg.solve(weighted.T @ weighted + np.diag(penalty), descent)
        if step @ descent < 1e-9:
            return np.asarray(weights + step)
        before = loss(weights)
        while loss(weights + step) > before:
            step /= 2
        weights = weights + step
    return weights
