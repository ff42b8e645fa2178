"""All that a frozen model does differently for each kind of outcome."""

from beepwise.diary.kinds import OutcomeKind
from beepwise.model.kinds.groups import GroupsReadout
from beepwise.model.kinds.readout import Readout
from beepwise.model.kinds.score import ScoreReadout
from beepwise.model.kinds.two_groups import TwoGroupsReadout
from beepwise.model.model import Description

READOUTS: dict[OutcomeKind, type[Readout]] = {
    "two-groups": TwoGroupsReadout,
    "score": ScoreReadout,
    "groups": GroupsReadout,
}


def readout_of(about: Description) -> Readout:
    return READOUTS[about.outcome_kind](about)
