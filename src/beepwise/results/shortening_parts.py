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


class ProtocolScores(Scored, Burden):
    """Its estimates are the main metric and, except for `full`, the `loss` against the full protocol."""

    pipeline: str | None = None
    recommended: bool | None = None


class ProtocolChoice(Burden):
    share: float
    """Of the training folds that picked this protocol."""


class Recommendation(Record):
    is_shorter: bool
    items: list[str]
    beeps: list[int]
    days: int
    uncorrected: Scored
    exceeds_loss: bool


class RankedItem(Record):
    rank: int
    item: str
    share: float
    """Of the training folds that chose it."""


class WithoutItems(Scored):
    items: list[str]
    difference: Estimate
