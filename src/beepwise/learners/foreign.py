"""Any scikit-learn classifier or regressor, tuned and cross-validated like the built-in ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logit, softmax
from sklearn.base import clone

from beepwise.arrays import Bools, Floats
from beepwise.learners.tuning.classifier import TunedClassifier
from beepwise.learners.tuning.model import Setting, crossed
from beepwise.learners.tuning.regressor import TunedRegressor

NEAR_CERTAIN = 1e-12


@dataclass(eq=False, repr=False)
class Foreign:
    """Wraps `estimator`, whose inputs are standardised. `grid` gives its parameters' values, simplest first.

    Seeds that the estimator leaves open are set from `random_state`.
    """

    estimator: Any
    grid: dict[str, Any] | None = None

    def _grid(self, columns: int) -> list[Setting]:
        return crossed(**{name: v if isinstance(v, list) else [v] for name, v in (self.grid or {}).items()})

    def _fit_estimator(self, X: Floats, y: Any, setting: Setting, seed: int) -> None:
        estimator = clone(self.estimator).set_params(**setting)
        parameters = estimator.get_params().items()
        open_seeds = [name for name, value in parameters if name.endswith("random_state") and value is None]
        self.estimator_ = estimator.set_params(**dict.fromkeys(open_seeds, seed)).fit(X, y)


@dataclass(eq=False, repr=False)
class ForeignClassifier(Foreign, TunedClassifier):
    """For two groups."""

    @property
    def calibrates(self) -> bool:  # type: ignore[override]
        return not hasattr(self.estimator, "predict_proba")

    def _fit(self, X: Floats, is_case: Bools, setting: Setting, seed: int) -> None:
        self._fit_estimator(X, is_case.astype(int), setting, seed)

    def _score(self, X: Floats) -> Floats:
        if self.calibrates:
            return np.asarray(self.estimator_.decision_function(X), dtype=float)
        probability = np.asarray(self.estimator_.predict_proba(X)[:, 1], dtype=float)
        return logit(probability.clip(NEAR_CERTAIN, 1 - NEAR_CERTAIN))


@dataclass(eq=False, repr=False)
class ForeignRegressor(Foreign, TunedRegressor):
    """For a score."""

    def _fit(self, X: Floats, target: Floats, setting: Setting, seed: int) -> None:
        self._fit_estimator(X, target[:, 0], setting, seed)

    def _score(self, X: Floats) -> Floats:
        return np.asarray(self.estimator_.predict(X), dtype=float).reshape(len(X), 1)


@dataclass(eq=False, repr=False)
class ForeignGroupClassifier(Foreign, TunedRegressor):
    """For several groups. Its probabilities predict their indicators, as the built-in regressors do."""

    gives_shares = True

    def _fit(self, X: Floats, target: Floats, setting: Setting, seed: int) -> None:
        self._fit_estimator(X, target.argmax(axis=1), setting, seed)

    def _score(self, X: Floats) -> Floats:
        if hasattr(self.estimator_, "predict_proba"):
            return np.asarray(self.estimator_.predict_proba(X), dtype=float)
        scores = self.estimator_.decision_function(X)
        return np.asarray(softmax(scores if scores.ndim > 1 else np.column_stack([-scores, scores]), axis=1))
