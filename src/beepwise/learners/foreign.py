"""Any scikit-learn classifier, tuned and cross-validated like the built-in ones."""

from typing import Any

import numpy as np
from scipy.special import logit
from sklearn.base import clone

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.tuning.classifier import Setting, TunedClassifier, crossed

NEAR_CERTAIN = 1e-12


class ForeignClassifier(TunedClassifier):
    """Wraps `estimator`, whose inputs are standardised. `grid` gives its parameters' values, simplest first.

    Seeds that the estimator leaves open are set from `random_state`.
    """

    def __init__(
        self, estimator: Any, grid: dict[str, Any] | None = None, *, cv: int = 10, random_state: Any = None
    ) -> None:
        self.estimator = estimator
        self.grid = grid
        self.cv = cv
        self.random_state = random_state

    @property
    def calibrates(self) -> bool:  # type: ignore[override]
        return not hasattr(self.estimator, "predict_proba")

    def _grid(self, columns: int) -> list[Setting]:
        return crossed(**{name: v if isinstance(v, list) else [v] for name, v in (self.grid or {}).items()})

    def _path(self, X: Floats, is_case: Bools, folds: Ints, grid: list[Setting], seed: int) -> Floats:
        scores = np.empty((len(grid), len(X)))
        for held_out in (folds == fold for fold in np.unique(folds)):
            for row, setting in zip(scores, grid, strict=True):
                self._fit(X[~held_out], is_case[~held_out], setting, seed)
                row[held_out] = self._score(X[held_out])
        return scores

    def _fit(self, X: Floats, is_case: Bools, setting: Setting, seed: int) -> None:
        estimator = clone(self.estimator).set_params(**setting)
        open_seeds = [
            k for k, v in estimator.get_params().items() if k.endswith("random_state") and v is None
        ]
        self.estimator_ = estimator.set_params(**dict.fromkeys(open_seeds, seed)).fit(X, is_case.astype(int))

    def _score(self, X: Floats) -> Floats:
        if self.calibrates:
            return np.asarray(self.estimator_.decision_function(X), dtype=float)
        probability = np.asarray(self.estimator_.predict_proba(X)[:, 1], dtype=float)
        return logit(probability.clip(NEAR_CERTAIN, 1 - NEAR_CERTAIN))
