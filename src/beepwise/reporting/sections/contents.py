"""Which sections each kind of folder gets. Their order is that of the findings, cautions and methods."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic

from beepwise.reporting.section import Report, Section
from beepwise.reporting.sections import comparisons, headline, ladder, methods, sample, sites, transfer
from beepwise.reporting.sections.shortening import advice, protocols
from beepwise.reporting.sections.two_groups import features, people, probabilities, separation
from beepwise.results.summary import AnySummary, ShorteningSummary, StudySummary, SummaryT, ValidationSummary


@dataclass(frozen=True)
class Contents(Generic[SummaryT]):
    title: str
    lead: Callable[[SummaryT], str]
    sections: list[Callable[[SummaryT], Section]]


STUDY = Contents[StudySummary](
    "How well do the diaries tell cases from controls?",
    people.lead,
    [
        sample.concerns,
        sample.left_out,
        people.analysed,
        sample.common_protocol,
        methods.cross_validation,
        ladder.first_screen,
        headline.performance_among_rivals,
        separation.separation,
        ladder.ladder,
        comparisons.baselines_and_dynamics,
        sites.sites,
        comparisons.shuffled_labels,
        probabilities.calibration,
        probabilities.usefulness,
        headline.failures,
        separation.small_folds,
        headline.leaderboard,
        features.features,
        sample.description,
        methods.software,
    ],
)
VALIDATION = Contents[ValidationSummary](
    "How well does the model do on another study?",
    people.lead,
    [
        sample.concerns,
        sample.left_out,
        people.analysed,
        sample.common_protocol,
        methods.frozen_model,
        ladder.first_screen,
        headline.performance,
        separation.by_frozen_model,
        ladder.ladder,
        probabilities.calibration,
        sites.of_frozen_model,
        probabilities.usefulness,
        transfer.transfer,
        probabilities.shift,
        sample.description,
        methods.software,
    ],
)
SHORTENING = Contents[ShorteningSummary](
    "How short can the diary be?",
    people.lead,
    [
        sample.concerns,
        people.before_shortening,
        sample.common_protocol,
        advice.advice,
        protocols.single_cuts,
        protocols.combined_cuts,
        protocols.search,
        methods.software,
    ],
)
CONTENTS: dict[tuple[str, str], Contents[Any]] = {
    ("study", "two-groups"): STUDY,
    ("validation", "two-groups"): VALIDATION,
    ("shortening", "two-groups"): SHORTENING,
}


def report_of(summary: AnySummary) -> Report:
    contents = CONTENTS[summary.kind, "two-groups"]
    if summary.outcome_kind != "two-groups":
        common = [build(summary) for build in contents.sections if "two_groups" not in build.__module__]
        return Report("Results", f"{summary.people:,} people.", common, simulated=summary.simulated)
    sections = [build(summary) for build in contents.sections]
    return Report(contents.title, contents.lead(summary), sections, simulated=summary.simulated)
