"""The probability from which a person is called a case."""

import numpy as np

from beepwise.arrays import Bools, Floats
from beepwise.validation.intervals import CROSS_VALIDATED

# Of Chernoff's distribution: the place where Brownian motion plus the parabola t ** 2 is lowest.
CHERNOFF_VARIANCE = 0.2636


def closest_top_left(probability: Floats, is_case: Bools) -> float:
    """The cut-off whose ROC point lies closest to the top left; of equals the most balanced, then the lowest.

    It lies midway between two scores. People at or above it are called cases.
    """
    levels, level = np.unique(probability, return_inverse=True)
    cases, controls = np.bincount(level, is_case), np.bincount(level, ~is_case)
    missed = (cases.cumsum() - cases) / cases.sum()
    false_alarms = 1 - (controls.cumsum() - controls) / controls.sum()
    distance, imbalance = missed**2 + false_alarms**2, np.abs(missed - false_alarms)
    best = np.lexsort((imbalance.round(12), distance.round(12)))[0]
    return float((levels[best - 1] + levels[best]) / 2) if best else 0.0


def cutoff_variance(error_rate: float, cases: int, controls: int) -> float:
    """How much `closest_top_left` varies between fits, in the log-odds of being called a case.

    Along the ROC curve, the squared distance to the corner is a parabola plus the random walk of the sample.
    Its lowest point settles only with the cube root of the sample's size, and least where the curve is flat.
    The curve is taken as that of two logistic distributions, with this mean of the two classes' error rates.
    """
    error = min(error_rate, 0.5)
    if error <= 0:
        return 0.0
    # The scores that place the cut-off are cross-validated themselves.
    walk = CROSS_VALIDATED * 4 * error**2 * (1 / cases + 1 / controls)
    curvature = (4 - 6 * error) / (1 - error)
    return float(CHERNOFF_VARIANCE * (walk / curvature**2) ** (2 / 3) / (error * (1 - error)) ** 2)
