"""What the covariates give, and what the diaries' levels, spread and dynamics add to them."""

from functools import partial

from beepwise.reporting.covariates import covariates_by_name, covariates_in_short
from beepwise.reporting.figures import forests
from beepwise.reporting.section import FIRST_SCREEN, PERFORMANCE, Figure, Pair, Section, Slot, Stack, Table
from beepwise.reporting.vocabulary import vocabulary_of
from beepwise.reporting.words import main_metric
from beepwise.results.summary import Evaluation, StudySummary


def first_screen(summary: Evaluation) -> Section:
    """Beside the findings stands the ladder or, where there is none, the pipelines."""
    figure = _steps(summary) if summary.has_ladder else _pipelines(summary)
    return Section(FIRST_SCREEN, [Slot.FINDINGS, Stack(figure, Slot.CAUTIONS)])


def _steps(summary: Evaluation) -> Figure:
    caption = f"Each step adds to the one above it. {_scale(summary)} The last step is the figure to quote."
    return Figure("ladder", partial(forests.ladder, summary), "What each kind of information adds", caption)


def _pipelines(summary: Evaluation) -> Figure:
    caption = f"{_scale(summary)} The headline, {summary.headline.pipeline}, is the figure to quote."
    metric = summary.metrics[0]
    return Figure(
        f"{metric.name}s",
        partial(forests.pipelines, summary),
        f"{metric.label} with its 95% interval",
        caption,
    )


def _scale(summary: Evaluation) -> str:
    return vocabulary_of(summary).result.scale


def ladder(summary: Evaluation) -> Section:
    label = main_metric(summary)
    chance = vocabulary_of(summary).result.chance
    caption = (
        f"The {label} at each step, and its gain over the step before (or over {chance}), paired by person."
    )
    if any(row.step == "dynamics" for row in summary.ladder or []):
        caption += " Here dynamics are all that depends on the order of the answers, slow trends included."
    if summary.baseline_score:
        caption += f' The step "covariates" is {covariates_by_name(summary)}.'
    name = summary.metrics[0].name
    rows = [
        {"step": row.step, **row.estimate.named(name), **row.gain.named("gain")}
        for row in summary.ladder or []
    ]
    table = Table("ladder", rows, "The ladder", caption, decimals=3)
    if not (summary.ladder and summary.has_ladder):
        return Section(blocks=[table, _steps(summary)])
    how = (
        "refitted on the same folds with"
        if isinstance(summary, StudySummary)
        else "limited, without any fitting in this sample, to"
    )
    steps = [
        covariates_in_short(summary, "covariates") if row.step == "covariates" else row.step
        for row in summary.ladder
    ]
    methods = [
        f"To see what each kind of information adds, the pipeline was {how} ever more of: {', '.join(steps)}."
    ]
    if summary.beyond_covariates:
        methods.append(
            f"The diaries were credited with the paired gain in {label} over {covariates_in_short(summary)} alone, "
            f"for which we took the best of {_rivals(summary)}."
        )
    return Section(PERFORMANCE, [Pair(_pipelines(summary), table)], methods=methods)


def _rivals(summary: Evaluation) -> str:
    if not isinstance(summary, StudySummary):
        return "the model itself and separate fits on its training people"
    own = "every candidate's model" if summary.plan.chooses else "the pipeline's own model"
    return f"a {vocabulary_of(summary).method.ridge} and {own}"
