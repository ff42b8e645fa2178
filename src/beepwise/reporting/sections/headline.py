"""The headline's performance, beside that of the other pipelines."""

from collections.abc import Sequence
from functools import partial

from beepwise.records import flattened
from beepwise.reporting.covariates import covariates_in_short
from beepwise.reporting.figures import forests
from beepwise.reporting.section import (
    PERFORMANCE,
    Chapter,
    Figure,
    Pair,
    Section,
    Slot,
    Table,
)
from beepwise.reporting.vocabulary import vocabulary_of
from beepwise.reporting.words import decimals_of, main_metric
from beepwise.results.summary import Evaluation, StudySummary
from beepwise.words import counted

LEADERBOARD = Chapter(50, "pipelines", "Leaderboard")


def performance(summary: Evaluation, remarks_on_rows: Sequence[str] = ()) -> Section:
    rows = [
        {"pipeline": row.pipeline}
        | flattened({metric.name: row.estimates[metric.name] for metric in summary.metrics})
        | {"repeats": row.repeats}
        for row in summary.featured
    ]
    remarks = [
        "The small figures are 95% intervals for the sampling of people. The headline is shaded.",
        vocabulary_of(summary).result.table_remark,
        *remarks_on_rows,
    ]
    table = Table(
        "table1-performance",
        rows,
        "Table 1. Performance on people whom the model had not seen",
        " ".join(filter(None, remarks)),
        decimals=decimals_of(summary),
        stressed=summary.headline.pipeline,
    )
    return Section(PERFORMANCE, [table])


def performance_among_rivals(summary: StudySummary) -> Section:
    remarks = []
    if summary.plan.grid:
        remarks.append(f"Other rows are among the best of {summary.pipelines:,}, so they are optimistic.")
    if summary.baseline_score and any(row.pipeline.startswith("baseline-") for row in summary.featured):
        remarks.append(
            'Names that start with "baseline-" are those of simple comparison models. In baseline-covariates, the '
            f"model gets {covariates_in_short(summary)} alone."
        )
    return performance(summary, remarks)


def failures(summary: StudySummary) -> Section:
    failed, cautions = summary.failures, []
    if failed:
        cautions.append(
            f"{counted(sum(each.fits for each in failed), 'fit')} failed, the first in {failed[0].pipeline} "
            f"({failed[0].reason}). All are listed in tables/failures.csv."
        )
    table = Table(
        "failures", failed, "Failed fits", "A repeat with a failed fit has no result.", most_rows=20
    )
    return Section(PERFORMANCE, [table], cautions=cautions)


def leaderboard(summary: StudySummary) -> Section:
    best, label, cautions = summary.featured[0], main_metric(summary), []
    if summary.plan.grid and best.pipeline != summary.headline.pipeline and best.main.is_known:
        cautions.append(
            f"The top of the leaderboard ({label} {best.main.value:z.2f}) is optimistic, being the best of "
            f"{summary.pipelines:,}. Quote the headline instead."
        )
    figure = Figure(
        "design-choices",
        partial(forests.design_choices, summary),
        f"{summary.metrics[0].label} by design choice",
        "Over all pipelines of the grid. They share the same people, so small gaps prove nothing.",
    )
    table = Table(
        "design-choices",
        summary.design_choices,
        "Each option",
        f"The adjusted {label} holds the other choices constant.",
        columns=("choice", "option", f"adjusted_{summary.metrics[0].name}", "in_top_20"),
        decimals=3,
    )
    chapter = LEADERBOARD if summary.pipelines > 1 else None
    return Section(chapter, [Slot.LEADERBOARD, Pair(figure, table)], cautions=cautions)
