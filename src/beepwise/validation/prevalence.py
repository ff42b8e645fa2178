"""What a classifier is worth where cases are as common as the user says.

A case-control sample's own share of cases was set by recruitment, so nothing here falls back on it.
"""

from typing import Any

import numpy as np
from scipy.special import expit, logit

from beepwise.arrays import Floats
from beepwise.validation.intervals import UNKNOWN, Estimate, Sample, Score
from beepwise.validation.metrics import hit_rates
from beepwise.validation.pairs import Predicted

THRESHOLDS = 40


def at_prevalence(probability: Floats, training_share: float, prevalence: float) -> Floats:
    """Probabilities moved by Bayes' rule from the training people's share of cases to a prevalence."""
    return expit(logit(probability) + logit(prevalence) - logit(training_share))


def usefulness(
    sample: Sample, predicted: Predicted, training_share: float, prevalence: float
) -> dict[str, Any]:
    """Predictive values at the pipeline's cut-off, and the decision curve."""
    called = predicted.called_case.mean(axis=0)
    hits, false_alarms = (sample.mean(called, members) for members in (sample.is_case, ~sample.is_case))
    misses, passes = (sample.mean(1 - called, members) for members in (sample.is_case, ~sample.is_case))
    risk = at_prevalence(predicted.probability, training_share, prevalence)
    highest = min(0.95, float(expit(logit(prevalence) + 2.5)))
    return (
        {"prevalence": prevalence}
        | _predictive_value(sample, hits, false_alarms, prevalence).named("ppv")
        | _predictive_value(sample, passes, misses, 1 - prevalence).named("npv")
        | {
            "net_benefit": [
                _net_benefit(sample, risk, float(threshold), prevalence)
                for threshold in np.linspace(highest / THRESHOLDS, highest, THRESHOLDS)
            ]
        }
    )


def _predictive_value(sample: Sample, right: Score, wrong: Score, prior: float) -> Estimate:
    """From the rates at which a call is made rightly and wrongly, which come from different people."""
    if right.value == wrong.value == 0:
        return UNKNOWN
    top, bottom = sample.share(right), sample.share(wrong)
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.log([[top.value, top.low, top.high], [bottom.value, bottom.high, bottom.low]])
        ratios = logs[0] - logs[1]
        if np.isfinite(ratios).all():
            # The two uncertainties add in quadrature (Zou and Donner's method of variance recovery).
            ratios = ratios[0] + np.array([0, -1, 1]) * np.hypot(*(logs - logs[:, :1]))
    return Estimate(*expit(logit(prior) + ratios).tolist())


def _net_benefit(sample: Sample, risk: Floats, threshold: float, prevalence: float) -> dict[str, float]:
    sensitivity, specificity = hit_rates(sample, (risk >= threshold).mean(axis=0))
    assert sensitivity and specificity
    harm = (1 - prevalence) * threshold / (1 - threshold)
    value = prevalence * sensitivity.value - harm * (1 - specificity.value)
    pulls = prevalence * sensitivity.contributions + harm * specificity.contributions
    benefit = sample.around(Score(value, pulls, sensitivity.units))
    return {"threshold": threshold, **benefit.named("net_benefit"), "flag_everyone": prevalence - harm}
