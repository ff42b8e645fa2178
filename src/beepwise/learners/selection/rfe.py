"""Recursive feature elimination on a random forest."""

from dataclasses import KW_ONLY, dataclass
from math import isqrt
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.catalogue import SELECTORS, register
from beepwise.learners.forests.growing import (
    FOREST_SIZE,
    Growth,
    RankedColumns,
    forest_log_odds,
    grow,
    held_out_log_odds,
    permutation_importance,
)
from beepwise.learners.selection.selector import SupervisedSelector, ranking
from beepwise.learners.tuning.auc import mean_fold_auc
from beepwise.learners.tuning.folds import held_out_rows, stratified_folds
from beepwise.learners.tuning.inputs import count, generator, positive_values

NO_FOLDS = "too few for folds"


@register(SELECTORS, "rfe", "recursive feature elimination on a random forest", sizes={"trees": FOREST_SIZE})
@dataclass(eq=False, repr=False)
class RFE(SupervisedSelector):
    """Keeps the number of columns that does best in `cv` folds, as caret's `rfe` does with `rfFuncs`.

    In each fold, one forest ranks the columns by out-of-bag permutation importance, and forests of the best
    `sizes` columns, and of all, score the held-out rows. The size with the highest mean AUC (of equals, the
    smallest) is filled with the columns of highest mean importance. Forests try the square root of their
    columns at each split. If a class is too small for two folds, sizes cannot be compared and all are kept.

    Attributes:
        scores_: Each column's mean importance over the folds.
        ranking_: Each column's rank by that; 1 is best.
        sizes_: The sizes compared, rising; the last is all columns.
        inner_auc_: Each size's mean AUC; None if no folds were run.
    """

    sizes: Any = (5, 10, 20, 40)
    trees: int = 500
    _: KW_ONLY
    cv: int = 10
    random_state: Any = None

    def fit(self, X: ArrayLike, y: ArrayLike, folds: ArrayLike | None = None) -> Self:
        """Rank and select. `folds` gives each row's fold, from 0, in place of `cv` random ones."""
        values, is_case = self._training_data(X, y)
        columns = values.shape[1]
        sizes = positive_values("sizes", self.sizes, whole=True)
        self.sizes_ = np.array([*(size for size in sizes if size < columns), columns])
        rng = generator(self.random_state)
        growth = Growth(count("trees", self.trees), isqrt(columns), 1, int(rng.integers(2**31)))
        if folds is None:
            folds = stratified_folds(is_case, count("cv", self.cv), rng)
        folds = np.asarray(folds, dtype=np.int64)
        if folds.shape != is_case.shape:
            raise ValueError(f"folds needs one number for each of the {len(is_case)} rows, not {folds.size}.")

        table = RankedColumns.of(values)
        self.inner_auc_: Floats | None = None
        if np.ptp(folds) > 0:
            self.scores_, scores = self._resample(values, table, is_case, folds, growth)
            self.inner_auc_ = mean_fold_auc(scores, is_case, folds)
            size, self.remarks_ = self.sizes_[np.argmax(self.inner_auc_.round(10))], []
        else:
            trees = grow(table, is_case, np.ones_like(is_case), growth)
            self.scores_ = permutation_importance(trees, values, is_case, growth.seed)
            size, self.remarks_ = columns, [NO_FOLDS]
        self.ranking_ = ranking(self.scores_)
        self.support_ = self.ranking_ <= size
        return self

    def _resample(
        self, X: Floats, table: RankedColumns, is_case: Bools, folds: Ints, growth: Growth
    ) -> tuple[Floats, Floats]:
        """Each column's mean importance, and the held-out scores, sizes by rows."""
        importances, scores = [], np.empty((len(self.sizes_), len(X)))
        for held_out in held_out_rows(folds):
            growth = growth._replace(seed=growth.seed + 1)
            trees = grow(table, is_case, ~held_out, growth)
            importances.append(permutation_importance(trees, X[~held_out], is_case[~held_out], growth.seed))
            scores[-1, held_out] = forest_log_odds(trees, X[held_out])
            best_first = np.argsort(ranking(importances[-1]))
            for index, size in enumerate(self.sizes_[:-1]):
                best, narrower = table.only(best_first[:size]), growth._replace(columns_per_split=isqrt(size))
                scores[index, held_out] = held_out_log_odds(best, is_case, held_out, narrower)
        return np.mean(importances, axis=0), scores
