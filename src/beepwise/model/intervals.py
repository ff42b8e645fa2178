"""Where a new person's observed score will lie, from the errors of cross-validation.

This is conformal prediction with scaled errors. Errors above and below the prediction each get a usual size, which
follows the prediction, and one factor widens both until they hold enough of the training people.
"""

import math
from typing import Self

import numpy as np
from pydantic import Field, NonNegativeFloat
from scipy.special import betainc, ndtri
from sklearn.linear_model import GammaRegressor

from beepwise.arrays import Floats
from beepwise.diary.diary import SMALLEST_GROUP
from beepwise.learners.tuning.folds import held_out_rows
from beepwise.model.parts import Plain
from beepwise.validation.bins import equal_bins

COVERAGE = 0.95
MOST_POINTS = 20
FOLDS = 10
PEOPLE_FOR_A_TREND = 3
"""With so many errors on one side, their size follows the prediction half as much as it seems to."""


class PredictionInterval(Plain):
    """How far it reaches `below` and `above` each of some `predicted` scores, and in between them."""

    predicted: list[float] = Field(min_length=1)
    """Each is a mean of five people or more."""
    below: list[NonNegativeFloat]
    above: list[NonNegativeFloat]
    ends: tuple[float, float]
    """The floor and the ceiling."""

    @classmethod
    def from_errors(cls, predicted: Floats, observed: Floats, ends: tuple[float, float]) -> Self:
        """From out-of-fold predictions, with one row a repeat."""
        count = min(len(observed) // SMALLEST_GROUP, MOST_POINTS)
        points = np.array(
            [np.take_along_axis(predicted, rows, axis=1).mean() for rows in equal_bins(predicted, count)]
        )
        # Normal scores, so that a few extreme predictions do not set the trend.
        places = ndtri((np.arange(count) + 0.5) / count)
        errors, place = observed - predicted, np.interp(predicted, points, places)
        below, above = (_usual_sizes(side * errors, place, places) for side in (-1, 1))
        factor = _conformal_quantile(_scaled(errors, place))
        return cls(
            predicted=points.tolist(),
            below=_rounded(factor * below),
            above=_rounded(factor * above),
            ends=ends,
        )

    def around(self, predicted: Floats) -> tuple[Floats, Floats]:
        low = predicted - np.interp(predicted, self.predicted, self.below)
        high = predicted + np.interp(predicted, self.predicted, self.above)
        return low.clip(*self.ends), high.clip(*self.ends)


def _scaled(errors: Floats, place: Floats) -> Floats:
    """Each error over its usual size. That is learned without the person, as it will be for a new one."""
    fold, scaled = place.mean(axis=0).argsort().argsort() % FOLDS, np.empty_like(errors)
    for held_out in held_out_rows(fold):
        by_side = [
            side
            * errors[:, held_out]
            / _usual_sizes(side * errors[:, ~held_out], place[:, ~held_out], place[:, held_out])
            for side in (-1, 1)
        ]
        scaled[:, held_out] = np.maximum(*by_side)
    return scaled


def _usual_sizes(errors: Floats, place: Floats, at: Floats) -> Floats:
    """The mean of the positive errors `at` some places, from a line in its logarithm."""
    unit = np.abs(errors).mean() or 1e-9
    counts = errors > 1e-9 * unit
    if (people := counts.sum() / len(errors)) < SMALLEST_GROUP:
        return np.full(at.shape, unit)
    line = GammaRegressor(alpha=PEOPLE_FOR_A_TREND / people).fit(place[counts, None], errors[counts] / unit)
    return np.asarray(unit * line.predict(at.reshape(-1, 1)).reshape(at.shape))


def _conformal_quantile(scaled: Floats) -> float:
    """At the rank that a new person stays under often enough, which is further out among few people.

    The error of that rank is one person's, so this takes Harrell and Davis's weighted mean of those around it.
    """
    people = scaled.shape[1]
    rank = min(math.ceil((people + 1) * COVERAGE), people)
    weights = np.diff(betainc(rank, people + 1 - rank, np.linspace(0, 1, people + 1)))
    return float((np.sort(scaled, axis=1) @ weights).mean())


def _rounded(values: Floats) -> list[float]:
    return [float(f"{value:.3g}") for value in values]
