"""Sequential minimal optimisation with second-order pair selection (Fan, Chen and Lin 2005).

A row's weight is its dual variable times its sign, between `low` and `high`. Its residual is its sign
minus the kernel matrix times the weights. A step moves weight from a row with a small residual to one with a
large residual. The fit is done when no such pair's residuals differ by `tol`.

A held-out row has sign 0 and so no room for weight. Its residual is its score, but for sign and intercept.
"""

import numpy as np

from beepwise.arrays import Floats, Ints, compiled

_ROUNDING = 2.0**-24  # Of float32.
_FLAT = 1e-12  # The curvature taken between duplicate rows, as in libsvm.
_ROUND_STEPS = 400  # Before the first look for rows that can be set aside.
_OVERSHOOT = 1.4  # Over-relaxation: any factor below 2 still descends, and this one needs fewer steps.
_MAX_REACH = 30.0  # An extrapolation multiplies rounding errors by its reach.
_LANES = 64


@compiled()
def padded_zeros(rows: int, columns: int) -> Floats:
    """Float32 rows that start on cache lines and fill whole vectors, so that loops have no slow remainder."""
    # This is `aligned_zeros` for compiled callers.
    width = (columns + _LANES - 1) // _LANES * _LANES
    memory = np.zeros(rows * width + 16, dtype=np.float32)
    start = -np.int64(memory.ctypes.data) % 64 // 4
    return memory[start : start + rows * width].reshape(rows, width)


@compiled()
def solve_path(
    matrix: Floats, signs: Floats, costs: Floats, tol: float, max_steps: int
) -> tuple[Floats, Floats, float, bool]:
    """Costs by rows of decision values; then the last cost's weights, intercept and whether it converged.

    `matrix` comes from `padded_zeros`, and `costs` rise.
    """
    count = len(signs)
    scores = np.empty((len(costs), count))
    weights, low, high = np.zeros(count), np.empty(count), np.empty(count)
    residuals = signs.copy()
    intercept, drift, converged = 0.0, 0.0, False
    for index in range(len(costs)):
        cost = costs[index]
        if index > 0 and _worth_scaling(weights, costs[index - 1]):
            ratio = cost / costs[index - 1]
            drift *= ratio * ratio
            for row in range(count):
                weights[row] = weights[row] / costs[index - 1] * cost  # This order keeps bounds exact.
                residuals[row] = signs[row] - ratio * (signs[row] - residuals[row])
        for row in range(count):
            low[row], high[row] = min(signs[row], 0.0) * cost, max(signs[row], 0.0) * cost
        converged, drift = _solve(matrix, signs, weights, residuals, low, high, tol, max_steps, drift)
        intercept = _intercept(weights, residuals, low, high)
        for row in range(count):
            scores[index, row] = signs[row] - residuals[row] + intercept
    return scores, weights, intercept, converged


@compiled()
def _worth_scaling(weights: Floats, cost: float) -> bool:
    """Whether to start the next cost from scaled weights. Those at the bound tend to follow it upwards."""
    bound, support = 0, 0
    for row in range(len(weights)):
        bound += abs(weights[row]) == cost
        support += weights[row] != 0
    return bound > 0.3 * support


