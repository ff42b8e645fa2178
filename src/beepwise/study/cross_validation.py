"""Cutting rounds into tasks, and putting their results together again."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from beepwise.execution.scheduler import Scheduler
from beepwise.execution.task import Task
from beepwise.outcomes.outcome import MetricAccumulator, Outcome
from beepwise.plans.pipeline import Pipeline
from beepwise.study.fold_task import Fit, FoldTask
from beepwise.study.study import Round, Study
from beepwise.validation.predictions import Predictions


@dataclass(frozen=True)
class Trial:
    """One pipeline in one round."""

    pipeline: str
    round: Round
    outcome: Outcome
    """The round's own, which may be shuffled."""
    fits: list[Fit]
    predictions: Predictions

    @classmethod
    def of_fits(cls, pipeline: str, study: Study, round: Round, fits: list[Fit]) -> Self:
        outcome, folds = study.split(round)
        scores, calls = outcome.no_scores(), np.zeros_like(outcome.values)
        for fold, fit in enumerate(fits):
            scores[folds == fold] = fit.get("scores", np.nan)
            calls[folds == fold] = fit.get("calls", 0)
        return cls(pipeline, round, outcome, fits, Predictions.of_one_repeat(scores, folds, calls))

    @property
    def is_whole(self) -> bool:
        """A round with a failed fold gets no score: its other folds alone would flatter or wrong it."""
        return all("failure" not in fit for fit in self.fits)

    def score(self) -> float:
        """The main metric, rounded so that equal scores tie."""
        return round(self.outcome.of_one_repeat(self.predictions), 12) if self.is_whole else np.nan


@dataclass(frozen=True)
class CrossValidator:
    study: Study
    scheduler: Scheduler

    def run(
        self,
        stage: str,
        rounds: Sequence[Round],
        pipelines: Sequence[Pipeline],
        also: Sequence[Task[Any]] = (),
    ) -> Iterator[Trial]:
        self.scheduler.complete(stage, [*also, *self.tasks(rounds, pipelines)])
        return (trial for round in rounds for trial in self.trials(round, pipelines))

    def tasks(self, rounds: Iterable[Round], pipelines: Sequence[Pipeline]) -> list[FoldTask]:
        groups = _by_table(pipelines)
        return [
            FoldTask(round, fold, group)
            for round in rounds
            for fold in self.study.split(round).fold_numbers
            for group in groups
        ]

    def trials(self, round: Round, pipelines: Sequence[Pipeline]) -> Iterator[Trial]:
        """From the saved results of a round that was run with the same pipelines."""
        for group in _by_table(pipelines):
            by_fold = [self.scheduler.store.load(task) for task in self.tasks([round], group)]
            for name in by_fold[0]:
                yield Trial.of_fits(name, self.study, round, [fits[name] for fits in by_fold])

    def scores(self, round: Round, pipelines: Sequence[Pipeline]) -> dict[str, float]:
        """Of those pipelines that did not fail in a round that was run."""
        return {trial.pipeline: trial.score() for trial in self.trials(round, pipelines) if trial.is_whole}

    def metrics(
        self, stage: str, rounds: Sequence[Round], pipelines: Sequence[Pipeline]
    ) -> dict[Pipeline, MetricAccumulator]:
        """Run the rounds, as repeats of each other."""
        found = {pipeline.name: self.study.outcome.accumulator() for pipeline in pipelines}
        for trial in self.run(stage, rounds, pipelines):
            if trial.is_whole:
                found[trial.pipeline].add(trial.predictions, trial.round.repeat)
        return {pipeline: found[pipeline.name] for pipeline in pipelines}


def _by_table(pipelines: Sequence[Pipeline]) -> list[tuple[Pipeline, ...]]:
    """Pipelines share steps only where they share a table."""
    tables = dict.fromkeys(pipeline.table for pipeline in pipelines)
    return [tuple(pipeline for pipeline in pipelines if pipeline.table == table) for table in tables]
