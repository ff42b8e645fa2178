"""The parts of a shortening's summary."""

from typing import Literal

from beepwise.records import Estimate, Record, Scored

Obstacle = Literal["no signal", "no signal in the ratings", "covariates suffice", "compliance suffices"]


class Burden(Record):
    """What a protocol asks of each person."""

    items: int
    beeps_per_day: int
    days: int
    answers: int

    def burden(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in Burden.model_fields}


class ProtocolScores(Scored, Burden):
    """Its estimates are the main metric and, except for `full`, the `loss` against the full protocol."""

    pipeline: str | None = None
    recommended: bool | None = None


class ProtocolChoice(Burden):
    share: float
    """Of the training folds that picked this protocol."""


class MarginTest(Scored, Burden):
    """One strictness of the rule that picks a protocol.

    The burden is that of its pick on everyone. The estimates are those of the training folds' own picks.
    """

    margin: int
    """In standard errors."""
    passed: bool


class Recommendation(Record):
    is_shorter: bool
    items: list[str]
    beeps: list[int]
    days: int
    uncorrected: Scored
    """This protocol's own estimates, which are optimistic because it was picked for them."""
    exceeds_loss: bool
    """Only ever true in a folder from before the margins were tested."""


class RankedItem(Record):
    rank: int
    item: str
    share: float
    """Of the training folds that chose it."""


class WithoutItems(Scored):
    items: list[str]
    difference: Estimate
