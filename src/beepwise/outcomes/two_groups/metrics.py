"""What a classification scores."""

from dataclasses import replace

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.outcomes.outcome import Metric, Outcome
from beepwise.outcomes.two_groups.cutoffs import cutoff_variance
from beepwise.records import UNKNOWN, Estimate
from beepwise.validation.intervals import Statistic

METRICS = (
    Metric("auc", "AUC", chance=0.5, near_chance=0.1, is_share=True),
    Metric("sensitivity", "Sensitivity"),
    Metric("specificity", "Specificity"),
    Metric("accuracy", "Accuracy"),
    Metric("kappa", "Kappa", chance=0.0),
)
FALSE_ALARM_GRID = np.linspace(0, 1, 101)
# A repeat averages five cut-offs, and a fitted model has one, which trades sensitivity for specificity.
ONE_CUTOFF = 5.0


def rates(is_case: Bools, called_case: Floats | Bools) -> dict[str, Floats]:
    """Sensitivity, specificity, accuracy and Cohen's kappa along the last axis.

    `called_case` may hold shares, such as how often a person was called a case over the repeats.
    """
    case_share = is_case.mean()
    sensitivity = called_case[..., is_case].mean(axis=-1)
    specificity = 1 - called_case[..., ~is_case].mean(axis=-1)
    accuracy = case_share * sensitivity + (1 - case_share) * specificity
    called_share = called_case.mean(axis=-1)
    chance = case_share * called_share + (1 - case_share) * (1 - called_share)
    kappa = (accuracy - chance) / (1 - chance)
    return {"sensitivity": sensitivity, "specificity": specificity, "accuracy": accuracy, "kappa": kappa}


def roc_curve(probability: Floats, is_case: Bools, folds: Ints) -> Floats:
    """The sensitivity at each point of `FALSE_ALARM_GRID`, so that the curves of repeats can be averaged.

    People are pooled by their rank in their fold, since each fold's model has its own scale. Averaging the
    folds' own curves would show a sensitivity at no false alarms that only a small fold can have.
    """
    ranks = np.empty(len(folds))
    for members in (folds == fold for fold in np.unique(folds)):
        _, place, ties = np.unique(probability[members], return_inverse=True, return_counts=True)
        ranks[members] = (ties.cumsum() - ties / 2)[place] / members.sum()
    _, level = np.unique(-ranks, return_inverse=True)
    hits = np.append(0, np.bincount(level, is_case).cumsum()) / is_case.sum()
    false_alarms = np.append(0, np.bincount(level, ~is_case).cumsum()) / (~is_case).sum()
    return np.asarray(np.interp(FALSE_ALARM_GRID, false_alarms, hits))


def hit_rates(outcome: Outcome, called_case: Floats, among: Bools | None = None) -> list[Statistic | None]:
    """Sensitivity and specificity, from how often each person was called a case. None for an absent class."""
    correct = np.where(outcome.values, called_case, 1 - called_case)
    classes = [members if among is None else members & among for members in (outcome.values, ~outcome.values)]
    return [outcome.sample.mean(correct, members) if members.any() else None for members in classes]


def hit_rate_estimates(
    outcome: Outcome, called_case: Floats, by_repeat: dict[str, list[float]], among: Bools | None = None
) -> dict[str, Estimate]:
    """Sensitivity and specificity, where `by_repeat` has them. Everyone sets the cut-off, also for a subgroup."""
    overall = rates(outcome.values, called_case)
    error_rate = 1 - float(overall["sensitivity"] + overall["specificity"]) / 2
    wander = cutoff_variance(error_rate, *map(outcome.sample.units, outcome.groups.values()))
    found = dict.fromkeys(["sensitivity", "specificity"], UNKNOWN)
    for name, rate in zip(list(found), hit_rates(outcome, called_case, among), strict=True):
        if rate and name in by_repeat:
            least = (
                wander * (rate.value * (1 - rate.value)) ** 2 if outcome.sample.is_cross_validated else None
            )
            found[name] = outcome.sample.proportion_interval(
                replace(
                    rate, by_repeat=by_repeat[name], weight_of_repeats=ONE_CUTOFF, least_instability=least
                )
            )
    return found


def rate_estimates(
    outcome: Outcome, called_case: Floats, by_repeat: dict[str, list[float]]
) -> dict[str, Estimate]:
    """The four `rates` with their intervals, from how often each person was called a case."""
    kappa = float(np.mean(by_repeat["kappa"]))
    sensitivity, specificity = hit_rates(outcome, called_case)
    assert sensitivity and specificity
    cases, called = float(outcome.values.mean()), float(called_case.mean())
    from_cases, from_controls = cases * sensitivity.contributions, (1 - cases) * specificity.contributions
    units = outcome.sample.units(outcome.sample.everyone)
    value = cases * sensitivity.value + (1 - cases) * specificity.value
    accuracy = outcome.sample.proportion_interval(
        Statistic(value, from_cases + from_controls, units, by_repeat["accuracy"])
    )

    chance = cases * called + (1 - cases) * (1 - called)
    pull_on_chance = (2 * cases - 1) * (from_cases - from_controls)
    pulls = (from_cases + from_controls - (1 - kappa) * pull_on_chance) / (1 - chance)
    agreement = outcome.sample.symmetric_interval(Statistic(kappa, pulls, units, by_repeat["kappa"]), limit=1)
    if agreement.high - agreement.low < 1e-12:
        low, high = (max((end - chance) / (1 - chance), -1.0) for end in (accuracy.low, accuracy.high))
        agreement = Estimate(kappa, low, high)
    return hit_rate_estimates(outcome, called_case, by_repeat) | {"accuracy": accuracy, "kappa": agreement}
