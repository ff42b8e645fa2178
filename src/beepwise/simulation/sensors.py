"""Simulated daily sensor values and ratings, with shifts planted on known days."""

from numbers import Real

import numpy as np
import pandas as pd

from beepwise.diary.limits import check_simulated_size
from beepwise.problems import bad_value, check_count

SENSORS = ("sleep", "steps", "heart_rate")
ITEMS = ("down", "anxious")
DIRECTIONS = {"sleep": -1, "steps": -1, "heart_rate": 1, "down": 1, "anxious": 1}
SHIFT_IN_SDS, SHIFT_DAYS, STEADY_DAYS = 1.5, 14, 28
SHARE_SHIFTED = 0.5


def simulate_sensors(
    people: int = 472,
    days: int = 120,
    effect: float = 1.0,
    seed: int = 0,
    *,
    inertia: float = 0.3,
    shifting: tuple[str, ...] = SENSORS + ITEMS,
    missed: float = 0.05,
) -> pd.DataFrame:
    """One row a person and day. `shift` is 1 during the two weeks in which about half of the people shift.

    Each signal is an independent AR(1) series with the autocorrelation `inertia`. Steps are skewed, and the
    items are means of five ratings from 1 to 7 that often lie at the floor.
    """
    check_count("people", people)
    check_count("days", days, least=STEADY_DAYS + SHIFT_DAYS)
    check_simulated_size(people, days)
    check_count("seed", seed, least=0)
    if not isinstance(effect, Real) or not 0 <= effect <= 10:
        raise bad_value("effect", effect, "a number from 0 (no shifts) to 10; 1 is 1.5 SD")
    rng = np.random.default_rng(seed)
    since = np.arange(days) - rng.integers(STEADY_DAYS, days - SHIFT_DAYS + 1, (people, 1))
    shifted = (since >= 0) & (since < SHIFT_DAYS) & (rng.random((people, 1)) < SHARE_SHIFTED) & (effect > 0)

    latent = {}
    for name, direction in DIRECTIONS.items():
        course = rng.normal(size=(days, people))
        for day in range(1, days):
            course[day] = inertia * course[day - 1] + np.sqrt(1 - inertia**2) * course[day]
        shift = direction * SHIFT_IN_SDS * effect if name in shifting else 0.0
        latent[name] = course.T + shift * shifted + rng.normal(size=(people, 1))
    signals = {
        "sleep": (7.2 + 0.8 * latent["sleep"]).clip(0).round(2),
        "steps": (7000 * np.exp(0.35 * latent["steps"])).round(),
        "heart_rate": (64 + 3 * latent["heart_rate"]).round(1),
    } | {item: np.rint(5 * (2.2 + 0.7 * latent[item]).clip(1, 7)) / 5 for item in ITEMS}

    person, day_index = np.indices((people, days)).reshape(2, -1)
    table = pd.DataFrame({"person": person + 1, "day": day_index + 1})
    for name, values in signals.items():
        table[name] = np.where(rng.random(len(table)) < missed, np.nan, values.ravel())
    return table.assign(shift=shifted.ravel().astype(np.int64), simulated=1)
