"""A neural network with one hidden layer of logistic units and weight decay, as in R's nnet."""

from typing import Any

import numpy as np
from scipy.special import expit

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.neural._network import lay_out, minimise
from beepwise.learners.tuning.classifier import Setting, TunedClassifier, crossed
from beepwise.learners.tuning.inputs import positive_values

UNITS = (1, 3, 5)
DECAYS = (0.01, 0.1, 1.0)

_MAX_ITERATIONS = 100  # As in nnet. Reaching it is part of the method, so it draws no remark.
_TOLERANCE = 1e-3


def network_log_odds(
    X: Floats, hidden_coef: Floats, hidden_intercept: Floats, output_coef: Floats, output_intercept: float
) -> Floats:
    """Score standardised rows from the attributes of a `NeuralNet`."""
    # Unlike a matrix product, einsum rounds equal rows equally, which keeps their tie.
    hidden = expit(np.einsum("rc,uc->ru", X, hidden_coef) + hidden_intercept)
    log_odds: Floats = np.einsum("ru,u->r", hidden, output_coef) + output_intercept
    return log_odds


class NeuralNet(TunedClassifier):
    """Minimises the cross-entropy, summed over rows, plus `decay` times the sum of all squared weights.

    Intercepts count as weights. L-BFGS runs in float32 from a seeded random start, for 100 iterations or
    until no derivative exceeds 0.001 in size or no step lowers the loss.

    Attributes:
        hidden_coef_: Units by standardised columns.
        hidden_intercept_: Each unit's constant.
        output_coef_: Each unit's weight in the log-odds.
        output_intercept_: The constant in the log-odds.
    """

    def __init__(
        self, units: Any = UNITS, decay: Any = DECAYS, *, cv: int = 10, random_state: Any = None
    ) -> None:
        self.units = units
        self.decay = decay
        self.cv = cv
        self.random_state = random_state

    def _grid(self, columns: int) -> list[Setting]:
        return crossed(
            units=positive_values("units", self.units, whole=True),
            decay=positive_values("decay", self.decay)[::-1],
        )

    def _path(self, X: Floats, is_case: Bools, folds: Ints, grid: list[Setting], seed: int) -> Floats:
        scores = np.empty((len(grid), len(X)))
        starts = [_start(setting["units"], X.shape[1], seed) for setting in grid]
        for test in folds == np.unique(folds)[:, None]:
            table, held_out = lay_out(X[~test], is_case[~test]), X[test]
            for index, (setting, start) in enumerate(zip(grid, starts, strict=True)):
                scores[index, test] = network_log_odds(held_out, *_train(table, start, setting["decay"]))
        return scores

    def _fit(self, X: Floats, is_case: Bools, setting: Setting, seed: int) -> None:
        weights = _train(lay_out(X, is_case), _start(setting["units"], X.shape[1], seed), setting["decay"])
        self.hidden_coef_, self.hidden_intercept_, self.output_coef_, self.output_intercept_ = weights

    def _score(self, X: Floats) -> Floats:
        return network_log_odds(
            X, self.hidden_coef_, self.hidden_intercept_, self.output_coef_, self.output_intercept_
        )


def _start(units: int, columns: int, seed: int) -> tuple[Floats, Floats]:
    """Hidden and output weights, intercepts last, scaled so that no unit starts saturated."""
    rng = np.random.default_rng([seed, units])
    return (
        rng.normal(scale=(columns + 1) ** -0.5, size=(units, columns + 1)),
        rng.normal(scale=(units + 1) ** -0.5, size=units + 1),
    )


def _train(
    table: tuple[Floats, Floats], start: tuple[Floats, Floats], decay: float
) -> tuple[Floats, Floats, Floats, float]:
    hidden, output = minimise(*table, *start, decay, _TOLERANCE, _MAX_ITERATIONS)
    return hidden[:, :-1].copy(), hidden[:, -1].copy(), output[:-1], float(output[-1])
