"""Predictions for people whom a model had not seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from beepwise.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Predictions:
    """Each array has one row a repeat and one column a person."""

    scores: Floats
    """The probability of being a case; a predicted score; or each group's probability, along a third axis.

    NaN where the fit failed.
    """
    calls: NDArray[Any]
    """What the outcome's rule makes of each score: for two groups, whether the person is called a case."""
    folds: Ints
    """-1 for those who take no part."""

    @classmethod
    def of_one_repeat(cls, scores: Floats, folds: Ints, calls: NDArray[Any] | None = None) -> Self:
        """Without `calls`, only the metrics that need none mean anything."""
        calls = np.zeros(len(folds), dtype=bool) if calls is None else calls
        return cls(scores[None], calls[None], folds[None])

    @classmethod
    def stacked(cls, parts: Sequence[Self]) -> Self:
        return cls(
            *(np.concatenate(rows) for rows in zip(*(vars(part).values() for part in parts), strict=True))
        )

    @property
    def failed(self) -> Bools:
        return np.asarray(np.isnan(self.scores).reshape(*self.folds.shape, -1).any(axis=2))

    def among(self, people: Bools) -> Self:
        return type(self)(*(each[:, people] for each in vars(self).values()))

    def by_repeat(self) -> Iterator[tuple[Floats, NDArray[Any], Ints]]:
        return zip(self.scores, self.calls, self.folds, strict=True)
