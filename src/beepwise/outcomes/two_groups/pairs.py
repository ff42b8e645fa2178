"""The AUC over those pairs of a case and a control who share a fold, and a group such as a site."""

from dataclasses import replace

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.tuning.auc import mean_of_folds, placements
from beepwise.records import Estimate
from beepwise.validation.intervals import Sample, Statistic

# By Hanley and McNeil's variance, an AUC is as precise as a count of up to three times the smaller class.
AUC_WORTH = 3.0


class Pairs:
    """Gathered repeat by repeat. All folds weigh alike, and so do all pairs of one fold.

    With everyone in one group, a repeat's AUC is thus the mean of its folds'. Group -1 is left out.
    """

    def __init__(self, sample: Sample, is_case: Bools, group: Ints | None = None) -> None:
        self.sample, self.is_case = sample, is_case
        self.group = np.zeros(len(is_case), dtype=int) if group is None else group
        # Of all a fold's pairs, the shares that are in the right order and that count: by person, and by repeat.
        self._won, self._counted = np.zeros((2, len(is_case)))
        self._by_repeat: list[tuple[float, float]] = []

    def add(self, scores: Floats, folds: Ints) -> float:
        """Count a repeat. Gives its AUC, if everyone is in one group."""
        is_case = self.is_case
        cell = np.unique(folds * (self.group.max() + 2) + self.group, return_inverse=True)[1]
        counted = (self.group >= 0) * _opponents(is_case, cell) / _opponents(is_case, folds).clip(1)
        won = np.where(counted > 0, placements(scores[None], is_case, cell)[0] * counted, 0)
        self._won += won
        self._counted += counted
        won_in_all = float(mean_of_folds(won[None], is_case, folds)[0])
        # As one less the rest, so that it is exactly 1 where every pair counts.
        self._by_repeat.append((won_in_all, 1 - mean_of_folds(1 - counted[None], is_case, folds)[0]))
        return won_in_all

    def statistic(self) -> Statistic | None:
        """None if no pair counts."""
        if not self._counted.any():
            return None
        won, counted = map(np.array, zip(*self._by_repeat, strict=True))
        value = float(won.mean() / counted.mean())
        # To first order, since a small group may have no pair at all in some repeats.
        by_repeat = won / counted.mean() + value * (1 - counted / counted.mean())
        classes = [members & (self._counted > 0) for members in (self.is_case, ~self.is_case)]
        units = AUC_WORTH * min(map(self.sample.units, classes))
        from_cases, from_controls = map(self._contributions, classes)
        return Statistic(min(value, 1.0), from_cases + from_controls, units, list(by_repeat))

    def _contributions(self, members: Bools) -> Floats:
        """DeLong's, where each person weighs as much as the pairs that they are in."""
        won, counted, people = self._won * members, self._counted * members, members.sum()
        pulls = (won - counted * won.sum() / counted.sum()) / counted.sum()
        return np.asarray(pulls * np.sqrt(people / max(people - 1, 1)))


class PairsOfTwo:
    """The same for two groups among more people. The `higher` group stands for the cases."""

    def __init__(self, sample: Sample, higher: Bools, lower: Bools, group: Ints | None = None) -> None:
        self._rows = rows = higher | lower
        self._pairs = Pairs(sample.among(rows), higher[rows], None if group is None else group[rows])

    def add(self, scores: Floats, folds: Ints) -> float:
        return self._pairs.add(scores[self._rows], folds[self._rows])

    def statistic(self) -> Statistic | None:
        if (found := self._pairs.statistic()) is None:
            return None
        contributions = np.zeros(len(self._rows))
        contributions[self._rows] = found.contributions
        return replace(found, contributions=contributions)


def auc_between(sample: Sample, higher: Bools, lower: Bools, scores: Floats, folds: Ints) -> Estimate:
    """From scores and folds with one row a repeat."""
    pairs = PairsOfTwo(sample, higher, lower)
    for of_repeat in zip(scores, folds, strict=True):
        pairs.add(*of_repeat)
    return sample.proportion_interval(pairs.statistic())


def _opponents(is_case: Bools, cell: Ints) -> Floats:
    """How many of the other class share each person's cell."""
    return np.where(is_case, np.bincount(cell, ~is_case)[cell], np.bincount(cell, is_case)[cell])
