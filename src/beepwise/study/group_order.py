"""Whether several groups fall in the stated order, on a line that only the first and the last have taught.

A model that has seen the groups in the middle puts them in the middle as soon as they differ in any way at all.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from beepwise.faults import stop_if_machine_fault
from beepwise.outcomes.groups.assessment import GroupOrder
from beepwise.outcomes.groups.closer_look import order_along
from beepwise.plans.pipeline import Pipeline
from beepwise.study.choice import pipelines_of
from beepwise.study.cross_validation import CrossValidator, Trial
from beepwise.study.fold_cache import FoldCache
from beepwise.study.fold_task import tested
from beepwise.study.study import Round, Study


class EndsTask(NamedTuple):
    """Tell the last group from the first without one fold, and score all of that fold."""

    repeat: int
    fold: int
    pipeline: Pipeline

    @property
    def key(self) -> list[Any]:
        return ["ends", self.repeat, self.fold, self.pipeline.recipe]

    @property
    def size(self) -> int:
        return 1

    def run(self, study: Study) -> list[float] | None:
        """The probability of the last group, or None if the fit failed."""
        own, held_out = FoldCache.without_fold(study, Round(self.repeat), self.fold)
        group, last = own.outcome.values, len(own.outcome.labels) - 1
        training = own.training[np.isin(group[own.training], [0, last])]
        cache = FoldCache(
            study, training, replace(own.outcome, values=(group == last).astype(int)), own.place
        )
        try:
            features = cache.features(self.pipeline.table, *self.pipeline.steps)
            return [
                each[1] for each in tested(cache, self.pipeline.model, features, held_out, None)["scores"]
            ]
        except Exception as error:
            stop_if_machine_fault(error)
            return None


def group_order(validator: CrossValidator, headline: Sequence[Trial]) -> GroupOrder | None:
    """`headline` holds the whole repeats. None if a fit failed."""
    tasks = [
        EndsTask(trial.round.repeat, fold, pipeline)
        for trial in headline
        for fold, pipeline in enumerate(pipelines_of(trial))
    ]
    validator.scheduler.complete("Checking the order of the groups", tasks)
    folds = {trial.round.repeat: trial.predictions.folds[0] for trial in headline}
    along = {repeat: np.empty(len(each)) for repeat, each in folds.items()}
    for task in tasks:
        if (scores := validator.scheduler.store.load(task)) is None:
            return None
        along[task.repeat][folds[task.repeat] == task.fold] = scores
    return order_along(
        validator.study.outcome, np.array(list(along.values())), np.array(list(folds.values()))
    )
