"""Forests as plain arrays: growing them, predicting from them, and their columns' importance."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.catalogue import Size
from beepwise.learners.forests import _growing as kernel

FOREST_SIZE = Size(100_000, lengthens=True, bytes_per_person=40)


class Trees(NamedTuple):
    """The nodes of all trees, end to end. Each array but `roots` has one entry a node.

    Attributes:
        column: The column that the node splits on; -1 for a leaf.
        threshold: Values up to this go left.
        children: The left child, which the right one follows; -1 for a leaf.
        value: The share of cases among the bootstrap draws in the node, inner nodes included. For a number, the
            draws' mean as a share of `Growth.top`.
        roots: Each tree's first node.
    """

    column: Ints
    threshold: Floats
    children: Ints
    value: Floats
    roots: Ints

    @classmethod
    def joined(cls, forests: Sequence[Self]) -> Self:
        moved, start = [], 0
        for forest in forests:
            children = np.where(forest.children < 0, -1, forest.children + start)
            moved.append(forest._replace(children=children, roots=forest.roots + start))
            start += len(forest.column)
        return cls._make(map(np.concatenate, zip(*moved, strict=True)))


class RankedColumns(NamedTuple):
    """Columns as ranks among their distinct values: `levels[column, codes[column, row]]` is the value.

    Splits use only the order of the codes and the values of rows in the node, so rows that are coded but
    held out have no influence on a tree.
    """

    codes: Ints
    levels: Floats
    distinct: Ints

    @classmethod
    def of(cls, X: Floats) -> Self:
        if len(X) > kernel.MAX_ROWS:
            raise ValueError(f"A forest takes at most {kernel.MAX_ROWS:,} rows, not {len(X):,}.")
        order = np.argsort(X.T, axis=1)
        rising = np.take_along_axis(X.T, order, axis=1)
        ranks = np.zeros(order.shape, dtype=np.uint16 if len(X) <= 2**16 else np.uint32)
        ranks[:, 1:] = np.cumsum(rising[:, 1:] != rising[:, :-1], axis=1)
        distinct = ranks[:, -1].astype(np.int64) + 1
        codes, levels = np.empty_like(ranks), np.zeros((len(ranks), distinct.max()))
        np.put_along_axis(codes, order, ranks, axis=1)
        np.put_along_axis(levels, ranks, rising, axis=1)
        return cls(codes, levels, distinct)

    def only(self, columns: Ints) -> Self:
        return type(self)(self.codes[columns], self.levels[columns], self.distinct[columns])


class Growth(NamedTuple):
    """All that determines a forest, besides its data."""

    trees: int
    columns_per_split: int
    min_leaf: int
    seed: int
    top: int = 1
    """The target is a whole number from 0 to this. For two classes, it says who is a case."""


def finest_scale(rows: int) -> int:
    """The highest `Growth.top` whose sum over the rows the kernel can count."""
    return min(1023, kernel.MAX_ROWS // rows)


def grow(table: RankedColumns, target: Bools | Ints, training: Bools, growth: Growth) -> Trees:
    """The forest of the `training` rows."""
    (*of_nodes, roots), count, _ = _grow(table, target, training, np.zeros_like(training), growth)
    return Trees._make([*(array[:count].copy() for array in of_nodes), roots])


def held_out_shares(table: RankedColumns, target: Ints, held_out: Bools, growth: Growth) -> Floats:
    """Exactly what the forest of the other rows gives the `held_out` ones, without growing all of it."""
    return _grow(table, target, ~held_out, held_out, growth)[2][held_out] / growth.trees


def held_out_log_odds(table: RankedColumns, is_case: Bools, held_out: Bools, growth: Growth) -> Floats:
    """The same as log-odds."""
    return _log_odds(_grow(table, is_case, ~held_out, held_out, growth)[2][held_out], growth.trees)


def forest_shares(trees: Trees, X: Floats) -> Floats:
    """For each row, the mean over trees of its leaf's value."""
    return _leaf_sums(trees, X) / len(trees.roots)


