"""The outcome whose values number each person's group, in the order of the labels."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.learners.wrappers.baseline import GroupsBesideBaseline
from beepwise.learners.wrappers.several_groups import GroupDiscriminant
from beepwise.outcomes.groups.accumulator import METRICS, GroupsAccumulator
from beepwise.outcomes.groups.assessment import GroupsAssessment
from beepwise.outcomes.groups.closer_look import assess
from beepwise.outcomes.groups.pairs import AllPairs
from beepwise.outcomes.outcome import Outcome
from beepwise.records import UNKNOWN, Estimate
from beepwise.validation.intervals import Statistic
from beepwise.validation.predictions import Predictions


class SeveralGroups(Outcome):
    metrics = METRICS

    @classmethod
    def values_in(cls, diary: Diary) -> Ints:
        return pd.Index(diary.labels or ()).get_indexer(pd.Index(diary.people["group"]))

    @classmethod
    def estimator(cls, model: Any, *, beside_baseline: bool) -> Any:
        return GroupsBesideBaseline(GroupDiscriminant(model)) if beside_baseline else GroupDiscriminant(model)

    @classmethod
    def scores(cls, model: Any, features: Any) -> Floats:
        return np.asarray(model.predict_proba(features))

    @property
    def groups(self) -> dict[str, Bools]:
        return {label: self.values == number for number, label in enumerate(self.labels)}

    @property
    def as_columns(self) -> Floats:
        return np.eye(len(self.labels)).take(self.values, axis=0)

    def counts(self, among: Bools | slice = slice(None)) -> dict[str, Any]:
        return {"people": len(self.values[among]), "groups": self.sizes(among)}

    def no_scores(self) -> Floats:
        return np.full((len(self.values), len(self.labels)), np.nan)

    def calls(self, scores: Floats, reference: Floats) -> Ints:
        return called_groups(scores, self.as_columns.mean(axis=0))

    def prediction_columns(self, scores: Floats, calls: Ints) -> dict[str, NDArray[Any]]:
        labels = np.array(self.labels)
        probabilities = {f"probability_{label}": each for label, each in zip(labels, scores.T, strict=True)}
        return {"observed": labels[self.values], "predicted": labels[calls.astype(int)], **probabilities}

    def accumulator(self) -> GroupsAccumulator:
        return GroupsAccumulator(self)

    def of_one_repeat(self, predictions: Predictions) -> float:
        inside = predictions.folds[0] >= 0
        return AllPairs(self.among(inside)).add(predictions.scores[0, inside], predictions.folds[0, inside])

    def within(self, predictions: Predictions, group: Ints) -> Statistic | None:
        """None also if some pair of groups is never compared, or if a fit failed."""
        if predictions.failed[:, group >= 0].any():
            return None
        pairs = AllPairs(self, group)
        for scores, _, folds in predictions.by_repeat():
            pairs.add(scores, folds)
        return pairs.statistic()

    def in_subgroup(self, predictions: Predictions, among: Bools) -> dict[str, Estimate]:
        """Only where every group has more than a few people."""
        if min(self.sizes(among).values()) < SMALLEST_GROUP:
            return {"auc": UNKNOWN}
        return {"auc": self.interval(self.within(predictions, np.where(among, 0, -1)))}

    def assess(self, predictions: Predictions, prevalence: float | None) -> GroupsAssessment:
        return assess(self, predictions)


def called_groups(probabilities: Floats, shares: Floats) -> Ints:
    """The group whose probability is highest for its share. The highest alone would never be a small group's."""
    return np.asarray((probabilities / shares).argmax(axis=1))
