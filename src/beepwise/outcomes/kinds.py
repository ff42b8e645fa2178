"""Which kind of outcome a diary has."""

import numpy as np

from beepwise.diary.diary import Diary
from beepwise.outcomes.outcome import Outcome
from beepwise.outcomes.two_groups.outcome import TwoGroups
from beepwise.validation.intervals import CROSS_VALIDATED, Sample


def outcome_of(diary: Diary, *, is_cross_validated: bool = True) -> Outcome:
    assert diary.labels is not None
    sample = Sample(len(diary), diary.group_numbers("family"), CROSS_VALIDATED if is_cross_validated else 1)
    return TwoGroups(np.array(diary.people["is_case"], dtype=bool), sample, diary.labels)
