"""The random forest."""

from math import isqrt
from typing import Any

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.trees.growing import (
    Growth,
    RankedColumns,
    Trees,
    forest_log_odds,
    grow,
    held_out_log_odds,
)
from beepwise.learners.tuning.classifier import Setting, TunedClassifier
from beepwise.learners.tuning.inputs import count


class RandomForest(TunedClassifier):
    """Breiman's forest: bootstrap samples, Gini splits midway between values, and no pruning.

    `columns_per_split` takes counts, "sqrt" and "third" (of the columns, rounded down). `min_leaf` is the
    fewest distinct training rows in a leaf.

    Attributes:
        column_, threshold_, children_, value_, roots_: The arrays of `Trees`, from which `forest_log_odds`
            predicts without this class.
    """

    standardises = False

    def __init__(
        self,
        columns_per_split: Any = (2, "sqrt", "third"),
        trees: int = 500,
        *,
        min_leaf: int = 1,
        cv: int = 10,
        random_state: Any = None,
    ) -> None:
        self.columns_per_split = columns_per_split
        self.trees = trees
        self.min_leaf = min_leaf
        self.cv = cv
        self.random_state = random_state

    def _grid(self, columns: int) -> list[Setting]:
        count("trees", self.trees)
        count("min_leaf", self.min_leaf)
        given = self.columns_per_split
        named = {"sqrt": isqrt(columns), "third": max(1, columns // 3)}
        values = list(given) if isinstance(given, list | tuple | np.ndarray) and len(given) else [given]
        try:
            counts = {named[value] if isinstance(value, str) else count("", value) for value in values}
        except (KeyError, ValueError):
            raise ValueError(
                f'columns_per_split takes positive whole numbers, "sqrt" or "third", not {given!r}.'
            ) from None
        return [{"columns_per_split": tries} for tries in sorted({min(tries, columns) for tries in counts})]

    def _growth(self, setting: Setting, seed: int) -> Growth:
        return Growth(int(self.trees), setting["columns_per_split"], int(self.min_leaf), seed)

    def _path(self, X: Floats, is_case: Bools, folds: Ints, grid: list[Setting], seed: int) -> Floats:
        table = RankedColumns.of(X)
        scores = np.empty((len(grid), len(X)))
        for fold in np.unique(folds):
            held_out = folds == fold
            for index, setting in enumerate(grid):
                growth = self._growth(setting, seed)
                scores[index, held_out] = held_out_log_odds(table, is_case, held_out, growth)
        return scores

    def _fit(self, X: Floats, is_case: Bools, setting: Setting, seed: int) -> None:
        trees = grow(RankedColumns.of(X), is_case, np.ones_like(is_case), self._growth(setting, seed))
        self.column_, self.threshold_, self.children_, self.value_, self.roots_ = trees

    def _score(self, X: Floats) -> Floats:
        trees = Trees(self.column_, self.threshold_, self.children_, self.value_, self.roots_)
        return forest_log_odds(trees, X)
