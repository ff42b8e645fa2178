"""How large a plan may be, and how much work its settings ask for. Each limit lies well above real use."""

from collections.abc import Mapping
from math import prod
from numbers import Real
from typing import Any

import numpy as np

from beepwise.learners import catalogue
from beepwise.problems import PlanError

MOST_PIPELINES = 100_000
MOST_COMBINATIONS = 10_000
# A fit takes time in proportion to each of these.
LENGTHENING = {"trees": 100_000, "permutations": 1_000_000, "resamples": 10_000, "units": 1_000}
LARGEST = LENGTHENING | {"degree": 100, "min_leaf": 1_000_000, "C": 2**20}
LARGEST_OTHER = 10**15
HEAVY = 10
"""From this `effort` on, a learner's settings are pointed out."""


def check_size(name: str, settings: Mapping[str, Any]) -> None:
    """The meaning of a setting is only known for the built-in learners."""
    is_built_in = name in catalogue.LEARNERS
    full = (catalogue.default_settings(name) if is_built_in else {}) | dict(settings)
    if (combinations := _combinations(full)) > MOST_COMBINATIONS:
        raise PlanError(
            "TODO",
            f"[settings.{name}] has {combinations:,} combinations to tune, and the limit is "
            f"{MOST_COMBINATIONS:,}. Shorten its lists.",
        )
    for key, given in settings.items() if is_built_in else ():
        if (largest := _largest(given)) > (limit := LARGEST.get(key, LARGEST_OTHER)):
            raise PlanError(
                "TODO", f"[settings.{name}] {key} is {largest:,}, and the limit is {limit:,}. Give less."
            )


def effort(name: str, settings: Mapping[str, Any]) -> float:
    """Roughly how many times its usual work a learner has with these settings."""
    usual = catalogue.default_settings(name) if name in catalogue.LEARNERS else {}
    full = usual | dict(settings)
    lengths = (_largest(full[key]) / _largest(usual[key]) for key in usual if key in LENGTHENING)
    return float(_combinations(full) / _combinations(usual) * prod(lengths))


def _combinations(settings: Mapping[str, Any]) -> int:
    return prod(len(_listed(given)) for key, given in settings.items() if key != "blocks")


def _largest(given: Any) -> Any:
    """What is no number is left for the learner to refuse."""
    return max((value for value in _listed(given) if isinstance(value, Real)), default=0)


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple | np.ndarray) else [given]
