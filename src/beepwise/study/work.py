"""Cutting rounds into tasks, getting them done, and putting their pieces together again."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.auc import mean_fold_auc
from beepwise.study.executor import Executor
from beepwise.study.pieces import Pieces
from beepwise.study.pipeline import Pipeline
from beepwise.study.progress import Progress
from beepwise.study.study import Round, Study
from beepwise.study.task import Fit, FoldTask, Task


@dataclass(frozen=True)
class Predictions:
    """One pipeline's out-of-fold predictions in one round."""

    pipeline: str
    round: Round
    folds: Ints
    is_case: Bools
    fits: list[Fit]
    probability: Floats
    predicted_case: Bools

    @classmethod
    def gather(cls, pipeline: str, study: Study, round: Round, fits: list[Fit]) -> "Predictions":
        is_case, folds = study.split(round)
        probability, predicted = np.full(len(folds), np.nan), np.zeros(len(folds), dtype=bool)
        for fold, fit in enumerate(fits):
            probability[folds == fold] = fit.get("probability", np.nan)
            predicted[folds == fold] = fit.get("predicted_case", False)
        return cls(pipeline, round, folds, is_case, fits, probability, predicted)

    @property
    def is_whole(self) -> bool:
        return all("failure" not in fit for fit in self.fits)

    def auc(self) -> float:
        """Rounded, so that equal scores tie."""
        rows = self.folds >= 0
        return round(
            float(mean_fold_auc(self.probability[None, rows], self.is_case[rows], self.folds[rows])[0]), 12
        )


@dataclass(frozen=True)
class Work:
    study: Study
    pieces: Pieces
    executor: Executor
    progress: Progress

    def tasks(self, rounds: Iterable[Round], pipelines: Sequence[Pipeline]) -> list[Task]:
        groups = _by_table(pipelines)
        return [
            FoldTask(round, fold, group)
            for round in rounds
            for fold in range(self.study.split(round).folds.max() + 1)
            for group in groups
        ]

    def run(
        self, label: str, rounds: Sequence[Round], pipelines: Sequence[Pipeline], also: Sequence[Task] = ()
    ) -> Iterator[Predictions]:
        self.complete(label, [*also, *self.tasks(rounds, pipelines)])
        return (found for round in rounds for found in self.predictions(round, pipelines))

    def complete(self, label: str, tasks: Sequence[Task]) -> None:
        """Run and save those tasks that are not saved yet."""
        open_tasks = [task for task in tasks if not self.pieces.has(task)]
        if not open_tasks:
            return
        if len(open_tasks) < len(tasks):
            self.progress.say(
                f"{label}: {len(tasks) - len(open_tasks)} of {len(tasks)} tasks were done before."
            )
        self.progress.start(label, sum(task.size for task in open_tasks))
        for task, result in self.executor.results(open_tasks):
            self.pieces.save(task, result)
            self.progress.advance(task.size)

    def predictions(self, round: Round, pipelines: Sequence[Pipeline]) -> Iterator[Predictions]:
        """The saved predictions of a round that was completed with the same pipelines."""
        for group in _by_table(pipelines):
            pieces = [self.pieces.load(task) for task in self.tasks([round], group)]
            for name in pieces[0]:
                yield Predictions.gather(name, self.study, round, [fits[name] for fits in pieces])


def _by_table(pipelines: Sequence[Pipeline]) -> list[tuple[Pipeline, ...]]:
    """Pipelines share steps only where they share a table."""
    tables = dict.fromkeys(pipeline.table for pipeline in pipelines)
    return [tuple(pipeline for pipeline in pipelines if pipeline.table == table) for table in tables]
