"""Each person's means, variances and changes, in forms that missed beeps do not shift."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from beepwise.arrays import Floats
from beepwise.diary.diary import Diary


@dataclass(frozen=True, eq=False)
class Moments:
    """Summaries, people by series. Each is NaN where the person has too few answers for it.

    A deviation is an answer less its person's mean; a pair is two answers at consecutive beeps.
    """

    count: Floats
    mean: Floats
    squared_deviations: Floats
    pairs: Floats
    squared_changes: Floats
    lagged_products: Floats
    cross_products: Floats
    """Series by series: the products of deviations, summed over everyone. Empty unless `crossed` was set."""

    @cached_property
    def variance(self) -> Floats:
        variance = ratio(self.squared_deviations, self.count - 1)
        # The mean of equal answers can be off in its last digit, which is no variance.
        return np.where(variance < 1e-24 * self.mean**2, 0.0, variance)

    @cached_property
    def mssd(self) -> Floats:
        return ratio(self.squared_changes, self.pairs)

    @cached_property
    def inertia(self) -> Floats:
        """The lag-1 autocorrelation from von Neumann's ratio: 0 on average for answers in random order."""
        return np.where(self.count > 2, 1 - ratio(self.mssd, 2 * self.variance), np.nan)


def moments_of(diary: Diary, values: Floats, *, crossed: bool = False) -> Moments:
    """Of `values`, which are beeps by series with NaN for no answer."""
    return moments_with_composites(diary, values, range(values.shape[1]), crossed=crossed)[0]


def moments_with_composites(
    diary: Diary,
    values: Floats,
    columns: Sequence[int],
    ends: tuple[Floats, Floats] | None = None,
    weights: Floats | None = None,
    *,
    crossed: bool = False,
) -> tuple[Moments, Moments]:
    """Of these columns, as shares from 0 to 1 if their `ends` are given, and of each set's composite.

    `weights` is columns by sets. A composite is the signed mean of the answered columns' deviations, so that
    a skipped item does not move it by its level.
    """
    # Numba is slow to import, and the tables of quantiles do without it.
    from beepwise.measures._sums import SUMS, add_up

    items = len(columns)
    low, high = ends or (np.empty(0), np.empty(0))
    weights = np.empty((items, 0)) if weights is None else weights
    series = items + weights.shape[1]
    sums = np.empty((SUMS, len(diary), series))
    products = np.zeros((items, items) if crossed else (0, 0))
    add_up(
        np.ascontiguousarray(values, dtype=float),
        np.array(columns, dtype=np.intp),
        np.array(low),
        np.where(high > low, high - low, np.nan),
        ends is not None,
        diary.starts,
        diary.follows,
        weights,
        np.empty((2, series, np.diff(diary.starts).max(initial=0))),
        sums,
        products,
    )
    of_items, of_sets = (np.ascontiguousarray(part) for part in np.split(sums, [items], axis=2))
    symmetric = products + np.tril(products, -1).T  # The kernel fills the lower triangle.
    return Moments(*[*of_items, symmetric]), Moments(*[*of_sets, np.empty((0, 0))])


def ratio(above: Floats, below: Floats) -> Floats:
    """NaN unless `below` is positive."""
    return above / np.where(below > 0, below, np.nan)
