"""Each person's means, variances and changes, in forms that missed beeps do not shift."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from beepwise.arrays import Bools, Floats
from beepwise.diary.diary import Diary
from beepwise.measures.quantiles import DECIMALS


class Moments:
    """Summaries, people by series, of `values`, which are beeps by series with NaN for no answer.

    Each is NaN where the person has too few answers for it.
    """

    def __init__(self, diary: Diary, values: Floats) -> None:
        self.diary, self.values = diary, values
        rows = len(values)
        self._adder = csr_array((np.ones(rows), np.arange(rows), diary.starts), shape=(len(diary), rows))

    def total(self, values: Floats | Bools) -> Floats:
        """The sum over each person's beeps."""
        return np.asarray(self._adder @ values)

    @cached_property
    def missing(self) -> Bools:
        return np.asarray(np.isnan(self.values))

    @cached_property
    def count(self) -> Floats:
        return self.total(~self.missing)

    @cached_property
    def mean(self) -> Floats:
        return ratio(self.total(np.where(self.missing, 0.0, self.values)), self.count)

    @cached_property
    def deviations(self) -> Floats:
        """Each answer less its person's mean; 0 for no answer."""
        deviations = np.repeat(self.mean, np.diff(self.diary.starts), axis=0)
        np.subtract(self.values, deviations, out=deviations)
        deviations[self.missing] = 0.0
        return deviations

    @cached_property
    def variance(self) -> Floats:
        variance = ratio(self.total(self.deviations**2), self.count - 1)
        # The mean of equal answers can be off in its last digit, which is no variance.
        return np.where(variance < 1e-24 * self.mean**2, 0.0, variance)

    @cached_property
    def paired(self) -> Bools:
        """Whether this answer and the one at the beep just before both exist."""
        paired = ~self.missing
        paired[1:] &= ~self.missing[:-1]
        paired[~self.diary.follows] = False
        return paired

    @cached_property
    def pairs(self) -> Floats:
        return self.total(self.paired)

    @cached_property
    def changes(self) -> Floats:
        """The size of each change from the beep just before; 0 where not `paired`."""
        changes = np.zeros_like(self.deviations)
        np.subtract(self.deviations[1:], self.deviations[:-1], out=changes[1:])
        changes *= self.paired
        return np.abs(changes, out=changes)

    @cached_property
    def mssd(self) -> Floats:
        return ratio(self.total(self.changes**2), self.pairs)

    @cached_property
    def inertia(self) -> Floats:
        """The lag-1 autocorrelation from von Neumann's ratio: 0 on average for answers in random order."""
        return np.where(self.count > 2, 1 - ratio(self.mssd, 2 * self.variance), np.nan)


def ratio(above: Floats, below: Floats) -> Floats:
    """NaN unless `below` is positive."""
    return above / np.where(below > 0, below, np.nan)


def rounded_table(columns: dict[str, Floats], people: int) -> pd.DataFrame:
    values = np.array(list(columns.values()), dtype=float).reshape(len(columns), people).T
    return pd.DataFrame(values.round(DECIMALS) + 0.0, columns=list(columns), copy=False)
