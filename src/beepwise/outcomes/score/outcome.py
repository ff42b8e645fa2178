"""The outcome whose values are numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.learners.tuning.folds import folds_along
from beepwise.learners.wrappers.baseline import ScoreBesideBaseline
from beepwise.outcomes.outcome import Outcome
from beepwise.outcomes.score.accumulator import ScoreAccumulator
from beepwise.outcomes.score.assessment import ScoreAssessment
from beepwise.outcomes.score.calibration import calibration
from beepwise.outcomes.score.intervals import margin_of_r2, r2_interval
from beepwise.outcomes.score.metrics import METRICS, departures, explained, off_the_mode
from beepwise.problems import DiaryError
from beepwise.records import UNKNOWN, Estimate
from beepwise.validation.intervals import Statistic
from beepwise.validation.predictions import Predictions

FEWEST_PEOPLE = 20
FEWEST_OFF_THE_MODE = 10


class Score(Outcome):
    metrics = METRICS

    @classmethod
    def values_in(cls, diary: Diary) -> Floats:
        return np.array(diary.people["score"], dtype=float)

    @classmethod
    def estimator(cls, model: Any, *, beside_baseline: bool) -> Any:
        return ScoreBesideBaseline(model) if beside_baseline else model

    @classmethod
    def scores(cls, model: Any, features: Any) -> Floats:
        return np.asarray(model.predict(features))

    @property
    def groups(self) -> dict[str, Bools]:
        return {}

    @property
    def as_columns(self) -> Floats:
        return self.values[:, None]

    def counts(self, among: Bools | slice = slice(None)) -> dict[str, Any]:
        return {"people": len(self.values[among])}

    def folds(self, count: int, rng: np.random.Generator) -> Ints:
        return folds_along(self.values, count, rng, self.sample.family)

    def check_size(self, folds: int) -> None:
        needed, count = max(FEWEST_PEOPLE, 2 * folds), self.sample.units(self.sample.everyone)
        if count < needed:
            text = (
                f"Too few {self.sample.unit_name}: {count} have a score and answers, and a study with {folds} folds "
                f"needs at least {needed}."
            )
            raise DiaryError("too-few-people", text, value=count)
        if (differing := off_the_mode(self.values)) < FEWEST_OFF_THE_MODE:
            text = (
                f"The score hardly varies: all but {differing} of the {len(self.values):,} people with answers have "
                f"the same one, and a study needs at least {FEWEST_OFF_THE_MODE} who differ."
            )
            raise DiaryError("constant-score", text, value=differing)

    def calls(self, scores: Floats, reference: Floats) -> Floats:
        return scores

    def prediction_columns(self, scores: Floats, calls: Floats) -> dict[str, NDArray[Any]]:
        return {"observed": self.values, "predicted": scores}

    def accumulator(self) -> ScoreAccumulator:
        return ScoreAccumulator(self)

    def of_one_repeat(self, predictions: Predictions) -> float:
        inside = predictions.folds[0] >= 0
        return float(
            1 - ((predictions.scores[0] - self.values)[inside] ** 2).mean() / self.values[inside].var()
        )

    def within(self, predictions: Predictions, group: Ints) -> Statistic | None:
        """Scores and predictions both count as departures from their group's mean."""
        inside = (group >= 0) & (np.bincount(group + 1)[group + 1] > 1)
        if not inside.any() or predictions.failed[:, inside].any():
            return None
        group = np.where(inside, group, -1)
        observed, *predicted = (
            departures(np.where(inside, each, 0.0), group) for each in (self.values, *predictions.scores)
        )
        if off_the_mode(observed[inside].round(9)) < SMALLEST_GROUP:
            return None
        squares = (observed - np.array(predicted)) ** 2
        return explained(squares.mean(axis=0), observed**2, squares.sum(axis=1), self.sample.units(inside))

    def interval(self, statistic: Statistic | None) -> Estimate:
        return UNKNOWN if statistic is None else r2_interval(self.sample, statistic)

    def difference(self, statistic: Statistic) -> Estimate:
        margin = margin_of_r2(self.sample, statistic)
        return Estimate(statistic.value, statistic.value - margin, statistic.value + margin)

    def in_subgroup(self, predictions: Predictions, among: Bools) -> dict[str, Estimate]:
        """The `error` is the mean of predicted less observed. Where a few people alone differ, it would tell theirs."""
        part = self.among(among)
        if off_the_mode(part.values) < SMALLEST_GROUP:
            return dict.fromkeys(["r2", "mae", "error"], UNKNOWN)
        found = part.accumulated(predictions.among(among)).estimates()
        errors = predictions.scores[:, among].mean(axis=0) - part.values
        error = part.sample.symmetric_interval(part.sample.mean(errors, part.sample.everyone))
        return {"r2": found["r2"], "mae": found["mae"], "error": error}

    def assess(self, predictions: Predictions, prevalence: float | None) -> ScoreAssessment:
        return ScoreAssessment(score_calibration=calibration(self, predictions.scores))
