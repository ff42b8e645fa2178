"""95% intervals that reflect the sampling of people.

Each estimate is a sum of the people's contributions. Their spread, summed within families, gives the
variance that a fixed model would have on these people (for the AUC, DeLong's).
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, stdtrit

from beepwise.arrays import Bools, Floats, Ints

# In cross-validation everyone also trains the models that score the others, which up to doubles the variance.
CROSS_VALIDATED = 2.0


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Sample:
    """The people behind an estimate."""

    is_case: Bools
    family: Ints | None = None
    inflation: float = CROSS_VALIDATED

    def contributions(self, values: Floats, among: Bools) -> Floats:
        """Each person's pull on the mean of `values` among some people."""
        count = int(among.sum())
        return np.where(among, (values - values[among].mean()) / np.sqrt(count * max(count - 1, 1)), 0.0)

    def auc_contributions(self, placements: Floats) -> Floats:
        return self.contributions(placements, self.is_case) + self.contributions(placements, ~self.is_case)

    def variance(self, contributions: Floats) -> float:
        units = contributions if self.family is None else np.bincount(self.family, contributions)
        return float(self.inflation * units @ units)

    def units(self, among: Bools) -> int:
        """How many independent people or families there are among some people."""
        return int(among.sum()) if self.family is None else len(np.unique(self.family[among]))

    @property
    def quantile(self) -> float:
        return float(stdtrit(max(self.units(np.ones_like(self.is_case)) - 2, 1), 0.975))

    def around(self, value: float, contributions: Floats, limit: float = np.inf) -> Estimate:
        """A symmetric interval, kept within -limit and limit."""
        margin = self.quantile * self.variance(contributions) ** 0.5
        return Estimate(float(value), float(max(value - margin, -limit)), float(min(value + margin, limit)))

    def share(self, value: float, contributions: Floats, units: int) -> Estimate:
        """An interval on the logit scale, for a value between 0 and 1 that rests on so many units."""
        spread = self.variance(contributions) ** 0.5
        if spread < 1e-12 or not 1e-12 < value < 1 - 1e-12:
            # No spread says nothing about the next sample: fall back on Wilson's interval for a count.
            return _wilson(value, units / self.inflation, self.quantile)
        margin = self.quantile * spread / (value * (1 - value))
        return Estimate(
            float(value), float(expit(logit(value) - margin)), float(expit(logit(value) + margin))
        )

    def auc(self, value: float, placements: Floats) -> Estimate:
        smaller_class = min(self.units(self.is_case), self.units(~self.is_case))
        return self.share(value, self.auc_contributions(placements), smaller_class)


def _wilson(value: float, count: float, quantile: float) -> Estimate:
    weight = quantile**2 / count
    centre = (value + weight / 2) / (1 + weight)
    margin = (max(value * (1 - value), 0) * weight + weight**2 / 4) ** 0.5 / (1 + weight)
    return Estimate(float(value), float(max(centre - margin, 0.0)), float(min(centre + margin, 1.0)))
