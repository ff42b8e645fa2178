"""Ranking items by what each adds to those before it."""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtri

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.tuning.inputs import standardisation
from beepwise.measures.default import OF_ITEMS
from beepwise.measures.feature import features_of

PENALTY = 10.0
FALSE_LEADS = 0.05
"""The chance that some item without a group difference of its own is taken to have one."""


def rank_items(
    items: Sequence[str], covariates: Sequence[str], names: Sequence[str], values: Floats, is_case: Bools
) -> list[str]:
    """Forward selection in a ridge regression of the class on each item's measures, after the covariates.

    Items on which the groups differ go first. Otherwise an item that only cancels another's noise could
    displace one that carries the difference. Ties go by name.
    """
    items = sorted(items)
    wanted = [*(feature.name for feature in features_of(items, OF_ITEMS)), *covariates]
    known = dict(zip(names, values.T, strict=True))
    table = np.column_stack([*(known.get(name, np.zeros(len(values))) for name in wanted), is_case])
    centre, spread = standardisation(table)
    table = (table - centre) / spread
    fit = _Unexplained(table)

    blocks = np.arange(len(items) * len(OF_ITEMS)).reshape(len(items), -1)
    fit.partial_out(np.arange(blocks.size, len(wanted)))
    differs = fit.gains(blocks) * len(table) / fit.of_class() > chdtri(
        len(OF_ITEMS), FALSE_LEADS / len(items)
    )
    ranked = []
    while items:
        best = int(np.argmax(np.where(differs | ~differs.any(), fit.gains(blocks), -1)))
        ranked.append(items.pop(best))
        fit.partial_out(blocks[best])
        blocks, differs = np.delete(blocks, best, axis=0), np.delete(differs, best)
    return ranked


class _Unexplained:
    """What a ridge regression on the columns taken so far leaves of the others. The last column is the class.

    A column times another's residual is their partial cross-product, so no matrix of all pairs is needed.
    """

    def __init__(self, table: Floats) -> None:
        # A rotation keeps all cross-products, in no more rows than there are columns.
        self.columns = np.ascontiguousarray(np.asarray(np.linalg.qr(table, mode="r")).T)
        self.residuals = self.columns.copy()

    def of_class(self) -> float:
        return float(self.columns[-1] @ self.residuals[-1] + PENALTY)

    def gains(self, blocks: Ints) -> Floats:
        """How much of the class each row of `blocks` would explain."""
        with_class = self.columns[blocks] @ self.residuals[-1]
        weights = np.linalg.solve(self._products(blocks), with_class[..., None])
        return np.asarray((with_class * weights[..., 0]).sum(axis=1).round(8))

    def partial_out(self, block: Ints) -> None:
        weights = np.linalg.solve(self._products(block), self.residuals[block])
        self.residuals -= self.residuals @ self.columns[block].T @ weights

    def _products(self, blocks: Ints) -> Floats:
        products = self.columns[blocks] @ self.residuals[blocks].mT
        return np.asarray(products + PENALTY * np.eye(blocks.shape[-1]))
