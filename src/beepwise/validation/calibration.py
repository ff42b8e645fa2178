"""Whether probabilities mean what they say."""

from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from beepwise.arrays import Floats
from beepwise.learners.newton import minimise, signed_design
from beepwise.validation.intervals import UNKNOWN, Estimate, Sample, Score, wilson

NEAR_CERTAIN = 1e-9
MOST_BINS = 10
PEOPLE_IN_BIN = 15


def calibration(sample: Sample, probability: Floats) -> dict[str, Any]:
    """From probabilities with one row a repeat. All repeats are pooled, and a person counts once."""
    everyone = np.ones_like(sample.is_case)
    log_odds = logit(probability.clip(NEAR_CERTAIN, 1 - NEAR_CERTAIN))
    brier = sample.mean(((probability - sample.is_case) ** 2).mean(axis=0), everyone)
    return (
        _slope(sample, log_odds).named("slope")
        | _intercept(sample, log_odds).named("intercept")
        | sample.share(brier).named("brier")
        | {"brier_without_predictors": float(sample.is_case.var()), "curve": _curve(sample, probability)}
    )


def _slope(sample: Sample, log_odds: Floats) -> Estimate:
    """Of the outcome on the log-odds. Under 1, the probabilities are too extreme."""
    if (spread := float(log_odds.std())) < 1e-6:
        return UNKNOWN
    standard = (log_odds - log_odds.mean()) / spread
    fit = minimise(signed_design(standard.reshape(-1, 1), np.tile(sample.is_case, len(log_odds))))
    if fit.separable:
        return UNKNOWN
    fitted = expit(fit.weights[0] + fit.weights[1] * standard)
    weight = fitted * (1 - fitted)
    centred = standard - np.average(standard, weights=weight)
    pulls = ((sample.is_case - fitted) * centred).sum(axis=0) / (weight * centred**2).sum()
    return sample.around(Score(float(fit.weights[1] / spread), pulls / spread, len(pulls)))


def _intercept(sample: Sample, log_odds: Floats) -> Estimate:
    """With the slope held at 1. Above 0, the probabilities are too low."""
    value = brentq(lambda shift: expit(log_odds + shift).mean() - sample.is_case.mean(), -50, 50)
    fitted = expit(log_odds + value)
    pulls = (sample.is_case - fitted).sum(axis=0) / (fitted * (1 - fitted)).sum()
    return sample.around(Score(float(value), pulls, len(pulls)))


def _curve(sample: Sample, probability: Floats) -> list[dict[str, float]]:
    """Each repeat's people in equal groups by probability. None is small enough to show a single person."""
    people = probability.shape[1]
    bins = int(np.clip(people // PEOPLE_IN_BIN, 1, MOST_BINS))
    # Ties are broken at random, since the order of the ids may follow the labels.
    order = np.argsort(probability + np.random.default_rng(0).random(people) * 1e-12, axis=1)
    return [
        {"predicted": float(np.take_along_axis(probability, rows, axis=1).mean()), "people": rows.shape[1]}
        | wilson(float(sample.is_case[rows].mean()), rows.shape[1]).named("observed")
        for rows in np.array_split(order, bins, axis=1)
    ]
