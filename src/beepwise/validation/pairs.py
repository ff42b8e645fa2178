"""The AUC over those pairs of a case and a control who share a group, such as a fold or a site."""

from dataclasses import dataclass

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.auc import placements
from beepwise.validation.intervals import AUC_WORTH, Sample, Score


@dataclass(frozen=True)
class Predicted:
    """One pipeline's predictions. Each array has one row a repeat and one column a person."""

    probability: Floats
    called_case: Bools
    folds: Ints


def auc_within(sample: Sample, predicted: Predicted, group: Ints) -> Score | None:
    """Pairs count if they share a fold and a group, and all weigh alike. Group -1 is left out.

    None if there is no such pair.
    """
    rows = group >= 0
    is_case = sample.is_case[rows]
    wins, pairs = np.zeros((2, len(group)))
    for probability, folds in zip(predicted.probability, predicted.folds, strict=True):
        cell = np.unique(folds[rows] * (group.max() + 1) + group[rows], return_inverse=True)[1]
        others = np.where(is_case, np.bincount(cell, ~is_case)[cell], np.bincount(cell, is_case)[cell])
        wins[rows] += np.nan_to_num(placements(probability[None, rows], is_case, cell)[0]) * others
        pairs[rows] += others
    if not pairs.any():
        return None
    total = pairs[sample.is_case].sum()
    value = float(wins[sample.is_case].sum() / total)
    units = min(sample.units((pairs > 0) & members) for members in (sample.is_case, ~sample.is_case))
    return Score(value, (wins - value * pairs) / total, AUC_WORTH * units)
