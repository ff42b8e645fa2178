"""How large a plan may be, and how much work its settings ask for. Each limit lies well above real use."""

from collections.abc import Mapping
from math import prod
from numbers import Real
from typing import Any

from beepwise.learners.catalogue import LEARNERS
from beepwise.learners.tuning.inputs import as_list
from beepwise.problems import PlanError

MOST_PIPELINES = 100_000
MOST_COMBINATIONS = 10_000
HEAVY = 10
"""From this `effort` on, a learner's settings are pointed out."""


def check_size(name: str, settings: Mapping[str, Any]) -> None:
    if (combinations := _combinations(name, settings)) > MOST_COMBINATIONS:
        raise PlanError(
            "too-large",
            f"[settings.{name}] has {combinations:,} combinations to tune, and the limit is "
            f"{MOST_COMBINATIONS:,}. Shorten its lists.",
            value=combinations,
        )
    if name not in LEARNERS:  # What the settings of a user's classifier mean is not known.
        return
    for key, given in settings.items():
        if (largest := _largest(given)) > (limit := LEARNERS[name].size_of(key).limit):
            text = f"[settings.{name}] {key} is {largest:,}, and the limit is {limit:,}. Give less."
            raise PlanError("too-large", text, value=largest)


def effort(name: str, settings: Mapping[str, Any]) -> float:
    """Roughly how many times its usual work a learner has with these settings."""
    times = _combinations(name, settings) / _combinations(name, {})
    if learner := LEARNERS.get(name):
        usual = learner.default_settings()
        lengthening = [key for key in settings if learner.size_of(key).lengthens]
        times *= prod(_largest(settings[key]) / _largest(usual[key]) for key in lengthening)
    return times


def _combinations(name: str, settings: Mapping[str, Any]) -> int:
    if learner := LEARNERS.get(name):
        full = {**learner.default_settings(), **settings}
        settings = {key: given for key, given in full.items() if key not in learner.untuned}
    return prod(len(as_list(given)) for given in settings.values())


def _largest(given: Any) -> Any:
    """What is no number is left for the learner to refuse."""
    return max((value for value in as_list(given) if isinstance(value, Real)), default=0)
