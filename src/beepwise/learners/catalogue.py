"""The selectors and models that a pipeline can name. Each registers here once, from its own file."""

import re
from collections import ChainMap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from beepwise.learners.selection.filters import CorrelationFilter, NearConstantFilter
from beepwise.plain import plain

NEAR_CONSTANT = "near-constant"
CORRELATION = re.compile(r"corr(0\.\d*[1-9])")
SET_BY_STUDY = ("cv", "random_state")

Estimator = TypeVar("Estimator", bound=type)


class Size(NamedTuple):
    """What a large value of a setting costs."""

    limit: int = 10**15
    lengthens: bool = False
    """Whether a fit takes time in proportion to the value."""
    bytes_per_person: float = 0
    """For each unit of the value."""


@dataclass(frozen=True)
class Learner:
    """All that plans, reports, the memory check and model files know of a selector or model."""

    estimator: type
    words: str
    """Its description in a report. A selector's can quote its settings, as in "the {keep} best features"."""
    arrays: tuple[str, ...] = ()
    """The fitted attributes, less their final underscore, that score new people. Model files use these names."""
    holds_rows: bool = False
    """Whether those arrays hold training people's rows."""
    bytes_per_person: float = 0
    bytes_per_pair: float = 0
    """For a learner that compares everyone with everyone."""
    sizes: Mapping[str, Size] = field(default_factory=dict)
    untuned: tuple[str, ...] = ()
    """The settings whose list is one value, and no grid."""
    fixed: Mapping[str, Any] = field(default_factory=dict)
    """The parameters that the learner's name decides."""

    def build(self, settings: Mapping[str, Any]) -> Any:
        return self.estimator(**self.fixed, **settings)

    def default_settings(self) -> dict[str, Any]:
        """What a plan may set, with the values that hold otherwise."""
        parameters = self.build({}).get_params()
        return {
            key: plain(value) for key, value in parameters.items() if key not in (*SET_BY_STUDY, *self.fixed)
        }

    def size_of(self, setting: str) -> Size:
        return self.sizes.get(setting, Size())

    def bytes_needed(self, settings: Mapping[str, Any], people: float) -> float:
        """To fit on so many people."""
        full = {**self.default_settings(), **settings}
        by_settings = sum(
            size.bytes_per_person * full[key] for key, size in self.sizes.items() if size.bytes_per_person
        )
        return float(self.bytes_per_pair * people**2 + (self.bytes_per_person + by_settings) * people)

    def exported(self, fitted: Any, prefix: str) -> dict[str, Any]:
        return {f"{prefix}.{name}": getattr(fitted, f"{name}_") for name in self.arrays}

    def restored(self, arrays: Mapping[str, Any], prefix: str) -> Any:
        """An estimator with the fitted attributes that `exported` gave."""
        estimator = self.build({})
        for name in self.arrays:
            setattr(estimator, f"{name}_", arrays[f"{prefix}.{name}"])
        return estimator


SELECTORS: dict[str, Learner] = {}
MODELS: dict[str, Learner] = {}
"""For two groups."""
REGRESSORS: dict[str, Learner] = {}
"""For a score, and for several groups through their indicators. One may have the name of its two-class twin."""
LEARNERS = ChainMap(MODELS, SELECTORS)


def register(
    among: dict[str, Learner], name: str, words: str, **facts: Any
) -> Callable[[Estimator], Estimator]:
    """A class decorator that adds to one of the three. The facts are fields of `Learner`."""

    def add(estimator: Estimator) -> Estimator:
        if name in (REGRESSORS if among is REGRESSORS else LEARNERS):
            raise ValueError(f'There is already a learner "{name}".')
        among[name] = Learner(estimator, words, **facts)
        return estimator

    return add


def build(name: str, settings: Mapping[str, Any], among: Mapping[str, Learner] = LEARNERS) -> Any:
    """The unfitted filter, selector or model of that name."""
    if name == NEAR_CONSTANT:
        return NearConstantFilter()
    if threshold := CORRELATION.fullmatch(name):
        return CorrelationFilter(threshold=float(threshold[1]))
    return among[name].build(settings)
