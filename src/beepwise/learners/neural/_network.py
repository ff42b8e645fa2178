"""L-BFGS for a network with one hidden layer, in float32 loops that vectorise over rows.

The weights are one vector: each hidden unit's (padded like the table), the output's, and its intercept.
"""

from math import ceil
from typing import Any

import numpy as np

from beepwise.arrays import Bools, Floats, aligned_zeros, compiled

_FAST = {"reassoc", "contract", "nsz", "arcp"}
_BLOCK = 8  # Columns handled in one pass over the rows.
_LANES = 32  # Rows are padded to a multiple of this, so that no loop ends in scalar steps.
_MEMORY = 10
_MAX_TRIALS = 20

f32 = np.float32


def lay_out(X: Floats, is_case: Bools) -> tuple[Floats, Floats]:
    """The columns, then one of ones, padded with zeros; and signs: 1 case, -1 control, 0 padding."""
    rows, columns = X.shape
    height, width = _round_up(columns + 1, _BLOCK), _round_up(rows, _LANES)
    table, signs = aligned_zeros(height, width, f32), np.zeros(width, f32)
    table[:columns, :rows], table[columns, :rows], signs[:rows] = X.T, 1, np.where(is_case, 1, -1)
    return table, signs


def minimise(
    table: Floats, signs: Floats, hidden: Floats, output: Floats, decay: float, tolerance: float, limit: int
) -> tuple[Floats, Floats]:
    """The hidden and output weights reached from the given ones in at most `limit` iterations."""
    units, inputs = hidden.shape
    used = units * len(table) + units + 1
    vectors = aligned_zeros(5 + 2 * _MEMORY, _round_up(used, _LANES), f32)  # `_lbfgs` names its rows.
    hidden_weights = vectors[0, : units * len(table)].reshape(units, -1)[:, :inputs]
    output_weights = vectors[0, units * len(table) : used]
    hidden_weights[:], output_weights[:] = hidden, output
    _lbfgs(table, signs, f32(decay), vectors, aligned_zeros(units + 1, len(signs), f32), tolerance, limit)
    return hidden_weights.astype(np.float64), output_weights.astype(np.float64)


def _round_up(count: int, multiple: int) -> int:
    return ceil(count / multiple) * multiple


@compiled(fastmath=_FAST)
def _lbfgs(
    table: Floats, signs: Floats, decay: Any, vectors: Floats, work: Floats, tolerance: float, limit: int
) -> None:
    weights, gradient, trial, trial_gradient = vectors[0], vectors[1], vectors[2], vectors[3]
    direction, steps, changes = vectors[4], vectors[5 : 5 + _MEMORY], vectors[5 + _MEMORY :]
    curvatures, shares = np.empty(_MEMORY, f32), np.empty(_MEMORY, f32)
    loss = _loss_and_gradient(table, signs, decay, weights, gradient, work)
    scale = f32(1) / np.sqrt(_dot(gradient, gradient))
    for iteration in range(limit):
        steep = 0
        for i in range(len(weights)):
            direction[i] = -gradient[i]
            steep += abs(gradient[i]) > tolerance
        if steep == 0:
            return
        oldest = max(0, iteration - _MEMORY)
        for past in range(iteration - 1, oldest - 1, -1):
            slot = past % _MEMORY
            shares[slot] = _dot(steps[slot], direction) / curvatures[slot]
            _add(direction, -shares[slot], changes[slot])
        for i in range(len(weights)):
            direction[i] *= scale
        for past in range(oldest, iteration):
            slot = past % _MEMORY
            _add(direction, shares[slot] - _dot(changes[slot], direction) / curvatures[slot], steps[slot])

        # Bisection for the weak Wolfe conditions, which keep the curvature positive.
        slope, length, short, long = _dot(gradient, direction), 1.0, 0.0, np.inf
        for _ in range(_MAX_TRIALS):
            for i in range(len(weights)):
                trial[i] = weights[i] + f32(length) * direction[i]
            trial_loss = _loss_and_gradient(table, signs, decay, trial, trial_gradient, work)
            if not trial_loss <= loss + 1e-4 * length * slope:
                long = length
            elif _dot(trial_gradient, direction) < 0.9 * slope:
                short = length
            else:
                break
            if -slope * long < 1e-7 * loss:  # Any gain would be lost in rounding.
                return
            length = 2 * length if long == np.inf else (short + long) / 2
        else:
            return

        slot = iteration % _MEMORY
        step, change, loss = steps[slot], changes[slot], trial_loss
        _advance(weights, trial, step)
        _advance(gradient, trial_gradient, change)
        curvatures[slot] = _dot(step, change)
        if not curvatures[slot] > 0:
            return
        scale = curvatures[slot] / _dot(change, change)


