"""summary.json: everything that a report shows. There is a model for each kind of results folder."""

from typing import Annotated, Literal, Self, TypeVar

from pydantic import PlainSerializer

from beepwise.diary.audit.describe import audit
from beepwise.diary.audit.parts import Audit
from beepwise.diary.common_protocol import CommonProtocol
from beepwise.diary.diary import Diary
from beepwise.diary.kinds import OutcomeKind
from beepwise.execution.versions import versions
from beepwise.outcomes.groups.assessment import GroupOrder, GroupsAssessment
from beepwise.outcomes.kinds import OUTCOMES
from beepwise.outcomes.outcome import Metric, Outcome
from beepwise.outcomes.score.assessment import ScoreAssessment
from beepwise.outcomes.two_groups.assessment import OtherGroup, TwoGroupAssessment
from beepwise.plans.plan import Plan
from beepwise.records import Estimate, Scored
from beepwise.results import parts, shortening_parts

FORMAT = 2
"""Format 1 knew two groups only. Its folders are read as they are."""
StoredPlan = Annotated[Plan, PlainSerializer(lambda plan: plan.model_dump(exclude_unset=True))]
"""An older plan is not given the defaults of keys that did not exist when it ran."""


class Summary(parts.Counts):
    """What every kind of folder says of its sample."""

    format: int = FORMAT
    kind: str
    simulated: bool
    people: int
    outcome_kind: OutcomeKind = "two-groups"
    outcome: str | None = None
    """The file's column."""
    labels: tuple[str, ...] = ()
    """What the file calls cases and controls, or each of several groups."""
    baseline_score: str | None = None
    """One of the `covariates`."""
    first_day: int = 1
    """Of the stretch of each diary that was used."""
    items: list[str]
    covariates: list[str]
    by_family: bool
    versions: dict[str, str]
    audit: Audit
    """Of the diaries as they were read."""
    common_protocol: CommonProtocol | None = None
    smallest_group: int | None = None
    """Set by the disclosure rule, and None in a folder that is older than that rule."""

    @property
    def compared_beeps_per_day(self) -> int:
        return (self.common_protocol and self.common_protocol.beeps_per_day) or self.audit.beeps_per_day

    @property
    def metrics(self) -> tuple[Metric, ...]:
        """The outcome's. The first ranks."""
        return OUTCOMES[self.outcome_kind].metrics

    @property
    def leaderboard_rows(self) -> int:
        return 1


class Evaluation(Summary, TwoGroupAssessment, ScoreAssessment, GroupsAssessment):
    """What a study and a validation share: predictions for people whom the model had not seen."""

    headline: parts.Performance
    featured: list[parts.Performance]
    details: dict[str, parts.Details]
    answers: parts.Answers | None = None
    ladder: list[parts.LadderStep] | None = None
    beyond_covariates: parts.BeyondCovariates | None = None
    subgroups: list[parts.GroupScores] | None = None
    group_order: GroupOrder | None = None
    """Only a study has it, since it needs a model of its own."""

    @property
    def has_ladder(self) -> bool:
        """Whether it has a step below the headline."""
        return len(self.ladder or []) > 1


class StudySummary(Evaluation):
    kind: Literal["study"] = "study"
    plan: StoredPlan
    pipelines: int
    candidates: int
    recipes: dict[str, str]
    folds: parts.FoldSizes
    failures: list[parts.Failure]
    differences: list[parts.Difference]
    design_choices: list[parts.DesignChoice]
    rankings: parts.Rankings | None = None
    order: parts.ShuffleTest | None = None
    dynamics: parts.ShuffleTest | None = None
    sites: parts.SiteChecks | None = None
    permutation_test: parts.PermutationTest | None = None
    other_groups: list[OtherGroup] | None = None

    @property
    def order_test(self) -> parts.ShuffleTest | None:
        """With all beeps shuffled. A folder with only that test calls it `dynamics`."""
        return self.order or self.dynamics

    @property
    def dynamics_test(self) -> parts.ShuffleTest | None:
        """With beeps shuffled within days."""
        return self.order and self.dynamics

    @property
    def leaderboard_rows(self) -> int:
        return self.pipelines


class ValidationSummary(Evaluation):
    kind: Literal["validation"] = "validation"
    development: parts.Development
    change: parts.Change
    sample_differences: list[parts.SampleDifference]
    notes: dict[str, int]
    """How many people each note on a prediction concerns."""
    interval_coverage: Estimate | None = None
    """The share of people whose observed score lies in their 95% prediction interval."""


class ShorteningSummary(Summary):
    kind: Literal["shortening"] = "shortening"
    headline: shortening_parts.ProtocolScores
    """The recommended burden. If that is shorter, the estimates are those of the training folds' own picks."""
    allowed_loss: float
    full: shortening_parts.ProtocolScores
    alone: dict[str, Scored]
    """What compliance, the covariates and the ratings each give alone."""
    obstacle: shortening_parts.Obstacle | None
    recommended: shortening_parts.Recommendation | None
    without: shortening_parts.WithoutItems | None
    protocols: list[shortening_parts.ProtocolScores]
    plan: StoredPlan
    several_sites: bool
    item_ranking: list[shortening_parts.RankedItem] | None = None
    item_shares: list[dict[str, str | float]] | None = None
    """For each `item`, how often it was in the `top_1`, `top_2` and so on."""
    choices: list[shortening_parts.ProtocolChoice] | None = None
    margin_tests: list[shortening_parts.MarginTest] | None = None
    """Strictest first, up to the first that failed."""

    def as_reported(self) -> Self:
        """An older folder's recommendation had one margin, and gives way to the full diary if that failed."""
        best = self.recommended
        if not best or not best.is_shorter or self.margin_tests:
            return self
        test = shortening_parts.MarginTest(
            **self.headline.burden(),
            estimates=self.headline.estimates,
            margin=1,
            passed=not best.exceeds_loss,
        )
        if test.passed:
            return self.changed(margin_tests=[test])
        full = self.protocols[-1]
        return self.changed(
            margin_tests=[test],
            headline=full.changed(pipeline=self.headline.pipeline),
            recommended=shortening_parts.Recommendation(
                is_shorter=False,
                items=self.items,
                beeps=list(range(1, full.beeps_per_day + 1)),
                days=full.days,
                uncorrected=Scored(estimates=full.estimates),
                exceeds_loss=False,
            ),
            protocols=[row.changed(recommended=row is full) for row in self.protocols],
            item_ranking=None,
            choices=None,
        )

    @property
    def leaderboard_rows(self) -> int:
        return len(self.protocols)


AnySummary = StudySummary | ValidationSummary | ShorteningSummary
SUMMARIES: dict[str, type[AnySummary]] = {
    "study": StudySummary,
    "validation": ValidationSummary,
    "shortening": ShorteningSummary,
}
SummaryT = TypeVar("SummaryT", bound=Summary)


def sample_fields(diary: Diary, outcome: Outcome) -> dict[str, object]:
    """The fields of `Summary` itself."""
    return {
        "simulated": diary.simulated,
        "people": len(diary),
        **outcome.counts(),
        "outcome_kind": diary.kind,
        "outcome": diary.outcome_name,
        "labels": outcome.labels,
        **({"baseline_score": diary.baseline} if diary.baseline else {}),
        "first_day": diary.first_day,
        "items": diary.items,
        "covariates": list(diary.covariates),
        "by_family": "family" in diary.people,
        "versions": versions(),
        "audit": audit(diary),
    }
