"""The main findings: how well the outcome is predicted, and whether the diaries add to what was known."""

from collections.abc import Iterator
from functools import partial

from beepwise.plans.pipeline import NAMED
from beepwise.reporting.covariates import (
    covariates_alone_give,
    covariates_by_name,
    covariates_in_short,
    short_names,
)
from beepwise.reporting.figures import performance
from beepwise.reporting.section import PERFORMANCE, Figure, Finding, Pair, Section
from beepwise.reporting.vocabulary import vocabulary_of
from beepwise.reporting.words import interval, main_metric, pipeline_label, uses_ratings
from beepwise.results.answers import answers_of, gain_over_covariates
from beepwise.results.summary import Evaluation, StudySummary, Summary, ValidationSummary
from beepwise.words import listed

WIDE_INTERVAL = 0.2


def title(summary: Summary) -> str:
    words = vocabulary_of(summary).result
    if summary.baseline_score:
        return f"Do the diaries add to {summary.baseline_score} in {words.aiming}?"
    return words.title


def result(
    summary: Evaluation, figure: Figure, *, meaning: str, further: str = "", in_part: str = ""
) -> Section:
    """Each kind of outcome brings a figure, the `meaning` of a result above chance, and any further sentences.

    `in_part` is the answer where the main metric shows nothing, but another does.
    """
    spread = Figure(
        "figure2-box-plots",
        partial(performance.box_plots, summary),
        "Figure 2. Spread over the repeats",
        "This shows the luck of the split only. It is narrower than the uncertainty, which Table 1 gives.",
    )
    findings = [*_beyond_covariates(summary), _how_well(summary, meaning, further, in_part)]
    return Section(PERFORMANCE, [Pair(spread, figure)], findings, [*_cautions(summary)])


def is_shown(summary: Evaluation) -> bool:
    return summary.metrics[0].beats_chance(summary.headline.main)


def _beyond_covariates(summary: Evaluation) -> Iterator[Finding]:
    if not (summary.covariates and summary.headline.main.is_known):
        return
    question, metric = f"Do the diaries add to {covariates_by_name(summary)}?", main_metric(summary)
    covariates = covariates_in_short(summary)
    if not (gain := gain_over_covariates(summary)).is_known:
        evidence = f"Nothing shows a gain over {covariates}, which may explain all of the {metric}."
        yield Finding(question, "Not tested", evidence)
        return
    evidence = f"Over {covariates} alone, the {metric} changes by {interval(gain, signed=True, first=True)}."
    if summary.ladder and summary.beyond_covariates:
        evidence += (
            f" {covariates_alone_give(summary)} {interval(summary.ladder[0].estimate)}, "
            f"and the diaries alone {interval(summary.beyond_covariates.diaries_alone)}."
        )
    yield Finding(question, "Yes" if answers_of(summary).diaries_tell else "Not shown", evidence)


def _how_well(summary: Evaluation, meaning: str, further: str, in_part: str) -> Finding:
    main, chance, words = summary.headline.main, summary.metrics[0].chance, vocabulary_of(summary).result
    if not main.is_known:
        failed = f"{summary.headline.pipeline} failed in every repeat, so there is no result."
        return Finding(f"Do the diaries {words.aim}?", "No result", failed)
    answer, evidence = "Nothing was found", f"The {main_metric(summary)} is {interval(main, first=True)}"
    nothing = f"these data do not show that {words.shown}."
    if is_shown(summary):
        answer = next(word for floor, word in words.degrees.items() if round(main.value, 2) >= floor)
        evidence += f": {meaning}"
    elif in_part:
        answer, evidence = in_part, f"{evidence}, which is not shown to beat {words.guess}."
    elif chance is not None and main.high < chance:
        evidence += f", no better than {words.guess}: {nothing}"
        if isinstance(summary, ValidationSummary):
            evidence += f" {words.reversed}"
    else:
        evidence += f". That includes {chance:g}, {words.at_chance}: {nothing}"
    evidence = f"{evidence} {further}".rstrip()
    if not summary.covariates:
        return Finding(words.question, answer, evidence)
    if is_shown(summary) and not answers_of(summary).diaries_tell:
        answer = f"Better than chance, but {covariates_in_short(summary)} can explain that"
    together = listed(["diaries", *short_names(summary, "covariates")])
    return Finding(f"How well do {together} together {words.aim}?", answer, evidence)


def _cautions(summary: Evaluation) -> Iterator[str]:
    main, words = summary.headline.main, vocabulary_of(summary)
    size, name = min((size, name) for name, size in summary.sizes.items())
    if main.high - main.low > WIDE_INTERVAL and size < words.people.few:
        members = words.people.members(name, size)
        yield f"With only {members}, the intervals are wide. Quote them with every figure."
    # A baseline score is meant to predict the outcome.
    expected = ["baseline-covariates"] if summary.baseline_score else []
    scores = [
        f"{pipeline_label(row.pipeline, summary)} gives {words.result.a_metric} of {row.main.value:.2f}"
        for row in summary.featured
        if row.pipeline in NAMED.keys() - expected
        and not uses_ratings(row.pipeline)
        and summary.metrics[0].beats_chance(row.main)
    ]
    if scores and is_shown(summary):
        yield f"{words.result.without_ratings}: {listed(scores)}."


def few_inner_folds(summary: StudySummary) -> Section:
    allowed, asked = summary.folds.fewest_inner, summary.plan.inner_folds
    caution = f"{vocabulary_of(summary).people.smallest} allowed only {allowed} inner folds, not {asked}."
    return Section(cautions=[caution] if allowed < asked else [])
