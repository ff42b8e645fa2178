"""Ranking items by what each adds to those before it."""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtri

from beepwise.arrays import Bools, Floats
from beepwise.learners.inputs import standardisation

MEASURES = ("level", "spread", "carryover")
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
    wanted = [*(f"{item}.{measure}" for item in items for measure in MEASURES), *covariates]
    known = dict(zip(names, values.T, strict=True))
    table = np.column_stack([*(known.get(name, np.zeros(len(values))) for name in wanted), is_case])
    centre, spread = standardisation(table)
    table = (table - centre) / spread
    products: Floats = table.T @ table + PENALTY * np.eye(table.shape[1])

    blocks = np.arange(len(items) * len(MEASURES)).reshape(len(items), -1)
    products = _partial_out(products, range(blocks.size, len(wanted)))

    def gains() -> Floats:
        with_class = products[blocks, -1]
        weights = np.linalg.solve(products[blocks[:, :, None], blocks[:, None]], with_class[..., None])
        return np.asarray((with_class * weights[..., 0]).sum(axis=1).round(8))

    differs = gains() * len(table) / products[-1, -1] > chdtri(len(MEASURES), FALSE_LEADS / len(items))
    ranked = []
    while items:
        best = int(np.argmax(np.where(differs | ~differs.any(), gains(), -1)))
        ranked.append(items.pop(best))
        products = _partial_out(products, blocks[best].tolist())
        blocks, differs = np.delete(blocks, best, axis=0), np.delete(differs, best)
    return ranked


def _partial_out(products: Floats, columns: Sequence[int]) -> Floats:
    """The cross-products of what these columns leave unexplained."""
    rows = products[list(columns)]
    return np.asarray(products - rows.T @ np.linalg.solve(rows[:, list(columns)], rows))
