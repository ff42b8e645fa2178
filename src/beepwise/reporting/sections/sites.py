"""The headline among some of the people: by site, and in subgroups."""

from dataclasses import replace
from functools import partial

from beepwise.records import UNKNOWN, Estimate
from beepwise.reporting.figures import forests
from beepwise.reporting.section import Chapter, Figure, Finding, Pair, Row, Section, Table
from beepwise.reporting.words import interval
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
        "Subgroups have wide intervals, so small gaps between them show nothing.",
    )
    table = Table(
        "subgroups",
        _rows(summary.subgroups or []),
        "Each subgroup",
        "The headline's predictions, among some of the people. A rate is left blank where it would rest on "
        "fewer than five, or give theirs away by subtraction.",
        most_rows=30,
    )
    by_covariate = any(row.by != "answered" for row in summary.subgroups or [])
    return Section(
        SUBGROUPS if summary.headline.main.is_known else None,
        [Pair(*beside, figure), *above, table],
        tripod={"Performance in subgroups": "the subgroups"} if by_covariate else {},
    )


def _rows(parts: list[GroupScores]) -> list[Row]:
    """Each of several groups gets a column, in brackets so that no name can pass for another column's."""
    return [
        part.model_dump(exclude={"groups"})
        | {f"people ({name})": size for name, size in (part.groups or {}).items()}
        for part in parts
    ]


def sites(summary: StudySummary) -> Section:
    """With the subgroups, which share its chapter."""
    checks, metric = summary.sites, summary.metrics[0]
    figure = Figure(
        "sites",
        partial(forests.sites, summary),
        f"{metric.label} by site",
        "Each site as predicted by a model that was trained on the others.",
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
        "At a left-out site, cases are compared with controls of that site.",
        stressed=summary.headline.pipeline,
    )
    each = Table(
        "sites",
        _rows(checks.by_site if checks else []),
        "Each left-out site",
        "A rate is left blank where it would rest on fewer than five people, or give theirs away by subtraction.",
        most_rows=30,
    )
    section = subgroups(summary, beside=(figure,), above=(pooled, each))
    if not checks:
        return section
    return replace(
        section,
        chapter=section.chapter and replace(SUBGROUPS, heading="Sites and subgroups"),
        findings=[_finding(summary, checks)] if summary.headline.main.is_known else [],
        methods=[
            f"We also computed the {metric.label} within sites, and with each site left out of training in turn."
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
        evidence = "Cases and controls come from different sites, so any separation may be one between sites."
        return Finding(question, "It cannot be checked", evidence)
    answer = verdict or ("Yes" if answers.holds_within_sites else "Not shown")
    evidence = f"Comparing only people of the same site, the {metric.label} is {interval(within)}."
    if left_out.is_known:
        evidence += f" At sites left out of training it is {interval(left_out)}."
    if (gain := gain_at_same_site(summary)).is_known:
        evidence += (
            f" Within sites, it differs from that of the covariates alone by {interval(gain, signed=True)}."
        )
    if metric.beats_chance(within) and (failing := sites_at_chance(summary)):
        answer = f"Not at {listed([f'site {row.site or row.group}' for row in failing])}"
        evidence += f" There it is about chance: {listed([interval(row.main) for row in failing])}."
    elif metric.beats_chance(within) and not answers.holds_within_sites and summary.covariates:
        answer = "Not shown for the diaries: the covariates can explain it"
    return Finding(question, answer, evidence)
