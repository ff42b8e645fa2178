"""What a closer look at the predictions of a score gives."""

from beepwise.records import Estimate, Record


class ScoreBin(Record):
    """People with like predictions: the mean of those, and of their observed scores."""

    predicted: float
    people: int
    observed: Estimate


class ScoreCalibration(Record):
    slope: Estimate
    """Of the observed on the predicted scores. Under 1, the predictions are too extreme."""
    intercept: Estimate
    """The mean of observed less predicted. Above 0, the predictions are too low."""
    mae_without_predictors: float
    rmse_without_predictors: float
    """If everyone is given the mean."""
    curve: list[ScoreBin]


class ScoreAssessment(Record):
    score_calibration: ScoreCalibration | None = None
