"""The yes or no of each question on a report's first screen. A yes needs its whole interval on the right side."""

import numpy as np
from scipy.special import ndtri

from beepwise.outcomes.outcome import Metric
from beepwise.records import UNKNOWN, Estimate
from beepwise.results.parts import Answers, GroupScores
from beepwise.results.summary import Evaluation, StudySummary
from beepwise.validation.intervals import CROSS_VALIDATED

WRONGLY_NAMED = 0.05
"""The most studies in which a site is said to be at chance although all sites are alike."""


def answers_of(summary: Evaluation) -> Answers:
    """A question that was not asked gets no answer."""
    separates = summary.metrics[0].beats_chance(summary.headline.main)
    tells = separates and (not summary.covariates or gain_over_covariates(summary).low > 0)
    if not isinstance(summary, StudySummary):
        within = summary.headline.estimates.get(f"within_site_{summary.metrics[0].name}")
        return Answers.of(diaries_tell=tells, holds_within_sites=within and tells and _holds(summary, within))
    leads, order, dynamics, sites = (
        leads_over_baselines(summary),
        summary.order_test,
        summary.dynamics_test,
        summary.sites,
    )
    order_matters = order and separates and order.difference.low > 0
    # Swapping a day's only two beeps keeps their likeness, so what that costs is no sign of carryover.
    can_show_dynamics = summary.compared_beeps_per_day != 2
    return Answers.of(
        diaries_tell=tells,
        beats_baselines=tells and all(lead.low > 0 for lead in leads.values()) if leads else None,
        order_matters=order_matters,
        dynamics_add=dynamics
        and tells
        and order_matters
        and can_show_dynamics
        and dynamics.difference.low > 0,
        holds_within_sites=sites and tells and _holds(summary, sites.main),
        groups_in_order=summary.group_order and summary.group_order.verdict == "in order",
    )


def gain_over_covariates(summary: Evaluation) -> Estimate:
    """A folder from before the ladder may have it among its baselines."""
    if summary.beyond_covariates:
        return summary.beyond_covariates.gain
    leads = leads_over_baselines(summary) if isinstance(summary, StudySummary) else {}
    return leads.get("baseline-covariates", UNKNOWN)


def gain_at_same_site(summary: Evaluation) -> Estimate:
    """Over the covariates alone."""
    return (summary.beyond_covariates and summary.beyond_covariates.within_sites) or UNKNOWN


def leads_over_baselines(summary: StudySummary) -> dict[str, Estimate]:
    return {
        row.against: row.difference
        for row in summary.differences
        if row.pipeline == summary.headline.pipeline
        and row.against.startswith("baseline-")
        and row.difference.is_known
    }


def sites_at_chance(summary: Evaluation) -> list[GroupScores]:
    """Those that score about chance, and clearly below the other sites."""
    rows, inflation = [row for row in summary.subgroups or [] if row.by == "site"], 1.0
    if isinstance(summary, StudySummary) and summary.sites:
        # Their intervals allow for the luck of the training people, which the sites largely share.
        rows, inflation = summary.sites.by_site, CROSS_VALIDATED
    rows, metric = [row for row in rows if row.main.is_known], summary.metrics[0]
    return [
        row
        for row in rows
        if row.main.value < (metric.chance or 0) + metric.near_chance
        and not metric.beats_chance(row.main)
        and _is_behind(row, [other for other in rows if other is not row], metric, inflation)
    ]


def _is_behind(site: GroupScores, others: list[GroupScores], metric: Metric, inflation: float) -> bool:
    """One-sided, and with Bonferroni's correction, since among many sites one is always unlucky."""
    if not others:
        return False
    sizes = np.array([1 / sum(1 / size for size in row.sizes.values()) for row in others])
    weights = np.append(sizes / sizes.sum(), -1)
    estimates = [row.main for row in (*others, site)]
    errors = np.array([metric.standard_error(each) for each in estimates]) / np.sqrt(inflation)
    gap = weights @ [each.value for each in estimates]
    return bool(gap > ndtri(1 - WRONGLY_NAMED / len(estimates)) * np.linalg.norm(weights * errors))


def _holds(summary: Evaluation, within: Estimate) -> bool:
    adds = not summary.covariates or gain_at_same_site(summary).low > 0
    return summary.metrics[0].beats_chance(within) and adds and not sites_at_chance(summary)
