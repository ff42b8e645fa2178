"""How close the predicted scores come to the observed ones."""

from functools import partial

from beepwise.reporting.figures import scores
from beepwise.reporting.section import Figure, Section
from beepwise.reporting.sections.calibration import on_intercept, on_slope
from beepwise.reporting.sections.result import is_shown, result
from beepwise.reporting.words import decimals_of, interval
from beepwise.results.summary import Evaluation, ValidationSummary

SIZEABLE = 0.1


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
    return result(summary, errors, meaning=meaning, further=_in_points(summary), in_part=_in_part(summary))


def _in_part(summary: Evaluation) -> str:
    """Where the R² is not shown to beat 0, but "nothing was found" would be untrue."""
    if only_ranks(summary):
        return "It ranks people, but its scores are off"
    return "Too few to tell" if summary.headline.main.value >= SIZEABLE else ""


def only_ranks(summary: Evaluation) -> bool:
    """A model from elsewhere may be off for everyone alike, which costs R² but no correlation."""
    found = summary.score_calibration
    if not (found and isinstance(summary, ValidationSummary)) or is_shown(summary):
        return False
    is_off = [*on_intercept("predictions", found.intercept), *on_slope("predictions", found.slope)]
    return bool(is_off) and summary.headline.estimates["r"].low > 0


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
    if is_shown(summary) or _in_part(summary):
        sentences += f" The correlation of predicted and observed scores is {interval(found['r'])}."
    return sentences
