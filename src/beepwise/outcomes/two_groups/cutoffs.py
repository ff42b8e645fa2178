"""The probability from which a person is called a case."""

import numpy as np

from beepwise.arrays import Bools, Floats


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
