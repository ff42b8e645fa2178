"""Following people through their days. Person i has the rows `starts[i]:starts[i + 1]`, one a calendar day."""

import math

import numpy as np

from beepwise.arrays import Bools, Floats, Ints, compiled

BLOCK = 14
"""Autocorrelation is measured around the mean of each so many values, so that a shift hardly counts."""
USUAL_INERTIA, USUAL_WEIGHT, MOST_INERTIA = 0.3, 6.0, 0.8
LOGISTIC_SD = math.pi / math.sqrt(3)
UNKNOWN, NOT_CONFIRMED, CONFIRMED, NOT_JUDGED = range(4)


@compiled()
def _gather(values: Floats, start: int, stop: int, baseline: Floats, size: int) -> int:
    """Append these rows' values to a baseline, and give its new size."""
    for row in range(start, stop):
        if not math.isnan(values[row]):
            baseline[size] = values[row]
            size += 1
    return size


@compiled()
def _score(value: float, baseline: Floats, size: int, own: int, j_log_j: Floats) -> float:
    """The mean logistic quantile over the ranks that a value could take. `own` is 1 if it is in the baseline."""
    low, high = 0, 1 - own
    for i in range(size):
        low += baseline[i] < value
        high += baseline[i] <= value
    places = size + 1 - own
    area = j_log_j[high] + j_log_j[places - high] - j_log_j[low] - j_log_j[places - low]
    return float(area / ((high - low) * LOGISTIC_SD))


@compiled()
def rank_scores(values: Floats, starts: Ints, baseline_days: int, j_log_j: Floats) -> tuple[Floats, Floats]:
    """Each value's score against its baseline, and the autocorrelation as known by the end of each day."""
    scores, inertia = np.full(len(values), np.nan), np.empty(len(values))
    baseline = np.empty(len(j_log_j))
    for person in range(len(starts) - 1):
        start, stop = starts[person], starts[person + 1]
        watched = min(start + baseline_days, stop)
        size = _gather(values, start, watched, baseline, 0)
        count = blocks = pairs = 0
        total = squares = steps = deviations = last = 0.0
        estimate = USUAL_INERTIA
        for row in range(start, stop):
            if size and not math.isnan(values[row]):
                score = _score(values[row], baseline, size, int(row < watched), j_log_j)
                steps += (score - last) ** 2 if count else 0.0
                scores[row] = last = score
                count, total, squares = count + 1, total + score, squares + score * score
            if row == watched - 1 or (row >= watched and count == BLOCK):
                deviations += squares - total * total / max(count, 1)
                blocks, pairs = blocks + 1, pairs + count - 1
                if pairs > 2 * blocks and deviations > 1e-9:
                    # Von Neumann's ratio, corrected for the blocks' own means.
                    seen = (1 - steps / (2 * deviations)) * (pairs + blocks) / (pairs - blocks)
                    shrunk = (seen * pairs + USUAL_INERTIA * USUAL_WEIGHT) / (pairs + USUAL_WEIGHT)
                    estimate = min(max(shrunk, 0.0), MOST_INERTIA)
                count, total, squares = 0, 0.0, 0.0
            inertia[row] = estimate
    return scores, inertia


@compiled()
def _ewma_variance(smoothing: float, inertia: float, size: int) -> float:
    """Of an EWMA of AR(1) scores, plus that of the baseline's level, which they all share."""
    carried = inertia * (1 - smoothing)
    own = smoothing / (2 - smoothing) * (1 + carried) / (1 - carried)
    return own + (1 + inertia) / ((1 - inertia) * size)


