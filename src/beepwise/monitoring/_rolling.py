"""Correlation and variance over a trailing window of days."""

import math

import numpy as np

from beepwise.arrays import Floats, Ints, compiled


@compiled()
def rolling_moments(
    x: Floats, y: Floats, row: Ints, starts: Ints, window: int, fewest: int
) -> tuple[Floats, Floats]:
    """For each row, the correlation of the pairs whose rows lie in the window, and the variance of their x.

    Pairs are in the order of their rows, and have no gaps. Person i has the rows `starts[i]:starts[i + 1]`.
    """
    correlation, variance = np.full(starts[-1], np.nan), np.full(starts[-1], np.nan)
    newest = 0
    for person in range(len(starts) - 1):
        oldest = newest
        # Centring keeps the running sums small.
        centre = x[newest] if newest < len(x) else 0.0
        sx = sy = xx = yy = xy = largest = 0.0
        for today in range(starts[person], starts[person + 1]):
            while True:
                if newest < len(x) and row[newest] <= today:
                    pair, sign, newest = newest, 1.0, newest + 1
                elif oldest < newest and row[oldest] <= today - window:
                    pair, sign, oldest = oldest, -1.0, oldest + 1
                else:
                    break
                a, b = x[pair] - centre, y[pair] - centre
                sx, sy = sx + sign * a, sy + sign * b
                xx, yy, xy = xx + sign * a * a, yy + sign * b * b, xy + sign * a * b
                largest = max(largest, xx + yy)
            count = newest - oldest
            if count >= fewest and today - starts[person] >= window - 1:
                x_squares, y_squares, rounding = xx - sx * sx / count, yy - sy * sy / count, 1e-12 * largest
                variance[today] = x_squares / (count - 1) if x_squares > rounding else 0.0
                if min(x_squares, y_squares) > rounding:
                    correlation[today] = (xy - sx * sy / count) / math.sqrt(x_squares * y_squares)
    return correlation, variance
