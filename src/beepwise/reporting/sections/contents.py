"""Which sections each kind of folder and of outcome gets. Their order is that of the findings, cautions and methods."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from beepwise.diary.kinds import OutcomeKind
from beepwise.reporting.section import Report, Section
from beepwise.reporting.sections import (
    comparisons,
    headline,
    ladder,
    methods,
    people,
    result,
    sample,
    sites,
    transfer,
)
from beepwise.reporting.sections.groups import order
from beepwise.reporting.sections.groups import probabilities as of_groups
from beepwise.reporting.sections.groups import separation as several
from beepwise.reporting.sections.score import accuracy, predictions
from beepwise.reporting.sections.shortening import advice, protocols
from beepwise.reporting.sections.two_groups import features, other_groups, probabilities, separation
from beepwise.results.summary import (
    AnySummary,
    Evaluation,
    ShorteningSummary,
    StudySummary,
    SummaryT,
    ValidationSummary,
)

Builders = Sequence[Callable[[SummaryT], Section]]


@dataclass(frozen=True)
class Contents(Generic[SummaryT]):
    title: Callable[[SummaryT], str]
    sections: Builders[SummaryT]


@dataclass(frozen=True)
class OwnSections:
    """Those that only one kind of outcome has."""

    result: Builders[Evaluation]
    closer_look: Builders[Evaluation]
    of_study: Builders[StudySummary]
    of_validation: Builders[ValidationSummary]


OWN_SECTIONS: dict[OutcomeKind, OwnSections] = {
    "two-groups": OwnSections(
        [separation.separation],
        [probabilities.calibration, probabilities.usefulness],
        [other_groups.other_groups, separation.noisy_cutoffs, features.features],
        [probabilities.shift],
    ),
    "score": OwnSections(
        [accuracy.accuracy], [predictions.calibration], [], [predictions.shift, predictions.coverage]
    ),
    "groups": OwnSections(
        [several.separation, several.pairs, order.order], [of_groups.calibration], [], [of_groups.shift]
    ),
}


def _study(own: OwnSections) -> Contents[StudySummary]:
    return Contents(
        result.title,
        [
            sample.concerns,
            sample.left_out,
            people.analysed,
            sample.common_protocol,
            methods.cross_validation,
            ladder.first_screen,
            headline.performance_among_rivals,
            *own.result,
            ladder.ladder,
            comparisons.baselines_and_dynamics,
            sites.sites,
            comparisons.permutations,
            *own.closer_look,
            headline.failures,
            *own.of_study,
            result.few_inner_folds,
            headline.leaderboard,
            sample.description,
            methods.software,
        ],
    )


def _validation(own: OwnSections) -> Contents[ValidationSummary]:
    return Contents(
        transfer.title,
        [
            sample.concerns,
            sample.left_out,
            people.analysed,
            sample.common_protocol,
            methods.frozen_model,
            ladder.first_screen,
            headline.performance,
            *own.result,
            ladder.ladder,
            *own.closer_look,
            sites.of_frozen_model,
            transfer.transfer,
            *own.of_validation,
            sample.description,
            methods.software,
        ],
    )


SHORTENING = Contents[ShorteningSummary](
    lambda _: "How short can the diary be?",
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
    **{("study", kind): _study(own) for kind, own in OWN_SECTIONS.items()},
    **{("validation", kind): _validation(own) for kind, own in OWN_SECTIONS.items()},
    **{("shortening", kind): SHORTENING for kind in OWN_SECTIONS},
}


def report_of(summary: AnySummary) -> Report:
    contents = CONTENTS[summary.kind, summary.outcome_kind]
    sections = [build(summary) for build in contents.sections]
    return Report(contents.title(summary), people.lead(summary), sections, simulated=summary.simulated)
