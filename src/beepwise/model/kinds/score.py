"""A model of a score."""

from collections.abc import Mapping
from typing import Any

from beepwise.arrays import Floats
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.learners.tuning.regressor import scale_ends
from beepwise.model.intervals import PredictionInterval
from beepwise.model.kinds.readout import Readout, required
from beepwise.model.model import Description
from beepwise.model.score_scale import ENOUGH_TO_COMPARE, ScoreScale
from beepwise.outcomes.outcome import Outcome
from beepwise.outcomes.score.metrics import off_the_mode
from beepwise.outcomes.score.outcome import Score
from beepwise.problems import DiaryError
from beepwise.reading.options import Scale
from beepwise.validation.predictions import Predictions


class ScoreReadout(Readout):
    def __init__(self, about: Description) -> None:
        super().__init__(about)
        self.interval = required(about.interval, "prediction interval")
        self.scale = required(about.score_scale, "score's scale")

    @classmethod
    def learn(cls, outcome: Outcome, fitted: Any, out_of_fold: Floats, scale: Scale | None) -> dict[str, Any]:
        floor, ceiling = scale or scale_ends(outcome.values)
        return {
            "interval": PredictionInterval.from_errors(out_of_fold, outcome.values, (floor, ceiling)),
            "score_scale": ScoreScale.of(outcome.values, scale),
        }

    @classmethod
    def linearised(cls, scores: Floats) -> Floats:
        return scores[:, None]

    def explained(self, variants: Floats) -> Floats:
        return variants

    def calls(self, scores: Floats) -> Floats:
        return scores

    def columns(self, scores: Floats) -> dict[str, Any]:
        low, high = self.interval.around(scores)
        return {"predicted": scores, "low": low, "high": high}

    @property
    def target(self) -> str:
        return f'a score, "{self.about.outcome}"'

    def outcome_options(self, given: Mapping[str, Any], has_column: bool) -> dict[str, Any]:
        return {"outcome": self.about.outcome}

    def matched(self, diary: Diary, declared: Scale | None) -> Diary:
        self.scale.check(diary.outcome_name, Score.values_in(diary), declared)
        return diary

    def check_size(self, outcome: Outcome) -> None:
        people, differing = len(outcome.values), off_the_mode(outcome.values)
        if people < ENOUGH_TO_COMPARE or differing < SMALLEST_GROUP:
            text = (
                f"Too few people: {people} can be scored, of whom {differing} differ from the commonest score, and "
                f"{ENOUGH_TO_COMPARE} and {SMALLEST_GROUP} are needed."
            )
            raise DiaryError("too-few-people", text, value=people)

    def assess(self, outcome: Outcome, predictions: Predictions, prevalence: float | None) -> dict[str, Any]:
        sample, (low, high) = outcome.sample, self.interval.around(predictions.scores[0])
        is_inside = (low <= outcome.values) & (outcome.values <= high)
        coverage = sample.proportion_interval(sample.mean(is_inside.astype(float), sample.everyone))
        return dict(outcome.assess(predictions, prevalence)) | {"interval_coverage": coverage}
