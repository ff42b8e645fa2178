"""Models that add to a baseline score, which is never shrunk. It is the last column."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from scipy.special import softmax

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.linear.bends import BEND, BUMPS, bends
from beepwise.learners.tuning.inputs import standardisation
from beepwise.learners.tuning.regressor import scale_ends
from beepwise.learners.wrappers.softmax import fit_softmax
from beepwise.learners.wrappers.wrapper import Wrapper

NEAR_CERTAIN = 1e-6
REACH = 1.5
"""So many SDs from its mean, the baseline's bends end. Further on, they would send an extreme person far off."""


class BesideBaseline(Wrapper):
    """The `model` gets only what the baseline does not tell of the other columns, and the baseline's `bends`.

    Attributes:
        standard_: The baseline's mean and SD.
        overlap_: The intercept and slope of each of the model's columns on the standardised baseline.
        line_: The intercept and slope of the outcome, or of each group's log-odds, on it.
        weight_: Of the model's part.
    """

    ARRAYS: ClassVar[tuple[str, ...]] = ("standard", "overlap", "line", "weight")

    def _learn_overlap(self, X: Any) -> None:
        self.standard_ = np.concatenate(standardisation(np.asarray(X)[:, -1:]))
        self.overlap_ = np.hstack([np.linalg.lstsq(*pair)[0] for pair in self._regressions(X)])

    def _regressions(self, X: Any) -> list[tuple[Floats, Floats]]:
        """A constant with the standardised baseline, and what is regressed on them: the columns, then the bends."""
        values = np.asarray(X)
        baseline = (values[:, -1:] - self.standard_[0]) / self.standard_[1]
        near, ones = baseline.clip(-REACH, REACH), np.ones_like(baseline)
        return [(np.hstack([ones, baseline]), values[:, :-1]), (np.hstack([ones, near]), bends(near))]

    def parts(self, X: Any) -> tuple[Floats, Floats]:
        """What the `line_` takes, and what the model does."""
        pairs = self._regressions(X)
        overlaps = np.hsplit(self.overlap_, [-len(BUMPS)])
        rest = [columns - line @ overlap for (line, columns), overlap in zip(pairs, overlaps, strict=True)]
        # Rounded, so that a column which the baseline tells entirely is constant.
        return pairs[0][0], np.hstack(rest).round(9)


def _names_of_rest(names: Sequence[str]) -> list[str]:
    return [*names[:-1], *[BEND] * len(BUMPS)] if names else []


class ScoreBesideBaseline(BesideBaseline):
    """A straight line on the baseline, plus the model's prediction of what that leaves.

    For a ridge, that is the same as leaving the baseline out of the penalty. A model that does not shrink itself
    counts only as far as it helps out of fold.
    """

    ARRAYS = (*BesideBaseline.ARRAYS, "ends")

    def fit(self, X: Any, scores: Floats, folds: Ints, names: Sequence[str] = ()) -> Self:
        self._learn_overlap(X)
        baseline, rest = self.parts(X)
        self.line_, self.ends_, self.weight_ = np.linalg.lstsq(baseline, scores)[0], scale_ends(scores), 1.0
        left = scores - baseline @ self.line_
        self.model.fit(rest, left, folds, _names_of_rest(names))
        if not self.model.shrinks:
            predicted = self.model.inner_prediction_[:, 0]
            self.weight_ = float(np.clip(predicted @ left / (predicted @ predicted or 1), 0, 1))
        return self

    def predict(self, X: Any) -> Floats:
        baseline, rest = self.parts(X)
        predicted = baseline @ self.line_ + self.weight_ * self.model.raw_score(rest)[:, 0]
        return np.asarray(predicted.clip(*self.ends_))


class GroupsBesideBaseline(BesideBaseline):
    """A logistic regression on the baseline and on the model's out-of-fold log-odds, for two groups or several.

    Attributes:
        inner_probability_: In the form that the model gives it.
    """

    def tunes(self, columns: int) -> bool:
        return not isinstance(self.model, Wrapper) or self.model.tunes(columns)

    def fit(self, X: Any, group: Ints | Bools, folds: Ints, names: Sequence[str] = ()) -> Self:
        self._learn_overlap(X)
        baseline, rest = self.parts(X)
        inner = self.model.fit(rest, group, folds, _names_of_rest(names)).inner_probability_
        by_group = inner if inner.ndim > 1 else np.column_stack([1 - inner, inner])
        self.line_, [self.weight_] = fit_softmax(group.astype(int), baseline, _logs(by_group)[:, :, None])
        together = self._probabilities(baseline, by_group)
        self.inner_probability_ = together if inner.ndim > 1 else together[:, 1]
        return self

    def _probabilities(self, baseline: Floats, of_model: Floats) -> Floats:
        return np.asarray(softmax(baseline @ self.line_ + self.weight_ * _logs(of_model), axis=1))

    def predict_proba(self, X: Any) -> Floats:
        baseline, rest = self.parts(X)
        return self._probabilities(baseline, self.model.predict_proba(rest))


def _logs(probability: Floats) -> Floats:
    return np.asarray(np.log(probability.clip(NEAR_CERTAIN)))
