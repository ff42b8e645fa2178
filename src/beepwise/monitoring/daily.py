"""A diary as day means on each person's calendar."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary.diary import Diary
from beepwise.diary.trimming import leave_out
from beepwise.monitoring.routine import Routine
from beepwise.problems import DiaryError, Place


@dataclass(frozen=True, eq=False)
class Daily:
    diary: Diary
    row_of_beep: Ints
    """For each of the diary's beeps, its day's row in the routine."""
    routine: Routine
    """Of the sensors, then the items."""
    sensors: tuple[str, ...]
    items: tuple[str, ...]
    shifted: Floats | None
    """For each row, 1 during a known shift, 0 outside one and NaN where the file does not say."""

    @property
    def signals(self) -> tuple[str, ...]:
        return self.sensors + self.items

    def ratings(self, signal: str) -> Floats:
        return self.diary.ratings[:, self.diary.items.index(signal)]

    def ids(self, people: Ints) -> "pd.Categorical[Any]":
        return pd.Categorical.from_codes(people, pd.Index(self.diary.people["person"]), validate=False)

    def table(self, signals: tuple[str, ...], present: Bools, **columns: Any) -> pd.DataFrame:
        """A row for each person, day and signal that is present, from arrays of signals by rows."""
        by_row, counts = np.ascontiguousarray(present.T), present.sum(axis=0)
        signal = np.tile(np.arange(len(signals), dtype=np.int16), len(counts))
        keys = {
            "person": self.ids(self.routine.person.repeat(counts)),
            "day": self.routine.day.repeat(counts),
            "signal": pd.Categorical.from_codes(signal[by_row.ravel()], pd.Index(signals), validate=False),
        }
        return pd.DataFrame(keys | {name: each.T[by_row] for name, each in columns.items()}, copy=False)


def daily_means(diary: Diary, sensors: tuple[str, ...], shifts: str | None, baseline_days: int) -> Daily:
    """The diary's `items` hold the sensors and the column of shifts too."""
    items = tuple(name for name in diary.items if name not in (*sensors, shifts))
    columns = [diary.items.index(name) for name in sensors + items]
    if shifts:
        diary = _from_first_signal(diary, columns)
    starts = np.concatenate([[0], np.cumsum(diary.last_day)])
    row = starts[diary.person] + diary.day - 1
    means = np.full((len(diary.items), starts[-1]), np.nan)
    for place, column in enumerate(columns + ([diary.items.index(shifts)] if shifts else [])):
        ratings = diary.ratings[:, column]
        if diary.beep.max() == 1:
            means[place, row] = ratings
        else:
            counts = np.bincount(row, ~np.isnan(ratings))
            means[place] = np.bincount(row, np.nan_to_num(ratings)) / np.where(counts > 0, counts, np.nan)
    routine = Routine(means[: len(columns)], starts, int(baseline_days))
    return Daily(diary, row, routine, sensors, items, np.ceil(means[-1]) if shifts else None)


def spans(firsts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """For each number in some ranges, the range that it is in and the number: all the ranges end to end."""
    span = np.arange(len(firsts)).repeat(lengths)
    return span, firsts[span] + np.arange(len(span)) - np.searchsorted(span, span)


def _from_first_signal(diary: Diary, signals: list[int]) -> Diary:
    """A mark of a shift is no data, so it must not start a person's calendar."""
    (column,) = set(range(len(diary.items))) - set(signals)
    marks = diary.ratings[:, column]
    if (wrong := ~np.isnan(marks) & (marks != 0) & (marks != 1)).any():
        beep = int(wrong.argmax())
        name, person = diary.items[column], diary.people["person"][diary.person[beep]]
        text = (
            f'"{name}" is {marks[beep]:g} for person {person} on day {diary.day[beep]}. '
            "Give `shifts` a column with 1 during a shift and 0 otherwise."
        )
        raise DiaryError(
            "bad-value", text, place=Place(column=name, option="shifts"), value=float(marks[beep])
        )
    has_data = ~np.isnan(diary.ratings[:, signals]).all(axis=1)
    first = np.minimum.reduceat(np.where(has_data, diary.day, diary.day.max() + 1), diary.starts[:-1])
    day = diary.day - first[diary.person] + 1
    return leave_out(replace(diary, day=day), day < 1, "no answer")
