"""Whether probabilities mean what they say."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from beepwise.arrays import Bools, Floats
from beepwise.diary.diary import SMALLEST_GROUP
from beepwise.learners.linear.newton import minimise, signed_design
from beepwise.outcomes.outcome import Outcome
from beepwise.outcomes.two_groups.assessment import (
    Calibration,
    CalibrationBin,
    RiskDistributions,
)
from beepwise.records import UNKNOWN, Estimate
from beepwise.validation.bins import bin_count, equal_bins
from beepwise.validation.intervals import Statistic, wilson

NEAR_CERTAIN = 1e-9


def calibration(outcome: Outcome, probability: Floats) -> Calibration:
    """From probabilities with one row a repeat. All repeats are pooled, and a person counts once."""
    sample, log_odds = outcome.sample, logit(probability.clip(NEAR_CERTAIN, 1 - NEAR_CERTAIN))
    brier = sample.mean(((probability - outcome.values) ** 2).mean(axis=0), sample.everyone)
    return Calibration(
        slope=_slope(outcome, log_odds),
        intercept=_intercept(outcome, log_odds),
        brier=sample.proportion_interval(brier),
        brier_without_predictors=float(outcome.values.var()),
        curve=_curve(outcome, probability),
    )


def risk_distributions(is_case: Bools, probability: Floats) -> RiskDistributions:
    """The bins are wide enough to say nothing about one person."""
    edges = np.linspace(0, 1, 11 if min(is_case.sum(), (~is_case).sum()) >= 4 * SMALLEST_GROUP else 6)
    cases, controls = (
        np.histogram(each, edges)[0] / each.size
        for each in (probability[:, is_case], probability[:, ~is_case])
    )
    return RiskDistributions.of(edges=edges, cases=cases, controls=controls)


def _slope(outcome: Outcome, log_odds: Floats) -> Estimate:
    """Of the outcome on the log-odds. Under 1, the probabilities are too extreme."""
    if (spread := float(log_odds.std())) < 1e-6:
        return UNKNOWN
    standard = (log_odds - log_odds.mean()) / spread
    fit = minimise(signed_design(standard.reshape(-1, 1), np.tile(outcome.values, len(log_odds))))
    if fit.separable:
        return UNKNOWN
    fitted = expit(fit.weights[0] + fit.weights[1] * standard)
    weight = fitted * (1 - fitted)
    centred = standard - np.average(standard, weights=weight)
    pulls = ((outcome.values - fitted) * centred).sum(axis=0) / (weight * centred**2).sum()
    return outcome.sample.symmetric_interval(
        Statistic(float(fit.weights[1] / spread), pulls / spread, len(pulls))
    )


def _intercept(outcome: Outcome, log_odds: Floats) -> Estimate:
    """With the slope held at 1. Above 0, the probabilities are too low."""
    value = brentq(lambda shift: expit(log_odds + shift).mean() - outcome.values.mean(), -50, 50)
    fitted = expit(log_odds + value)
    pulls = (outcome.values - fitted).sum(axis=0) / (fitted * (1 - fitted)).sum()
    return outcome.sample.symmetric_interval(Statistic(float(value), pulls, len(pulls)))


def _curve(outcome: Outcome, probability: Floats) -> list[CalibrationBin]:
    return [
        CalibrationBin(
            predicted=float(np.take_along_axis(probability, rows, axis=1).mean()),
            people=rows.shape[1],
            observed=wilson(float(outcome.values[rows].mean()), rows.shape[1]),
        )
        for rows in equal_bins(probability, bin_count(probability.shape[1]))
    ]
