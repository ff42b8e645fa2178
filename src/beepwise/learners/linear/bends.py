"""Gentle curves, for effects and predictions that are not quite straight."""

import numpy as np

from beepwise.arrays import Floats

BEND = ".bend"
"""The ending of the name of a column that holds a bend."""
BUMPS, BUMP_WIDTH = np.array([-1.0, 0.0, 1.0]), 0.8
BY_SKEW, DOUBT = 0.6, 0.5
"""The prior mean of the bend's weight for each unit of skewness, and its prior SD. See `skew_bend`."""
STRAIGHT = np.array([0.0, 1.0, 0.0, 0.0, 0.0])


def bends(standardised: Floats) -> Floats:
    """For each column, a bump at each of `BUMPS`. They fade far from the mean, so no extreme person steers them."""
    distances = (standardised[:, :, None] - BUMPS) / BUMP_WIDTH
    return np.asarray(np.exp(-(distances**2) / 2)).reshape(len(standardised), -1)


def _rise(standardised: Floats) -> Floats:
    """For a prediction: like a square near the mean, and straight far from it."""
    return np.hypot(1, standardised)


def skew_bend(predicted: Floats, observed: Floats) -> Floats:
    """The curve for `with_bend`, from out-of-sample predictions of one output. Several outputs stay as they are.

    A score with a floor and a long tail rises ever faster with whatever predicts it, by an amount that goes with its
    skewness and with the predictions' variance. That is the prior, which the errors then update.
    """
    centre, spread, total = predicted.mean(), predicted.std(), observed.std()
    if observed.shape[1] > 1 or spread <= 1e-9 * total or total == 0:
        return STRAIGHT
    standard, errors = (predicted[:, 0] - centre) / spread, (observed - predicted)[:, 0]
    level, slope = _rise(standard).mean(), (_rise(standard) * standard).mean()
    shape = _rise(standard) - level - slope * standard
    unit, skewness = spread**2 / total, (((observed - observed.mean()) / total) ** 3).mean()
    penalty = errors.var() / (DOUBT * unit) ** 2 + 1e-9
    weight = (shape @ errors + penalty * BY_SKEW * skewness * unit) / (shape @ shape + penalty)
    return np.array([centre, spread, weight, level, slope])


def with_bend(predicted: Floats, curve: Floats) -> Floats:
    """Predictions with a bend added, which leaves their mean and slope in the training rows alone."""
    centre, spread, weight, level, slope = curve
    standard = (predicted - centre) / spread
    return np.asarray(predicted + weight * (_rise(standard) - level - slope * standard))
