"""Logistic regression, plain and with a ridge penalty."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logit

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.catalogue import MODELS, register
from beepwise.learners.linear.newton import independent_columns, minimise, signed_design
from beepwise.learners.linear.ridge_path import held_out_log_odds
from beepwise.learners.tuning.classifier import TunedClassifier
from beepwise.learners.tuning.inputs import positive_values
from beepwise.learners.tuning.model import Setting

PENALTIES = tuple(10 ** (power / 2) for power in range(-2, 9))

SEPARABLE = "separable"
SEPARABLE_PENALTY = 1e-3
"""The faint ridge that gives the loss a minimum on separable data."""

_SEPARABLE_LOG_ODDS = 12.0  # A third of where a probability rounds to 1, which leaves room for new rows.


class LinearModel(TunedClassifier):
    """Its score is a weighted sum.

    Attributes:
        coef_: Each standardised column's weight.
        intercept_: The constant.
    """

    ARRAYS = ("coef", "intercept")

    coef_: Floats
    intercept_: float

    def _score(self, X: Floats) -> Floats:
        return X @ self.coef_ + self.intercept_


@register(MODELS, "logistic", "a logistic regression", arrays=LinearModel.ARRAYS)
class Logistic(LinearModel):
    """Logistic regression by maximum likelihood.

    A column that is constant, or a combination of earlier ones, gets no weight. Separable data have no
    maximum: they are fitted with a ridge penalty of 0.001, the weights are scaled down until no training
    row's log-odds pass 12 either way, and `remarks_` holds "separable".
    """

    def _solve(self, design: Floats) -> tuple[Floats, bool]:
        """The intercept and coefficients, and whether the rows are separable."""
        return likeliest_weights(design)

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


@register(MODELS, "ridge", "a ridge logistic regression", arrays=LinearModel.ARRAYS)
@dataclass(eq=False, repr=False)
class RidgeLogistic(LinearModel):
    """Minimises the summed log-loss plus `penalty` / 2 times the squared coefficients.

    `sigmoid_` turns the weighted sum into calibrated log-odds.
    """

    calibrates = True

    penalty: Any = PENALTIES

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
