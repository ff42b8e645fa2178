"""R², the errors and the correlation, gathered over the repeats."""

from dataclasses import replace
from typing import Any

import numpy as np

from beepwise.arrays import Floats
from beepwise.outcomes.outcome import MetricAccumulator, Outcome
from beepwise.outcomes.score.intervals import correlation_interval, margin, ratio_interval
from beepwise.outcomes.score.metrics import departures, explained
from beepwise.records import Estimate
from beepwise.validation.intervals import Statistic
from beepwise.validation.predictions import Predictions


class ScoreAccumulator(MetricAccumulator):
    """A repeat's metrics pool its folds."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome)
        self._squares, self._sizes, self._pulls_on_r = np.zeros((3, len(outcome.values)))
        self._summed_squares: list[float] = []
        self._r_within_folds: list[float] = []

    def _count(self, predictions: Predictions) -> dict[str, Any]:
        observed, [predicted] = self.outcome.values, predictions.scores
        errors, ours, theirs = predicted - observed, _standardised(predicted), _standardised(observed)
        r, mean_square = (ours * theirs).mean(), (errors**2).mean()
        self._r_within_folds.append(
            (_standardised(departures(predicted, predictions.folds[0])) * theirs).mean()
        )
        self._squares += errors**2
        self._sizes += np.abs(errors)
        self._pulls_on_r += (ours * theirs - r * (ours**2 + theirs**2) / 2) / len(errors)
        self._summed_squares.append(mean_square * len(errors))
        return {
            "r2": 1 - mean_square / observed.var(),
            "mae": np.abs(errors).mean(),
            "rmse": np.sqrt(mean_square),
            "r": r,
        }

    def statistic(self) -> Statistic:
        observed, sample = self.outcome.values, self.outcome.sample
        squares = (observed - observed.mean()) ** 2
        return explained(
            self._squares / len(self.repeats), squares, self._summed_squares, sample.units(sample.everyone)
        )

    def _other_estimates(self) -> dict[str, Estimate]:
        sample, repeats = self.outcome.sample, len(self.repeats)
        mae, rmse, r = (float(np.mean(self.by_repeat[name])) for name in ("mae", "rmse", "r"))

        def margin_of(name: str, per_person: Floats) -> float:
            return margin(
                sample, replace(sample.mean(per_person, sample.everyone), by_repeat=self.by_repeat[name])
            )

        return {
            "mae": ratio_interval(mae, margin_of("mae", self._sizes / repeats)),
            "rmse": ratio_interval(rmse, margin_of("rmse", self._squares / repeats / (2 * rmse or 1))),
            "r": correlation_interval(
                r,
                float(np.mean(self._r_within_folds)),
                margin_of("r", self._pulls_on_r / repeats * sample.size),
            ),
        }


def _standardised(values: Floats) -> Floats:
    """All 0 if they are the same, so that they correlate with nothing."""
    spread = values.std()
    return np.asarray(
        (values - values.mean()) / (spread if spread > 1e-12 * np.abs(values).max() else np.inf)
    )
