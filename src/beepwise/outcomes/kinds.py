"""Which kind of outcome a diary has."""

from beepwise.diary.diary import Diary
from beepwise.diary.kinds import OutcomeKind
from beepwise.outcomes.groups.outcome import SeveralGroups
from beepwise.outcomes.outcome import Outcome
from beepwise.outcomes.score.outcome import Score
from beepwise.outcomes.two_groups.outcome import TwoGroups
from beepwise.validation.intervals import CROSS_VALIDATED, Sample

OUTCOMES: dict[OutcomeKind, type[Outcome]] = {
    "two-groups": TwoGroups,
    "score": Score,
    "groups": SeveralGroups,
}


def outcome_of(diary: Diary, *, is_cross_validated: bool = True) -> Outcome:
    assert diary.kind
    kind = OUTCOMES[diary.kind]
    return kind(
        kind.values_in(diary),
        Sample(len(diary), diary.group_numbers("family"), CROSS_VALIDATED if is_cross_validated else 1),
        tuple(diary.labels or ()),
        diary.covariates[diary.baseline].to_numpy(dtype=float) if diary.baseline else None,
    )
