"""What all regressors share: several outputs, tuning by the squared error, and out-of-fold predictions."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.utils.validation import validate_data

from beepwise.arrays import Floats, Ints
from beepwise.learners.tuning.folds import folds_along, held_out_rows
from beepwise.learners.tuning.model import TunedModel

PILE = 5
"""So many rows at the lowest or the highest value make it the end of a scale."""
NO_END = 1e100


class TunedRegressor(RegressorMixin, TunedModel):
    """A model of a number, or of several at once. Its target and its `_score` are rows by outputs.

    Attributes:
        inner_prediction_: Each row's outputs from a fit without it; None if they needed folds and none were run.
            Leaving rows out moves the others' mean away from them, and that shift is undone.
        ends_: The lowest and the highest prediction that a single output may get.
    """

    shrinks: ClassVar[bool] = False
    """Whether it shrinks as far as the data call for, and gives its `inner_prediction_` without folds."""
    gives_shares: ClassVar[bool] = False
    """Whether its predictions of 0s and 1s stay between those."""

    def _start(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        values, given = validate_data(
            self, X, y, dtype=np.float64, order="C", multi_output=True, y_numeric=True, ensure_min_samples=2
        )
        self.ends_ = scale_ends(given) if self.shrinks else np.array([-NO_END, NO_END])
        self.inner_prediction_: Floats | None = None
        return values, np.asarray(given, dtype=float).reshape(len(values), -1)

    def _own_folds(self, target: Floats, rng: np.random.Generator) -> Ints:
        return folds_along(target[:, 0], self.cv, rng)

    def _choose(self, scores: Floats, target: Floats, folds: Ints) -> int:
        errors = ((scores - target) ** 2).sum(axis=(1, 2))
        best = int(np.argmin((errors / (errors.max() or 1)).round(10)))
        self.inner_prediction_ = scores[best]
        for held_out in held_out_rows(folds):
            self.inner_prediction_[held_out] += target.mean(axis=0) - target[~held_out].mean(axis=0)
        return best

    def predict(self, X: ArrayLike) -> Floats:
        """One value a row, or one column for each of several outputs."""
        outputs = self.raw_score(X)
        return outputs[:, 0].clip(*self.ends_) if outputs.shape[1] == 1 else outputs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


def scale_ends(scores: Floats) -> Floats:
    """Nobody is predicted below a floor or above a ceiling, nor below zero on a scale that never goes there."""
    low, high = scores.min(), scores.max()
    without_floor = 0.0 if low >= 0 else -NO_END
    return np.array(
        [
            low if (scores == low).sum() >= PILE else without_floor,
            high if (scores == high).sum() >= PILE else NO_END,
        ]
    )
