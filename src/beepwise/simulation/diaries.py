"""Simulated diaries with a known kind of difference between groups, or along a score.

What people answer and when they answer it are drawn apart, so that each can carry a signal alone. A person's
rows of ratings are independent draws, rounded from a positive and a negative affect factor. The rows are
then put in the order of a latent course of mood, which gives them inertia and day effects.
"""

from dataclasses import dataclass
from numbers import Real
from typing import Literal, get_args

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary.kinds import OutcomeKind
from beepwise.diary.limits import check_simulated_size
from beepwise.problems import PlanError, bad_value, check_count, unknown_name
from beepwise.reading.columns import PAPER_ITEMS
from beepwise.simulation.outcomes import draw_groups, draw_score, draw_two_groups

Signal = Literal["both", "level", "dynamics"]

IS_NEGATIVE = np.arange(len(PAPER_ITEMS)) >= 3
ITEM_MEANS = np.array([4.8, 4.7, 4.9, 0.8, 1.1, 0.7, 1.1, 1.3, 1.0, 0.5])
FACTOR_CORRELATION = -0.5


@dataclass(frozen=True, kw_only=True)
class Scenario:
    """How groups and sites differ. Group differences are those at `effect=1`; shifts are in latent points."""

    case_share: float = 260 / 472
    signal_items: tuple[str, ...] = PAPER_ITEMS
    """The items in whose level and spread cases differ."""
    negative_shift: float = 0.55
    """How much higher cases are on negative items; people's levels have an SD of about 0.9."""
    positive_shift: float = -0.4
    log_spread_ratio: float = 0.15
    """The log of cases' within-person SD over controls'; among people that log has an SD of 0.3."""
    inertia_shift: float = -0.3
    """Cases' change in Fisher's z of mood's autocorrelation within a day; among people its SD is 0.3."""
    missed_by_controls: float = 0.205
    missed_by_cases: float = 0.273
    missing_answers: float = 0.005
    age_shift: float = 0.0
    """How many years older cases are."""
    site_shift: float = 0.15
    """The SD of the sites' shifts in each item."""
    site_case_mix: float = 0.0
    """How unevenly cases are spread over sites, whatever `effect` is; 0 is evenly, 1 strongly."""
    skewed: bool = True
    """Whether a score has many zeros and a long tail, as symptoms do. Otherwise it is normal."""

    def __post_init__(self) -> None:
        if unknown := [item for item in self.signal_items if item not in PAPER_ITEMS]:
            raise PlanError("unknown-name", unknown_name("item", unknown[0], PAPER_ITEMS), value=unknown[0])
        for name in ("case_share", "missed_by_controls", "missed_by_cases", "missing_answers"):
            if not 0 <= getattr(self, name) < 1:
                raise bad_value(name, getattr(self, name), "a share from 0 to below 1")


def simulate_diary(
    people: int = 472,
    days: int = 6,
    beeps: int = 10,
    sites: int = 1,
    effect: float = 1.0,
    signal: Signal = "both",
    seed: int = 0,
    *,
    kind: OutcomeKind = "two-groups",
    scenario: Scenario | None = None,
) -> pd.DataFrame:
    """A long table with one row for each scheduled beep; a missed beep has no ratings.

    With `signal="level"`, cases differ in level, spread and compliance, and the order of a person's beeps
    says nothing about the group. With "dynamics", only the order differs. `effect=0` leaves no difference.

    The outcome is `status`, or for the kind "score" the columns `score` and `score_before`.
    """
    if kind not in get_args(OutcomeKind):
        raise bad_value("kind", kind, f"one of {', '.join(get_args(OutcomeKind))}")
    check_count("people", people, least=3 if kind == "groups" else 2)
    check_count("seed", seed, least=0)
    for option, count in {"days": days, "beeps": beeps, "sites": sites}.items():
        check_count(option, count)
    check_simulated_size(people, days, beeps)
    if sites > people:
        raise bad_value("sites", sites, f"no more than the {people} people")
    if not isinstance(effect, Real) or not 0 <= effect <= 100:
        raise bad_value("effect", effect, "a number from 0 (no difference) to 100; 1 is moderate")
    if signal not in get_args(Signal):
        raise bad_value("signal", signal, f"one of {', '.join(get_args(Signal))}")
    scenario = scenario or Scenario()
    rng = np.random.default_rng(seed)
    if kind == "score":
        severity, outcome = draw_score(rng, people, skewed=scenario.skewed)
    elif kind == "groups":
        severity, outcome = draw_groups(rng, people)
    else:
        severity, outcome = draw_two_groups(rng, people, scenario.case_share)
    site = _ranks(rng.normal(size=people) + scenario.site_case_mix * severity) * sites // people
    level_effect = severity * (0.0 if signal == "dynamics" else effect)
    order_effect = severity * (0.0 if signal == "level" else effect)

    site_shifts = rng.normal(0, scenario.site_shift, (sites, len(PAPER_ITEMS)))
    site_shifts -= site_shifts.mean(axis=0)
    ratings = _draw_ratings(rng, days * beeps, site_shifts[site], level_effect, scenario)
    ratings[rng.random(ratings.shape) < scenario.missing_answers] = np.nan
    answered = _draw_answered(rng, days * beeps, level_effect, scenario)
    ratings[~answered] = np.nan
    course = _draw_course(rng, days, beeps, order_effect * scenario.inertia_shift)
    _order_beeps(rng, ratings, answered, course)

    person, day, beep = np.indices((people, days, beeps)).reshape(3, -1)
    table = pd.DataFrame({"person": person + 1, "day": day + 1, "beep": beep + 1})
    for item, column in zip(PAPER_ITEMS, ratings.reshape(len(table), -1).T, strict=True):
        table[item] = column
    age = 18 + rng.gamma(3, 6, people) + scenario.age_shift * level_effect
    return table.assign(
        age=age.clip(18, 80).astype(np.int64)[person],
        sex=pd.Series(rng.choice(["female", "male"], people)).array.take(person),
        site=pd.Series([f"site{number + 1}" for number in site]).array.take(person),
        **{name: values.array.take(person) for name, values in outcome.items()},
        simulated=1,
    )


