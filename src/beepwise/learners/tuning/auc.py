"""The AUC within folds, which tuning, selection and validation all rest on."""

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.tuning import _auc as kernel


def placements(scores: Floats, is_case: Bools, folds: Ints) -> Floats:
    """DeLong's placement values: each person's share of correctly ordered pairs within their fold.

    `scores` has one row a series and one column a person. NaN where a fold lacks the other class.
    """
    rows = np.argsort(folds, kind="stable")
    starts = np.concatenate([[0], np.cumsum(np.bincount(folds))])
    return kernel.placements(np.ascontiguousarray(scores, dtype=float), np.array(is_case), rows, starts)


def mean_of_folds(shares: Floats, is_case: Bools, folds: Ints) -> Floats:
    """For each row of placement values, the mean of its folds' AUCs."""
    cases_in_fold = np.bincount(folds[is_case])
    weights = 1 / (cases_in_fold[folds[is_case]] * np.count_nonzero(cases_in_fold))
    return np.asarray((shares[:, is_case] * weights).sum(axis=1))


def mean_fold_auc(scores: Floats, is_case: Bools, folds: Ints) -> Floats:
    """For each row of `scores`, the mean of its folds' AUCs."""
    return mean_of_folds(placements(scores, is_case, folds), is_case, folds)
