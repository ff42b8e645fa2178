"""Ridge regression of a number."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from beepwise.arrays import Floats
from beepwise.learners.catalogue import REGRESSORS, register
from beepwise.learners.linear.spectrum import RidgeSpectrum
from beepwise.learners.tuning.inputs import positive_values
from beepwise.learners.tuning.model import Setting
from beepwise.learners.tuning.regressor import TunedRegressor

PENALTIES = tuple(10 ** (power / 4) for power in range(-4, 25))


@register(REGRESSORS, "ridge", "a ridge regression", arrays=("coef", "intercept", "ends"))
@dataclass(eq=False, repr=False)
class Ridge(TunedRegressor):
    """Minimises the summed squared errors plus `penalty` times the squared coefficients.

    Of several penalties it takes the one with the least leave-one-out error, which needs no folds.

    Attributes:
        coef_: Standardised columns by outputs.
        intercept_: One for each output.
    """

    shrinks = True

    penalty: Any = PENALTIES

    def _fit(self, X: Floats, target: Floats, setting: Setting, seed: int) -> None:
        penalties = np.array(positive_values("penalty", self.penalty)[::-1])
        centre, mean = X.mean(axis=0), target.mean(axis=0)
        spectrum = RidgeSpectrum(X - centre, target - mean)
        kept = spectrum.kept(penalties)
        best = np.argmin((spectrum.left_out_errors(kept) ** 2).sum(axis=(1, 2)))
        self.setting_ = {"penalty": float(penalties[best])}
        self.coef_ = spectrum.weights(kept[best])
        self.intercept_ = mean - centre @ self.coef_
        self.inner_prediction_ = mean + spectrum.left_out_predictions(kept[best])

    def _score(self, X: Floats) -> Floats:
        return np.asarray(X @ self.coef_ + self.intercept_)