def _ranks(values: Floats) -> Ints:
    return np.argsort(np.argsort(values))


def _affect(rng: np.random.Generator, shape: tuple[int, ...], shared_sd: float, own_sd: float) -> Floats:
    """Deviations of the items, which share a positive or a negative factor, along a new last axis."""
    positive, other = rng.normal(size=(2, *shape, 1))
    negative = FACTOR_CORRELATION * positive + np.sqrt(1 - FACTOR_CORRELATION**2) * other
    own = rng.normal(0, own_sd, (*shape, len(PAPER_ITEMS)))
    return np.asarray(own + np.where(IS_NEGATIVE, shared_sd * negative, shared_sd * positive))


def _draw_ratings(
    rng: np.random.Generator, length: int, site_shifts: Floats, effect: Floats, scenario: Scenario
) -> Floats:
    """People by beeps by items, in no order."""
    people = len(effect)
    item_effect = np.outer(effect, np.isin(PAPER_ITEMS, scenario.signal_items))
    level = ITEM_MEANS + site_shifts + _affect(rng, (people,), 0.75, 0.5)
    level += item_effect * np.where(IS_NEGATIVE, scenario.negative_shift, scenario.positive_shift)
    spread = np.exp(rng.normal(0, 0.3, (people, 1)) + item_effect * scenario.log_spread_ratio)
    latent = level[:, None] + spread[:, None] * _affect(rng, (people, length), 0.75, 0.7)
    return np.asarray(np.clip(np.rint(latent), 1.0, 7.0))


def _draw_answered(rng: np.random.Generator, length: int, effect: Floats, scenario: Scenario) -> Bools:
    gap = scenario.missed_by_cases - scenario.missed_by_controls
    mean_rate = np.clip(scenario.missed_by_controls + effect * gap, 1e-9, 0.9)
    # A beta distribution whose SD is about 0.12 at the paper's rates.
    rate = rng.beta(10 * mean_rate, 10 * (1 - mean_rate))
    return np.asarray(rng.random((len(effect), length)) >= rate[:, None])


def _draw_course(rng: np.random.Generator, days: int, beeps: int, inertia_shift: Floats) -> Floats:
    """People by beeps: a shift for each day plus an autoregression that starts afresh each morning."""
    people = len(inertia_shift)
    inertia = np.tanh(rng.normal(0.6, 0.3, people) + inertia_shift)[:, None]
    course = rng.normal(size=(people, days, beeps))
    for beep in range(1, beeps):
        course[..., beep] = inertia * course[..., beep - 1] + np.sqrt(1 - inertia**2) * course[..., beep]
    return (course + rng.normal(0, 0.5, (people, days, 1))).reshape(people, -1)


def _order_beeps(rng: np.random.Generator, ratings: Floats, answered: Bools, course: Floats) -> None:
    """Move each person's rows among their answered beeps: the worst mood to where the course is highest."""
    mood = np.nansum((ratings - 4) * np.where(IS_NEGATIVE, 1, -1), axis=2)
    mood += rng.random(mood.shape)  # breaks ties at random
    rows = np.argsort(np.where(answered, mood, np.inf), axis=1, kind="stable")
    places = np.argsort(np.where(answered, course, np.inf), axis=1, kind="stable")
    person = np.arange(len(ratings))[:, None]
    ratings[person, places] = ratings[person, rows]
