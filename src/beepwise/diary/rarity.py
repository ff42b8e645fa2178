"""Values that too few people have for them to be shared."""

from typing import Any

import pandas as pd

from beepwise.arrays import Bools
from beepwise.diary.diary import SMALLEST_GROUP
from beepwise.diary.subgroups import MOST_CODES


def is_rare(values: pd.Series) -> pd.Series:
    return values.map(values.value_counts()) < SMALLEST_GROUP


def gives_away_a_few(values: pd.Series, among: Bools | slice = slice(None)) -> bool:
    """Whether a mean and SD of these people would: they are few, or all but a few have one of some common values."""
    values = values.round(9)
    rare = is_rare(values)[among]
    common = values[among][~rare].dropna()
    return len(common) + rare.sum() < SMALLEST_GROUP or (
        is_few(rare.sum()) and common.nunique() <= MOST_CODES
    )


def is_few(people: Any) -> Any:
    return (people > 0) & (people < SMALLEST_GROUP)
