"""What all two-class models share: tuning by the AUC, and probabilities."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import validate_data

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.tuning.auc import mean_fold_auc
from beepwise.learners.tuning.folds import stratified_folds
from beepwise.learners.tuning.inputs import two_classes
from beepwise.learners.tuning.model import TunedModel
from beepwise.learners.tuning.sigmoid import fit_sigmoid


class TunedClassifier(ClassifierMixin, TunedModel):
    """A two-class model, tuned by the mean inner AUC. The second of the sorted classes is the case.

    Its target says who is a case. Its `_score` is higher for cases, and is their log-odds unless it `calibrates`.

    Attributes:
        inner_auc_: Each setting's mean inner AUC, simplest setting first; None if no folds were run.
        inner_probability_: The chosen setting's out-of-fold probabilities; None if no folds were run.
        sigmoid_: The slope and intercept from the model's own score to log-odds.
    """

    def _start(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Bools]:
        values, labels = validate_data(self, X, y, dtype=np.float64, order="C")
        self.classes_, is_case = two_classes(labels)
        self.sigmoid_ = (1.0, 0.0)
        self.inner_auc_: Floats | None = None
        self.inner_probability_: Floats | None = None
        return values, is_case

    def _own_folds(self, is_case: Bools, rng: np.random.Generator) -> Ints:
        return stratified_folds(is_case, self.cv, rng)

    def _choose(self, scores: Floats, is_case: Bools, folds: Ints) -> int:
        self.inner_auc_ = mean_fold_auc(scores, is_case, folds)
        best = int(np.argmax(self.inner_auc_.round(10)))
        if self.calibrates:
            self.sigmoid_ = fit_sigmoid(scores[best], is_case)
        self.inner_probability_ = expit(self.sigmoid_[0] * scores[best] + self.sigmoid_[1])
        return best

    def decision_function(self, X: ArrayLike) -> Floats:
        """The log-odds of being a case."""
        return self.raw_score(X) * self.sigmoid_[0] + self.sigmoid_[1]

    def predict_proba(self, X: ArrayLike) -> Floats:
        probability = expit(self.decision_function(X))
        return np.column_stack([1 - probability, probability])

    def predict(self, X: ArrayLike) -> Any:
        is_case = self.decision_function(X) > 0
        return self.classes_[is_case.astype(int)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
