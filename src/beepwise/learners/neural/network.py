"""A neural network with one hidden layer of logistic units and weight decay, as in R's nnet."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from beepwise.arrays import Bools, Floats
from beepwise.learners.catalogue import MODELS, Size, register
from beepwise.learners.neural._network import lay_out, minimise
from beepwise.learners.tuning.classifier import TunedClassifier
from beepwise.learners.tuning.inputs import positive_values
from beepwise.learners.tuning.model import Setting, crossed

UNITS = (1, 3, 5)
DECAYS = (0.01, 0.1, 1.0)

_MAX_ITERATIONS = 100  # As in nnet. Reaching it is part of the method, so it draws no remark.
_TOLERANCE = 1e-3


@register(
    MODELS,
    "neural-net",
    "a neural network with one hidden layer",
    arrays=("hidden_coef", "hidden_intercept", "output_coef", "output_intercept"),
    sizes={"units": Size(1_000, lengthens=True)},
)
@dataclass(eq=False, repr=False)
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

    units: Any = UNITS
    decay: Any = DECAYS

    def _grid(self, columns: int) -> list[Setting]:
        return crossed(
            units=positive_values("units", self.units, whole=True),
            decay=positive_values("decay", self.decay)[::-1],
        )

    def _fit(self, X: Floats, is_case: Bools, setting: Setting, seed: int) -> None:
        start = _start(setting["units"], X.shape[1], seed)
        hidden, output = minimise(*lay_out(X, is_case), *start, setting["decay"], _TOLERANCE, _MAX_ITERATIONS)
        self.hidden_coef_, self.hidden_intercept_ = hidden[:, :-1].copy(), hidden[:, -1].copy()
        self.output_coef_, self.output_intercept_ = output[:-1], float(output[-1])

    def _score(self, X: Floats) -> Floats:
        # Unlike a matrix product, einsum rounds equal rows equally, which keeps their tie.
        hidden = expit(np.einsum("rc,uc->ru", X, self.hidden_coef_) + self.hidden_intercept_)
        return np.asarray(np.einsum("ru,u->r", hidden, self.output_coef_) + self.output_intercept_)


def _start(units: int, columns: int, seed: int) -> tuple[Floats, Floats]:
    """Hidden and output weights, intercepts last, scaled so that no unit starts saturated."""
    rng = np.random.default_rng([seed, units])
    return (
        rng.normal(scale=(columns + 1) ** -0.5, size=(units, columns + 1)),
        rng.normal(scale=(units + 1) ** -0.5, size=units + 1),
    )
