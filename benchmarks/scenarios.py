"""Varied simulated populations. Each of `SCENARIOS` takes a number of people and a seed, and gives a diary.

Some come from `simulate_diary`. The others come from `Population`, which shares no code with it, so that a
pipeline cannot do well by suiting one simulator.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from beepwise.diary.diary import Diary
from beepwise.reading.columns import Columns
from beepwise.reading.read import read_diary
from beepwise.simulation.diaries import Scenario, simulate_diary


def simulated(signal="both", effect=1.0, **differences):
    def draw(people, seed):
        table = simulate_diary(
            people, effect=effect, signal=signal, seed=seed, scenario=Scenario(**differences)
        )
        return read_diary(table, Columns())

    return draw


@dataclass(frozen=True, kw_only=True)
class Population:
    """Items that follow three correlated AR(1) moods and an AR(1) part of their own, cut into a scale.

    The first mood is pleasant. The differences are those of cases, in SDs among people.
    """

    items: int = 10
    days: int = 7
    beeps: int = 8
    points: int = 7
    unpleasant_level: float = -1.2
    """In latent units, of which the scale spans -2 to 2."""
    case_share: float = 0.5
    level: float = 0.0
    spread: float = 0.0
    inertia: float = 0.0
    own_inertia: float = 0.0
    """In the own part of every fourth item."""
    coupling: float = 0.0
    """How much more of the items' variance the moods explain."""
    spikes: float = 0.0
    subtypes: bool = False
    """Whether half of the cases are flat, with less spread and their usual level."""

    def __call__(self, people, seed):
        rng = np.random.default_rng(seed)
        is_case = rng.random(people) < self.case_share
        case = is_case[:, None].astype(float)
        flat = case * self.subtypes * (rng.random((people, 1)) < 0.5)
        mood_of = (np.arange(self.items) + 1) % 3
        sign = np.where(mood_of == 0, -1.0, 1.0)

        def trait(difference, columns=1):
            shared = rng.normal(size=(people, 1))
            return difference + 0.8 * shared + 0.6 * rng.normal(size=(people, columns))

        distress = trait(self.level * (case - flat) * np.array([0.7, 1.0, 0.6]), 3)[:, mood_of]
        level = np.where(sign > 0, self.unpleasant_level, 0.5) + rng.normal(0, 0.3, self.items)
        level = level + 0.6 * sign * distress * rng.uniform(0.6, 1.2, self.items)
        level += 0.3 * trait(0.0, self.items) + 0.2 * rng.normal(size=level.shape)
        spread = 0.65 * np.exp(0.3 * trait(self.spread * (case - 2 * flat), self.items) + 0.05 * distress)
        shared = 1 / (1 + np.exp(-0.5 * trait(self.coupling * case) - rng.normal(-0.2, 0.4, self.items)))

        moods = self._course(rng, 0.45 + 0.22 * trait(self.inertia * case, 3))
        moods = 0.7 * moods + 0.7 * self._course(rng, 0.45 + 0.22 * trait(self.inertia * case))
        marked = np.arange(self.items) % 4 == 0
        own = self._course(rng, 0.15 + 0.15 * trait(self.own_inertia * case * marked, self.items))
        latent = level + spread * (np.sqrt(shared) * sign * moods[..., mood_of] + np.sqrt(1 - shared) * own)
        spiking = rng.random((len(latent), people, 1)) < 0.015 * np.exp(0.7 * trait(self.spikes * case))
        latent += spiking * (sign > 0) * rng.uniform(0.5, 3, latent.shape)
        ratings = np.rint(np.clip(latent / 4 + 0.5, 0, 1) * (self.points - 1)).transpose(1, 0, 2)

        answered = rng.random(ratings.shape[:2]) < rng.beta(6, 2, (people, 1))
        answered[:, 0] = True
        person, moment = np.nonzero(answered)
        return Diary(
            people=pd.DataFrame({"person": np.arange(people).astype(str), "is_case": is_case}),
            covariates=pd.DataFrame(index=range(people)),
            items=tuple(f"item{number}" for number in range(self.items)),
            person=person,
            day=moment // self.beeps + 1,
            beep=moment % self.beeps + 1,
            ratings=ratings[answered],
            beeps_per_day=self.beeps,
            labels=("patient", "control"),
            simulated=True,
        )

    def _course(self, rng, fisher_z):
        """Moments by people by series, with variance 1. A night counts as three steps between beeps."""
        course = rng.normal(size=(self.days * self.beeps, *fisher_z.shape))
        by_day = np.tanh(fisher_z)
        by_night = by_day**3 if self.beeps > 1 else by_day
        for moment in range(1, len(course)):
            kept = by_day if moment % self.beeps else by_night
            course[moment] = kept * course[moment - 1] + np.sqrt(1 - kept**2) * course[moment]
        return course


SCENARIOS = {
    "simulate: both": simulated(),
    "simulate: level": simulated("level"),
    "simulate: dynamics": simulated("dynamics"),
    "simulate: two items": simulated("level", signal_items=("anxious", "suspicious")),
    "simulate: strong, 1:3": simulated(effect=1.7, case_share=0.25),
    "pure level": Population(level=1.0),
    "heavy floor": Population(unpleasant_level=-2.4, level=0.9, spread=0.5, inertia=0.4),
    "higher inertia": Population(level=0.5, inertia=1.0),
    "inertia in 3 items": Population(level=0.4, own_inertia=2.0),
    "spikes": Population(unpleasant_level=-1.8, level=0.4, spikes=1.3),
    "sliders, 14 x 5": Population(points=101, days=14, beeps=5, level=0.8, spread=0.6, coupling=0.5),
    "3 items": Population(items=3, points=5, level=0.8, spread=0.4, inertia=0.5),
    "30 items": Population(items=30, level=0.8, spread=0.4, inertia=0.5),
    "one beep a day": Population(days=30, beeps=1, level=0.8, spread=0.5, inertia=0.5),
    "subtypes": Population(level=1.2, spread=1.3, subtypes=True),
    "strong": Population(unpleasant_level=-1.8, level=1.7, spread=0.9, inertia=0.4, spikes=0.4),
    "no signal": Population(),
}
