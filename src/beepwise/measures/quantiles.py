"""The paper's features: each person's quantiles of ratings, velocities and accelerations."""

from collections import Counter

import numpy as np
import pandas as pd

from beepwise.arrays import Floats, Ints
from beepwise.diary.diary import Diary
from beepwise.problems import DiaryError, PlanError

SERIES_SETS = {
    "base": ("base",),
    "velo": ("base", "velo"),
    "acc": ("base", "velo", "acc"),
    "accabs": ("base", "velo", "accabs"),
}
RULES = {
    "v1": ("min", "q0.25", "med", "q0.75", "max", "interq"),
    "v2": ("q0.1", "med", "q0.9", "interq"),
}
SHARES = {"min": 0.0, "q0.1": 0.1, "q0.25": 0.25, "med": 0.5, "q0.75": 0.75, "q0.9": 0.9, "max": 1.0}
DECIMALS = 10
BLOCK_CELLS = 2**16


def quantile_table(diary: Diary, series: str, rule: str) -> pd.DataFrame:
    """One row a person, with columns such as `cheerful.q0.1` and `acc.anxious.interq`.

    A value is NaN where the person has no rating, pair or triple of consecutive beeps to compute it from.
    """
    for option, value, choices in [("--series", series, SERIES_SETS), ("--rule", rule, RULES)]:
        if value not in choices:
            raise PlanError("TODO", f"{option} is {value!r}. Choose from {', '.join(choices)}.")
    kinds, statistics = SERIES_SETS[series], RULES[rule]
    names = _column_names(diary.items, kinds, statistics)
    table = np.empty((len(diary), len(diary.items), len(kinds), len(statistics)))
    for people in _blocks(np.diff(diary.starts), len(diary.items)):
        table[people] = _summarise(_series(diary, people, kinds), statistics).transpose(2, 1, 0, 3)
    # Adding zero turns -0.0 into 0.0.
    return pd.DataFrame(
        table.reshape(len(diary), len(names)).round(DECIMALS) + 0.0, columns=names, copy=False
    )


def _column_names(items: tuple[str, ...], kinds: tuple[str, ...], statistics: tuple[str, ...]) -> list[str]:
    stems = [item if kind == "base" else f"{kind}.{item}" for item in items for kind in kinds]
    for stem, count in Counter(stems).items():
        if count > 1:
            raise DiaryError(
                "TODO", f'The item "{stem}" has the name of a series made from another item. Rename it.'
            )
    return [f"{stem}.{statistic}" for stem in stems for statistic in statistics]


def _blocks(lengths: Ints, items: int) -> list[Ints]:
    """Groups of people with diaries of like length: padding stays small, and a group fits in the cache."""
    size_class = np.ceil(2 * np.log2(lengths))
    blocks: list[Ints] = []
    for size in np.unique(size_class):
        people = np.flatnonzero(size_class == size)
        step = max(1, BLOCK_CELLS // (items * int(lengths[people].max())))
        blocks += [people[start : start + step] for start in range(0, len(people), step)]
    return blocks


def _series(diary: Diary, people: Ints, kinds: tuple[str, ...]) -> Floats:
    """Series by items by people by beeps, padded with NaN. Each series is the change in the one before."""
    starts, ends = diary.starts[people, None], diary.starts[people + 1, None]
    rows = starts + np.arange((ends - starts).max())
    padding = rows >= ends
    rows[padding] = 0
    series = np.empty((len(kinds), len(diary.items), rows.size))
    series[0] = diary.ratings.take(rows.ravel(), axis=0).T
    series[0] += np.where(padding.ravel(), np.nan, 0.0)
    breaks = np.where(diary.follows[rows.ravel()], 0.0, np.nan)
    for order, kind in enumerate(kinds[1:], start=1):
        np.subtract(series[order - 1, :, 1:], series[order - 1, :, :-1], out=series[order, :, 1:])
        series[order, :, 0] = np.nan
        series[order] += breaks
        if kind == "accabs":
            np.abs(series[order], out=series[order])
    return series.reshape(len(kinds), len(diary.items), *rows.shape)


def _summarise(series: Floats, statistics: tuple[str, ...]) -> Floats:
    """Replace the last axis by the statistics, interpolating as R's type 7 does. Sorts in place."""
    width = series.shape[-1]
    last = np.maximum(width - 1 - np.isnan(series).sum(axis=-1, dtype=np.int32), 0)
    # Sorting is far quicker without NaN.
    np.fmin(series, np.inf, out=series)
    series.sort(axis=-1)
    values = series.reshape(-1)
    offsets = np.arange(0, series.size, width).reshape(last.shape)

    def quantile(name: str) -> Floats:
        place = last * SHARES[name]
        below = place.astype(np.intp)
        low, high = values.take(offsets + below), values.take(offsets + np.minimum(below + 1, last))
        with np.errstate(invalid="ignore"):  # an empty series gives inf - inf, the NaN that it should
            return np.asarray(low + (place - below) * (high - low))

    columns = [quantile("q0.75") - quantile("q0.25") if s == "interq" else quantile(s) for s in statistics]
    return np.stack(columns, axis=-1)
