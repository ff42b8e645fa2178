"""The headline among some of the people: by site, and in subgroups."""

from dataclasses import replace
from functools import partial

from beepwise.records import UNKNOWN, Estimate
from beepwise.reporting.covariates import covariates_in_short
from beepwise.reporting.figures import forests
from beepwise.reporting.section import Chapter, Figure, Finding, Pair, Section, Table
from beepwise.reporting.sections.result import is_shown
from beepwise.reporting.vocabulary import vocabulary_of
from beepwise.reporting.words import decimals_of, interval, main_metric
from beepwise.results.answers import answers_of, gain_at_same_site, sites_at_chance
from beepwise.results.parts import GroupScores, SiteChecks
from beepwise.results.summary import Evaluation, StudySummary, ValidationSummary
from beepwise.words import listed

SUBGROUPS = Chapter(30, "groups", "Subgroups")


def subgroups(summary: Evaluation, beside: tuple[Figure, ...] = (), above: tuple[Table, ...] = ()) -> Section:
    figure = Figure(
        "subgroups",
        partial(forests.subgroups, summary),
        f"{summary.metrics[0].label} by subgroup",
        vocabulary_of(summary).people.subgroups,
    )
    table = _parts(
        summary,
        "subgroups",
        summary.subgroups or [],
        "Each subgroup",
        "The headline's predictions, among some of the people.",
    )
    by_covariate = any(row.by != "answered" for row in summary.subgroups or [])
    return Section(
        SUBGROUPS if summary.headline.main.is_known else None,
        [Pair(*beside, figure), *above, table],
        tripod={"Performance in subgroups": "the subgroups"} if by_covariate else {},
    )


def _parts(summary: Evaluation, name: str, parts: list[GroupScores], title: str, caption: str = "") -> Table:
    # In brackets, no group's name can pass for another column's.
    columns = {group: f"people ({group})" for group in summary.groups or {}}
    rows = [
        part.model_dump(exclude={"groups"})
        | {columns[group]: size for group, size in (part.groups or {}).items()}
        for part in parts
    ]
    return Table(
        name,
        rows,
        title,
        f"{caption} {vocabulary_of(summary).people.withheld}".strip(),
        most_rows=30,
        decimals=decimals_of(summary),
        headings={column: f"In {group}" for group, column in columns.items()},
    )


def sites(summary: StudySummary) -> Section:
    """With the subgroups, which share its chapter."""
    checks, metric, words = summary.sites, summary.metrics[0], vocabulary_of(summary).people
    figure = Figure(
        "sites",
        partial(forests.sites, summary),
        f"{metric.label} by site",
        f"Each site as predicted by a model that was trained on the others. {words.each_left_out_site}".strip(),
    )
    left_out = f"left_out_site_{metric.name}"
    rows = [
        {"pipeline": row.pipeline} | row.main.named(metric.name) | row.estimates[left_out].named(left_out)
        for row in summary.featured
        if row.estimates.get(left_out, UNKNOWN).is_known
    ]
    pooled = Table(
        "sites-left-out",
        rows,
        "Pooled, and with each site left out",
        words.at_left_out_site,
        stressed=summary.headline.pipeline,
    )
    each = _parts(summary, "sites", checks.by_site if checks else [], "Each left-out site")
    section = subgroups(summary, beside=(figure,), above=(pooled, each))
    if not checks:
        return section
    return replace(
        section,
        chapter=section.chapter and replace(SUBGROUPS, heading="Sites and subgroups"),
        findings=[_finding(summary, checks)] if summary.headline.main.is_known else [],
        methods=[
            f"We also computed the {main_metric(summary)} within sites{words.within_sites}, "
            "and with each site left out of training in turn."
        ],
        tripod={**section.tripod, "Differences between sites": "the sites"},
    )


def of_frozen_model(summary: ValidationSummary) -> Section:
    """The subgroups, which include the sites."""
    within = summary.headline.estimates.get(f"within_site_{summary.metrics[0].name}")
    if within is None or len(summary.audit.by_site) == 1:
        return subgroups(summary)
    return replace(subgroups(summary), findings=[_within_sites(summary, within)])


def _finding(summary: StudySummary, checks: SiteChecks) -> Finding:
    verdicts = {
        "site explains it": "Not shown: site can explain the result",
        "site adds to it": "Site inflates the pooled result",
    }
    left_out = checks.left_out[summary.headline.pipeline].main
    return _within_sites(summary, checks.main, left_out, verdicts.get(checks.verdict))


def _within_sites(
    summary: Evaluation, within: Estimate, left_out: Estimate = UNKNOWN, verdict: str | None = None
) -> Finding:
    question, metric, answers = "Does it hold within sites?", summary.metrics[0], answers_of(summary)
    if not within.is_known:
        evidence = vocabulary_of(summary).people.confounded_by_site
        return Finding(question, "It cannot be checked", evidence)
    answer = verdict or ("Yes" if answers.holds_within_sites else "Not shown")
    evidence = f"Comparing only people of the same site, the {main_metric(summary)} is {interval(within)}."
    if left_out.is_known:
        evidence += f" At sites left out of training it is {interval(left_out)}."
    evidence += vocabulary_of(summary).people.blind_within_sites
    if (gain := gain_at_same_site(summary)).is_known:
        evidence += (
            f" Within sites, it differs from that of {covariates_in_short(summary)} alone "
            f"by {interval(gain, signed=True)}."
        )
    if metric.beats_chance(within) and (failing := sites_at_chance(summary)):
        answer = f"Not at {listed([f'site {row.site or row.group}' for row in failing])}"
        near_chance = vocabulary_of(summary).result.near_chance
        evidence += f" There it is {near_chance}: {listed([interval(row.main) for row in failing])}."
    elif (
        metric.beats_chance(within)
        and not answers.holds_within_sites
        and summary.covariates
        and is_shown(summary)
    ):
        answer = f"Not shown for the diaries: {covariates_in_short(summary)} can explain it"
    return Finding(question, answer, evidence)
