"""Ranking items by what each adds to those before it."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import orth
from scipy.special import chdtri

from beepwise.arrays import Floats, Ints
from beepwise.learners.tuning.inputs import standardisation
from beepwise.measures.default import OF_ITEMS
from beepwise.measures.feature import features_of

PENALTY = 10.0
FALSE_LEADS = 0.05
"""The chance that some item without a signal of its own is taken to have one."""


def rank_items(
    items: Sequence[str], covariates: Sequence[str], names: Sequence[str], values: Floats, target: Floats
) -> list[str]:
    """Forward selection in a ridge regression of the outcome on each item's measures, after the covariates.

    Items that go with the outcome come first. Otherwise an item that only cancels another's noise could
    displace one that carries the signal. Ties go by name. `target` is people by one or more columns.
    """
    items = sorted(items)
    wanted = [*(feature.name for feature in features_of(items, OF_ITEMS)), *covariates]
    known = dict(zip(names, values.T, strict=True))
    table = np.column_stack([known.get(name, np.zeros(len(values))) for name in wanted])
    centre, spread = standardisation(table)
    # Uncorrelated columns, each with a variance of 1, so that what is explained of them adds up.
    contrasts = orth(target - target.mean(axis=0), 1e-9) * np.sqrt(len(target))
    fit = _Unexplained((table - centre) / spread, contrasts)
    blocks = np.arange(len(items) * len(OF_ITEMS)).reshape(len(items), -1)
    fit.partial_out(np.arange(blocks.size, len(wanted)))
    critical = chdtri(len(OF_ITEMS) * fit.outputs, FALSE_LEADS / len(items))
    differs = fit.gains(blocks) * len(table) / fit.of_target() > critical
    ranked = []
    while items:
        best = int(np.argmax(np.where(differs | ~differs.any(), fit.gains(blocks), -1)))
        ranked.append(items.pop(best))
        fit.partial_out(blocks[best])
        blocks, differs = np.delete(blocks, best, axis=0), np.delete(differs, best)
    return ranked


class _Unexplained:
    """What a ridge regression on the columns taken so far leaves of the others. The target's come last.

    A column times another's residual is their partial cross-product, so no matrix of all pairs is needed.
    """

    def __init__(self, table: Floats, target: Floats) -> None:
        self.outputs = target.shape[1]
        # A rotation keeps all cross-products, in no more rows than there are columns.
        self.columns = np.ascontiguousarray(np.asarray(np.linalg.qr(np.hstack([table, target]), mode="r")).T)
        self.residuals = self.columns.copy()

    def of_target(self) -> float:
        """The mean over its columns."""
        return float((self.columns * self.residuals)[-self.outputs :].sum() / self.outputs + PENALTY)

    def gains(self, blocks: Ints) -> Floats:
        """How much of the target each row of `blocks` would explain."""
        with_target = self.columns[blocks] @ self.residuals[-self.outputs :].T
        weights = np.linalg.solve(self._products(blocks), with_target)
        return np.asarray((with_target * weights).sum(axis=(1, 2)).round(8))

    def partial_out(self, block: Ints) -> None:
        weights = np.linalg.solve(self._products(block), self.residuals[block])
        self.residuals -= self.residuals @ self.columns[block].T @ weights

    def _products(self, blocks: Ints) -> Floats:
        products = self.columns[blocks] @ self.residuals[blocks].mT
        return np.asarray(products + PENALTY * np.eye(blocks.shape[-1]))
