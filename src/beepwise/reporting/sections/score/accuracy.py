"""How close the predicted scores come to the observed ones."""

from functools import partial

from beepwise.reporting.figures import scores
from beepwise.reporting.section import Figure, Section
from beepwise.reporting.sections.result import is_shown, result
from beepwise.reporting.words import decimals_of, interval
from beepwise.results.summary import Evaluation


def accuracy(summary: Evaluation) -> Section:
    errors = Figure(
        "figure3-errors",
        partial(scores.errors, summary),
        "Figure 3. The mean error in points",
        f"How far a prediction lies from the person's {summary.outcome}, on average. Lower is better.",
    )
    meaning = (
        f"in people whom the model had not seen, it accounts for {summary.headline.main.value:.0%} of the variance "
        f"in {summary.outcome}."
    )
    return result(summary, errors, meaning=meaning, further=_in_points(summary))


def _in_points(summary: Evaluation) -> str:
    if not (plain := summary.score_calibration):
        return ""
    found, decimals = summary.headline.estimates, decimals_of(summary)
    mae, rmse = (interval(found[name], decimals=decimals) for name in ("mae", "rmse"))
    sentences = (
        f"Predictions miss by {mae} points on average (MAE), against {plain.mae_without_predictors:.{decimals}f} "
        f"if everyone is given the mean. The RMSE is {rmse}, against {plain.rmse_without_predictors:.{decimals}f}."
    )
    # Where nothing is predicted, cross-validation itself makes the correlation negative.
    if is_shown(summary):
        sentences += f" The correlation of predicted and observed scores is {interval(found['r'])}."
    return sentences
