"""Cutting rounds into tasks, getting them done, and putting their pieces together again."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.study.executor import Executor
from beepwise.study.pieces import Pieces
from beepwise.study.pipeline import Pipeline
from beepwise.study.progress import Progress
from beepwise.study.study import Round, Study
from beepwise.study.task import Fit, Task


@dataclass(frozen=True)
class Predictions:
    """One pipeline's out-of-fold predictions in one round."""

    pipeline: str
    round: Round
    folds: Ints
    fits: list[Fit]
    probability: Floats
    predicted_case: Bools

    @classmethod
    def gather(cls, pipeline: str, round: Round, folds: Ints, fits: list[Fit]) -> "Predictions":
        probability, predicted = np.full(len(folds), np.nan), np.zeros(len(folds), dtype=bool)
        for fold, fit in enumerate(fits):
            if "failure" not in fit:
                probability[folds == fold], predicted[folds == fold] = (
                    fit["probability"],
                    fit["predicted_case"],
                )
        return cls(pipeline, round, folds, fits, probability, predicted)

    @property
    def is_whole(self) -> bool:
        return all("failure" not in fit for fit in self.fits)


@dataclass(frozen=True)
class Work:
    study: Study
    pieces: Pieces
    executor: Executor
    progress: Progress

    def complete(self, label: str, rounds: Iterable[Round], pipelines: Sequence[Pipeline]) -> None:
        """Run and save those tasks of these rounds that are not saved yet."""
        groups = _by_table(pipelines)
        tasks = [
            task
            for round in rounds
            for fold in range(self.study.folds(round).max() + 1)
            for group in groups
            if not self.pieces.has(task := Task(round, fold, group))
        ]
        if tasks:
            self.progress.start(label, sum(len(task.pipelines) for task in tasks))
        for task, fits in self.executor(tasks):
            self.pieces.save(task, fits)
            self.progress.advance(len(task.pipelines))

    def predictions(self, round: Round, pipelines: Sequence[Pipeline]) -> Iterator[Predictions]:
        """The saved predictions of a round that was completed with the same pipelines."""
        folds = self.study.folds(round)
        for group in _by_table(pipelines):
            pieces = [self.pieces.load(Task(round, fold, group)) for fold in range(folds.max() + 1)]
            for name in pieces[0]:
                yield Predictions.gather(name, round, folds, [fits[name] for fits in pieces])


def _by_table(pipelines: Sequence[Pipeline]) -> list[tuple[Pipeline, ...]]:
    """Pipelines share steps only where they share a table."""
    tables = dict.fromkeys(pipeline.table for pipeline in pipelines)
    return [tuple(pipeline for pipeline in pipelines if pipeline.table == table) for table in tables]
