"""The AUC of each pair of groups, and their mean, as Hand and Till (2001) define them."""

from itertools import combinations

import numpy as np

from beepwise.arrays import Floats, Ints
from beepwise.outcomes.outcome import Outcome
from beepwise.outcomes.two_groups.pairs import PairsOfTwo
from beepwise.validation.intervals import Statistic


class AllPairs:
    """Gathered repeat by repeat. A pair's AUC is the mean of those by either group's probability."""

    def __init__(self, outcome: Outcome, group: Ints | None = None) -> None:
        members = list(outcome.groups.values())
        self._pairs = list(combinations(range(len(members)), 2))
        self._by_probability = {
            (own, other): PairsOfTwo(outcome.sample, members[own], members[other], group)
            for pair in self._pairs
            for own, other in (pair, pair[::-1])
        }

    def add(self, probabilities: Floats, folds: Ints) -> float:
        """Count a repeat, and give its mean AUC."""
        found = [pairs.add(probabilities[:, own], folds) for (own, _), pairs in self._by_probability.items()]
        return float(np.mean(found))

    def of_each_pair(self) -> dict[tuple[int, int], Statistic | None]:
        return {
            pair: _mean([self._by_probability[each].statistic() for each in (pair, pair[::-1])])
            for pair in self._pairs
        }

    def statistic(self) -> Statistic | None:
        return _mean(list(self.of_each_pair().values()))


def _mean(statistics: list[Statistic | None]) -> Statistic | None:
    known = [each for each in statistics if each]
    return Statistic.mean(known) if len(known) == len(statistics) else None
