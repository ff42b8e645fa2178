"""The random forest."""

from dataclasses import KW_ONLY, dataclass
from math import isqrt
from typing import Any

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.catalogue import MODELS, Size, register
from beepwise.learners.forests.growing import (
    FOREST_SIZE,
    Growth,
    RankedColumns,
    Trees,
    forest_log_odds,
    grow,
    held_out_log_odds,
)
from beepwise.learners.tuning.classifier import TunedClassifier
from beepwise.learners.tuning.folds import held_out_rows
from beepwise.learners.tuning.inputs import as_list, count
from beepwise.learners.tuning.model import Setting

SIZES = {"trees": FOREST_SIZE, "min_leaf": Size(1_000_000)}


class ForestModel(TunedClassifier):
    """A model that holds a forest.

    Attributes:
        column_, threshold_, children_, value_, roots_: The arrays of `Trees`.
    """

    def _fit_forest(self, X: Floats, is_case: Bools, growth: Growth) -> None:
        trees = grow(RankedColumns.of(X), is_case, np.ones_like(is_case), growth)
        self.column_, self.threshold_, self.children_, self.value_, self.roots_ = trees

    def _score(self, X: Floats) -> Floats:
        return forest_log_odds(
            Trees(self.column_, self.threshold_, self.children_, self.value_, self.roots_), X
        )


class ForestSettings:
    """The grid of a forest for classes or for numbers."""

    columns_per_split: Any
    trees: int
    min_leaf: int

    def _grid(self, columns: int) -> list[Setting]:
        count("trees", self.trees)
        count("min_leaf", self.min_leaf)
        given = self.columns_per_split
        named = {"sqrt": isqrt(columns), "third": max(1, columns // 3)}
        try:
            counts = {
                named[value] if isinstance(value, str) else count("", value) for value in as_list(given)
            }
        except (KeyError, ValueError):
            raise ValueError(
                f'columns_per_split takes positive whole numbers, "sqrt" or "third", not {given!r}.'
            ) from None
        return [{"columns_per_split": tries} for tries in sorted({min(tries, columns) for tries in counts})]

    def _growth(self, setting: Setting, seed: int) -> Growth:
        return Growth(int(self.trees), setting["columns_per_split"], int(self.min_leaf), seed)


@register(MODELS, "forest", "a random forest", arrays=Trees._fields, sizes=SIZES)
@dataclass(eq=False, repr=False)
class RandomForest(ForestSettings, ForestModel):
    """Breiman's forest: bootstrap samples, Gini splits midway between values, and no pruning.

    `columns_per_split` takes counts, "sqrt" and "third" (of the columns, rounded down). `min_leaf` is the
    fewest distinct training rows in a leaf.
    """

    standardises = False

    columns_per_split: Any = (2, "sqrt", "third")
    trees: int = 500
    _: KW_ONLY
    min_leaf: int = 1

    def _path(self, X: Floats, is_case: Bools, folds: Ints, grid: list[Setting], seed: int) -> Floats:
        table = RankedColumns.of(X)
        scores = np.empty((len(grid), len(X)))
        for held_out in held_out_rows(folds):
            for index, setting in enumerate(grid):
                growth = self._growth(setting, seed)
                scores[index, held_out] = held_out_log_odds(table, is_case, held_out, growth)
        return scores

    def _fit(self, X: Floats, is_case: Bools, setting: Setting, seed: int) -> None:
        self._fit_forest(X, is_case, self._growth(setting, seed))
