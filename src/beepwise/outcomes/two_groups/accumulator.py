"""The AUC, the rates and the ROC curve, gathered over the repeats."""

from typing import Any

import numpy as np

from beepwise.arrays import Floats
from beepwise.outcomes.outcome import MetricAccumulator, Outcome
from beepwise.outcomes.two_groups.metrics import FALSE_ALARM_GRID, rate_estimates, rates, roc_curve
from beepwise.outcomes.two_groups.pairs import Pairs
from beepwise.records import Estimate
from beepwise.validation.intervals import Statistic
from beepwise.validation.predictions import Predictions


class TwoGroupAccumulator(MetricAccumulator):
    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome)
        self._pairs = Pairs(outcome.sample, outcome.values)
        self._calls = np.zeros(len(outcome.values))
        self._roc = np.zeros(len(FALSE_ALARM_GRID))

    def _count(self, predictions: Predictions) -> dict[str, Any]:
        """A repeat's AUC is the mean of its folds', and its rates pool them."""
        is_case = self.outcome.values
        [(probability, calls, folds)] = predictions.by_repeat()
        self._calls += calls
        self._roc += roc_curve(probability, is_case, folds)
        return {"auc": self._pairs.add(probability, folds), **rates(is_case, calls)}

    def statistic(self) -> Statistic:
        statistic = self._pairs.statistic()
        assert statistic
        return statistic

    def _other_estimates(self) -> dict[str, Estimate]:
        return rate_estimates(self.outcome, self._calls / len(self.repeats), self.by_repeat)

    def curves(self) -> dict[str, Floats]:
        return {"roc": self._roc / len(self.repeats)}
