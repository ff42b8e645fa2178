"""Any regressor as a classifier of several groups."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from beepwise.arrays import Floats, Ints
from beepwise.learners.wrappers.softmax import fit_softmax
from beepwise.learners.wrappers.wrapper import Wrapper

SMALLEST_SHARE = 0.02


class GroupDiscriminant(Wrapper):
    """Predicts each group's indicator, and calibrates that out of fold. Groups are numbered from 0.

    With a ridge, this is a penalised discriminant analysis. The groups may lie far apart in one direction and
    overlap in another, so each principal axis of the predictions gets its own slope.

    Attributes:
        shares_: Of each group among the training rows.
        mixing_, intercept_: Turn the `_evidence` into log-odds.
        inner_probability_: Rows by groups, out of fold.
    """

    ARRAYS = ("shares", "mixing", "intercept")

    def fit(self, X: Any, group: Ints, folds: Ints, names: Sequence[str] = ()) -> Self:
        indicators = np.eye(group.max() + 1)[group]
        self.shares_ = indicators.mean(axis=0)
        evidence = self._evidence(self.model.fit(X, indicators, folds, names).inner_prediction_)
        root = np.sqrt(self.shares_)
        centred = evidence - evidence.mean(axis=0)
        centred = (centred - (centred @ self.shares_)[:, None]) * root
        axes = np.linalg.eigh(centred.T @ centred)[1]
        projections = np.einsum("ga,ha->gha", axes * root[:, None], axes / root[:, None])
        along_axes = np.einsum("rg,gha->rha", evidence, projections)
        [self.intercept_], slopes = fit_softmax(group, np.ones((len(group), 1)), along_axes)
        self.mixing_ = projections @ slopes
        self.inner_probability_ = self._probabilities(evidence)
        return self

    def _evidence(self, predicted: Floats) -> Floats:
        """About the log of how much likelier each group is than in the sample. A linear prediction may be negative."""
        if self.model.gives_shares:
            return np.asarray(np.log((predicted.clip(0) + SMALLEST_SHARE) / (self.shares_ + SMALLEST_SHARE)))
        return np.asarray(predicted / self.shares_ - 1)

    def _probabilities(self, evidence: Floats) -> Floats:
        return np.asarray(softmax(evidence @ self.mixing_ + self.intercept_, axis=1))

    def predict_proba(self, X: Any) -> Floats:
        return self._probabilities(self._evidence(self.model.predict(X)))
