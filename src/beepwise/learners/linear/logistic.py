"""Logistic regression, plain and with a ridge penalty."""

from typing import Any

import numpy as np
from scipy.special import logit

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.linear.newton import independent_columns, minimise, signed_design
from beepwise.learners.linear.ridge_path import held_out_log_odds
from beepwise.learners.tuning.classifier import Setting, TunedClassifier
from beepwise.learners.tuning.inputs import positive_values

PENALTIES = tuple(10 ** (power / 2) for power in range(-2, 9))

SEPARABLE = "separable"
SEPARABLE_PENALTY = 1e-3
"""The faint ridge that gives the loss a minimum on separable data."""

_SEPARABLE_LOG_ODDS = 12.0  # A third of where a probability rounds to 1, which leaves room for new rows.


class _Linear(TunedClassifier):
    coef_: Floats
    intercept_: float

    def _score(self, X: Floats) -> Floats:
        return X @ self.coef_ + self.intercept_


class Logistic(_Linear):
    """Logistic regression by maximum likelihood.

    A column that is constant, or a combination of earlier ones, gets no weight. Separable data have no
    maximum: they are fitted with a ridge penalty of 0.001, the weights are scaled down until no training
    row's log-odds pass 12 either way, and `remarks_` holds "separable".

    Attributes:
        coef_: Each standardised column's weight.
        intercept_: The constant in the log-odds.
    """

    def __init__(self, *, cv: int = 10, random_state: Any = None) -> None:
        self.cv = cv
        self.random_state = random_state

    def _grid(self, columns: int) -> list[Setting]:
        return [{}]

    def _solve(self, design: Floats) -> tuple[Floats, bool]:
        """The intercept and coefficients, and whether the rows are separable."""
        return likeliest_weights(design)

    def _path(self, X: Floats, is_case: Bools, folds: Ints, grid: list[Setting], seed: int) -> Floats:
        scores = np.empty((1, len(X)))
        for fold in np.unique(folds):
            held_out = folds == fold
            weights, _ = self._solve(signed_design(X[~held_out], is_case[~held_out]))
            scores[0, held_out] = X[held_out] @ weights[1:] + weights[0]
        return scores

    def _fit(self, X: Floats, is_case: Bools, setting: Setting, seed: int) -> None:
        weights, separable = self._solve(signed_design(X, is_case))
        self.intercept_, self.coef_ = float(weights[0]), weights[1:]
        if separable:
            self.remarks_.append(SEPARABLE)


def likeliest_weights(design: Floats) -> tuple[Floats, bool]:
    """The weights that `Logistic` describes for a signed design, and whether its rows are separable."""
    kept = independent_columns(design)
    fit = minimise(design[:, kept])
    if fit.separable:
        weights = minimise(design, SEPARABLE_PENALTY).weights
        return weights / max(np.abs(design @ weights).max() / _SEPARABLE_LOG_ODDS, 1), True
    weights = np.zeros(len(kept))
    weights[kept] = fit.weights
    return weights, False


class RidgeLogistic(_Linear):
    """Minimises the summed log-loss plus `penalty` / 2 times the squared coefficients.

    The attributes are those of `Logistic`; `sigmoid_` turns their score into calibrated log-odds.
    """

    calibrates = True

    def __init__(self, penalty: Any = PENALTIES, *, cv: int = 10, random_state: Any = None) -> None:
        self.penalty = penalty
        self.cv = cv
        self.random_state = random_state

    def _grid(self, columns: int) -> list[Setting]:
        return [{"penalty": penalty} for penalty in reversed(positive_values("penalty", self.penalty))]

    def _path(self, X: Floats, is_case: Bools, folds: Ints, grid: list[Setting], seed: int) -> Floats:
        scores = held_out_log_odds(X, is_case, folds, [setting["penalty"] for setting in grid])
        # Each fold's intercept follows its own share of cases. Under a heavy penalty those differences
        # would drown the columns' part of the scores, and mislead the sigmoid that pools the folds.
        cases = is_case.sum() - np.bincount(folds, is_case)[folds]
        rows = len(folds) - np.bincount(folds)[folds]
        return np.asarray(scores - logit(cases / rows) + logit(is_case.mean()))

    def _fit(self, X: Floats, is_case: Bools, setting: Setting, seed: int) -> None:
        weights = minimise(signed_design(X, is_case), setting["penalty"]).weights
        self.intercept_, self.coef_ = float(weights[0]), weights[1:]
