"""Runs of equal values in sorted columns. Every array holds one column in each of its rows."""

import numpy as np

from beepwise.arrays import Floats, Ints, compiled


@compiled()
def value_counts(ordered: Floats) -> Ints:
    """By column: the number of distinct values, and how often the two most common ones occur."""
    columns, rows = ordered.shape
    counts = np.empty((3, columns), dtype=np.int64)
    for column in range(columns):
        distinct = most = next_most = start = 0
        for end in range(1, rows + 1):
            if end == rows or ordered[column, end] != ordered[column, start]:
                distinct += 1
                next_most = max(next_most, min(most, end - start))
                most = max(most, end - start)
                start = end
        counts[0, column], counts[1, column], counts[2, column] = distinct, most, next_most
    return counts


@compiled()
def centred_ranks(values: Floats, order: Ints) -> Floats:
    """Twice each value's mid-rank less twice the mean rank, which is a whole number."""
    columns, rows = values.shape
    ranks = np.empty((columns, rows))
    for column in range(columns):
        start = 0
        for end in range(1, rows + 1):
            if end == rows or values[column, order[column, end]] != values[column, order[column, start]]:
                for place in range(start, end):
                    ranks[column, order[column, place]] = start + end - rows
                start = end
    return ranks
