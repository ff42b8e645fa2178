"""The steps and models that a pipeline can name."""

import re
from collections.abc import Mapping
from typing import Any

from beepwise.learners.filters import CorrelationFilter, NearConstantFilter
from beepwise.learners.relieff import ReliefF
from beepwise.learners.svm import LinearSVM, PolynomialSVM, RadialSVM

NEAR_CONSTANT = "near-constant"
CORRELATION = re.compile(r"corr(0\.\d*[1-9])")
SELECTORS: dict[str, Any] = {"relieff": ReliefF}
MODELS: dict[str, Any] = {"svm-radial": RadialSVM, "svm-polynomial": PolynomialSVM, "svm-linear": LinearSVM}


def build(name: str, settings: Mapping[str, Any], seed: int) -> Any:
    """The unfitted estimator of that name."""
    if name == NEAR_CONSTANT:
        return NearConstantFilter()
    if threshold := CORRELATION.fullmatch(name):
        return CorrelationFilter(threshold=float(threshold[1]))
    estimator = (SELECTORS | MODELS)[name](**settings)
    if hasattr(estimator, "random_state"):
        estimator.random_state = seed
    return estimator
