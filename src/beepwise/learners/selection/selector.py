"""What every filter and selector shares."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import ClassifierTags
from sklearn.utils.validation import check_is_fitted, validate_data

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.tuning.inputs import two_classes

NOTHING_PASSED = "nothing passed"


class Selector(SelectorMixin, BaseEstimator):
    """Keeps some columns. `fit` sets the mask `support_` and the list `remarks_`."""

    support_: Bools
    remarks_: list[str]

    def _keep(self, passed: Bools, best: int = 0) -> None:
        """Keep the columns that passed or, if none did, the `best` one."""
        self.support_, self.remarks_ = passed.copy(), []
        if not passed.any():
            self.support_[best] = True
            self.remarks_.append(NOTHING_PASSED)

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self, "support_")
        return self.support_


class SupervisedSelector(Selector):
    """Keeps the columns that tell two classes apart."""

    def _training_data(self, X: Any, y: Any) -> tuple[Floats, Bools]:
        """The checked values, and which rows hold the second class."""
        values, labels = validate_data(self, X, y, dtype="float64", order="C")
        return values, two_classes(labels)[1]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags


def ranking(scores: Floats) -> Ints:
    """1 for the highest score. Of equals, the earlier column goes first."""
    return np.argsort(np.argsort(-scores, kind="stable")) + 1
