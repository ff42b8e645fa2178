"""The table of the pipeline `default`."""

from typing import Any

import pandas as pd

from beepwise.diary.diary import Diary
from beepwise.measures.pooled import item_scales
from beepwise.measures.usual import usual_table


def learn_default(training: Diary) -> dict[str, Any]:
    """What the table needs from the training people, as JSON data. Labels play no part."""
    return {"scales": item_scales(training)}


def default_table(diary: Diary, learned: dict[str, Any]) -> pd.DataFrame:
    """One row a person; NaN where undefined."""
    return usual_table(diary, ("mean", "sd", "floor", "inertia"), learned)
