"""What a study needs to know of the thing that it predicts. Each kind of outcome is a subclass."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary.diary import Diary
from beepwise.learners.tuning.folds import stratified_folds
from beepwise.problems import DiaryError, Fix
from beepwise.records import UNKNOWN, Estimate, Record
from beepwise.validation.intervals import Sample, Statistic, wilson_error
from beepwise.validation.predictions import Predictions

SMALLEST_CLASS = 10


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    chance: float | None = None
    """What predictions score that know nothing, if that is the same in every sample."""
    near_chance: float = 0.0
    """A value less than this above chance is of no use."""
    is_share: bool = False
    """Whether it lies between 0 and 1, and has Wilson's interval."""

    def beats_chance(self, estimate: Estimate) -> bool:
        return self.chance is not None and estimate.low > self.chance

    def standard_error(self, estimate: Estimate) -> float:
        return wilson_error(estimate) if self.is_share else (estimate.high - estimate.low) / (2 * 1.96)


@dataclass(frozen=True, eq=False)
class Outcome(ABC):
    """What is not abstract suits groups. A score overrides it."""

    values: NDArray[Any]
    """One for each person."""
    sample: Sample
    labels: tuple[str, ...] = ()
    baseline: Floats | None = None
    """The earlier score that the diaries have to add to. It stays with its person's value in every shuffle."""
    metrics: ClassVar[tuple[Metric, ...]]
    has_cutoff: ClassVar[bool] = False
    """Whether `calls` needs a reference: scores of people whom the model had not seen."""

    @classmethod
    @abstractmethod
    def values_in(cls, diary: Diary) -> NDArray[Any]: ...

    @classmethod
    @abstractmethod
    def estimator(cls, model: Any, *, beside_baseline: bool) -> Any:
        """What is fitted to the values, given a model from the catalogue. A baseline is its last column."""

    @classmethod
    @abstractmethod
    def scores(cls, model: Any, features: Any) -> Floats:
        """What a fitted estimator says of some people, with one row each."""

    @property
    def metric(self) -> Metric:
        """The one that ranks pipelines. Higher is better."""
        return self.metrics[0]

    def among(self, rows: Ints | Bools) -> Self:
        return replace(self.dealt(rows), sample=self.sample.among(rows))

    def dealt(self, rows: Ints | Bools) -> Self:
        """With the values of these rows in place of each person's own."""
        return replace(
            self, values=self.values[rows], baseline=None if self.baseline is None else self.baseline[rows]
        )

    def folds(self, count: int, rng: np.random.Generator) -> Ints:
        """Each person's fold. Folds are alike in the outcome, and keep relatives together."""
        return stratified_folds(self.values, count, rng, self.sample.family)

    @property
    @abstractmethod
    def groups(self) -> dict[str, Bools]:
        """The groups whose people are counted and described, by their name in a summary."""

    @property
    @abstractmethod
    def as_columns(self) -> Floats:
        """The values as the target of a linear regression."""

    def sizes(self, among: Bools | slice = slice(None)) -> dict[str, int]:
        return {name: int(members[among].sum()) for name, members in self.groups.items()}

    @abstractmethod
    def counts(self, among: Bools | slice = slice(None)) -> dict[str, Any]:
        """The fields of `Counts` that this kind has."""

    def check_size(self, folds: int) -> None:
        """Refuse a sample that is too small for a study."""
        needed = max(SMALLEST_CLASS, 2 * folds)
        for label, members in zip(self.labels, self.groups.values(), strict=True):
            if (count := self.sample.units(members)) < needed:
                raise DiaryError(
                    "too-few-people",
                    f'Too few {self.sample.unit_name}: "{label}" has {count} with answers, and a study with '
                    f"{folds} folds needs at least {needed} in each class.",
                    *self._without(label),
                    value=count,
                )

    def _without(self, label: str) -> list[Fix]:
        rest = [each for each in self.labels if each != label]
        return [Fix("groups", ",".join(rest), when="To leave that group out")] if len(rest) > 2 else []

    def no_scores(self) -> Floats:
        """NaN for everyone, in the shape of `scores`."""
        return np.full(len(self.values), np.nan)

    @abstractmethod
    def calls(self, scores: Floats, reference: Floats) -> NDArray[Any]:
        """Others' scores as predictions, by the rule that suits these people and their `reference` scores."""

    @abstractmethod
    def prediction_columns(self, scores: Floats, calls: NDArray[Any]) -> dict[str, NDArray[Any]]:
        """The outcome, and then what was predicted, under their names in a file."""

    @abstractmethod
    def accumulator(self) -> "MetricAccumulator": ...

    def accumulated(self, predictions: Predictions) -> "MetricAccumulator":
        metrics = self.accumulator()
        for repeat, (scores, calls, folds) in enumerate(predictions.by_repeat()):
            metrics.add(Predictions.of_one_repeat(scores, folds, calls), repeat)
        return metrics

    @abstractmethod
    def of_one_repeat(self, predictions: Predictions) -> float:
        """The main metric of one repeat, quickly and without an interval."""

    @abstractmethod
    def within(self, predictions: Predictions, group: Ints) -> Statistic | None:
        """The main metric if only people of one group, such as a site, are compared. Group -1 is left out."""

    def interval(self, statistic: Statistic | None) -> Estimate:
        """For a value of the main metric."""
        return self.sample.proportion_interval(statistic)

    def difference(self, statistic: Statistic) -> Estimate:
        """For a difference in the main metric."""
        return self.sample.symmetric_interval(statistic, limit=1)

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

    def curves(self) -> dict[str, Floats]:
        """What the report draws of a leading pipeline."""
        return {}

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
        return self.outcome.difference(self._in(shared) - other._in(shared))

    def _in(self, repeats: list[int]) -> Statistic:
        """People's contributions stay those of all repeats, since only their sum is kept."""
        of_repeat = dict(zip(self.repeats, self.by_repeat[self.outcome.metric.name], strict=True))
        values = [of_repeat[repeat] for repeat in repeats]
        return replace(self.statistic(), value=float(np.mean(values)), by_repeat=values)
