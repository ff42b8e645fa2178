"""Each person's level of an item under `rating ~ 1 + (1 | person) + (1 | person:day)`, fitted by REML."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from beepwise.arrays import Floats, Ints
from beepwise.diary.diary import Diary
from beepwise.measures.feature import Feature, Learned, Measure, features_of

# A variance below this share of another counts as zero.
NEGLIGIBLE = 1e-10
LARGEST_LOG_RATIO = 30.0
LEVEL = Measure("level", "level", "level")


class _Days(NamedTuple):
    """All that the model needs of one item: a row for each day on which it was answered."""

    person: Ints
    answers: Floats
    mean: Floats
    squares_within: float


def learn_multilevel(training: Diary) -> Learned:
    """For each item its `mean`, `person_variance`, `day_variance` and `beep_variance`; None if unanswered.

    Where the design cannot tell the day's variance from the beep's (one beep a day) or from the person's
    (one day each), it is counted with that one. With one answer each, all variance is the person's.
    """
    learned: Learned = {}
    for item, ratings, days in zip(training.items, training.ratings.T, _days(training), strict=True):
        if len(days.person) == 0:
            learned[item] = None
        elif np.nanmin(ratings) == np.nanmax(ratings):
            learned[item] = _estimates(np.nanmin(ratings), 0.0, 0.0, 0.0)
        else:
            learned[item] = _fit(days)
    return learned


def multilevel_features(items: Sequence[str]) -> list[Feature]:
    return features_of(items, [LEVEL])


def multilevel_table(diary: Diary, learned: Learned) -> pd.DataFrame:
    """One row a person, with columns such as `cheerful.level`: the empirical Bayes estimate of their level.

    Someone who never answered an item gets its mean. An item that nobody in training answered is NaN.
    """
    features = zip(multilevel_features(diary.items), _days(diary), strict=True)
    return pd.DataFrame({each.name: _levels(days, learned[each.item], len(diary)) for each, days in features})


def _days(diary: Diary) -> Iterator[_Days]:
    """The days of each item in turn."""
    opens_day = (np.diff(diary.person, prepend=-1) != 0) | (np.diff(diary.day, prepend=0) != 0)
    starts, day = np.flatnonzero(opens_day), np.cumsum(opens_day) - 1
    for column in diary.ratings.T:
        answered = ~np.isnan(column)
        ratings = np.where(answered, column, 0.0)
        answers = np.add.reduceat(answered, starts, dtype=np.float64)
        mean = np.add.reduceat(ratings, starts) / np.maximum(answers, 1)
        squares = np.square((ratings - mean[day]) * answered).sum()
        kept = answers > 0
        yield _Days(diary.person[starts[kept]], answers[kept], mean[kept], float(squares))


def _estimates(mean: float, person: float, day: float, beep: float) -> dict[str, float]:
    return {
        "mean": float(mean),
        "person_variance": float(person),
        "day_variance": float(day),
        "beep_variance": float(beep),
    }


def _levels(days: _Days, estimates: dict[str, float] | None, people: int) -> Floats:
    if estimates is None:
        return np.full(people, np.nan)
    if estimates["person_variance"] == 0:
        return np.full(people, estimates["mean"])
    noise = estimates["day_variance"] + estimates["beep_variance"] / days.answers
    weight = 1 / np.maximum(noise / estimates["person_variance"], NEGLIGIBLE)
    evidence = np.bincount(days.person, weight * (days.mean - estimates["mean"]), people)
    return np.asarray(estimates["mean"] + evidence / (1 + np.bincount(days.person, weight, people)))


def _fit(days: _Days) -> dict[str, float]:
    """Ratings that never change within a person or a day leave the likelihood unbounded: fit what is left."""
    _, first, person = np.unique(days.person, return_index=True, return_inverse=True)
    # Centring keeps the precision of ratings that lie far from zero.
    centre = float(days.mean.mean())
    days = days._replace(person=person, mean=days.mean - centre)
    negligible = NEGLIGIBLE * (days.mean @ days.mean)
    if days.squares_within > negligible:
        estimates = _search(days)
    elif np.square(days.mean - days.mean[first][person]).sum() <= negligible:
        estimates = _estimates(days.mean[first].mean(), days.mean[first].var(ddof=1), 0.0, 0.0)
    else:
        estimates = _search(days._replace(answers=np.ones(len(person))))
        if days.answers.max() > 1:
            estimates |= {"day_variance": estimates["beep_variance"], "beep_variance": 0.0}
    return estimates | {"mean": centre + estimates["mean"]}


def _search(days: _Days) -> dict[str, float]:
    """Search over log((beep + day) / beep) and log(total / (beep + day)), where 0 is a variance of zero."""
    people = days.person[-1] + 1
    identified = np.array([people < len(days.person) < days.answers.sum(), people > 1])

    def deviance(log_ratios: Floats, /) -> tuple[float, Floats]:
        return _profile(log_ratios, days)[:2]

    best = minimize(
        deviance,
        identified * np.array([0.25, 0.5]),
        jac=True,
        method="L-BFGS-B",
        bounds=[(0.0, limit) for limit in identified * LARGEST_LOG_RATIO],
        options={"ftol": 1e-14, "gtol": 1e-7},
    )
    return _profile(best.x, days)[2]


def _profile(log_ratios: Floats, days: _Days) -> tuple[float, Floats, dict[str, float]]:
    """The REML deviance (less a constant, per day), its gradient, and the estimates at these ratios.

    The mean and the beep variance have closed forms. Ratios and weights are in units of the beep variance.
    """
    day_ratio = np.expm1(log_ratios[0])
    person_ratio = (1 + day_ratio) * np.expm1(log_ratios[1])
    day_inflation = 1 + day_ratio * days.answers
    day_weight = days.answers / day_inflation
    precision = np.bincount(days.person, day_weight)
    person_mean = np.bincount(days.person, day_weight * days.mean) / precision
    shrinkage = 1 / (1 + person_ratio * precision)
    person_weight = precision * shrinkage
    total_weight = person_weight.sum()
    mean = person_weight @ person_mean / total_weight

    day_gap, person_gap = days.mean - person_mean[days.person], person_mean - mean
    squares = days.squares_within + day_weight @ day_gap**2 + person_weight @ person_gap**2
    freedom = days.answers.sum() - 1
    beep_variance = squares / freedom
    log_determinant = np.log(day_inflation).sum() - np.log(shrinkage).sum() + np.log(total_weight)
    deviance = freedom * np.log(squares) + log_determinant

    day_score = day_weight * (day_gap + (shrinkage * person_gap)[days.person])
    person_score = person_weight * person_gap
    leverage = shrinkage * (person_ratio + shrinkage / total_weight)
    by_day = precision.sum() - day_weight**2 @ leverage[days.person] - day_score @ day_score / beep_variance
    by_person = (
        total_weight
        - person_weight @ person_weight / total_weight
        - person_score @ person_score / beep_variance
    )
    gradient = np.array(
        [(1 + day_ratio) * by_day + person_ratio * by_person, (1 + day_ratio + person_ratio) * by_person]
    )
    estimates = _estimates(mean, person_ratio * beep_variance, day_ratio * beep_variance, beep_variance)
    return deviance / len(day_gap), gradient / len(day_gap), estimates
