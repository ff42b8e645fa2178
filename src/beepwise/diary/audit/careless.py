"""Answers that were probably not thought about."""

import numpy as np

from beepwise.arrays import Bools
from beepwise.diary.diary import Diary

# With fewer items, honest answers are too often alike.
ITEMS_IN_A_COPY, ITEMS_IN_A_LINE = 3, 4


def copies(diary: Diary) -> Bools:
    """Which beeps repeat every answer of the beep just before."""
    if len(diary.items) < ITEMS_IN_A_COPY:
        return np.zeros(len(diary.day), dtype=bool)
    ratings = np.nan_to_num(diary.ratings, nan=np.inf)
    return np.asarray(diary.follows & np.append(False, (ratings[1:] == ratings[:-1]).all(axis=1)))


def straight_lines(diary: Diary) -> Bools:
    """Which beeps give every item the same answer. All at the floor is ordinary for a list of symptoms."""
    lowest, highest = np.fmin.reduce(diary.ratings, axis=1), np.fmax.reduce(diary.ratings, axis=1)
    answers = (~np.isnan(diary.ratings)).sum(axis=1)
    return np.asarray((lowest == highest) & (lowest > np.nanmin(lowest)) & (answers >= ITEMS_IN_A_LINE))
