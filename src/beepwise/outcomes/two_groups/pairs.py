"""The AUC over those pairs of a case and a control who share a fold, and a group such as a site."""

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.tuning.auc import mean_of_folds, placements
from beepwise.outcomes.outcome import Outcome
from beepwise.validation.intervals import Statistic

# By Hanley and McNeil's variance, an AUC is as precise as a count of up to three times the smaller class.
AUC_WORTH = 3.0


class Pairs:
    """Gathered repeat by repeat. All folds weigh alike, and so do all pairs of one fold.

    With everyone in one group, a repeat's AUC is thus the mean of its folds'. Group -1 is left out.
    """

    def __init__(self, outcome: Outcome, group: Ints | None = None) -> None:
        self.outcome = outcome
        self.group = np.zeros(len(outcome.values), dtype=int) if group is None else group
        # Of all a fold's pairs, the shares that are in the right order and that count: by person, and by repeat.
        self._won, self._counted = np.zeros((2, len(outcome.values)))
        self._by_repeat: list[tuple[float, float]] = []

    def add(self, scores: Floats, folds: Ints) -> float:
        """Count a repeat. Gives its AUC, if everyone is in one group."""
        is_case = self.outcome.values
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
        classes = [members & (self._counted > 0) for members in self.outcome.groups.values()]
        units = AUC_WORTH * min(map(self.outcome.sample.units, classes))
        from_cases, from_controls = map(self._contributions, classes)
        return Statistic(min(value, 1.0), from_cases + from_controls, units, list(by_repeat))

    def _contributions(self, members: Bools) -> Floats:
        """DeLong's, where each person weighs as much as the pairs that they are in."""
        won, counted, people = self._won * members, self._counted * members, members.sum()
        pulls = (won - counted * won.sum() / counted.sum()) / counted.sum()
        return np.asarray(pulls * np.sqrt(people / max(people - 1, 1)))


def _opponents(is_case: Bools, cell: Ints) -> Floats:
    """How many of the other class share each person's cell."""
    return np.where(is_case, np.bincount(cell, ~is_case)[cell], np.bincount(cell, is_case)[cell])
