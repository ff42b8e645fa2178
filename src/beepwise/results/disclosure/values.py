"""Rare names and values, and the points of a scale that may be shared."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from beepwise.arrays import Floats
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.diary.rarity import gives_away_a_few, is_rare
from beepwise.measures.pooled import item_scales

OTHER = "other"
NO_SPLIT = 1e100


def without_rare_names(diary: Diary) -> Diary:
    """Small sites are numbered, and stay apart. A text covariate's rare levels become one, "other".

    People of other groups get that level too, for whatever is rare in the study itself.
    """
    people, covariates = diary.people.copy(), diary.covariates.copy()
    if "site" in people:
        small = people["site"][is_rare(people["site"])]
        people.loc[small.index, "site"] = [f"small site {number + 1}" for number in pd.factorize(small)[0]]
    others = diary.others and replace(diary.others, covariates=diary.others.covariates.copy())
    for name in covariates.select_dtypes(exclude="number"):
        common = covariates[name][~is_rare(covariates[name])].dropna().unique()
        for table in [covariates, *([others.covariates] if others else [])]:
            table.loc[table[name].notna() & ~table[name].isin(common), name] = other_among(common) or OTHER
    return replace(diary, people=people, covariates=covariates, others=others)


def other_among(levels: Any) -> str | None:
    """The level that takes in the rare ones, in the file's own spelling."""
    return next((level for level in levels if level.casefold() == OTHER), None)


def shared_ends(lowest: Floats, highest: Floats) -> tuple[float, float]:
    """From each person's extremes, the widest range whose ends five people reach. A rare end is rounded inwards."""
    low, high = np.sort(lowest)[SMALLEST_GROUP - 1], np.sort(highest)[-SMALLEST_GROUP]
    unit = 10.0 ** _decimals(high - low or abs(high))
    if (lowest == low).sum() < SMALLEST_GROUP:
        low = np.ceil(round(low * unit, 6)) / unit
    if (highest == high).sum() < SMALLEST_GROUP:
        high = np.floor(round(high * unit, 6)) / unit
    return float(min(low, high)), float(high)


def item_ends(diary: Diary) -> dict[str, tuple[float, float]]:
    """The `shared_ends` of each item that enough people answered."""
    lowest, highest = (extreme.reduceat(diary.ratings, diary.starts[:-1]).T for extreme in (np.fmin, np.fmax))
    return {
        item: shared_ends(lows[known], highs[known])
        for item, lows, highs, known in zip(diary.items, lowest, highest, ~np.isnan(lowest), strict=True)
        if known.sum() >= SMALLEST_GROUP
    }


def shared_median(values: Floats) -> float:
    """The median if five people have that value, and otherwise the mean of the five or six in the middle."""
    if (values == (median := np.median(values))).sum() >= SMALLEST_GROUP:
        return float(median)
    outside = max(len(values) - SMALLEST_GROUP, 0) // 2
    return float(np.sort(values)[outside : len(values) - outside].mean())


def shared_splits(splits: Floats, values: Floats) -> Floats:
    """Each split moved to the nearest of some round points, which leave five or more people between them.

    A forest splits midway between two people, so that all its splits together spell out their values.
    """
    values = np.sort(values)
    distinct = np.unique(values)
    low, high = shared_ends(values, values)
    candidates = ((distinct[:-1] + distinct[1:]) / 2).round(_decimals(high - low) + 1)
    points, ranks = [-NO_SPLIT], [0]
    for point, rank in zip(candidates, np.searchsorted(values, candidates, side="right"), strict=True):
        if min(rank - ranks[-1], len(values) - rank) >= SMALLEST_GROUP:
            points.append(point)
            ranks.append(rank)
    halfway = (np.array(ranks) + np.array([*ranks[1:], len(values)])) / 2
    nearest = np.searchsorted(halfway, np.searchsorted(values, splits, side="right"))
    return np.array([*points, NO_SPLIT])[nearest]


def _decimals(width: float) -> int:
    """The decimals that keep two digits of a range's width."""
    return 1 - int(np.floor(np.log10(abs(width) or 1)))


def coarse_scales(diary: Diary) -> dict[str, tuple[float, float]]:
    """The scales that a model's measures use. Ratings are clipped to them, so they must keep a long tail."""
    seen, scales = item_scales(diary), {}
    for item, (low, high) in item_ends(diary).items():
        below, above = low - seen[item][0], seen[item][1] - high
        scales[item] = (low - _coarse_excess(below, high - low), high + _coarse_excess(above, high - low))
    return scales | diary.scales


def _coarse_excess(excess: float, width: float) -> float:
    """The nearest of half the width, the width, twice the width and so on; 0 for less."""
    if excess <= 0 or width == 0:
        return 0.0
    doublings = np.rint(np.log2(excess / width))
    return float(width * 2**doublings) if doublings >= -1 else 0.0


def without_rare_values(diary: Diary) -> Diary:
    """The diary without what a model's means and SDs would give away."""
    ratings, covariates = diary.ratings.copy(), diary.covariates.copy()
    for item, (low, high) in item_ends(diary).items():
        if low == high:
            column = ratings[:, diary.items.index(item)]
            column[~np.isnan(column)] = low
    for name in covariates.select_dtypes("number"):
        if gives_away_a_few(covariates[name]):
            covariates[name] = covariates[name].mask(is_rare(covariates[name]))
    return replace(diary, ratings=ratings, covariates=covariates)