@compiled()
def _solve(
    matrix: Floats,
    signs: Floats,
    weights: Floats,
    residuals: Floats,
    low: Floats,
    high: Floats,
    tol: float,
    max_steps: int,
    drift: float,
) -> tuple[bool, float]:
    """Improve weights and residuals in place. `drift` estimates the residuals' squared rounding error."""
    count = len(weights)
    active = np.empty(count, dtype=np.uint32)
    steps = 0
    while True:
        top, bottom = _extremes(weights, residuals, low, high)
        done = top - bottom < tol or steps >= max_steps
        if drift > (0.05 * max(tol, top - bottom)) ** 2:
            for row in range(count):
                residuals[row] = signs[row]
            for row in range(count):
                _subtract_row(residuals, matrix, row, weights[row])
            drift = 0.0
            continue
        if done:
            return top - bottom < tol, drift
        size = 0
        for row in range(count):
            active[size] = row
            can_rise = (weights[row] < high[row]) & (residuals[row] >= bottom)
            size += can_rise | ((weights[row] > low[row]) & (residuals[row] <= top))
        if steps > 0 and 2 * size < count:
            goal = max(tol, 0.02 * (top - bottom))
            steps += _descend_on(active[:size], matrix, weights, residuals, low, high, goal, 20 * count)
        else:
            taken, error = _descend(matrix, weights, residuals, low, high, tol, max(_ROUND_STEPS, steps // 2))
            steps += taken
            drift += error


@compiled()
def _descend_on(
    active: Ints,
    matrix: Floats,
    weights: Floats,
    residuals: Floats,
    low: Floats,
    high: Floats,
    tol: float,
    max_steps: int,
) -> int:
    """Descend on a compact copy of the rows that could still move, then update all residuals."""
    size = len(active)
    small = padded_zeros(size, size)
    state = np.empty((4, size))
    for place in range(size):
        row = active[place]
        state[0, place], state[1, place] = weights[row], residuals[row]
        state[2, place], state[3, place] = low[row], high[row]
        for other in range(size):
            small[place, other] = matrix[row, active[other]]
    steps, stride, noise = 0, max(16, size), 0.0
    earlier = state.copy()
    while steps < max_steps:
        start = state.copy()
        taken, error = _descend(small, state[0], state[1], state[2], state[3], tol, stride)
        steps += taken
        if taken < stride or noise > tol:
            break
        # Pair steps zigzag along narrow valleys; the net move of two strides, or of one, points down them.
        reach = _extrapolate(state, earlier)
        if reach == 0:
            reach = _extrapolate(state, start)
        noise = np.sqrt(error) + reach * (noise + np.sqrt(error))
        earlier = start
    for place in range(size):
        row = np.int64(active[place]).item()
        _subtract_row(residuals, matrix, row, state[0, place] - weights[row])
        weights[row] = state[0, place]
    return steps


@compiled()
def _extrapolate(state: Floats, earlier: Floats) -> float:
    """Continue the move from `earlier` as far as pays and fits, and return by what multiple.

    The rows of both arrays are weights, residuals, low and high.
    """
    weights, residuals, low, high = state[0], state[1], state[2], state[3]
    slope, curvature, reach = 0.0, 0.0, _MAX_REACH
    for row in range(len(weights)):
        move = weights[row] - earlier[0, row]
        slope += move * residuals[row]
        curvature += move * (earlier[1, row] - residuals[row])
        if move != 0:
            reach = min(reach, ((high[row] if move > 0 else low[row]) - weights[row]) / move)
    if slope <= 0 or reach <= 0:
        return 0.0
    if curvature > 0:
        reach = min(reach, slope / curvature)
    for row in range(len(weights)):
        weights[row] = min(max(weights[row] + reach * (weights[row] - earlier[0, row]), low[row]), high[row])
        residuals[row] += reach * (residuals[row] - earlier[1, row])
    return reach


@compiled(fastmath={"contract"})
def _descend(
    matrix: Floats, weights: Floats, residuals: Floats, low: Floats, high: Floats, tol: float, max_steps: int
) -> tuple[int, float]:
    """Take at least one step, in float32. Returns the steps and the squared rounding error that they add.

    The search for a row vectorises as an integer maximum: positive floats order as their bits do, and the
    row's number replaces the lowest bits. That blurs only the choice of pair; the caller judges convergence.
    """
    count, width = matrix.shape
    zero, infinity = np.float32(0), np.float32(np.inf)
    row_bits = 1
    while row_bits < width:
        row_bits = 2 * row_bits + 1
    value_bits = np.int32(~row_bits)
    top, bottom = _extremes(weights, residuals, low, high)
    centre = (top + bottom) / 2  # Near the intercept, so that float32 spends its digits on the differences.
    work = padded_zeros(4, count)
    centred, diagonal, rise_bar, fall_bar = work[0], work[1], work[2], work[3]
    for row in range(count, width):
        rise_bar[row] = fall_bar[row] = infinity
    i, largest = 0, zero
    for row in range(count):
        centred[row], diagonal[row] = residuals[row] - centre, matrix[row, row]
        largest = max(largest, diagonal[row])
        rise_bar[row] = zero if weights[row] < high[row] else infinity
        fall_bar[row] = zero if weights[row] > low[row] else infinity
        if weights[row] < high[row] and residuals[row] == top:
            i = row
    steps, error = 0, 0.0
    while steps < max_steps:
        best, widest = np.int32(0), np.int32(0)
        peak, own = centred[i], diagonal[i]
        for row in range(width):
            gap = np.float32(peak - centred[row] - fall_bar[row])
            bend = max(own + diagonal[row] - np.float32(2) * matrix[i, row], np.float32(_FLAT))
            gain = np.float32(gap * abs(gap) / bend)
            best = max(best, np.int32(gain.view(np.int32) & value_bits | row))
            widest = max(widest, gap.view(np.int32))
        if best <= row_bits or (steps > 0 and widest < np.float32(tol).view(np.int32)):
            break
        j = best & row_bits
        curvature = max(np.float64(own) + diagonal[j] - 2.0 * matrix[i, j], _FLAT)
        room_i, room_j = high[i] - weights[i], weights[j] - low[j]
        step = min((peak - centred[j]) * (_OVERSHOOT / curvature), room_i, room_j)
        weights[i] = high[i] if step == room_i else weights[i] + step
        weights[j] = low[j] if step == room_j else weights[j] - step
        rise_bar[i], fall_bar[i] = (zero if weights[i] < high[i] else infinity), zero
        fall_bar[j], rise_bar[j] = (zero if weights[j] > low[j] else infinity), zero
        steps += 1
        error += 4.0 + peak * peak + step * step * curvature * largest
        best, floor, moved = np.int32(0), centred[j], np.float32(step)
        for row in range(width):
            centred[row] -= moved * (matrix[i, row] - matrix[j, row])
            height = np.float32(centred[row] - floor - rise_bar[row])
            best = max(best, np.int32(height.view(np.int32) & value_bits | row))
        i = (best & row_bits if best > row_bits else j).item()
    for row in range(count):
        residuals[row] = centred[row] + centre
    return max(steps, 1), error * _ROUNDING**2


@compiled(fastmath={"contract"})
def _subtract_row(residuals: Floats, matrix: Floats, row: int, weight: float) -> None:
    if weight != 0:
        for other in range(len(residuals)):
            residuals[other] -= weight * matrix[row, other]


@compiled()
def _extremes(weights: Floats, residuals: Floats, low: Floats, high: Floats) -> tuple[float, float]:
    """The largest residual whose weight can rise, and the smallest whose weight can fall."""
    top, bottom = -np.inf, np.inf
    for row in range(len(weights)):
        residual = residuals[row]
        top = max(top, residual if weights[row] < high[row] else -np.inf)
        bottom = min(bottom, residual if weights[row] > low[row] else np.inf)
    return top, bottom


@compiled()
def _intercept(weights: Floats, residuals: Floats, low: Floats, high: Floats) -> float:
    """As in libsvm: the mean residual of the rows on the margin, or else the middle of the allowed range."""
    total, free = 0.0, 0
    for row in range(len(weights)):
        inside = (low[row] < weights[row]) & (weights[row] < high[row])
        total += inside * residuals[row]
        free += inside
    if free:
        return total / free
    top, bottom = _extremes(weights, residuals, low, high)
    return (top + bottom) / 2