@compiled(fastmath=_FAST)
def _loss_and_gradient(
    table: Floats, signs: Floats, decay: Any, weights: Floats, gradient: Floats, work: Floats
) -> float:
    """`work` has a row for each unit and one for the output: first their inputs, in the end derivatives."""
    (columns, rows), units = table.shape, len(work) - 1
    first_output = units * columns
    for unit in range(units):
        for row in range(rows):
            work[unit, row] = 0
    for block in range(columns // _BLOCK):
        x = table[block * _BLOCK :]
        for unit in range(units):
            w, total = weights[unit * columns + block * _BLOCK :], work[unit]
            w0, w1, w2, w3, w4, w5, w6, w7 = w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]
            for row in range(rows):
                low = w0 * x[0, row] + w1 * x[1, row] + w2 * x[2, row] + w3 * x[3, row]
                total[row] += low + w4 * x[4, row] + w5 * x[5, row] + w6 * x[6, row] + w7 * x[7, row]

    output = work[units]
    intercept = weights[first_output + units]
    for row in range(rows):
        output[row] = intercept
    for unit in range(units):
        hidden, weight = work[unit], weights[first_output + unit]
        for row in range(rows):
            small = _exp_of_minus_abs(hidden[row])
            hidden[row] = (f32(1) if hidden[row] > 0 else small) / (f32(1) + small)
        _add(output, weight, hidden)

    loss = error_sum = f32(0)
    for row in range(rows):
        sign = signs[row]
        margin = sign * output[row]
        small = _exp_of_minus_abs(margin)
        loss += sign * sign * (_log1p(small) - (f32(0) if margin > 0 else margin))
        error = -sign * (small if margin > 0 else f32(1)) / (f32(1) + small)
        output[row] = error
        error_sum += error

    for i in range(len(weights)):
        gradient[i] = f32(2) * decay * weights[i]
    gradient[first_output + units] += error_sum
    for unit in range(units):
        hidden, weight = work[unit], weights[first_output + unit]
        gradient[first_output + unit] += _dot(hidden, output)
        for row in range(rows):
            hidden[row] *= (f32(1) - hidden[row]) * weight * output[row]
    for block in range(columns // _BLOCK):
        x = table[block * _BLOCK :]
        for unit in range(units):
            g0 = g1 = g2 = g3 = g4 = g5 = g6 = g7 = f32(0)
            for row in range(rows):
                d = work[unit, row]
                g0, g1 = g0 + d * x[0, row], g1 + d * x[1, row]
                g2, g3 = g2 + d * x[2, row], g3 + d * x[3, row]
                g4, g5 = g4 + d * x[4, row], g5 + d * x[5, row]
                g6, g7 = g6 + d * x[6, row], g7 + d * x[7, row]
            sums = g0, g1, g2, g3, g4, g5, g6, g7
            for i in range(_BLOCK):
                gradient[unit * columns + block * _BLOCK + i] += sums[i]
    return float(loss) + float(decay * _dot(weights, weights))


@compiled(fastmath={"contract"}, forceinline=True)
def _exp_of_minus_abs(value: Any) -> Any:
    """A power of two times a Taylor series, as the library's exp does not vectorise. Never subnormal."""
    size = abs(value) if abs(value) < f32(25) else f32(25)
    halvings = np.int32(size * f32(1 / np.log(2)) + f32(0.5))
    r = f32(halvings) * f32(np.log(2)) - size
    tail = f32(1 / 6) + r * (f32(1 / 24) + r * (f32(1 / 120) + r * f32(1 / 720)))
    return (f32(1) + r * (f32(1) + r * (f32(0.5) + r * tail))) * np.int32((127 - halvings) << 23).view(f32)


@compiled(fastmath={"contract"}, forceinline=True)
def _log1p(value: Any) -> Any:
    """For values from 0 to 1, by the series of the inverse hyperbolic tangent."""
    z = value / (f32(2) + value)
    s = z * z if z > f32(1e-5) else f32(0)
    tail = f32(2 / 7) + s * (f32(2 / 9) + s * (f32(2 / 11) + s * f32(2 / 13)))
    return z * (f32(2) + s * (f32(2 / 3) + s * (f32(2 / 5) + s * tail)))


@compiled(fastmath=_FAST, forceinline=True)
def _dot(left: Floats, right: Floats) -> Any:
    total = f32(0)
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@compiled(fastmath=_FAST, forceinline=True)
def _add(target: Floats, factor: Any, source: Floats) -> None:
    for i in range(len(target)):
        target[i] += factor * source[i]


@compiled(forceinline=True)
def _advance(current: Floats, new: Floats, difference: Floats) -> None:
    for i in range(len(current)):
        difference[i] = new[i] - current[i]
        current[i] = new[i]
