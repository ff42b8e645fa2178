"""What a classifier is worth where cases are as common as the user says.

A case-control sample's own share of cases was set by recruitment, so nothing here falls back on it.
"""

import numpy as np
from scipy.special import expit, logit

from beepwise.arrays import Floats
from beepwise.outcomes.outcome import Outcome
from beepwise.outcomes.two_groups.assessment import NetBenefit, Usefulness
from beepwise.outcomes.two_groups.metrics import hit_rates
from beepwise.records import UNKNOWN, Estimate
from beepwise.validation.intervals import Statistic
from beepwise.validation.predictions import Predictions

THRESHOLDS = 40


def at_prevalence(probability: Floats, training_share: float, prevalence: float) -> Floats:
    """Probabilities moved by Bayes' rule from the training people's share of cases to a prevalence."""
    return expit(logit(probability) + logit(prevalence) - logit(training_share))


def usefulness(outcome: Outcome, predictions: Predictions, prevalence: float) -> Usefulness:
    """Predictive values at the pipeline's cut-off, and the decision curve."""
    called = predictions.calls.mean(axis=0)
    hits, false_alarms = (
        outcome.sample.mean(called, members) for members in (outcome.values, ~outcome.values)
    )
    misses, passes = (
        outcome.sample.mean(1 - called, members) for members in (outcome.values, ~outcome.values)
    )
    risk = at_prevalence(predictions.scores, float(outcome.values.mean()), prevalence)
    highest = min(0.95, float(expit(logit(prevalence) + 2.5)))
    thresholds = np.linspace(highest / THRESHOLDS, highest, THRESHOLDS).tolist()
    return Usefulness(
        prevalence=prevalence,
        ppv=_predictive_value(outcome, hits, false_alarms, prevalence),
        npv=_predictive_value(outcome, passes, misses, 1 - prevalence),
        net_benefit=[_net_benefit(outcome, risk, threshold, prevalence) for threshold in thresholds],
    )


def _predictive_value(outcome: Outcome, right: Statistic, wrong: Statistic, prior: float) -> Estimate:
    """From the rates at which a call is made rightly and wrongly, which come from different people."""
    if right.value == wrong.value == 0:
        return UNKNOWN
    top, bottom = outcome.sample.proportion_interval(right), outcome.sample.proportion_interval(wrong)
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.log([[top.value, top.low, top.high], [bottom.value, bottom.high, bottom.low]])
        ratios = logs[0] - logs[1]
        if np.isfinite(ratios).all():
            # The two uncertainties add in quadrature (Zou and Donner's method of variance recovery).
            ratios = ratios[0] + np.array([0, -1, 1]) * np.hypot(*(logs - logs[:, :1]))
    return Estimate(*expit(logit(prior) + ratios).tolist())


def _net_benefit(outcome: Outcome, risk: Floats, threshold: float, prevalence: float) -> NetBenefit:
    sensitivity, specificity = hit_rates(outcome, (risk >= threshold).mean(axis=0))
    assert sensitivity and specificity
    harm = (1 - prevalence) * threshold / (1 - threshold)
    value = prevalence * sensitivity.value - harm * (1 - specificity.value)
    pulls = prevalence * sensitivity.contributions + harm * specificity.contributions
    benefit = outcome.sample.symmetric_interval(Statistic(value, pulls, sensitivity.units))
    return NetBenefit(threshold=threshold, net_benefit=benefit, flag_everyone=prevalence - harm)