@compiled()
def chart(
    scores: Floats,
    inertia: Floats,
    starts: Ints,
    baseline_days: int,
    sizes: Ints,
    smoothing: float,
    limits: Floats,
    is_textbook: bool,
) -> tuple[Floats, Floats]:
    """Each row's EWMA and its limit. `limits` is people by blocks; those of size 0 are not charted."""
    ewma, width = np.full(len(scores), np.nan), np.full(len(scores), np.nan)
    for person in range(len(starts) - 1):
        if not sizes[person]:
            continue
        level, fading, seen, known, limit = 0.0, 1.0, 0, -1.0, 0.0
        for row in range(starts[person] + baseline_days, starts[person + 1]):
            if math.isnan(scores[row]):
                continue
            level += smoothing * (scores[row] - level)
            if is_textbook:
                fading = fading * (1 - smoothing) ** 2 if fading > 1e-18 else 0.0
                limit = limits[person, 0] * math.sqrt(smoothing / (2 - smoothing) * (1 - fading))
            elif seen % BLOCK == 0 or inertia[row - 1] != known:
                known = inertia[row - 1]
                limit = limits[person, min(seen // BLOCK, limits.shape[1] - 1)]
                limit *= math.sqrt(_ewma_variance(smoothing, known, sizes[person]))
            ewma[row], width[row] = level, limit
            seen += 1
            if abs(level) > limit and not is_textbook:
                level = 0.0
    return ewma, width


@compiled()
def _overlap(scores: Floats, start: int, stop: int) -> float:
    """The mean squared correlation between signals, less what chance gives."""
    total, pairs = 0.0, 0
    for first in range(len(scores)):
        for second in range(first):
            xy = xx = yy = count = 0.0
            for row in range(start, stop):
                x, y = scores[first, row], scores[second, row]
                if not math.isnan(x + y):
                    xy, xx, yy, count = xy + x * y, xx + x * x, yy + y * y, count + 1
            if count > 2 and xx * yy > 1e-9:
                total += (xy * xy / (xx * yy) * (count - 1) - 1) / (count - 2)
                pairs += 1
    return max(total / pairs, 0.0) if pairs else 0.0


@compiled()
def _as_normal(squares: float, count: int, overlap: float) -> float:
    """A sum of correlated squared deviates as one normal deviate (Satterthwaite; Wilson and Hilferty)."""
    variance = 2 * (1 + (count - 1) * overlap) / (9 * count)
    return float(((squares / count) ** (1 / 3) - 1 + variance) / math.sqrt(variance))


@compiled()
def _departure(
    values: Floats,
    start: int,
    stop: int,
    baselines: Floats,
    sizes: Ints,
    inertia: Floats,
    overlap: float,
    j_log_j: Floats,
) -> float:
    """How far these days lie from the baseline over all items, as a normal deviate; NaN without answers."""
    squares, items = 0.0, 0
    for item in range(len(values)):
        total = variance = carried = 0.0
        count, size, phi = 0, sizes[item], inertia[item]
        for row in range(start, stop):
            if size and not math.isnan(values[item, row]):
                total += _score(values[item, row], baselines[item], size, 0, j_log_j)
                count, variance, carried = count + 1, variance + 1 + 2 * carried, phi * (carried + 1)
        if count:
            squares += total**2 / (variance + count**2 * (1 + phi) / ((1 - phi) * size))
            items += 1
    return _as_normal(squares, items, overlap) if items else math.nan


@compiled()
def two_levels(
    values: Floats,
    scores: Floats,
    inertia: Floats,
    usable: Bools,
    sensors: int,
    starts: Ints,
    spans: tuple[int, int, int],
    smoothing: float,
    limits: Floats,
    confirms_at: float,
    schedule: Bools,
    outside_verdicts: Ints,
    j_log_j: Floats,
) -> tuple[Bools, Ints, Floats]:
    """Each day's alarm, and at each alarm its burst's verdict and departure.

    The first `sensors` signals drive the trigger, unless a `schedule` of alarms is given. The others judge
    the bursts, unless `outside_verdicts` are given.
    """
    baseline_days, burst_days, rest_days = spans
    signals, rows = values.shape
    alarm, verdict, departure = np.zeros(rows, np.bool_), np.zeros(rows, np.int8), np.full(rows, np.nan)
    baselines, sizes = np.empty((signals, len(j_log_j))), np.zeros(signals, np.int64)
    level, first_inertia = np.zeros(sensors), np.zeros(signals - sensors)
    for person in range(len(starts) - 1):
        start, stop = starts[person], starts[person + 1]
        watched = start + baseline_days
        if watched >= stop:
            continue
        for signal in range(signals):
            size = _gather(values[signal], start, watched, baselines[signal], 0)
            sizes[signal] = size if usable[signal, person] else 0
            if signal >= sensors:
                first_inertia[signal - sensors] = inertia[signal, watched - 1]
        sensor_overlap = _overlap(scores[:sensors], start, watched)
        item_overlap = _overlap(scores[sensors:], start, watched)
        level[:] = 0.0
        opened, rests_until = -1, start  # `opened` is the alarm row of the burst under way, or -1.
        for row in range(watched - 1, stop):
            is_due = len(schedule) > 0 and schedule[row]
            if opened >= 0 and row == opened + burst_days:
                departure[opened] = _departure(
                    values[sensors:],
                    opened + 1,
                    row + 1,
                    baselines[sensors:],
                    sizes[sensors:],
                    first_inertia,
                    item_overlap,
                    j_log_j,
                )
                if len(outside_verdicts):
                    verdict[opened] = outside_verdicts[opened]
                elif math.isnan(departure[opened]):
                    verdict[opened] = NOT_JUDGED
                else:
                    verdict[opened] = CONFIRMED if departure[opened] > confirms_at else NOT_CONFIRMED
                for signal in range(signals):
                    if verdict[opened] == NOT_CONFIRMED and sizes[signal]:
                        sizes[signal] = _gather(
                            values[signal], opened + 1, row + 1, baselines[signal], sizes[signal]
                        )
                opened = -1
            elif opened < 0 and row >= watched and not len(schedule):
                squares, count, has_data = 0.0, 0, False
                for signal in range(sensors):
                    size = sizes[signal]
                    if size:
                        if not math.isnan(values[signal, row]):
                            score = _score(values[signal, row], baselines[signal], size, 0, j_log_j)
                            level[signal] += smoothing * (score - level[signal])
                            has_data = True
                        variance = _ewma_variance(smoothing, inertia[signal, row - 1], size)
                        squares += level[signal] ** 2 / variance
                        count += 1
                if has_data and row > rests_until:
                    limit = limits[min((row - watched) // BLOCK, len(limits) - 1)]
                    is_due = _as_normal(squares, count, sensor_overlap) > limit
            if opened < 0 and is_due:
                alarm[row], opened, rests_until = True, row, row + burst_days + rest_days
                level[:] = 0.0
    return alarm, verdict, departure
