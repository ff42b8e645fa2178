"""A block-wise ridge and a forest, averaged."""

import re
from dataclasses import dataclass
from math import isqrt
from numbers import Real
from typing import Any

import numpy as np
from scipy.special import logit

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.catalogue import MODELS, register
from beepwise.learners.forests.forest import ForestModel
from beepwise.learners.forests.growing import FOREST_SIZE, Growth, RankedColumns, Trees, held_out_log_odds
from beepwise.learners.linear.block_ridge import block_ridge
from beepwise.learners.tuning.folds import held_out_rows
from beepwise.learners.tuning.inputs import as_list, count, positive_values
from beepwise.learners.tuning.model import Setting

BLOCKS = (
    (r"\.level", 0.02),
    (r"\.spread", 0.015),
    (r"\.carryover", 0.004),
    (r"\.joint_level", 0.05),
    (r"\.(joint_spread|joint_relative_spread|composite_spread)", 0.03),
    (r"\.joint_carryover", 0.02),
    (r"\.coherence", 0.003),
    (r"\.unusual_(level|relative_spread)", 0.003),
)
OTHER_COLUMNS = 0.03
"""The expected share of the columns that match no pattern."""
INNER_TREES = 0.25
"""Inner forests only serve to calibrate and to place a cut-off, so they have this share of the trees."""


@register(
    MODELS,
    "blend",
    "a calibrated average of a ridge discriminant and a random forest",
    arrays=("coef", "intercept", "forest_weight", *Trees._fields),
    sizes={"trees": FOREST_SIZE},
    untuned=("blocks",),
)
@dataclass(eq=False, repr=False)
class Blend(ForestModel):
    """A weighted mean of the log-odds of `block_ridge` and of a random forest, calibrated out of fold.

    `blocks` pairs a regular expression for the end of a column's name with the share of the class's variance
    that those columns are expected to explain. The first match counts; other columns, and all those of a
    plain array, form one more block. `forest_share` takes one weight from 0 to 1, or several to choose from.

    For standardised columns Z, the score that `sigmoid_` turns into log-odds is
    `Z @ coef_ + intercept_ + forest_weight_ * forest_log_odds(trees, Z)`.
    """

    calibrates = True

    blocks: Any = BLOCKS
    forest_share: Any = 0.3
    trees: int = 160

    def _grid(self, columns: int) -> list[Setting]:
        count("trees", self.trees)
        self._patterns()
        shares = as_list(self.forest_share)
        if not all(isinstance(share, Real) and 0 <= float(share) <= 1 for share in shares):
            raise ValueError(f"forest_share takes numbers from 0 to 1, not {self.forest_share!r}.")
        return [{"forest_share": share} for share in sorted(set(map(float, shares)))]

    def _patterns(self) -> list[tuple[re.Pattern[str], float]]:
        try:
            return [
                (re.compile(f"(?:{end})$"), positive_values("", [share])[0]) for end, share in self.blocks
            ]
        except (TypeError, ValueError, re.error):
            raise ValueError(
                f"blocks takes pairs of a regular expression and a positive number, not {self.blocks!r}."
            ) from None

    def _blocks(self, columns: int) -> tuple[Ints, Floats]:
        """Each column's block, and each block's expected share."""
        patterns = self._patterns()
        block = np.full(columns, len(patterns))
        for column, name in enumerate(self.names_):
            block[column] = next(
                (i for i, (end, _) in enumerate(patterns) if end.search(name)), len(patterns)
            )
        return block, np.array([*(share for _, share in patterns), OTHER_COLUMNS])

    def _growth(self, X: Floats, trees: float, seed: int) -> Growth:
        return Growth(max(1, int(trees)), isqrt(X.shape[1]), min_leaf=max(3, len(X) // 40), seed=seed)

    def _path(self, X: Floats, is_case: Bools, folds: Ints, grid: list[Setting], seed: int) -> Floats:
        table, blocks = RankedColumns.of(X), self._blocks(X.shape[1])
        linear, forest, prior = np.empty((3, len(X)))
        for number, held_out in enumerate(held_out_rows(folds)):
            weights, intercept = block_ridge(X[~held_out], is_case[~held_out], *blocks)
            linear[held_out] = X[held_out] @ weights + intercept
            growth = self._growth(X, self.trees * INNER_TREES, seed + number)
            forest[held_out] = held_out_log_odds(table, is_case, held_out, growth)
            prior[held_out] = logit(is_case[~held_out].mean())
        shares = np.array([[setting["forest_share"]] for setting in grid])
        # A fold with more cases leaves fewer to train on, which would mislead the sigmoid that pools folds.
        return np.asarray((1 - shares) * linear + shares * forest - prior + logit(is_case.mean()))

    def _fit(self, X: Floats, is_case: Bools, setting: Setting, seed: int) -> None:
        share = self.forest_weight_ = float(setting["forest_share"])
        weights, intercept = block_ridge(X, is_case, *self._blocks(X.shape[1]))
        self.coef_, self.intercept_ = (1 - share) * weights, (1 - share) * intercept
        self._fit_forest(X, is_case, self._growth(X, self.trees, seed))

    def _score(self, X: Floats) -> Floats:
        return X @ self.coef_ + self.intercept_ + self.forest_weight_ * super()._score(X)
