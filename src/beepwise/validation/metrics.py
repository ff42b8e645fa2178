"""What a classification scores."""

import numpy as np

from beepwise.arrays import Bools, Floats

METRICS = ("auc", "sensitivity", "specificity", "accuracy", "kappa")
FALSE_ALARM_GRID = np.linspace(0, 1, 101)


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


def roc_curve(probability: Floats, is_case: Bools) -> Floats:
    """The sensitivity at each point of `FALSE_ALARM_GRID`, so that the curves of folds can be averaged."""
    _, level = np.unique(-probability, return_inverse=True)
    hits = np.append(0, np.bincount(level, is_case).cumsum()) / is_case.sum()
    false_alarms = np.append(0, np.bincount(level, ~is_case).cumsum()) / (~is_case).sum()
    return np.asarray(np.interp(FALSE_ALARM_GRID, false_alarms, hits))
