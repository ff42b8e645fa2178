"""Stratified folds that keep families together."""

import numpy as np

from beepwise.arrays import Bools, Ints


def stratified_folds(
    is_case: Bools, count: int, rng: np.random.Generator, family: Ints | None = None
) -> Ints:
    """Each row's fold, from 0. Every fold holds both classes, so a small class gives fewer than `count`.

    `family` numbers the rows' families; relatives share a fold.
    """
    if family is not None:
        return _family_folds(is_case, count, rng, np.unique(family, return_inverse=True)[1])
    count = max(1, min(count, int(is_case.sum()), int((~is_case).sum())))
    order = rng.permutation(len(is_case))
    order = order[np.argsort(is_case[order], kind="stable")]
    folds = np.empty(len(is_case), dtype=np.int64)
    folds[order] = np.arange(len(is_case)) % count
    return folds


def held_out_rows(folds: Ints) -> Bools:
    """For each fold, which rows it holds out."""
    return np.asarray(folds == np.unique(folds)[:, None])


def _family_folds(is_case: Bools, count: int, rng: np.random.Generator, family: Ints) -> Ints:
    # scikit-learn's StratifiedGroupKFold can leave a fold without one of the classes.
    members = np.column_stack([np.bincount(family, ~is_case), np.bincount(family, is_case)])
    count = max(1, min(count, int((members > 0).sum(axis=0).min())))
    order = rng.permutation(len(members))
    # Families of both classes go first, so that the others can fill the folds that these left empty.
    order = order[np.lexsort((-members[order].sum(axis=1), ~members[order].all(axis=1)))]
    filled = np.zeros((count, 2))
    fold_of_family = np.empty(len(members), dtype=np.int64)
    for index in order:
        fold = np.argmin(filled @ members[index])
        fold_of_family[index] = fold
        filled[fold] += members[index]
    return fold_of_family[family]
