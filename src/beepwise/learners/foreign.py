"""Any scikit-learn classifier, tuned and cross-validated like the built-in ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logit
from sklearn.base import clone

from beepwise.arrays import Bools, Floats
from beepwise.learners.tuning.classifier import Setting, TunedClassifier, crossed

NEAR_CERTAIN = 1e-12


@dataclass(eq=False, repr=False)
class ForeignClassifier(TunedClassifier):
    """Wraps `estimator`, whose inputs are standardised. `grid` gives its parameters' values, simplest first.

    Seeds that the estimator leaves open are set from `random_state`.
    """

    estimator: Any
    grid: dict[str, Any] | None = None

    @property
    def calibrates(self) -> bool:  # type: ignore[override]
        return not hasattr(self.estimator, "predict_proba")

    def _grid(self, columns: int) -> list[Setting]:
        return crossed(**{name: v if isinstance(v, list) else [v] for name, v in (self.grid or {}).items()})

    def _fit(self, X: Floats, is_case: Bools, setting: Setting, seed: int) -> None:
        estimator = clone(self.estimator).set_params(**setting)
        parameters = estimator.get_params().items()
        open_seeds = [name for name, value in parameters if name.endswith("random_state") and value is None]
        self.estimator_ = estimator.set_params(**dict.fromkeys(open_seeds, seed)).fit(X, is_case.astype(int))

    def _score(self, X: Floats) -> Floats:
        if self.calibrates:
            return np.asarray(self.estimator_.decision_function(X), dtype=float)
        probability = np.asarray(self.estimator_.predict_proba(X)[:, 1], dtype=float)
        return logit(probability.clip(NEAR_CERTAIN, 1 - NEAR_CERTAIN))
