"""Whether predicted scores, and their intervals, mean what they say."""

from functools import partial
from itertools import pairwise

from beepwise.diary.audit.parts import ScoreAudit
from beepwise.reporting.figures import scores
from beepwise.reporting.section import Block, Chapter, Figure, Finding, Pair, Row, Section, Table, Text
from beepwise.reporting.sections.calibration import on_intercept, on_slope
from beepwise.reporting.sections.result import is_shown
from beepwise.reporting.sections.score.accuracy import only_ranks
from beepwise.reporting.words import decimals_of, percent_interval
from beepwise.results.summary import Evaluation, ValidationSummary

PREDICTIONS = Chapter(20, "predictions", "Predicted and observed")
PROMISED, CLOSE_ENOUGH = 0.95, 0.90
HEAP = 0.25
FURTHER_METRICS = (
    "We also report the mean absolute error (MAE), the root mean squared error (RMSE) and Pearson's r."
)


def calibration(summary: Evaluation) -> Section:
    found, score, cautions = summary.score_calibration, summary.audit.score, []
    blocks: list[Block] = []
    if not (is_shown(summary) or only_ranks(summary)):
        blocks.append(
            Text("The predictions were not shown to beat the mean, so their slope may mean little.")
        )
    elif found:
        cautions = [*on_slope("predictions", found.slope)]
    if score and score.at_floor >= HEAP:
        cautions.append(
            f"{score.at_floor:.0%} of the people have the lowest {score.name}. With such a skew, errors tend to be "
            "larger for high scores, and giving everyone the median can have a lower MAE than the mean."
        )
    curve = Figure(
        "calibration",
        partial(scores.calibration, summary),
        "Calibration",
        "Each point is the mean of people with like predictions. On the diagonal, they score on average what was "
        "predicted. Single people scatter far more.",
    )
    histogram = Figure(
        "score-distribution",
        partial(scores.distribution, summary),
        f"The distribution of {summary.outcome}",
        "Each bar holds at least five people, so bars differ in width. A bar's area shows its number of people.",
    )
    numbers = Table(
        "calibration",
        [found.model_dump(exclude={"curve"})] if found else [],
        "Calibration in numbers",
        "The ideal slope is 1; under 1, predictions are too extreme. The intercept is the mean of observed less "
        "predicted, in points, and ideally 0. The last columns are the errors if everyone is given the mean.",
        decimals=decimals_of(summary),
    )
    files = [
        Table("calibration-curve", found.curve if found else []),
        Table("score-distribution", _bins(score) if score else []),
    ]
    method = (
        "Calibration was assessed by the slope of observed on predicted scores, and by their mean difference."
    )
    return Section(
        PREDICTIONS,
        [*blocks, Pair(curve, histogram), numbers, *files],
        cautions=cautions,
        methods=[FURTHER_METRICS, method],
        tripod={"Model performance": "Table 1 and calibration"} if found else {},
    )


def _bins(score: ScoreAudit) -> list[Row]:
    """The outer ones are open."""
    edges = [None, *score.edges[1:-1], None]
    return [
        {"from": start, "below": end, "people": count}
        for (start, end), count in zip(pairwise(edges), score.counts, strict=False)
    ]


def shift(summary: Evaluation) -> Section:
    if not (found := summary.score_calibration):
        return Section()
    shifts = on_intercept("predictions", found.intercept, decimals_of(summary))
    return Section(cautions=[f"{each} That is in points, and lowers the R² too." for each in shifts])


def coverage(summary: ValidationSummary) -> Section:
    if not ((share := summary.interval_coverage) and share.is_known):
        return Section()
    if share.high < PROMISED:
        answer = "No, they are too narrow here"
    elif share.low > PROMISED:
        answer = "Yes, and they are wider than needed"
    else:
        answer = "Yes" if share.low >= CLOSE_ENOUGH else "Too few to tell"
    evidence = (
        f"The observed {summary.outcome} lies inside the person's interval for {percent_interval(share)} "
        f"of the people. A yes needs a share under {CLOSE_ENOUGH:.0%} to be ruled out."
    )
    return Section(
        blocks=[Table("interval-coverage", [share.named("coverage")])],
        findings=[Finding("Do the 95% prediction intervals hold?", answer, evidence)],
        methods=["We counted the people whose score lay inside their 95% prediction interval."],
    )
