"""Where a group that took no part lies between the controls and the cases, by the folds' own models."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from beepwise.arrays import Ints
from beepwise.diary.diary import SMALLEST_GROUP
from beepwise.outcomes.two_groups.assessment import OtherGroup
from beepwise.outcomes.two_groups.pairs import auc_between
from beepwise.plans.pipeline import Pipeline
from beepwise.study.choice import pipelines_of
from beepwise.study.cross_validation import CrossValidator, Trial
from beepwise.study.fold_cache import FoldCache
from beepwise.study.fold_task import Fit, tested
from beepwise.study.study import Round, Study
from beepwise.validation.predictions import Predictions


class OthersTask(NamedTuple):
    """Fit one fold's model again, and score the other groups with it."""

    repeat: int
    fold: int
    pipeline: Pipeline

    @property
    def key(self) -> list[Any]:
        return ["others", self.repeat, self.fold, self.pipeline.recipe]

    @property
    def size(self) -> int:
        return 1

    def run(self, study: Study) -> Fit:
        own, _ = FoldCache.without_fold(study, Round(self.repeat), self.fold)
        everyone = study.with_others
        cache = FoldCache(everyone, own.training, everyone.outcome, own.place)
        features = cache.features(self.pipeline.table, *self.pipeline.steps)
        others = np.arange(len(study.diary), len(everyone.diary))
        return tested(cache, self.pipeline.model, features, others, "training")


def score_others(
    validator: CrossValidator, headline: Sequence[Trial]
) -> tuple[list[OtherGroup], pd.DataFrame]:
    """Each group's place, and each person's predictions. `headline` holds the whole repeats."""
    study = validator.study
    assert study.diary.others
    tasks = [
        [OthersTask(trial.round.repeat, *each) for each in enumerate(pipelines_of(trial))]
        for trial in headline
    ]
    validator.scheduler.complete("Scoring the other groups", [task for each in tasks for task in each])
    repeats = []
    for trial, of_repeat in zip(headline, tasks, strict=True):
        fits = [validator.scheduler.store.load(task) for task in of_repeat]
        folds = _folds_of_others(study, trial)
        scores, calls = (np.choose(folds, [fit[name] for fit in fits]) for name in ("scores", "calls"))
        repeats.append(Predictions.of_one_repeat(scores, folds, calls))
    theirs, ours = (
        Predictions.stacked(repeats),
        Predictions.stacked([trial.predictions for trial in headline]),
    )
    people = study.diary.others.people
    table = pd.concat(
        people[["person", "group"]].assign(
            repeat=trial.round.repeat + 1, fold=folds + 1, probability=scores, predicted_case=calls
        )
        for trial, (scores, calls, folds) in zip(headline, theirs.by_repeat(), strict=True)
    )
    return list(_places(study, ours, theirs)), table.reset_index(drop=True)


def _folds_of_others(study: Study, trial: Trial) -> Ints:
    """Someone with relatives in the study gets the one model that saw none of them. The rest are dealt out."""
    [folds], size = trial.predictions.folds, len(study.diary)
    family = study.with_others.family
    family = np.arange(len(study.with_others.diary)) if family is None else family
    fold_of_family = study.generator(trial.round.repeat, "others").permutation(family.max() + 1) % len(
        trial.fits
    )
    fold_of_family[family[:size]] = folds
    return np.asarray(fold_of_family[family[size:]])


def _places(study: Study, ours: Predictions, theirs: Predictions) -> Iterator[OtherGroup]:
    assert study.diary.others
    sample, group = study.with_others.outcome.sample, study.diary.others.people["group"]
    scores, calls, folds = (
        np.hstack(each) for each in zip(vars(ours).values(), vars(theirs).values(), strict=True)
    )
    cases, controls = (np.pad(members, (0, len(group))) for members in study.outcome.groups.values())
    for label in study.diary.others.labels or ():
        members = np.pad(group == label, (len(study.diary), 0))
        if members.sum() >= SMALLEST_GROUP:
            yield OtherGroup(
                group=label,
                people=members.sum(),
                above_controls=auc_between(sample, members, controls, scores, folds),
                below_cases=auc_between(sample, cases, members, scores, folds),
                probability=sample.proportion_interval(sample.mean(scores.mean(axis=0), members)),
                called_case=sample.proportion_interval(sample.mean(calls.mean(axis=0), members)),
                probability_of_cases=scores[:, cases].mean(),
                probability_of_controls=scores[:, controls].mean(),
            )
