"""The outcome whose values say who is a case."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.learners.tuning.auc import mean_fold_auc
from beepwise.learners.wrappers.baseline import GroupsBesideBaseline
from beepwise.outcomes.outcome import Outcome
from beepwise.outcomes.two_groups.accumulator import TwoGroupAccumulator
from beepwise.outcomes.two_groups.assessment import TwoGroupAssessment
from beepwise.outcomes.two_groups.calibration import calibration, risk_distributions
from beepwise.outcomes.two_groups.cutoffs import closest_top_left
from beepwise.outcomes.two_groups.metrics import METRICS, hit_rate_estimates
from beepwise.outcomes.two_groups.pairs import Pairs
from beepwise.outcomes.two_groups.usefulness import usefulness
from beepwise.records import Estimate
from beepwise.validation.intervals import Statistic
from beepwise.validation.predictions import Predictions


class TwoGroups(Outcome):
    metrics = METRICS
    has_cutoff = True

    @classmethod
    def values_in(cls, diary: Diary) -> Bools:
        return np.array(diary.people["is_case"], dtype=bool)

    @classmethod
    def estimator(cls, model: Any, *, beside_baseline: bool) -> Any:
        return GroupsBesideBaseline(model) if beside_baseline else model

    @classmethod
    def scores(cls, model: Any, features: Any) -> Floats:
        return np.asarray(model.predict_proba(features)[:, 1])

    @property
    def groups(self) -> dict[str, Bools]:
        return {"cases": self.values, "controls": ~self.values}

    @property
    def as_columns(self) -> Floats:
        return self.values[:, None].astype(float)

    def counts(self, among: Bools | slice = slice(None)) -> dict[str, Any]:
        return self.sizes(among)

    def calls(self, scores: Floats, reference: Floats) -> Bools:
        return scores >= closest_top_left(reference, self.values)

    def prediction_columns(self, scores: Floats, calls: Bools) -> dict[str, NDArray[Any]]:
        return {"is_case": self.values, "probability": scores, "predicted_case": calls}

    def accumulator(self) -> TwoGroupAccumulator:
        return TwoGroupAccumulator(self)

    def of_one_repeat(self, predictions: Predictions) -> float:
        [folds] = predictions.folds
        inside = folds >= 0
        return float(mean_fold_auc(predictions.scores[:, inside], self.values[inside], folds[inside])[0])

    def within(self, predictions: Predictions, group: Ints) -> Statistic | None:
        """None also if a failed fit hides a pair, since the others alone could flatter."""
        failed = predictions.failed.any(axis=0) & (group >= 0)
        if np.intersect1d(group[failed & self.values], group[failed & ~self.values]).size:
            return None
        pairs = Pairs(self.sample, self.values, group)
        for scores, _, folds in predictions.by_repeat():
            pairs.add(scores, folds)
        return pairs.statistic()

    def in_subgroup(self, predictions: Predictions, among: Bools) -> dict[str, Estimate]:
        """A class of a few people gets no rate."""
        has_cases, has_controls = (count >= SMALLEST_GROUP for count in self.sizes(among).values())
        called, by_repeat = predictions.calls.mean(axis=0), {}
        if has_cases:
            by_repeat["sensitivity"] = predictions.calls[:, among & self.values].mean(axis=1).tolist()
        if has_controls:
            by_repeat["specificity"] = (1 - predictions.calls[:, among & ~self.values].mean(axis=1)).tolist()
        auc = self.within(predictions, np.where(among, 0, -1)) if has_cases and has_controls else None
        return {"auc": self.interval(auc)} | hit_rate_estimates(self, called, by_repeat, among)

    def assess(self, predictions: Predictions, prevalence: float | None) -> TwoGroupAssessment:
        return TwoGroupAssessment.of(
            calibration=calibration(self, predictions.scores),
            risk=risk_distributions(self.values, predictions.scores),
            at_prevalence=None if prevalence is None else usefulness(self, predictions, prevalence),
        )
