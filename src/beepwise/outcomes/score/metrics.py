"""What the prediction of a number scores, and how sure that is."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from beepwise.arrays import Floats
from beepwise.outcomes.outcome import Metric
from beepwise.records import Estimate
from beepwise.validation.intervals import Sample, Statistic

METRICS = (
    Metric("r2", "R²", chance=0.0, near_chance=0.03),
    Metric("mae", "MAE"),
    Metric("rmse", "RMSE"),
    Metric("r", "Correlation", chance=0.0),
)
LEAST_NOISE = 1.5
"""A model that knows nothing still differs from fit to fit, by about this much R² over the number of people."""


def off_the_mode(values: Floats) -> int:
    """How many people do not have the most common value."""
    return len(values) - int(np.unique(values, return_counts=True)[1].max(initial=0))


def explained(
    errors: Floats, departures: Floats, by_repeat: Sequence[float] | Floats, units: int
) -> Statistic:
    """R², from each person's squared error and squared departure from the mean, and each repeat's summed errors."""
    total = departures.sum()
    left = float(errors.sum() / total)
    return Statistic(
        1 - left, (left * departures - errors) / total, units, list(1 - np.array(by_repeat) / total)
    )


def with_least_noise(sample: Sample, statistic: Statistic) -> Statistic:
    """Near-constant predictions leave the people no pull on R², which would give it a point for an interval."""
    is_fitted = sample.is_cross_validated and (statistic.contributions.any() or statistic.value)
    return (
        replace(statistic, unseen_variance=(LEAST_NOISE / statistic.units) ** 2) if is_fitted else statistic
    )


def explained_interval(sample: Sample, statistic: Statistic) -> Estimate:
    """Symmetric in the log of what is left unexplained, so that it never passes 1."""
    left = ratio_interval(1 - statistic.value, sample.margin(with_least_noise(sample, statistic)))
    return Estimate(statistic.value, 1 - left.high, 1 - left.low)


def ratio_interval(value: float, margin: float) -> Estimate:
    """For a positive value."""
    factor = float(np.exp(min(margin / value, 20))) if value > 0 else 1.0
    return Estimate(value, value / factor, value * factor)


def correlation_interval(value: float, margin: float) -> Estimate:
    """Symmetric in Fisher's z."""
    inside = float(np.clip(value, -1 + 1e-12, 1 - 1e-12))
    low, high = np.tanh(np.arctanh(inside) + np.array([-1, 1]) * margin / (1 - inside**2))
    return Estimate(value, min(float(low), value), max(float(high), value))
