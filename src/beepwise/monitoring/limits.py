"""Limits that give a stated rate of alarms, found by running the charts on simulated steady people.

The charts see ranks only, so the shape of the simulated distribution is of no consequence. A person's
autocorrelation becomes better known as days pass, so each stage of monitoring has a limit of its own.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.monitoring.routine import BLOCK, NOT_CONFIRMED, Routine

SMALLEST_BASELINE = 7
DESIGN_INERTIA = 0.5
"""The day-to-day autocorrelation at which the rate is met. With less, alarms are rarer."""
STAGE_OF_BLOCK = np.array([0, 0, 1, 1, 2, 2, 2, 2])
"""The last stage's limit also holds for all later days."""
DAYS = BLOCK * len(STAGE_OF_BLOCK)
HALVINGS = 9
SEED = 0


def simulated_size(sizes: Ints) -> Ints:
    """Baseline sizes rounded down to 7, 10, 14, 20, 28 and so on, so that few need simulating."""
    steps = np.rint(SMALLEST_BASELINE * np.sqrt(2) ** np.arange(9)).astype(np.int64)
    return np.asarray(steps[np.maximum(np.searchsorted(steps, sizes, side="right") - 1, 0)])


@lru_cache(maxsize=256)
def chart_limits(size: int, smoothing: float, rate: float) -> Floats:
    """For each block of monitored days, the limit at which one signal alarms at this rate a day."""
    people = int(np.clip(15 / rate, 3000, 40_000))
    steady, sizes = _steady(people, 1, size), np.full(people, size)

    def alarms(limits: Floats) -> Bools:
        ewma, width = steady.chart(0, sizes, smoothing, np.tile(limits, (people, 1)))
        return np.abs(ewma) > width

    return _search(alarms, people, rate, 0.0, 6.0)


@lru_cache(maxsize=256)
def trigger_limits(size: int, sensors: int, burst_days: int, rest_days: int, budget: float) -> Floats:
    """For each block of monitored days, the limit at which bursts take up this share of the days."""
    people = int(np.clip(30 * burst_days / budget, 1000, 10_000))
    steady, usable = _steady(people, sensors, size), np.ones((sensors, people), dtype=bool)
    verdicts = np.full(steady.starts[-1], NOT_CONFIRMED, dtype=np.int8)

    def alarms(limits: Floats) -> Bools:
        return steady.two_levels(sensors, usable, burst_days, rest_days, limits, verdicts=verdicts).alarm

    return _search(alarms, people, budget / burst_days, -4.0, 6.0)


def _steady(people: int, signals: int, size: int) -> Routine:
    days = size + DAYS
    values = np.random.default_rng(SEED).standard_normal((days, signals, people))
    for day in range(1, days):
        values[day] = DESIGN_INERTIA * values[day - 1] + np.sqrt(1 - DESIGN_INERTIA**2) * values[day]
    rows = np.ascontiguousarray(values.transpose(1, 2, 0)).reshape(signals, -1)
    return Routine(rows, np.arange(people + 1) * days, size)


def _search(alarms: Callable[[Floats], Bools], people: int, rate: float, least: float, most: float) -> Floats:
    """Bisect all stages at once: one stage's limit has little bearing on the next one's alarms."""
    stage = STAGE_OF_BLOCK.repeat(BLOCK)
    allowed = rate * people * np.bincount(stage)
    low, high = np.full(len(allowed), least), np.full(len(allowed), most)
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        daily = alarms(middle[STAGE_OF_BLOCK]).reshape(people, -1)[:, -DAYS:].sum(axis=0)
        too_many = np.bincount(stage, daily) > allowed
        low, high = np.where(too_many, middle, low), np.where(too_many, high, middle)
    return np.asarray(high[STAGE_OF_BLOCK])
