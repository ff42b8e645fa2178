"""The parts of a summary. Each is about groups, and none about a person."""

import math
from typing import ClassVar, Literal, Self

from beepwise.records import Estimate, Number, OfMetric, Record, Scored

BOX_SHARES = (0.1, 0.25, 0.5, 0.75, 0.9)


class Performance(Scored):
    """A pipeline's row of the leaderboard.

    After the outcome's metrics, its estimates may hold `auc_minus_headline`, `left_out_site_auc` and `within_site_auc`.
    """

    pipeline: str
    repeats: int
    days: int | Literal["all"]
    cutoff_rule: Literal["holdout", "training"] | None = None
    """For two groups."""
    first_repeat_auc: float | None = None
    first_repeat_r2: float | None = None
    columns: float | None = None
    failed_fits: int | None = None
    remarks: str | None = None
    series: str | None = None
    rule: str | None = None
    filter: str | None = None
    selector: str | None = None
    model: str | None = None
    screened_out: bool | None = None
    note: str | None = None


class Details(Record):
    """What the report shows of a leading pipeline. The counts are of fits."""

    by_repeat: dict[str, list[Number]]
    roc: list[float] | None = None
    """For two groups: the sensitivity at evenly spaced rates of false alarms, from 0 to 1."""
    fits: int | None = None
    settings: dict[str, int] | None = None
    selected: dict[str, int] | None = None
    without_box_cox: dict[str, int] | None = None


class Failure(Record):
    pipeline: str
    reason: str
    fits: int


class Difference(Record):
    pipeline: str
    against: str
    difference: Estimate


class FoldSizes(Record):
    """Where classes are small, there are fewer inner folds and the halves of a held-out fold are noisy."""

    fewest_inner: int
    smallest_half: int | None = None


class DesignChoice(OfMetric):
    IN_JSON: ClassVar = {"mean": "mean_{}", "adjusted": "adjusted_{}", "best": "best_{}"}

    choice: str
    option: str
    pipelines: int
    mean: Number
    adjusted: Number
    lower_quartile: Number
    upper_quartile: Number
    best: Number
    in_top_20: int


class Counts(Record):
    """How many people: `cases` and `controls`; or `people`, with the size of each of several `groups`."""

    people: int | None = None
    cases: int | None = None
    controls: int | None = None
    groups: dict[str, int] | None = None

    @property
    def sizes(self) -> dict[str, int]:
        """Of each group by its name. For a score, there is only "all"."""
        if self.cases is not None and self.controls is not None:
            return {"cases": self.cases, "controls": self.controls}
        return self.groups or {"all": self.people or 0}


class Subgroup(Record):
    """A `site`, or the `group` of a division `by` something."""

    site: str | None = None
    by: str | None = None
    group: str | None = None


class GroupScores(Scored, Counts, Subgroup):
    """The headline among some of the people."""


class ShuffleTest(Scored):
    """Its estimates are the main metric in the real order, and then in a shuffled one."""

    pipeline: str
    verdict: Literal["dynamics add", "not shown"] | None = None
    difference: Estimate


Step = Literal["covariates", "levels", "spread", "dynamics", "diaries"]


class LadderStep(Record):
    """The main metric with this kind of information and those before it."""

    step: Step
    value: Number
    low: Number
    high: Number
    gain: Estimate

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.low, self.high)


class BeyondCovariates(Record):
    gain: Estimate
    """Of the headline over the covariates alone."""
    diaries_alone: Estimate
    within_sites: Estimate | None = None
    """The gain if only people of the same site are compared."""


class Answers(Record):
    """True only where it is shown, and absent where it was not asked."""

    diaries_tell: bool
    beats_baselines: bool | None = None
    order_matters: bool | None = None
    dynamics_add: bool | None = None
    holds_within_sites: bool | None = None
    groups_in_order: bool | None = None


class PermutationTest(OfMetric):
    IN_JSON: ClassVar = {"observed": "observed_{}", "shuffled": "shuffled_{}s"}

    permutations: int
    within_sites: bool
    observed: float
    p_value: float
    shuffled: list[Number]


SiteVerdict = Literal[
    "site decides the class",
    "site explains it",
    "not shown within sites",
    "site adds to it",
    "no site effect shown",
]


class SiteChecks(Scored):
    """Its main estimate compares only people of the same site."""

    pooled_excess: Estimate | None = None
    verdict: SiteVerdict
    left_out: dict[str, Scored]
    """By pipeline, with each site left out of training in turn."""
    by_site: list[GroupScores]


class Ranking(Record):
    features: list[str]
    scores: list[Number]
    failure: str | None = None


class LeadingFeature(Record):
    feature: str
    auc: float
    cases: list[Number]
    controls: list[Number]
    """Like `cases`, the quantiles at `BOX_SHARES`."""
    people: dict[str, int] | None = None


class Rankings(Record):
    """The paper's Table 2."""

    table: str
    methods: dict[str, Ranking]
    top: int
    shared: list[str]
    """The features in the `top` of every method."""
    leading: list[LeadingFeature]


class Development(Scored, Counts):
    """How a frozen model did where it was made."""

    repeats: int
    cutoff_rule: str | None = None
    was_picked: bool
    cutoff: float | None = None


class Change(Record):
    """From development to another study."""

    difference: Estimate
    """In the main metric."""
    sensitivity: Estimate | None = None
    specificity: Estimate | None = None

    @classmethod
    def between(cls, before: Scored, after: Scored) -> Self:
        rates = {
            name: _independent_difference(after.estimates[name], before.estimates[name])
            for name in ("sensitivity", "specificity")
            if name in after.estimates
        }
        return cls(difference=_independent_difference(after.main, before.main), **rates)


def _independent_difference(here: Estimate, there: Estimate) -> Estimate:
    """From the margins of the two intervals."""
    value = here.value - there.value
    down = math.hypot(here.value - here.low, there.high - there.value)
    up = math.hypot(here.high - here.value, there.value - there.low)
    return Estimate(value, value - down, value + up)


class SampleDifference(Record):
    measure: str
    group: str
    in_training: float
    here: float
    standardised_difference: Number
