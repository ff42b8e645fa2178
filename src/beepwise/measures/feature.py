"""What a column of a table of features is."""

from collections.abc import Iterable
from itertools import product
from typing import Any, Literal, NamedTuple

Aspect = Literal["covariate", "level", "spread", "dynamics"]
"""Dynamics are what depends on the order of the beeps. A covariate is whatever does not come from ratings."""

Learned = dict[str, Any]
"""What a table takes from the training people, as JSON data."""

RATINGS = "base"
CHANGES = {"velo": "velocity", "acc": "acceleration", "accabs": "absolute acceleration"}
"""The series that are made from the ratings, with their words."""
ALL_ITEMS = "all"


class Measure(NamedTuple):
    """A statistic of one person's series."""

    name: str
    words: str
    aspect: Aspect
    """When it is taken of the ratings themselves."""


class Feature(NamedTuple):
    item: str
    """An item, a set of items, or a covariate's column."""
    series: str = RATINGS
    statistic: Measure | None = None
    """None for a covariate."""
    is_of_set: bool = False

    @property
    def name(self) -> str:
        """Such as `acc.anxious.interq`."""
        stem = self.item if self.series == RATINGS else f"{self.series}.{self.item}"
        return f"{stem}.{self.statistic.name}" if self.statistic else stem

    @property
    def aspect(self) -> Aspect:
        if self.statistic is None:
            return "covariate"
        return self.statistic.aspect if self.series == RATINGS else "dynamics"

    @property
    def item_label(self) -> str:
        if not self.is_of_set:
            return self.item
        return "all items" if self.item == ALL_ITEMS else self.item.replace("group", "item group ")

    @property
    def measure_label(self) -> str:
        """Such as "acceleration, IQR". Empty for a covariate."""
        words = self.statistic.words if self.statistic else ""
        return words if self.series == RATINGS else f"{CHANGES[self.series]}, {words}"

    @property
    def label(self) -> str:
        """Such as "anxious: acceleration, IQR". A covariate keeps its name."""
        return f"{self.item_label}: {self.measure_label}" if self.statistic else self.item


def features_of(
    stems: Iterable[str], measures: Iterable[Measure], *, are_sets: bool = False
) -> list[Feature]:
    """Each measure of the ratings of each item, or of each set of items."""
    return [Feature(stem, RATINGS, measure, are_sets) for stem, measure in product(stems, measures)]


def group_names(count: int) -> list[str]:
    """For sets of items that move together, the largest first."""
    return [f"group{number}" for number in range(1, count + 1)]
