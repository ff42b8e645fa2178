"""What caret reports as the importance of an LVQ model: each column's own AUC."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from beepwise.arrays import Bools, Floats
from beepwise.learners.catalogue import SELECTORS, Size, register
from beepwise.learners.selection.selector import SupervisedSelector, ranking
from beepwise.learners.tuning.inputs import count, generator


@register(
    SELECTORS,
    "lvq",
    "the {keep} features with the highest AUC of their own",
    sizes={"resamples": Size(10_000, lengthens=True, bytes_per_person=40)},
)
@dataclass(eq=False, repr=False)
class LVQImportance(SupervisedSelector):
    """Keeps the `keep` columns with the highest max(AUC, 1 - AUC), averaged over bootstrap resamples.

    No LVQ model is fitted: caret has no importance for one, and falls back to this. Each class is resampled
    apart; `resamples=0` scores the rows as they are.

    Attributes:
        scores_: Each column's importance, from 0.5 to 1.
        ranking_: Each column's rank; 1 is best, and of equals the earlier column goes first.
    """

    keep: int = 20
    resamples: int = 25
    random_state: Any = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        keep = count("keep", self.keep)
        if isinstance(self.resamples, bool) or not isinstance(self.resamples, Integral) or self.resamples < 0:
            raise ValueError(f"resamples takes a whole number, 0 or more, not {self.resamples!r}.")
        values, is_case = self._training_data(X, y)
        rng = generator(self.random_state)
        case_draws = _draws(int(is_case.sum()), self.resamples, rng)
        control_draws = _draws(int((~is_case).sum()), self.resamples, rng)
        aucs = _resampled_aucs(values, is_case, case_draws, control_draws)
        self.scores_ = np.maximum(aucs, 1 - aucs).mean(axis=1)
        self.ranking_ = ranking(self.scores_.round(12))
        self._keep(self.ranking_ <= keep)
        return self


def _draws(rows: int, resamples: int, rng: np.random.Generator) -> Floats:
    """Rows by resamples: how often each row is drawn."""
    if not resamples:
        return np.ones((rows, 1))
    return np.ascontiguousarray(rng.multinomial(rows, np.full(rows, 1 / rows), resamples).T, dtype=float)


def _resampled_aucs(values: Floats, is_case: Bools, case_draws: Floats, control_draws: Floats) -> Floats:
    """Columns by resamples. A resample only reweights the rows, so each column is sorted once."""
    wins = np.empty((values.shape[1], case_draws.shape[1]))
    below = np.zeros((len(control_draws) + 1, case_draws.shape[1]))
    for column, (cases, controls) in enumerate(zip(values[is_case].T, values[~is_case].T, strict=True)):
        order = np.argsort(controls)
        np.cumsum(control_draws[order], axis=0, out=below[1:])
        lower = np.searchsorted(controls[order], cases, side="left")
        upper = np.searchsorted(controls[order], cases, side="right")
        wins[column] = np.einsum("ij,ij->j", case_draws, below[lower] + below[upper]) / 2
    return wins / (len(case_draws) * len(control_draws))
