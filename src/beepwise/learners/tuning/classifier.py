"""What all classifiers share: standardising, tuning by inner cross-validation, and probabilities."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import product
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.tuning.auc import mean_fold_auc
from beepwise.learners.tuning.folds import held_out_rows, stratified_folds
from beepwise.learners.tuning.inputs import generator, standardisation, two_classes
from beepwise.learners.tuning.sigmoid import fit_sigmoid

Setting = dict[str, Any]


@dataclass(eq=False, repr=False, kw_only=True)
class TunedClassifier(ClassifierMixin, BaseEstimator, ABC):
    """A two-class model whose grid parameters take one value or several.

    `fit` scores the whole grid in `cv` inner folds, keeps the setting with the highest mean AUC (of equals,
    the simplest) and refits on all rows. The second of the sorted classes is the case.

    A model is a dataclass of its parameters, with `_fit`, `_score` and, if it has anything to tune, `_grid`.

    Attributes:
        setting_: The chosen value of each grid parameter.
        inner_auc_: Each setting's mean inner AUC, simplest setting first; None if no folds were run.
        inner_probability_: The chosen setting's out-of-fold probabilities; None if no folds were run.
        sigmoid_: The slope and intercept from the model's own score to log-odds.
        remarks_: Ordinary events that a study counts, such as "separable".
    """

    standardises: ClassVar[bool] = True
    calibrates: ClassVar[bool] = False
    """Whether scores need a sigmoid, fitted out of fold, to become log-odds."""

    cv: int = 10
    random_state: Any = None

    def _grid(self, columns: int) -> list[Setting]:
        """Every setting, simplest first. Raises ValueError, naming the parameter, for a wrong value."""
        return [{}]

    def _path(self, X: Floats, is_case: Bools, folds: Ints, grid: list[Setting], seed: int) -> Floats:
        """Settings by rows: each row's score from the model fitted without that row's fold.

        A model overrides this where its folds or settings can share work.
        """
        scores = np.empty((len(grid), len(X)))
        for held_out in held_out_rows(folds):
            training = X[~held_out], is_case[~held_out]
            for index, setting in enumerate(grid):
                self._fit_afresh(*training, setting, seed)
                scores[index, held_out] = self._score(X[held_out])
        return scores

    @abstractmethod
    def _fit(self, X: Floats, is_case: Bools, setting: Setting, seed: int) -> None:
        """Fit one setting on all rows, into attributes that are plain numbers and arrays."""

    @abstractmethod
    def _score(self, X: Floats) -> Floats:
        """Higher for cases; log-odds unless the model `calibrates`."""

    def tunes(self, columns: int) -> bool:
        """Whether there are settings to choose from."""
        return len(self._grid(columns)) > 1

    def fit(self, X: ArrayLike, y: ArrayLike, folds: ArrayLike | None = None) -> Self:
        """Tune and fit. `folds` gives each row's inner fold, from 0, in place of `cv` random ones."""
        values, labels = validate_data(self, X, y, dtype=np.float64, order="C")
        self.classes_, is_case = two_classes(labels)
        self.centre_: Floats | float = 0.0
        self.spread_: Floats | float = 1.0
        if self.standardises:
            self.centre_, self.spread_ = standardisation(values)
        values = (values - self.centre_) / self.spread_
        rng = generator(self.random_state)
        seed = int(rng.integers(2**31))
        grid = self._grid(values.shape[1])
        if folds is None and (self.calibrates or len(grid) > 1):
            folds = stratified_folds(is_case, self.cv, rng)

        self.setting_, self.sigmoid_ = grid[0], (1.0, 0.0)
        self.inner_auc_: Floats | None = None
        self.inner_probability_: Floats | None = None
        if folds is not None and np.max(folds) > 0:
            self._tune(values, is_case, np.asarray(folds, dtype=np.int64), grid, seed)
        self._fit_afresh(values, is_case, self.setting_, seed)
        return self

    def _fit_afresh(self, X: Floats, is_case: Bools, setting: Setting, seed: int) -> None:
        self.setting_ = setting
        self.remarks_: list[str] = []
        self._fit(X, is_case, setting, seed)

    def _tune(self, X: Floats, is_case: Bools, folds: Ints, grid: list[Setting], seed: int) -> None:
        scores = self._path(X, is_case, folds, grid, seed)
        self.inner_auc_ = mean_fold_auc(scores, is_case, folds)
        best = int(np.argmax(self.inner_auc_.round(10)))
        self.setting_ = grid[best]
        if self.calibrates:
            self.sigmoid_ = fit_sigmoid(scores[best], is_case)
        self.inner_probability_ = expit(self.sigmoid_[0] * scores[best] + self.sigmoid_[1])

    def raw_score(self, X: ArrayLike) -> Floats:
        """The model's own score, before any sigmoid: for an SVM, its decision value."""
        check_is_fitted(self)
        values = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        return self._score((values - self.centre_) / self.spread_)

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


def crossed(**values: list[Any]) -> list[Setting]:
    """Every combination of the values; the last parameter varies fastest."""
    return [dict(zip(values, combination, strict=True)) for combination in product(*values.values())]
