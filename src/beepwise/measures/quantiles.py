"""The paper's features: each person's quantiles of ratings, velocities and accelerations."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from beepwise.arrays import Floats, Ints
from beepwise.diary.diary import Diary
from beepwise.measures.feature import RATINGS, Feature, Measure
from beepwise.problems import DiaryError, Place


class SeriesSet(NamedTuple):
    series: tuple[str, ...]
    words: str


class Rule(NamedTuple):
    statistics: tuple[Measure, ...]
    words: str


SERIES_SETS = {
    "base": SeriesSet((RATINGS,), "ratings"),
    "velo": SeriesSet((RATINGS, "velo"), "ratings and their velocities"),
    "acc": SeriesSet((RATINGS, "velo", "acc"), "ratings, velocities and accelerations"),
    "accabs": SeriesSet((RATINGS, "velo", "accabs"), "ratings, velocities and absolute accelerations"),
}
# Beside the median, the other quantiles say how far the ratings spread.
QUANTILES = {
    0.0: Measure("min", "minimum", "spread"),
    0.1: Measure("q0.1", "10th percentile", "spread"),
    0.25: Measure("q0.25", "lower quartile", "spread"),
    0.5: Measure("med", "median", "level"),
    0.75: Measure("q0.75", "upper quartile", "spread"),
    0.9: Measure("q0.9", "90th percentile", "spread"),
    1.0: Measure("max", "maximum", "spread"),
}
SHARE_BELOW = {measure: share for share, measure in QUANTILES.items()}
IQR = Measure("interq", "IQR", "spread")
RULES = {
    "v1": Rule(
        (*(QUANTILES[share] for share in (0, 0.25, 0.5, 0.75, 1)), IQR),
        "the minimum, quartiles, median, maximum and interquartile range",
    ),
    "v2": Rule(
        (*(QUANTILES[share] for share in (0.1, 0.5, 0.9)), IQR),
        "the 10th, 50th and 90th percentiles and the interquartile range",
    ),
}
DECIMALS = 10
BLOCK_CELLS = 2**16


def quantile_features(items: Sequence[str], series: str, rule: str) -> list[Feature]:
    return [Feature(*parts) for parts in product(items, SERIES_SETS[series].series, RULES[rule].statistics)]


def quantile_table(diary: Diary, series: str, rule: str) -> pd.DataFrame:
    """One row a person, with columns such as `cheerful.q0.1` and `acc.anxious.interq`.

    A value is NaN where the person has no rating, pair or triple of consecutive beeps to compute it from.
    """
    kinds, statistics = SERIES_SETS[series].series, RULES[rule].statistics
    _refuse_twin_names(diary.items, kinds)
    table = np.empty((len(diary), len(diary.items), len(kinds), len(statistics)))
    for people in _blocks(np.diff(diary.starts), len(diary.items)):
        table[people] = _summarise(_series(diary, people, kinds), statistics).transpose(2, 1, 0, 3)
    return rounded_table(table, quantile_features(diary.items, series, rule))


def rounded_table(values: Floats, features: Sequence[Feature]) -> pd.DataFrame:
    """From values with people first, whose other axes run through the features in order."""
    # Adding zero turns -0.0 into 0.0.
    rounded = values.reshape(len(values), len(features)).round(DECIMALS) + 0.0
    return pd.DataFrame(rounded, columns=[feature.name for feature in features], copy=False)


def _refuse_twin_names(items: tuple[str, ...], kinds: tuple[str, ...]) -> None:
    for stem, count in Counter(Feature(item, kind).name for item, kind in product(items, kinds)).items():
        if count > 1:
            text = f'The item "{stem}" has the name of a series made from another item. Rename it.'
            raise DiaryError("duplicate-name", text, place=Place(column=stem))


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
    # Adding NaN blanks a beep in all items at once.
    series[0] += np.where(padding.ravel(), np.nan, 0.0)
    breaks = np.where(diary.follows[rows.ravel()], 0.0, np.nan)
    for order, kind in enumerate(kinds[1:], start=1):
        np.subtract(series[order - 1, :, 1:], series[order - 1, :, :-1], out=series[order, :, 1:])
        series[order, :, 0] = np.nan
        series[order] += breaks
        if kind == "accabs":
            np.abs(series[order], out=series[order])
    return series.reshape(len(kinds), len(diary.items), *rows.shape)


def _summarise(series: Floats, statistics: tuple[Measure, ...]) -> Floats:
    """Replace the last axis by the statistics, interpolating as R's type 7 does. Sorts in place."""
    width = series.shape[-1]
    last = np.maximum(width - 1 - np.isnan(series).sum(axis=-1, dtype=np.int32), 0)
    # Sorting is far quicker without NaN.
    np.fmin(series, np.inf, out=series)
    series.sort(axis=-1)
    values = series.reshape(-1)
    offsets = np.arange(0, series.size, width).reshape(last.shape)

    def quantile(share: float) -> Floats:
        place = last * share
        below = place.astype(np.intp)
        low, high = values.take(offsets + below), values.take(offsets + np.minimum(below + 1, last))
        with np.errstate(invalid="ignore"):  # an empty series gives inf - inf, the NaN that it should
            return np.asarray(low + (place - below) * (high - low))

    columns = [
        quantile(0.75) - quantile(0.25) if each == IQR else quantile(SHARE_BELOW[each]) for each in statistics
    ]
    return np.stack(columns, axis=-1)
