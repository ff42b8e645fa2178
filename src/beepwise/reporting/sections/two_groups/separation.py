"""How well cases and controls are told apart."""

from collections.abc import Iterator
from functools import partial

from beepwise.measures.feature_sets import table_named
from beepwise.plans.pipeline import NAMED, Pipeline
from beepwise.reporting.figures import performance
from beepwise.reporting.section import PERFORMANCE, Figure, Finding, Pair, Section
from beepwise.reporting.words import interval, pipeline_label
from beepwise.results.answers import answers_of, gain_over_covariates
from beepwise.results.summary import Evaluation, StudySummary, ValidationSummary
from beepwise.words import counted, listed

DEGREES = {0.9: "Very well", 0.8: "Well", 0.7: "Moderately well", 0.0: "Weakly"}
WIDE_INTERVAL = 0.2
SMALL_CLASS = 50
STEADY_HALF = 10


def separation(summary: Evaluation, if_reversed: str = "") -> Section:
    spread = Figure(
        "figure2-box-plots",
        partial(performance.box_plots, summary),
        "Figure 2. Spread over the repeats",
        "This shows the luck of the split only. It is narrower than the uncertainty, which Table 1 gives.",
    )
    roc = Figure(
        "figure3-roc",
        partial(performance.roc, summary),
        "Figure 3. ROC curves",
        "Sensitivity against false alarms at every cut-off. The diagonal is chance.",
    )
    return Section(
        PERFORMANCE,
        [Pair(spread, roc)],
        [*_beyond_covariates(summary), _finding(summary, if_reversed)],
        [*_cautions(summary)],
    )


def by_frozen_model(summary: ValidationSummary) -> Section:
    return separation(
        summary, " The model ranks them the wrong way round, so check `case` and the items' direction."
    )


def _beyond_covariates(summary: Evaluation) -> Iterator[Finding]:
    if not (summary.covariates and summary.headline.main.is_known):
        return
    question, label = f"Do the diaries add to {listed(summary.covariates)}?", summary.metrics[0].label
    if not (gain := gain_over_covariates(summary)).is_known:
        yield Finding(
            question,
            "Not tested",
            f"Nothing shows a gain over the covariates, so they may explain all of the {label}.",
        )
        return
    evidence = f"Over the covariates alone, the {label} changes by {interval(gain, signed=True, first=True)}."
    if summary.ladder and summary.beyond_covariates:
        evidence += (
            f" The covariates alone give {interval(summary.ladder[0].estimate)}, "
            f"and the diaries alone {interval(summary.beyond_covariates.diaries_alone)}."
        )
    yield Finding(question, "Yes" if answers_of(summary).diaries_tell else "Not shown", evidence)


def _finding(summary: Evaluation, if_reversed: str) -> Finding:
    top, auc, metric = summary.headline, summary.headline.main, summary.metrics[0]
    if not auc.is_known:
        failed = f"{top.pipeline} failed in every repeat, so there is no score."
        return Finding("Do the diaries tell the groups apart?", "No result", failed)
    answer, evidence = "Nothing was found", f"The {metric.label} is {interval(auc, first=True)}"
    nothing = "these data do not show that the groups can be told apart."
    if metric.beats_chance(auc):
        answer = next(word for floor, word in DEGREES.items() if round(auc.value, 2) >= floor)
        evidence += (
            f": in {auc.value:.0%} of pairs of a case and a control, the case gets the higher score. Sensitivity is "
            f"{top.estimates['sensitivity'].value:.0%} and specificity {top.estimates['specificity'].value:.0%}."
        )
    elif metric.chance is not None and auc.high < metric.chance:
        evidence += f", no better than a coin toss: {nothing}{if_reversed}"
    else:
        evidence += f". That includes {metric.chance:g}, a coin toss: {nothing}"
    if not summary.covariates:
        return Finding("How well are cases and controls told apart?", answer, evidence)
    if metric.beats_chance(auc) and not answers_of(summary).diaries_tell:
        answer = "Better than chance, but the covariates can explain that"
    return Finding("How well do diaries and covariates together tell the groups apart?", answer, evidence)


def _cautions(summary: Evaluation) -> Iterator[str]:
    auc, metric = summary.headline.main, summary.metrics[0]
    smaller, name = min((size, name) for name, size in summary.sizes.items())
    if auc.high - auc.low > WIDE_INTERVAL and smaller < SMALL_CLASS:
        yield f"With only {smaller} {name}, the intervals are wide. Quote them with every figure."
    without_ratings = [name for name in NAMED if not table_named(Pipeline.parse(name).table).uses_ratings]
    scores = [
        f"{pipeline_label(row.pipeline)} gives an {metric.label} of {row.main.value:.2f}"
        for row in summary.featured
        if row.pipeline in without_ratings and metric.beats_chance(row.main)
    ]
    if scores and metric.beats_chance(auc):
        yield f"The groups differ apart from their ratings: {listed(scores)}."


def small_folds(summary: StudySummary) -> Section:
    plan, folds, cautions = summary.plan, summary.folds, []
    if (
        plan.cutoff_rule == "holdout"
        and folds.smallest_half is not None
        and folds.smallest_half < STEADY_HALF
    ):
        cautions.append(
            f"Cut-offs rest on as few as {counted(folds.smallest_half, 'person', 'people')} of a class, so "
            "sensitivity, specificity, accuracy and kappa are noisy. The AUC is not affected."
        )
    if folds.fewest_inner < plan.inner_folds:
        cautions.append(
            f"The smaller class allowed only {folds.fewest_inner} inner folds, not {plan.inner_folds}."
        )
    return Section(cautions=cautions)
