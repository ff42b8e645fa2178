"""What a study needs to know of the thing that it predicts. Each kind of outcome is a subclass."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from beepwise.arrays import Bools, Floats, Ints
from beepwise.records import UNKNOWN, Estimate, Record
from beepwise.validation.intervals import Sample, Statistic
from beepwise.validation.predictions import Predictions


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    chance: float | None = None
    """What predictions score that know nothing, if that is the same in every sample."""

    def beats_chance(self, estimate: Estimate) -> bool:
        return self.chance is not None and estimate.low > self.chance


@dataclass(frozen=True, eq=False)
class Outcome(ABC):
    values: NDArray[Any]
    """One for each person."""
    sample: Sample

    metrics: ClassVar[tuple[Metric, ...]]

    @property
    def metric(self) -> Metric:
        """The one that ranks pipelines. Higher is better."""
        return self.metrics[0]

    def among(self, rows: Ints | Bools) -> Self:
        return replace(self, values=self.values[rows], sample=self.sample.among(rows))

    @property
    @abstractmethod
    def strata(self) -> Bools:
        """What every fold should hold in like shares."""

    @property
    @abstractmethod
    def groups(self) -> dict[str, Bools]:
        """The groups whose people are counted and described, by their name in a summary."""

    def counts(self, among: Bools | slice = slice(None)) -> dict[str, int]:
        return {name: int(members[among].sum()) for name, members in self.groups.items()}

    @abstractmethod
    def check_size(self, folds: int) -> None:
        """Refuse a sample that is too small for a study."""

    @abstractmethod
    def scores(self, model: Any, features: Any) -> Floats:
        """What a fitted model says of some people."""

    @abstractmethod
    def calls(self, scores: Floats, reference: Floats) -> NDArray[Any]:
        """Others' scores as predictions, by the rule that suits the `reference` scores of these people."""

    @abstractmethod
    def prediction_columns(self, scores: Floats, calls: NDArray[Any]) -> dict[str, NDArray[Any]]:
        """The outcome, and then what was predicted, under their names in a file."""

    @abstractmethod
    def accumulator(self) -> "MetricAccumulator": ...

    @abstractmethod
    def mean_over_folds(self, predictions: Predictions) -> float:
        """The main metric of one repeat, quickly and without an interval."""

    @abstractmethod
    def within(self, predictions: Predictions, group: Ints) -> Statistic | None:
        """The main metric if only people of one group, such as a site, are compared. Group -1 is left out.

        With everyone in one group, it is the accumulator's.
        """

    @abstractmethod
    def interval(self, statistic: Statistic | None) -> Estimate:
        """For a value of the main metric."""

    @abstractmethod
    def in_subgroup(self, predictions: Predictions, among: Bools) -> dict[str, Estimate]:
        """The metrics that are reported for a part of the people."""

    @abstractmethod
    def assess(self, predictions: Predictions, prevalence: float | None) -> Record:
        """A closer look at the headline's predictions. Its fields are sections of the summary."""


class MetricAccumulator(ABC):
    """One pipeline's performance, gathered repeat by repeat without keeping its predictions."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.repeats: list[int] = []
        self.by_repeat: dict[str, list[float]] = {metric.name: [] for metric in outcome.metrics}

    def add(self, predictions: Predictions, repeat: int = 0) -> None:
        """Count one whole repeat, which has that number."""
        self.repeats.append(repeat)
        for name, value in self._count(predictions).items():
            self.by_repeat[name].append(float(value))

    @abstractmethod
    def _count(self, predictions: Predictions) -> dict[str, Any]:
        """Add up what the intervals need, and give the repeat's metrics."""

    @abstractmethod
    def statistic(self) -> Statistic:
        """The main metric over all repeats."""

    @abstractmethod
    def _other_estimates(self) -> dict[str, Estimate]: ...

    @abstractmethod
    def curves(self) -> dict[str, Floats]:
        """What the report draws of a leading pipeline."""

    def estimate(self) -> Estimate:
        """Of the main metric."""
        return self.outcome.interval(self.statistic() if self.repeats else None)

    def main(self) -> dict[str, Estimate]:
        """The same, by its name."""
        return {self.outcome.metric.name: self.estimate()}

    def estimates(self) -> dict[str, Estimate]:
        """Each metric's mean over the repeats, with its interval."""
        return (
            self.main() | self._other_estimates() if self.repeats else dict.fromkeys(self.by_repeat, UNKNOWN)
        )

    def lead_over(self, other: "MetricAccumulator") -> Estimate:
        """The difference in the main metric, paired by person and over the repeats that both have."""
        if not (shared := sorted({*self.repeats} & {*other.repeats})):
            return UNKNOWN
        return self.outcome.sample.symmetric_interval(self._in(shared) - other._in(shared), limit=1)

    def _in(self, repeats: list[int]) -> Statistic:
        """People's contributions stay those of all repeats, since only their sum is kept."""
        of_repeat = dict(zip(self.repeats, self.by_repeat[self.outcome.metric.name], strict=True))
        values = [of_repeat[repeat] for repeat in repeats]
        return replace(self.statistic(), value=float(np.mean(values)), by_repeat=values)
