"""One gentle curve, for effects and predictions that are not quite straight."""

import numpy as np

from beepwise.arrays import Floats

BEND = ".bend"
"""The ending of the name of a column that holds a bend."""
BY_SKEW, DOUBT = 0.6, 0.5
"""The prior mean of the bend's weight for each unit of skewness, and its prior SD. See `skew_bend`."""
STRAIGHT = np.array([0.0, 1.0, 0.0, 0.0, 0.0])


def bend(standardised: Floats) -> Floats:
    """Like a square near the mean, but straight far from it, so that an extreme person cannot run away."""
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
    level, slope = bend(standard).mean(), (bend(standard) * standard).mean()
    shape = bend(standard) - level - slope * standard
    unit, skewness = spread**2 / total, (((observed - observed.mean()) / total) ** 3).mean()
    penalty = errors.var() / (DOUBT * unit) ** 2 + 1e-9
    weight = (shape @ errors + penalty * BY_SKEW * skewness * unit) / (shape @ shape + penalty)
    return np.array([centre, spread, weight, level, slope])


def with_bend(predicted: Floats, curve: Floats) -> Floats:
    """Predictions with a bend added, which leaves their mean and slope in the training rows alone."""
    centre, spread, weight, level, slope = curve
    standard = (predicted - centre) / spread
    return np.asarray(predicted + weight * (bend(standard) - level - slope * standard))
