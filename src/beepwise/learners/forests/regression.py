"""The random forest for numbers."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from beepwise.arrays import Floats, Ints
from beepwise.learners.catalogue import REGRESSORS, register
from beepwise.learners.forests.forest import SIZES, ForestSettings
from beepwise.learners.forests.growing import (
    Growth,
    RankedColumns,
    Trees,
    finest_scale,
    forest_shares,
    grow,
    held_out_shares,
)
from beepwise.learners.tuning.folds import held_out_rows
from beepwise.learners.tuning.model import Setting
from beepwise.learners.tuning.regressor import TunedRegressor


@register(
    REGRESSORS, "forest", "a random forest", arrays=(*Trees._fields, "lowest", "width", "ends"), sizes=SIZES
)
@dataclass(eq=False, repr=False)
class RegressionForest(ForestSettings, TunedRegressor):
    """Breiman's forest with splits by the squared error, one for each output. Its settings are `RandomForest`'s.

    The target is rounded to 1,024 even steps, or to fewer with over 2,000 rows, so that it is counted as classes are.

    Attributes:
        column_, threshold_, children_, value_, roots_: The arrays of `Trees`, with each output's trees in turn.
        lowest_, width_: For each output, what turns a tree's value into a prediction.
    """

    standardises = False
    gives_shares = True

    columns_per_split: Any = "third"
    trees: int = 500
    _: KW_ONLY
    min_leaf: int = 5

    def _outputs(self, target: Floats, setting: Setting, seed: int) -> Iterator[tuple[Ints, Growth]]:
        self.lowest_, self.width_ = target.min(axis=0), np.ptp(target, axis=0)
        top = finest_scale(len(target))
        for steps in np.rint((target - self.lowest_) / np.where(self.width_ > 0, self.width_, 1) * top).T:
            yield steps.astype(int), self._growth(setting, seed)._replace(top=top)

    def _path(self, X: Floats, target: Floats, folds: Ints, grid: list[Setting], seed: int) -> Floats:
        table, shares = RankedColumns.of(X), np.empty((len(grid), *target.shape))
        for index, setting in enumerate(grid):
            for output, (steps, growth) in enumerate(self._outputs(target, setting, seed)):
                for held_out in held_out_rows(folds):
                    shares[index, held_out, output] = held_out_shares(table, steps, held_out, growth)
        return np.asarray(self.lowest_ + self.width_ * shares)

    def _fit(self, X: Floats, target: Floats, setting: Setting, seed: int) -> None:
        table, everyone = RankedColumns.of(X), np.ones(len(X), dtype=bool)
        forests = [
            grow(table, steps, everyone, growth) for steps, growth in self._outputs(target, setting, seed)
        ]
        self.column_, self.threshold_, self.children_, self.value_, self.roots_ = Trees.joined(forests)

    def _score(self, X: Floats) -> Floats:
        nodes = self.column_, self.threshold_, self.children_, self.value_
        shares = [
            forest_shares(Trees(*nodes, roots), X) for roots in np.split(self.roots_, len(self.lowest_))
        ]
        return np.asarray(self.lowest_ + self.width_ * np.column_stack(shares))