def forest_log_odds(trees: Trees, X: Floats) -> Floats:
    """The same as the log-odds of being a case."""
    return _log_odds(_leaf_sums(trees, X), len(trees.roots))


def _leaf_sums(trees: Trees, X: Floats) -> Floats:
    values = np.ascontiguousarray(X, dtype=np.float64)
    if values.ndim != 2 or not np.isfinite(values).all():
        raise ValueError("A forest predicts from a table of finite numbers, rows by columns.")
    return kernel.share_sums(values, _checked(trees, values.shape[1]))


def permutation_importance(trees: Trees, X: Floats, is_case: Bools, seed: int) -> Floats:
    """Each column's mean loss of out-of-bag accuracy over its standard error, averaged over both classes.

    `X`, `is_case` and `seed` are the training rows and the seed that `trees` were grown from.
    """
    losses = kernel.permutation_losses(np.ascontiguousarray(X), is_case, _checked(trees, X.shape[1]), seed)
    error = losses.std(axis=0) / np.sqrt(len(losses))
    return np.asarray((losses.mean(axis=0) / np.where(error > 1e-12, error, 1)).mean(axis=0))


def _log_odds(sums: Floats, trees: int) -> Floats:
    # Half a tree's vote for each class keeps a unanimous forest finite.
    return np.log((sums + 0.5) / (trees - sums + 0.5))


def _checked(trees: Trees, columns: int) -> Trees:
    """The arrays as the kernel takes them. They may come from a file, and the kernel checks no bounds."""
    column, children, roots = (
        np.ascontiguousarray(array, dtype=np.int32) for array in (trees.column, trees.children, trees.roots)
    )
    threshold, value = (np.ascontiguousarray(array, dtype=float) for array in (trees.threshold, trees.value))
    nodes = column.size
    if not (
        column.shape == threshold.shape == children.shape == value.shape == (nodes,)
        and roots.ndim == 1
        and roots.size
        and 0 <= roots.min() <= roots.max() < nodes
        and 0 <= value.min() <= value.max() <= 1
        and children.max() < nodes - 1
        and ((column < 0) | (children > np.arange(nodes, dtype=np.int32))).all()
    ):
        raise ValueError("These arrays do not form a forest. Fit or export the model again.")
    if column.max() >= columns:
        raise ValueError(f"The forest needs at least {column.max() + 1} columns, and X has {columns}.")
    return Trees(column, threshold, children, value, roots)


def _grow(
    table: RankedColumns, target: Bools | Ints, training: Bools, held_out: Bools, growth: Growth
) -> tuple[Trees, int, Floats]:
    """Room for nodes, how much of it was used, and the held-out rows' sums of leaf shares."""
    size, (columns, levels) = int(training.sum()), table.levels.shape
    room = 2 * size * (1 if held_out.any() else growth.trees)
    trees = Trees(
        np.empty(room, np.int32),
        np.empty(room),
        np.empty(room, np.int32),
        np.empty(room),
        np.empty(growth.trees, np.int32),
    )
    sums = np.zeros(len(target))
    work = np.empty(size, np.uint32), np.empty(size, np.int64), np.empty((size, 6), np.int64)
    bins, words = np.zeros(levels, np.int64), np.zeros(levels // 32 + 1, np.int64)
    count = kernel.grow(
        (table.codes, table.levels, table.distinct),
        target.astype(np.int16),
        np.flatnonzero(training).astype(np.uint32),
        np.flatnonzero(held_out).astype(np.uint32),
        (growth.trees, growth.columns_per_split, growth.min_leaf, growth.seed, growth.top),
        (trees.column, trees.threshold, trees.children, trees.value, trees.roots),
        sums,
        work,
        (bins, words, np.arange(columns, dtype=np.int64), np.empty(columns, np.int64)),
    )
    return trees, count, sums
