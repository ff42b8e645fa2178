"""95% intervals that reflect the sampling of people.

Each estimate is, to first order, a sum of the people's contributions. Their spread, summed within families,
gives the variance that a fixed model would have on such people (for the AUC, DeLong's).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import stdtrit

from beepwise.arrays import Bools, Floats, Ints
from beepwise.records import UNKNOWN, Estimate

# In cross-validation everyone also trains the models that score the others, which up to doubles the variance.
CROSS_VALIDATED = 2.0
# With enough repeats, their spread shows how much of that doubling a pipeline needs: little if it is stable.
ENOUGH_REPEATS = 5
IF_STABLE = 1.25
WEIGHT_OF_REPEATS = 2.0
WEIGHT_IN_DIFFERENCES = 1.25


@dataclass(frozen=True)
class Statistic:
    """A value, each person's pull on it, and the most independent observations that it can be worth."""

    value: float
    contributions: Floats
    units: float
    by_repeat: Sequence[float] = ()
    weight_of_repeats: float = WEIGHT_OF_REPEATS
    least_instability: float | None = None
    """The variance between fits that theory expects. A few repeats can miss it, and one cannot show it."""

    @classmethod
    def mean(cls, parts: Sequence[Self]) -> Self:
        """Of statistics that list the same repeats."""
        return cls(
            float(np.mean([each.value for each in parts])),
            np.mean([each.contributions for each in parts], axis=0),
            float(np.mean([each.units for each in parts])),
            list(np.mean([each.by_repeat for each in parts], axis=0)),
        )

    def __sub__(self, other: "Statistic") -> "Statistic":
        """Statistics that both list their repeats must list the same ones."""
        contributions = self.contributions - other.contributions
        pairs = zip(self.by_repeat, other.by_repeat, strict=True) if other.by_repeat else ()
        by_repeat = [ours - theirs for ours, theirs in pairs]
        return Statistic(
            self.value - other.value,
            contributions,
            min(self.units, other.units),
            by_repeat,
            WEIGHT_IN_DIFFERENCES,
        )


@dataclass(frozen=True)
class Sample:
    """The people behind an estimate."""

    size: int
    family: Ints | None = None
    inflation: float = CROSS_VALIDATED

    @property
    def is_cross_validated(self) -> bool:
        return self.inflation > 1

    @property
    def everyone(self) -> Bools:
        return np.ones(self.size, dtype=bool)

    def among(self, rows: Ints | Bools) -> Self:
        return replace(
            self, size=len(self.everyone[rows]), family=None if self.family is None else self.family[rows]
        )

    @property
    def unit_name(self) -> str:
        return "people" if self.family is None else "families"

    def units(self, among: Bools) -> int:
        return int(among.sum()) if self.family is None else len(np.unique(self.family[among]))

    @cached_property
    def quantile(self) -> float:
        return float(stdtrit(max(self.units(self.everyone) - 2, 1), 0.975))

    def mean(self, values: Floats, among: Bools) -> Statistic:
        count, value = int(among.sum()), float(values[among].mean())
        contributions = np.where(among, (values - value) / np.sqrt(count * max(count - 1, 1)), 0.0)
        return Statistic(value, contributions, self.units(among))

    def pulls(self, statistic: Statistic) -> Floats:
        """Of each independent unit: a person, or a family."""
        contributions = statistic.contributions
        return np.asarray(contributions if self.family is None else np.bincount(self.family, contributions))

    def margin(self, statistic: Statistic) -> float:
        if_fixed = (self.pulls(statistic) ** 2).sum()
        instability = [] if statistic.least_instability is None else [statistic.least_instability]
        if len(statistic.by_repeat) >= ENOUGH_REPEATS:
            instability.append(statistic.weight_of_repeats * float(np.var(statistic.by_repeat, ddof=1)))
        variance = IF_STABLE * if_fixed + max(instability) if instability else self.inflation * if_fixed
        return float(self.quantile * np.sqrt(variance))

    def symmetric_interval(self, statistic: Statistic, limit: float = np.inf) -> Estimate:
        """Kept within -limit and limit."""
        margin = self.margin(statistic)
        return Estimate(
            statistic.value, max(statistic.value - margin, -limit), min(statistic.value + margin, limit)
        )

    def proportion_interval(self, statistic: Statistic | None) -> Estimate:
        """For a value between 0 and 1: Wilson's interval, at the count that would have this variance."""
        if statistic is None:
            return UNKNOWN
        variance = (self.margin(statistic) / self.quantile) ** 2
        # Near 0 and 1 the spread vanishes, which says little about the next sample; the count is capped.
        count = statistic.value * (1 - statistic.value) / variance if variance > 1e-20 else np.inf
        return wilson(statistic.value, float(np.clip(count, 1, statistic.units)), self.quantile)


def wilson(value: float, count: float, quantile: float = 1.96) -> Estimate:
    weight = quantile**2 / count
    centre = (value + weight / 2) / (1 + weight)
    margin = (max(value * (1 - value), 0) * weight + weight**2 / 4) ** 0.5 / (1 + weight)
    return Estimate(value, min(max(centre - margin, 0.0), value), max(min(centre + margin, 1.0), value))


def wilson_error(share: Estimate, quantile: float = 1.96) -> float:
    """The one behind a `wilson` interval, which is narrower than so many standard errors."""
    at_value, at_low, at_high = (np.sqrt(each * (1 - each)) for each in (share.value, share.low, share.high))
    return float(at_value * (share.high - share.low) / (quantile * (at_low + at_high)))
