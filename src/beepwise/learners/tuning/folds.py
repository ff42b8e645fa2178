"""Stratified folds that keep families together."""

import numpy as np

from beepwise.arrays import Bools, Floats, Ints


def stratified_folds(
    group: Bools | Ints, count: int, rng: np.random.Generator, family: Ints | None = None
) -> Ints:
    """Each row's fold, from 0. Every fold holds every group, so a small group gives fewer than `count`.

    `group` numbers the rows' groups from 0, and `family` their families. Relatives share a fold.
    """
    belongs = group[:, None] == np.arange(max(group.max() + 1, 2))
    if family is not None:
        return _family_folds(belongs, count, rng, np.unique(family, return_inverse=True)[1])
    count = max(1, min(count, int(belongs.sum(axis=0).min())))
    order = rng.permutation(len(group))
    order = order[np.argsort(group[order], kind="stable")]
    folds = np.empty(len(group), dtype=np.int64)
    folds[order] = np.arange(len(group)) % count
    return folds


def folds_along(scores: Floats, count: int, rng: np.random.Generator, family: Ints | None = None) -> Ints:
    """The same for a score: each run of `count` rows, or families, with like scores is dealt out at random."""
    family = np.arange(len(scores)) if family is None else np.unique(family, return_inverse=True)[1]
    means = np.bincount(family, scores) / np.bincount(family)
    count = min(count, len(means))
    deals = rng.random((len(means) // count + 1, count)).argsort(axis=1).ravel()
    fold_of_family = np.empty(len(means), dtype=np.int64)
    fold_of_family[np.lexsort((rng.random(len(means)), -means))] = deals[: len(means)]
    return fold_of_family[family]


def held_out_rows(folds: Ints) -> Bools:
    """For each fold, which rows it holds out."""
    return np.asarray(folds == np.unique(folds)[:, None])


def _family_folds(belongs: Bools, count: int, rng: np.random.Generator, family: Ints) -> Ints:
    # scikit-learn's StratifiedGroupKFold can leave a fold without one of the classes.
    members = np.column_stack([np.bincount(family, each) for each in belongs.T])
    count = max(1, min(count, int((members > 0).sum(axis=0).min())))
    order = rng.permutation(len(members))
    # Families of several groups go first, so that the others can fill the folds that these left empty.
    order = order[np.lexsort((-members[order].sum(axis=1), -(members[order] > 0).sum(axis=1)))]
    filled = np.zeros((count, members.shape[1]))
    fold_of_family = np.empty(len(members), dtype=np.int64)
    for index in order:
        fold = np.argmin(filled @ members[index])
        fold_of_family[index] = fold
        filled[fold] += members[index]
    return fold_of_family[family]
