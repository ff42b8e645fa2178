"""Early-warning indicators: each item's autocorrelation and variance over the last days."""

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Floats, Ints
from beepwise.monitoring._rolling import rolling_moments
from beepwise.monitoring.daily import Daily


def indicators_table(daily: Daily, window: int) -> pd.DataFrame:
    """Of day means, and from beep to beep within a day. Each needs a value for every other day of the window."""
    routine = daily.routine
    means, rows = routine.values[len(daily.sensors) :], np.arange(routine.starts[-1])

    def moments(x: Floats, y: Floats, row: Ints) -> tuple[Floats, Floats]:
        both = ~np.isnan(x + y)
        return rolling_moments(x[both], y[both], row[both], routine.starts, int(window), max(window // 2, 3))

    def autocorrelation(values: Floats, follows: Bools, row: Ints) -> Floats:
        return moments(values, np.where(follows, np.roll(values, 1), np.nan), row)[0]

    within_day = daily.diary.follows & (daily.diary.beeps_per_day > 1)
    return daily.table(
        daily.items,
        ~np.isnan(means) & (routine.day >= window),
        autocorrelation=np.array([autocorrelation(each, routine.day > 1, rows) for each in means]),
        variance=np.array([moments(each, each, rows)[1] for each in means]),
        beep_autocorrelation=np.array(
            [autocorrelation(daily.ratings(item), within_day, daily.row_of_beep) for item in daily.items]
        ),
    )
