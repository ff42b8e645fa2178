"""What a closer look at the probabilities of several groups gives."""

from typing import Literal

from beepwise.outcomes.two_groups.assessment import Calibration
from beepwise.records import Estimate, Record


class PairOfGroups(Record):
    first: str
    second: str
    auc: Estimate


class ConfusionRow(Record):
    group: str
    people: int
    called: dict[str, float]
    """The share of its people who were put in each group, over all repeats."""


class GroupOrder(Record):
    """People are placed on the line from the first group to the last, by a model that learned from those two alone."""

    steps: list[PairOfGroups]
    """For each group and the next: how often someone of the second lies further along than someone of the first."""
    verdict: Literal["in order", "out of order", "not shown"]


class GroupsAssessment(Record):
    pairs: list[PairOfGroups] | None = None
    confusion: list[ConfusionRow] | None = None
    group_calibration: dict[str, Calibration] | None = None
    """Of each group's probability, against all others."""
