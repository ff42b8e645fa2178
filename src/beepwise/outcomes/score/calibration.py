"""Whether predicted scores mean what they say."""

import numpy as np

from beepwise.arrays import Floats, Ints
from beepwise.diary.diary import SMALLEST_GROUP
from beepwise.learners.tuning.regressor import scale_ends
from beepwise.outcomes.outcome import Outcome
from beepwise.outcomes.score.assessment import ScoreBin, ScoreCalibration
from beepwise.outcomes.score.metrics import off_the_mode
from beepwise.records import UNKNOWN, Estimate
from beepwise.validation.bins import bin_count, equal_bins
from beepwise.validation.intervals import Statistic


def calibration(outcome: Outcome, predicted: Floats) -> ScoreCalibration:
    """From predictions with one row a repeat. All repeats are pooled, and a person counts once."""
    sample, observed = outcome.sample, outcome.values
    return ScoreCalibration(
        slope=_slope(outcome, predicted),
        intercept=sample.symmetric_interval(sample.mean(observed - predicted.mean(axis=0), sample.everyone)),
        mae_without_predictors=np.abs(observed - observed.mean()).mean(),
        rmse_without_predictors=observed.std(),
        curve=[_bin(outcome, predicted, rows) for rows in _bins(observed, predicted)],
    )


def _slope(outcome: Outcome, predicted: Floats) -> Estimate:
    ours, theirs = predicted - predicted.mean(), outcome.values - outcome.values.mean()
    if ours.std() < 1e-6 * theirs.std():
        return UNKNOWN
    slope = float((ours * theirs).sum() / (ours**2).sum())
    pulls = ((theirs - slope * ours) * ours).sum(axis=0) / (ours**2).sum()
    return outcome.sample.symmetric_interval(Statistic(slope, pulls, len(pulls)))


def _bins(observed: Floats, predicted: Floats) -> list[Ints]:
    """Fewer where all but a few of a bin's people have one score, as the mean would then tell those few's."""
    for count in range(bin_count(len(observed)), 1, -1):
        bins = equal_bins(predicted, count)
        if not any(0 < off_the_mode(observed[np.unique(rows)]) < SMALLEST_GROUP for rows in bins):
            return bins
    return equal_bins(predicted, 1)


def _bin(outcome: Outcome, predicted: Floats, rows: Ints) -> ScoreBin:
    observed, people = outcome.values[rows], rows.shape[1]
    mean, margin = (
        float(observed.mean()),
        outcome.sample.quantile * float(observed.std(ddof=1) / np.sqrt(people)),
    )
    lowest, highest = scale_ends(outcome.values)
    return ScoreBin(
        predicted=np.take_along_axis(predicted, rows, axis=1).mean(),
        people=people,
        observed=Estimate(mean, max(mean - margin, lowest), min(mean + margin, highest)),
    )
