"""95% intervals for the metrics of a score. Squared errors have long tails, so a few people can carry a variance."""

import numpy as np
from scipy.special import stdtrit

from beepwise.records import Estimate
from beepwise.validation.intervals import ENOUGH_REPEATS, Sample, Statistic

WEIGHT_OF_REPEATS = 3.0
FEWEST_DEGREES = 4
LEAST_NOISE = 1.0
"""A model that knows nothing still differs from fit to fit, by about this much R² over the number of people."""


def margin(sample: Sample, statistic: Statistic) -> float:
    """The fewer people carry the variance, the fewer degrees of freedom it has, after Satterthwaite."""
    squares = sample.pulls(statistic) ** 2
    variance = sample.inflation * squares.sum()
    if len(statistic.by_repeat) >= ENOUGH_REPEATS:
        variance = squares.sum() + WEIGHT_OF_REPEATS * np.var(statistic.by_repeat, ddof=1)
    degrees = len(squares) * squares.mean() ** 2 / spread if (spread := squares.var()) else np.inf
    return float(max(stdtrit(max(degrees, FEWEST_DEGREES), 0.975), sample.quantile) * np.sqrt(variance))


def margin_of_r2(sample: Sample, statistic: Statistic) -> float:
    """Also of a difference in R². Near-constant predictions leave the people no pull on it, but it is no surer."""
    is_fitted = sample.is_cross_validated and statistic.contributions.any()
    return float(
        np.hypot(margin(sample, statistic), is_fitted * sample.quantile * LEAST_NOISE / statistic.units)
    )


def r2_interval(sample: Sample, statistic: Statistic) -> Estimate:
    """Symmetric in the root of what is left unexplained, so that it never passes 1."""
    root = np.sqrt(1 - statistic.value)
    either_way = margin_of_r2(sample, statistic) / (2 * root) if root else 0.0
    return Estimate(
        statistic.value, float(1 - (root + either_way) ** 2), float(1 - max(root - either_way, 0) ** 2)
    )


def ratio_interval(value: float, margin: float) -> Estimate:
    """For a positive value."""
    factor = float(np.exp(min(margin / value, 20))) if value > 0 else 1.0
    return Estimate(value, value / factor, value * factor)


def correlation_interval(value: float, within_folds: float, margin: float) -> Estimate:
    """Symmetric in Fisher's z, around the pooled correlation and, if higher, that within the folds.

    A fold with high scores leaves low ones to train on. Where predictions hardly vary, that alone makes the pooled
    correlation negative.
    """
    centres = np.clip([value, max(value, within_folds)], -1 + 1e-12, 1 - 1e-12)
    low, high = np.tanh(np.arctanh(centres) + np.array([-1, 1]) * margin / (1 - centres**2))
    return Estimate(value, min(float(low), value), max(float(high), value))
