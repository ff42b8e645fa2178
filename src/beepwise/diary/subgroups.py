"""The ways in which results are split: by covariate, and among those who answered enough."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from beepwise.arrays import Bools
from beepwise.diary.diary import SMALLEST_GROUP, Diary

MOST_CODES = 4


def subgroups_of(diary: Diary) -> Iterator[tuple[str, str, Bools]]:
    """What divides the people, the name of one part, and who is in it."""
    yield "answered", "at least a third of beeps", 3 * np.diff(diary.starts) >= diary.scheduled
    for name in diary.covariates.columns:
        values = diary.covariates[name]
        if not pd.api.types.is_numeric_dtype(values):
            yield from (
                (name, level, (values == level).to_numpy()) for level in sorted(values.dropna().unique())
            )
        elif values.nunique() <= MOST_CODES:
            yield from (
                (name, f"{code:g}", (values == code).to_numpy()) for code in np.unique(values.dropna())
            )
        elif values.count() >= 3 * SMALLEST_GROUP:
            low, high = (float(f"{third:.3g}") for third in values.quantile([1 / 3, 2 / 3]))
            yield name, f"up to {low:g}", (values <= low).to_numpy()
            yield name, f"over {low:g}, up to {high:g}", ((values > low) & (values <= high)).to_numpy()
            yield name, f"over {high:g}", (values > high).to_numpy()
