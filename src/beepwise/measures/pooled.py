"""What the training people teach about the items, without their labels."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from beepwise.arrays import Floats
from beepwise.diary.diary import Diary
from beepwise.measures.moments import Moments
from beepwise.measures.quantiles import DECIMALS

TOGETHER = 0.1
"""The least mean within-person correlation at which two sets of items form one group."""


def item_scales(training: Diary) -> dict[str, list[float]]:
    """Each item's declared ends, or else its lowest and highest answer. An item with neither is left out."""
    lowest, highest = (extreme.reduce(training.ratings, initial=np.nan) for extreme in (np.fmin, np.fmax))
    seen = zip(lowest, highest, strict=True)
    scales = dict(zip(training.items, seen, strict=True)) | training.scales
    return {
        item: [float(end) for end in scales[item]] for item in training.items if not np.isnan(scales[item][0])
    }


def scale_ends(items: tuple[str, ...], scales: dict[str, list[float]]) -> tuple[Floats, Floats]:
    """The items' lowest and highest points; NaN for an item without a scale."""
    low, high = np.array([scales.get(item, [np.nan, np.nan]) for item in items], dtype=float).T
    return low, high


def within_correlations(moments: Moments) -> Floats:
    """The `crossed` series' correlations within people, pooled; 0 for a series that never varies."""
    products = moments.cross_products
    size = np.where((moments.variance > 0).any(axis=0), np.sqrt(np.diag(products)), np.inf)
    return np.asarray(products / np.outer(size, size)).round(DECIMALS)


def item_groups(items: tuple[str, ...], correlations: Floats) -> list[list[str]]:
    """Sets of two or more items that rise and fall together, by average linkage; the largest first."""
    if len(items) < 2:
        return []
    order = sorted(range(len(items)), key=items.__getitem__)
    distances = 1 - correlations[np.ix_(order, order)][np.triu_indices(len(items), 1)]
    labels = fcluster(linkage(distances, "average"), 1 - TOGETHER, "distance")
    groups = [[items[order[place]] for place in np.flatnonzero(labels == label)] for label in set(labels)]
    return sorted((group for group in groups if len(group) > 1), key=lambda group: (-len(group), group))
