"""The mean AUC and the accuracies of several groups, gathered over the repeats."""

from dataclasses import replace
from typing import Any

import numpy as np

from beepwise.outcomes.groups.pairs import AllPairs
from beepwise.outcomes.outcome import Metric, MetricAccumulator, Outcome
from beepwise.records import Estimate
from beepwise.validation.intervals import Statistic
from beepwise.validation.predictions import Predictions

METRICS = (
    Metric("auc", "Mean AUC", chance=0.5, near_chance=0.1, is_share=True),
    Metric("balanced_accuracy", "Balanced accuracy"),
    Metric("accuracy", "Accuracy"),
)


class GroupsAccumulator(MetricAccumulator):
    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome)
        self._pairs = AllPairs(outcome)
        self._right = np.zeros(len(outcome.values))

    def _count(self, predictions: Predictions) -> dict[str, Any]:
        """A repeat's AUC is the mean of its folds', and its accuracies pool them."""
        [(probabilities, calls, folds)] = predictions.by_repeat()
        self._right += (is_right := calls == self.outcome.values)
        return {
            "auc": self._pairs.add(probabilities, folds),
            "balanced_accuracy": np.mean(
                [is_right[members].mean() for members in self.outcome.groups.values()]
            ),
            "accuracy": is_right.mean(),
        }

    def statistic(self) -> Statistic:
        statistic = self._pairs.statistic()
        assert statistic
        return statistic

    def _other_estimates(self) -> dict[str, Estimate]:
        sample, right = self.outcome.sample, self._right / len(self.repeats)
        by_group = Statistic.mean([sample.mean(right, members) for members in self.outcome.groups.values()])
        statistics = {
            "balanced_accuracy": replace(by_group, units=sample.units(sample.everyone)),
            "accuracy": sample.mean(right, sample.everyone),
        }
        return {
            name: sample.proportion_interval(replace(each, by_repeat=self.by_repeat[name]))
            for name, each in statistics.items()
        }
