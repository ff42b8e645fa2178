"""95% intervals that reflect the sampling of people.

Each estimate is, to first order, a sum of the people's contributions. Their spread, summed within families,
gives the variance that a fixed model would have on such people (for the AUC, DeLong's).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from beepwise.arrays import Bools, Floats, Ints

# In cross-validation everyone also trains the models that score the others, which up to doubles the variance.
CROSS_VALIDATED = 2.0
# With enough repeats, their spread shows how much of that doubling a pipeline needs: little if it is stable.
ENOUGH_REPEATS = 5
IF_STABLE = 1.25
WEIGHT_OF_REPEATS = 2.0
WEIGHT_IN_DIFFERENCES = 1.25
# By Hanley and McNeil's variance, an AUC is as precise as a count of up to three times the smaller class.
AUC_WORTH = 3.0


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def named(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


UNKNOWN = Estimate(np.nan, np.nan, np.nan)


@dataclass(frozen=True)
class Score:
    """A value, each person's pull on it, and the most independent observations that it can be worth."""

    value: float
    contributions: Floats
    units: float
    by_repeat: Sequence[float] = ()
    weight_of_repeats: float = WEIGHT_OF_REPEATS

    def __sub__(self, other: "Score") -> "Score":
        """Scores that both list their repeats must list the same ones."""
        contributions = self.contributions - other.contributions
        pairs = zip(self.by_repeat, other.by_repeat, strict=True) if other.by_repeat else ()
        by_repeat = [ours - theirs for ours, theirs in pairs]
        return Score(
            self.value - other.value,
            contributions,
            min(self.units, other.units),
            by_repeat,
            WEIGHT_IN_DIFFERENCES,
        )


@dataclass(frozen=True)
class Sample:
    """The people behind an estimate."""

    is_case: Bools
    family: Ints | None = None
    inflation: float = CROSS_VALIDATED

    def units(self, among: Bools) -> int:
        return int(among.sum()) if self.family is None else len(np.unique(self.family[among]))

    @cached_property
    def quantile(self) -> float:
        return float(stdtrit(max(self.units(np.ones_like(self.is_case)) - 2, 1), 0.975))

    def mean(self, values: Floats, among: Bools) -> Score:
        count, value = int(among.sum()), float(values[among].mean())
        contributions = np.where(among, (values - value) / np.sqrt(count * max(count - 1, 1)), 0.0)
        return Score(value, contributions, self.units(among))

    def auc(self, by_repeat: Sequence[float], placements: Floats) -> Score:
        cases, controls = self.mean(placements, self.is_case), self.mean(placements, ~self.is_case)
        contributions = cases.contributions + controls.contributions
        return Score(
            float(np.mean(by_repeat)), contributions, AUC_WORTH * min(cases.units, controls.units), by_repeat
        )

    def margin(self, score: Score) -> float:
        pulls = score.contributions if self.family is None else np.bincount(self.family, score.contributions)
        variance = self.inflation * (pulls**2).sum()
        if len(score.by_repeat) >= ENOUGH_REPEATS:
            variance = IF_STABLE * (pulls**2).sum() + score.weight_of_repeats * np.var(
                score.by_repeat, ddof=1
            )
        return float(self.quantile * np.sqrt(variance))

    def around(self, score: Score, limit: float = np.inf) -> Estimate:
        """A symmetric interval, kept within -limit and limit."""
        margin = self.margin(score)
        return Estimate(score.value, max(score.value - margin, -limit), min(score.value + margin, limit))

    def share(self, score: Score | None) -> Estimate:
        """For a value between 0 and 1: Wilson's interval, at the count that would have this variance."""
        if score is None:
            return UNKNOWN
        variance = (self.margin(score) / self.quantile) ** 2
        # Near 0 and 1 the spread vanishes, which says little about the next sample; the count is capped.
        count = score.value * (1 - score.value) / variance if variance > 1e-20 else np.inf
        return wilson(score.value, float(np.clip(count, 1, score.units)), self.quantile)


def wilson(value: float, count: float, quantile: float = 1.96) -> Estimate:
    weight = quantile**2 / count
    centre = (value + weight / 2) / (1 + weight)
    margin = (max(value * (1 - value), 0) * weight + weight**2 / 4) ** 0.5 / (1 + weight)
    return Estimate(value, min(max(centre - margin, 0.0), value), max(min(centre + margin, 1.0), value))
