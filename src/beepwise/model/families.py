"""How each family of models scores standardised rows from plain arrays. The names are part of the file format."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from beepwise.arrays import Floats
from beepwise.learners.kernel.gaussian_process import kernel_gp_log_odds, linear_gp_log_odds
from beepwise.learners.kernel.similarity import Kernel, kernel_sums
from beepwise.learners.neural.network import network_log_odds
from beepwise.learners.trees.growing import Trees, forest_log_odds

Setting = Mapping[str, Any]


@dataclass(frozen=True)
class Family:
    arrays: tuple[str, ...]
    """A fitted learner has each as an attribute, with a final underscore."""
    score: Callable[..., Floats]
    """Takes the tuned setting, the rows, and the arrays in that order."""
    holds_rows: bool = False


def _linear(_: Setting, rows: Floats, coef: Floats, intercept: float) -> Floats:
    return rows @ coef + intercept


def _forest(_: Setting, rows: Floats, *trees: Any) -> Floats:
    return forest_log_odds(Trees(*trees), rows)


def _blend(
    setting: Setting, rows: Floats, coef: Floats, intercept: float, weight: float, *trees: Any
) -> Floats:
    return _linear(setting, rows, coef, intercept) + weight * _forest(setting, rows, *trees)


def _svm(kernel: Kernel) -> Family:
    def score(setting: Setting, rows: Floats, vectors: Floats, weights: Floats, intercept: float) -> Floats:
        return kernel_sums(kernel, setting, rows, vectors, weights) + intercept

    return Family(("support_vectors", "dual_coef", "intercept"), score, holds_rows=True)


def _gaussian_process(kernel: Kernel) -> Family:
    arrays = ("training_rows", "dual_coef", "root_precision", "cholesky")
    return Family(arrays, lambda *arguments: kernel_gp_log_odds(kernel, *arguments), holds_rows=True)


LINEAR = Family(("coef", "intercept"), _linear)
FAMILIES = {
    **dict.fromkeys(["svm-linear", "logistic", "logistic-stepwise", "ridge"], LINEAR),
    "svm-radial": _svm("radial"),
    "svm-polynomial": _svm("polynomial"),
    "gp-radial": _gaussian_process("radial"),
    "gp-polynomial": _gaussian_process("polynomial"),
    "gp-linear": Family(("coef", "explained"), lambda _, *arguments: linear_gp_log_odds(*arguments)),
    "forest": Family(Trees._fields, _forest),
    "blend": Family((*LINEAR.arrays, "forest_weight", *Trees._fields), _blend),
    "neural-net": Family(
        ("hidden_coef", "hidden_intercept", "output_coef", "output_intercept"),
        lambda _, *arguments: network_log_odds(*arguments),
    ),
}
COMPONENT_ARRAYS = ("skipped", "minimum", "unit", "lambdas", "centre", "spread", "components")
