"""Box-Cox, then the principal components that cover most of the variance."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from beepwise.arrays import Floats
from beepwise.learners.catalogue import SELECTORS, register
from beepwise.learners.tuning.inputs import proportion, standardisation, switch

SKIPPED_BOX_COX = "skipped Box-Cox"

_LAMBDA_LIMIT = 2.0
_HALVINGS = 26  # Of the range of lambda, which leaves it within 1e-7.
_WORDS = "Box-Cox and the principal components that cover {variance:.0%} of the variance"
_ARRAYS = ("skipped", "minimum", "unit", "lambdas", "centre", "spread", "components")


@register(
    SELECTORS, "mixed", f"{_WORDS}, added to the features", arrays=_ARRAYS, fixed={"keep_columns": True}
)
@register(SELECTORS, "pca", _WORDS, arrays=_ARRAYS, fixed={"keep_columns": False})
@dataclass(eq=False, repr=False)
class BoxCoxPCA(TransformerMixin, BaseEstimator):
    """Box-Cox, standardising, and then the fewest principal components that cover `variance`.

    As in caret, a column skips Box-Cox unless it is strictly positive with at least three distinct values,
    and lambda lies from -2 to 2. In the other columns, a new value below the training minimum is raised to
    it. With `keep_columns`, the output is the original columns and then the components.

    Attributes:
        skipped_: Which columns skip Box-Cox.
        lambdas_: Each column's maximum-likelihood lambda; 1 where skipped.
        minimum_: Each column's training minimum.
        unit_: The geometric mean that divides a column before Box-Cox, to keep precision; 1 where skipped.
        centre_, spread_: The mean and standard deviation after Box-Cox.
        components_: Components by columns. Each one's largest loading is positive.
        explained_variance_ratio_: Each component's share of the variance.
        remarks_: Holds "skipped Box-Cox" if any column did.
    """

    variance: float = 0.8
    keep_columns: bool = False

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        variance = proportion("variance", self.variance)
        switch("keep_columns", self.keep_columns)
        values = validate_data(self, X, dtype=np.float64, order="C")
        self.minimum_ = values.min(axis=0)
        between = (values > self.minimum_) & (values < values.max(axis=0))
        self.skipped_ = (self.minimum_ <= 0) | ~between.any(axis=0)
        self.remarks_ = [SKIPPED_BOX_COX] if self.skipped_.any() else []

        logs = np.log(values[:, ~self.skipped_])
        self.lambdas_, self.unit_ = np.ones(values.shape[1]), np.ones(values.shape[1])
        self.unit_[~self.skipped_] = np.exp(logs.mean(axis=0))
        self.lambdas_[~self.skipped_] = _likeliest_lambdas(logs - logs.mean(axis=0))
        values = self._box_cox(values)
        self.centre_, self.spread_ = standardisation(values)
        self.components_, self.explained_variance_ratio_ = _leading_components(
            (values - self.centre_) / self.spread_, variance
        )
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        values = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        scores = (self._box_cox(values) - self.centre_) / self.spread_ @ self.components_.T
        return np.hstack([values, scores]) if self.keep_columns else scores

    def _box_cox(self, values: Floats) -> Floats:
        result, used = values.astype(float), ~self.skipped_
        logs = np.log(np.maximum(values[:, used], self.minimum_[used]) / self.unit_[used])
        lambdas = self.lambdas_[used]
        result[:, used] = np.divide(np.expm1(lambdas * logs), lambdas, out=logs, where=lambdas != 0)
        return result

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        columns = OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        names = [f"PC{index + 1}" for index in range(len(self.components_))]
        return np.array([*columns, *names] if self.keep_columns else names, dtype=object)


def _likeliest_lambdas(logs: Floats) -> Floats:
    """With centred logs, the likeliest lambda gives the least variance, which is convex in it: bisect."""
    lambdas = np.zeros(logs.shape[1])
    rising = (logs * logs * logs).sum(axis=0) > 0  # The slope's sign at 0.
    for halving in range(1, _HALVINGS):
        lambdas += np.where(rising, -_LAMBDA_LIMIT, _LAMBDA_LIMIT) / 2**halving
        exponents = lambdas * logs
        powers = np.expm1(exponents)
        slopes = exponents * (powers + 1) - powers
        rising = lambdas * np.einsum("ij,ij->j", powers - powers.mean(axis=0), slopes) > 0
    return lambdas


def _leading_components(values: Floats, variance: float) -> tuple[Floats, Floats]:
    """The components of centred values, and their shares of the variance."""
    if len(values) >= values.shape[1]:
        variances, vectors = np.linalg.eigh(values.T @ values)
        variances, components = variances[::-1].clip(0), vectors.T[::-1]
    else:
        _, singular_values, components = np.linalg.svd(values, full_matrices=False)
        variances = singular_values**2
    shares = variances / (variances.sum() or 1)
    kept = int(np.argmax(shares.cumsum() >= variance - 1e-12)) + 1
    components = components[:kept]
    largest = np.abs(components).round(9).argmax(axis=1)  # Rounded, so that ties go to the earlier column.
    return components * np.sign(components[np.arange(kept), largest])[:, None], shares[:kept]
