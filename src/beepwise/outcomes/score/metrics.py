"""What the prediction of a number scores."""

from collections.abc import Sequence

import numpy as np

from beepwise.arrays import Floats, Ints
from beepwise.outcomes.outcome import Metric
from beepwise.validation.intervals import Statistic

METRICS = (
    Metric("r2", "R²", chance=0.0, near_chance=0.03),
    Metric("mae", "MAE"),
    Metric("rmse", "RMSE"),
    Metric("r", "Correlation", chance=0.0),
)


def off_the_mode(values: Floats) -> int:
    """How many people do not have the most common value."""
    return len(values) - int(np.unique(values, return_counts=True)[1].max(initial=0))


def departures(values: Floats, group: Ints) -> Floats:
    """Of each value from its group's mean."""
    cell = np.unique(group, return_inverse=True)[1]
    return np.asarray(values - (np.bincount(cell, values) / np.bincount(cell))[cell])


def explained(errors: Floats, squares: Floats, by_repeat: Sequence[float] | Floats, units: int) -> Statistic:
    """R², from each person's squared error and squared departure from the mean, and each repeat's summed errors."""
    total = squares.sum()
    left = float(errors.sum() / total)
    return Statistic(
        1 - left, (left * squares - errors) / total, units, list(1 - np.array(by_repeat) / total)
    )
