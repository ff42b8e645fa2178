"""What an audit holds. Its groups are those of `Diary.groups`."""

from beepwise.diary.provenance import Reading
from beepwise.records import Number, Record


class Compliance(Record):
    """Of a group or a site. Only the people are counted where they are few."""

    group: str | None = None
    site: str | None = None
    people: int
    cases: int | None = None
    compliance: float | None = None
    median_days: float | None = None
    median_answers: float | None = None
    pairs: int | None = None
    triples: int | None = None
    without_pair: int | None = None
    without_triple: int | None = None
    under_a_third: int | None = None
    copied: float | None = None
    """The share of pairs in which every answer repeats the one before."""
    straight_lined: float | None = None
    """The share of beeps at which every item has the same answer."""


class MeanAndSd(Record):
    mean: Number
    sd: Number


class ItemAudit(Record):
    """Its range and histogram are None if nobody answered it, or if they are withheld."""

    item: str
    answers: int
    low: float | None = None
    high: float | None = None
    is_declared: bool | None = None
    at_floor: float | None = None
    velocities: int | None = None
    edges: list[float] | None = None
    shares: dict[str, list[float]] | None = None
    """Of each group's answers, in each bin."""
    person_means: dict[str, MeanAndSd] | None = None


class CovariateAudit(Record):
    """A number's `moments` in each group, or the `counts` of one `level`."""

    covariate: str
    moments: dict[str, MeanAndSd] | None = None
    level: str | None = None
    counts: dict[str, int] | None = None


class ScoreAudit(Record):
    """A score's distribution, as far as it may be shared."""

    name: str
    mean: Number
    sd: Number
    edges: list[float]
    """Of bins that may differ in width. Scores beyond the ends count in the outer bins. Empty for a few people."""
    counts: list[int]
    """Each is at least five."""
    at_floor: Number
    """The share of people with the lowest score. NaN unless five have it, and five or none the rest of its bin."""


class Concern(Record):
    kind: str
    text: str


class SampleAudit(Record):
    """The part of an audit that a model keeps, to compare another sample with."""

    by_group: list[Compliance]
    """Everyone comes first."""
    items: list[ItemAudit]
    covariates: list[CovariateAudit]
    score: ScoreAudit | None = None


class Audit(SampleAudit):
    people: int
    answered_beeps: int
    beeps_per_day: int
    reading: Reading
    by_site: list[Compliance]
    by_day: dict[str, list[Number]]
    """Each group's share of beeps answered on day 1, 2 and so on."""
    concerns: list[Concern]
