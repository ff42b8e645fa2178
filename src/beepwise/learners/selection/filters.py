"""Filters that drop columns without looking at the labels."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.stats import rankdata
from sklearn.utils.validation import validate_data

from beepwise.arrays import Floats, Ints
from beepwise.learners.selection.selector import Selector
from beepwise.learners.tuning.inputs import proportion

FREQUENCY_RATIO = 19
ROWS_PER_DISTINCT_VALUE = 10
# Correlations are counted in whole units of this size, so that their sums are exact in any column order.
UNITS = 1e12
COLUMNS_AT_ONCE = 32  # This sets speed and memory, never the result.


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
        counts = _value_counts(values)
        distinct, most, next_most = np.count_nonzero(counts, axis=1), counts[:, -1], counts[:, -2]
        lopsided = (most > FREQUENCY_RATIO * next_most) & (distinct * ROWS_PER_DISTINCT_VALUE <= len(values))
        self._keep((distinct > 1) & ~lopsided, best=int(most.argmin()))
        return self


def _value_counts(values: Floats) -> Ints:
    """A row for each column: how often each of its values occurs, rising, after at least one zero."""
    ordered = np.sort(np.ascontiguousarray(values.T))
    place_of_value = np.cumsum(np.diff(ordered, prepend=-np.inf) > 0, axis=1)
    columns, places = len(ordered), len(values) + 1
    cells = place_of_value + places * np.arange(columns)[:, None]
    return np.sort(np.bincount(cells.ravel(), minlength=columns * places).reshape(columns, places))


@dataclass(eq=False, repr=False)
class CorrelationFilter(Selector):
    """Drop columns until no absolute Spearman correlation exceeds `threshold`.

    Of the most correlated pair, the column goes that has the higher mean absolute correlation with the
    columns still kept. Ties go by name, or by position where columns have no names: the first pair is
    taken, and its first column stays. A constant column correlates with nothing.

    >>> CorrelationFilter().fit([[1, 10, 2], [2, 20, 3], [3, 90, 1]]).support_
    array([ True, False,  True])
    """

    threshold: float = 0.9

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the columns to keep; `y` is ignored."""
        limit = round(proportion("threshold", self.threshold) * UNITS)
        values = validate_data(self, X, dtype="float64")
        by_name = np.argsort(getattr(self, "feature_names_in_", np.arange(values.shape[1])), kind="stable")
        correlations = _Spearman(values.T[by_name])
        totals, pairs = correlations.totals_and_pairs_above(limit)
        kept = np.ones(len(by_name), dtype=bool)
        for first, second in zip(*pairs.tolist(), strict=True):
            if kept[first] and kept[second]:
                # Each term of a total was rounded, so equal means can differ by a unit a column.
                dropped = first if totals[first] > totals[second] + len(kept) else second
                kept[dropped] = False
                totals -= correlations.strengths(slice(dropped, dropped + 1))[0]
        self._keep(kept[np.argsort(by_name)])
        return self


class _Spearman:
    """Absolute rank correlations in `UNITS`; 0 for a constant column. The whole matrix is never held."""

    def __init__(self, columns: Floats) -> None:
        # Doubled and centred, mid-ranks are whole numbers.
        self.ranks = 2 * rankdata(columns, axis=1) - (columns.shape[1] + 1)
        self.squares = np.maximum(np.einsum("ij,ij->i", self.ranks, self.ranks), 1)

    def strengths(self, some: slice, others: slice = slice(None)) -> Ints:
        products = self.ranks[some] @ self.ranks[others].T  # of whole numbers, so the same on every CPU
        sizes = np.sqrt(np.outer(self.squares[some], self.squares[others]))
        return np.asarray(np.rint(np.abs(products / sizes) * UNITS), dtype=np.int64)

    def totals_and_pairs_above(self, limit: int) -> tuple[Ints, Ints]:
        """Each column's summed strength, and the pairs above the limit: two rows of columns, strongest first."""
        totals, found = np.zeros(len(self.ranks), dtype=np.int64), []
        for start in range(0, len(totals), COLUMNS_AT_ONCE):
            some, later = slice(start, start + COLUMNS_AT_ONCE), slice(start, None)
            strength = self.strengths(some, later)
            strength[np.tril_indices(len(strength))] = 0
            totals[some] += strength.sum(axis=1)
            totals[later] += strength.sum(axis=0)
            firsts, seconds = np.divmod(np.flatnonzero(strength > limit), strength.shape[1])
            found.append([start + firsts, start + seconds, strength[firsts, seconds]])
        pairs = np.hstack(found)
        return totals, pairs[:2, np.argsort(-pairs[2], kind="stable")]
