"""The AUC, the rates and the ROC curve, gathered over the repeats."""

from typing import Any

import numpy as np

from beepwise.arrays import Floats
from beepwise.learners.tuning.auc import mean_of_folds, placements
from beepwise.outcomes.outcome import MetricAccumulator, Outcome
from beepwise.outcomes.two_groups.metrics import FALSE_ALARM_GRID, rate_estimates, rates, roc_curve
from beepwise.outcomes.two_groups.pairs import AUC_WORTH
from beepwise.records import Estimate
from beepwise.validation.intervals import Statistic
from beepwise.validation.predictions import Predictions


class TwoGroupAccumulator(MetricAccumulator):
    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome)
        self._placements, self._calls = np.zeros((2, len(outcome.values)))
        self._roc = np.zeros(len(FALSE_ALARM_GRID))

    def _count(self, predictions: Predictions) -> dict[str, Any]:
        """A repeat's AUC is the mean of its folds', and its rates pool them."""
        is_case = self.outcome.values
        [(probability, calls, folds)] = predictions.by_repeat()
        shares = placements(predictions.scores, is_case, folds)
        self._placements += shares[0]
        self._calls += calls
        self._roc += roc_curve(probability, is_case, folds)
        return {"auc": mean_of_folds(shares, is_case, folds)[0], **rates(is_case, calls)}

    def statistic(self) -> Statistic:
        shares, aucs = self._placements / len(self.repeats), self.by_repeat["auc"]
        cases, controls = (self.outcome.sample.mean(shares, among) for among in self.outcome.groups.values())
        units = AUC_WORTH * min(cases.units, controls.units)
        return Statistic(float(np.mean(aucs)), cases.contributions + controls.contributions, units, aucs)

    def _other_estimates(self) -> dict[str, Estimate]:
        return rate_estimates(self.outcome, self._calls / len(self.repeats), self.by_repeat)

    def curves(self) -> dict[str, Floats]:
        return {"roc": self._roc / len(self.repeats)}
