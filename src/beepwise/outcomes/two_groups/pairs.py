"""The AUC over those pairs of a case and a control who share a group, such as a fold or a site."""

import numpy as np

from beepwise.arrays import Ints
from beepwise.learners.tuning.auc import placements
from beepwise.outcomes.outcome import Outcome
from beepwise.validation.intervals import Statistic
from beepwise.validation.predictions import Predictions

# By Hanley and McNeil's variance, an AUC is as precise as a count of up to three times the smaller class.
AUC_WORTH = 3.0


def auc_within(outcome: Outcome, predictions: Predictions, group: Ints) -> Statistic | None:
    """Pairs count if they share a fold and a group, and all weigh alike. Group -1 is left out.

    None if there is no such pair.
    """
    rows = group >= 0
    is_case = outcome.values[rows]
    wins, pairs = np.zeros((2, len(group)))
    for probability, folds in zip(predictions.scores, predictions.folds, strict=True):
        cell = np.unique(folds[rows] * (group.max() + 1) + group[rows], return_inverse=True)[1]
        others = np.where(is_case, np.bincount(cell, ~is_case)[cell], np.bincount(cell, is_case)[cell])
        wins[rows] += np.nan_to_num(placements(probability[None, rows], is_case, cell)[0]) * others
        pairs[rows] += others
    if not pairs.any():
        return None
    total = pairs[outcome.values].sum()
    value = float(wins[outcome.values].sum() / total)
    units = min(outcome.sample.units((pairs > 0) & members) for members in (outcome.values, ~outcome.values))
    return Statistic(value, (wins - value * pairs) / total, AUC_WORTH * units)
