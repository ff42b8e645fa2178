"""The steps and models that a pipeline can name."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from beepwise import learners
from beepwise.plain import plain

NEAR_CONSTANT = "near-constant"
CORRELATION = re.compile(r"corr(0\.\d*[1-9])")
SELECTORS: dict[str, Callable[..., Any]] = {
    "relieff": learners.ReliefF,
    "rfe": learners.RFE,
    "lvq": learners.LVQImportance,
    "pca": learners.BoxCoxPCA,
    "mixed": partial(learners.BoxCoxPCA, keep_columns=True),
}
MODELS: dict[str, Callable[..., Any]] = {
    "svm-radial": learners.RadialSVM,
    "svm-polynomial": learners.PolynomialSVM,
    "svm-linear": learners.LinearSVM,
    "gp-radial": learners.RadialGP,
    "gp-polynomial": learners.PolynomialGP,
    "gp-linear": learners.LinearGP,
    "forest": learners.RandomForest,
    "neural-net": learners.NeuralNet,
    "logistic": learners.Logistic,
    "logistic-stepwise": learners.StepwiseLogistic,
    "ridge": learners.RidgeLogistic,
    "blend": learners.Blend,
}
LEARNERS = SELECTORS | MODELS
# The study sets the folds and the seed, and the name decides between `pca` and `mixed`.
NOT_SETTINGS = ("cv", "random_state", "keep_columns")


def default_settings(name: str) -> dict[str, Any]:
    """What a plan may set for a selector or model, with the values that hold otherwise."""
    parameters = LEARNERS[name]().get_params()
    return {key: plain(value) for key, value in parameters.items() if key not in NOT_SETTINGS}


def build(name: str, settings: dict[str, Any]) -> Any:
    """The unfitted estimator of that name."""
    if name == NEAR_CONSTANT:
        return learners.NearConstantFilter()
    if threshold := CORRELATION.fullmatch(name):
        return learners.CorrelationFilter(threshold=float(threshold[1]))
    return LEARNERS[name](**settings)
