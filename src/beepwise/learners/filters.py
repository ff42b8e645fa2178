"""Filters that drop columns without looking at the labels."""

from typing import Any, Self

import numpy as np
from sklearn.utils.validation import validate_data

from beepwise.arrays import Floats
from beepwise.learners._kernels.filters import centred_ranks, value_counts
from beepwise.learners.inputs import proportion
from beepwise.learners.selector import Selector

FREQUENCY_RATIO = 19
ROWS_PER_DISTINCT_VALUE = 10
# Correlations are counted in whole units of this size, so that their sums are exact in any column order.
UNITS = 1e12


class NearConstantFilter(Selector):
    """Drop near-constant columns, as caret's `nearZeroVar` does.

    A column goes if it has one value only, or if its most common value is over 19 times as frequent as
    the next and its distinct values number at most 10% of the rows. If that leaves none, the column
    with the most rows away from its most common value stays.

    >>> NearConstantFilter().fit([[1, 4], [1, 5], [1, 6]]).support_
    array([False,  True])
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the columns to keep; `y` is ignored."""
        values = validate_data(self, X, dtype="float64")
        ordered = np.array(values.T, order="C")
        ordered.sort()
        distinct, most, next_most = value_counts(ordered)
        lopsided = (most > FREQUENCY_RATIO * next_most) & (distinct * ROWS_PER_DISTINCT_VALUE <= len(values))
        self._keep((distinct > 1) & ~lopsided, best=int(most.argmin()))
        return self


class CorrelationFilter(Selector):
    """Drop columns until no absolute Spearman correlation exceeds `threshold`.

    Of the most correlated pair, the column goes that has the higher mean absolute correlation with the
    columns still kept. Ties go by name, or by position where columns have no names: the first pair is
    taken, and its first column stays. A constant column correlates with nothing.

    >>> CorrelationFilter().fit([[1, 10, 2], [2, 20, 3], [3, 90, 1]]).support_
    array([ True, False,  True])
    """

    def __init__(self, threshold: float = 0.9) -> None:
        self.threshold = threshold

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the columns to keep; `y` is ignored."""
        limit = round(proportion("threshold", self.threshold) * UNITS)
        values = validate_data(self, X, dtype="float64")
        by_name = np.argsort(getattr(self, "feature_names_in_", np.arange(values.shape[1])), kind="stable")
        strength = np.rint(np.abs(_spearman(values.T[by_name])) * UNITS).astype(np.int64)
        np.fill_diagonal(strength, 0)
        totals = strength.sum(axis=1)
        firsts, seconds = np.nonzero(np.triu(strength > limit))
        strongest = np.argsort(-strength[firsts, seconds], kind="stable")
        kept = np.ones(len(by_name), dtype=bool)
        for first, second in zip(firsts[strongest].tolist(), seconds[strongest].tolist(), strict=True):
            if kept[first] and kept[second]:
                # Each term of a total was rounded, so equal means can differ by a unit a column.
                dropped = first if totals[first] > totals[second] + len(kept) else second
                kept[dropped] = False
                totals -= strength[dropped]
        self._keep(kept[np.argsort(by_name)])
        return self


def _spearman(columns: Floats) -> Floats:
    """Rank correlations between the rows of `columns`; 0 for a constant one."""
    columns = np.ascontiguousarray(columns)
    ranks = centred_ranks(columns, np.argsort(columns))
    products = ranks @ ranks.T  # of whole numbers, so the same on every CPU
    squares = np.maximum(products.diagonal(), 1)
    return np.asarray(products / np.sqrt(np.outer(squares, squares)))
