"""A ridge regression and a forest, averaged."""

from math import isqrt
from typing import Any

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.classifier import Setting, TunedClassifier
from beepwise.learners.newton import minimise, signed_design
from beepwise.learners.ridge_path import held_out_log_odds as held_out_linear
from beepwise.learners.trees import Growth, RankedColumns, Trees, forest_log_odds, grow, held_out_log_odds


class Blend(TunedClassifier):
    """Scores `Z @ coef_ + intercept_ + forest_weight_ * forest_log_odds(trees, Z)` for standardised `Z`.

    Attributes:
        column_, threshold_, children_, value_, roots_: The arrays of `Trees`.
    """

    calibrates = True

    def __init__(self, trees: int = 100, *, cv: int = 10, random_state: Any = None) -> None:
        self.trees = trees
        self.cv = cv
        self.random_state = random_state

    def _grid(self, columns: int) -> list[Setting]:
        return [{"penalty": 30.0}]

    def _path(self, X: Floats, is_case: Bools, folds: Ints, grid: list[Setting], seed: int) -> Floats:
        scores, table = held_out_linear(X, is_case, folds, [grid[0]["penalty"]]), RankedColumns.of(X)
        growth = Growth(self.trees, isqrt(X.shape[1]), 5, seed)
        for fold in np.unique(folds):
            scores[0, folds == fold] += held_out_log_odds(table, is_case, folds == fold, growth)
        return scores

    def _fit(self, X: Floats, is_case: Bools, setting: Setting, seed: int) -> None:
        weights = minimise(signed_design(X, is_case), setting["penalty"]).weights
        self.intercept_, self.coef_, self.forest_weight_ = float(weights[0]), weights[1:], 1.0
        growth = Growth(self.trees, isqrt(X.shape[1]), 5, seed)
        trees = grow(RankedColumns.of(X), is_case, np.ones_like(is_case), growth)
        self.column_, self.threshold_, self.children_, self.value_, self.roots_ = trees

    def _score(self, X: Floats) -> Floats:
        trees = Trees(self.column_, self.threshold_, self.children_, self.value_, self.roots_)
        return X @ self.coef_ + self.intercept_ + self.forest_weight_ * forest_log_odds(trees, X)
