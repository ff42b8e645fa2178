"""What classifiers and regressors share: standardising, and tuning by inner cross-validation."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from beepwise.arrays import Floats, Ints
from beepwise.learners.tuning.folds import held_out_rows
from beepwise.learners.tuning.inputs import generator, standardisation

Setting = dict[str, Any]


@dataclass(eq=False, repr=False, kw_only=True)
class TunedModel(BaseEstimator, ABC):
    """A model whose grid parameters take one value or several.

    `fit` scores the whole grid in `cv` inner folds, keeps the best setting (of equals, the simplest) and refits on
    all rows. A model is a dataclass of its parameters, with `_fit`, `_score` and, if it has anything to tune, `_grid`.

    Attributes:
        setting_: The chosen value of each grid parameter.
        remarks_: Ordinary events that a study counts, such as "separable".
    """

    standardises: ClassVar[bool] = True
    calibrates: ClassVar[bool] = False
    """Whether its scores mean nothing until they are calibrated out of fold."""

    cv: int = 10
    random_state: Any = None

    def _grid(self, columns: int) -> list[Setting]:
        """Every setting, simplest first. Raises ValueError, naming the parameter, for a wrong value."""
        return [{}]

    def _path(self, X: Floats, target: Any, folds: Ints, grid: list[Setting], seed: int, /) -> Floats:
        """Settings by rows: each row's score from the model fitted without that row's fold.

        A model overrides this where its folds or settings can share work.
        """
        scores = np.empty((len(grid), *target.shape))
        for held_out in held_out_rows(folds):
            training = X[~held_out], target[~held_out]
            for index, setting in enumerate(grid):
                self._fit_afresh(*training, setting, seed)
                scores[index, held_out] = self._score(X[held_out])
        return scores

    @abstractmethod
    def _fit(self, X: Floats, target: Any, setting: Setting, seed: int, /) -> None:
        """Fit one setting on all rows, into attributes that are plain numbers and arrays."""

    @abstractmethod
    def _score(self, X: Floats) -> Floats: ...

    @abstractmethod
    def _start(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Any]:
        """Forget an earlier fit, and give the checked values and the target."""

    @abstractmethod
    def _own_folds(self, target: Any, rng: np.random.Generator) -> Ints: ...

    @abstractmethod
    def _choose(self, scores: Floats, target: Any, folds: Ints) -> int:
        """The best row of a `_path`. What else the inner folds teach is kept too."""

    def tunes(self, columns: int) -> bool:
        """Whether there are settings to choose from."""
        return len(self._grid(columns)) > 1

    def fit(
        self, X: ArrayLike, y: ArrayLike, folds: ArrayLike | None = None, names: Sequence[str] = ()
    ) -> Self:
        """Tune and fit. `folds` gives each row's inner fold, from 0, in place of `cv` random ones.

        `names` are those of an array's columns. A table brings its own, but is slower to check.
        """
        values, target = self._start(X, y)
        self.names_ = tuple(getattr(self, "feature_names_in_", names))
        self.centre_: Floats | float = 0.0
        self.spread_: Floats | float = 1.0
        if self.standardises:
            self.centre_, self.spread_ = standardisation(values)
        values = (values - self.centre_) / self.spread_
        rng = generator(self.random_state)
        seed = int(rng.integers(2**31))
        grid, best = self._grid(values.shape[1]), 0
        if folds is None and (self.calibrates or len(grid) > 1):
            folds = self._own_folds(target, rng)
        if folds is not None and np.max(folds) > 0:
            folds = np.asarray(folds, dtype=np.int64)
            best = self._choose(self._path(values, target, folds, grid, seed), target, folds)
        self._fit_afresh(values, target, grid[best], seed)
        return self

    def _fit_afresh(self, X: Floats, target: Any, setting: Setting, seed: int) -> None:
        self.setting_ = setting
        self.remarks_: list[str] = []
        self._fit(X, target, setting, seed)

    def raw_score(self, X: ArrayLike) -> Floats:
        """The model's own score, before any calibration: for an SVM, its decision value."""
        check_is_fitted(self)
        values = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        return self._score((values - self.centre_) / self.spread_)


def crossed(**values: list[Any]) -> list[Setting]:
    """Every combination of the values; the last parameter varies fastest."""
    return [dict(zip(values, combination, strict=True)) for combination in product(*values.values())]
