"""What a model's scores mean. Each kind of outcome is a subclass."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from beepwise.arrays import Floats
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.model.model import Description
from beepwise.outcomes.outcome import Outcome
from beepwise.problems import DiaryError
from beepwise.reading.options import Scale
from beepwise.validation.predictions import Predictions

Part = TypeVar("Part")


class Readout(ABC):
    """What is not abstract suits groups. A score overrides it."""

    takes_prevalence: ClassVar[bool] = False

    def __init__(self, about: Description) -> None:
        """Raises ValueError if the description lacks what its kind needs."""
        self.about = about

    @classmethod
    def learn(cls, outcome: Outcome, fitted: Any, out_of_fold: Floats, scale: Scale | None) -> dict[str, Any]:
        """The kind's own fields of a description. `out_of_fold` holds the scores of each repeat."""
        return {}

    @classmethod
    @abstractmethod
    def linearised(cls, scores: Floats) -> Floats:
        """People by outputs, in the form that a linear stand-in for the model suits best."""

    def contrast(self, scores: Floats) -> Floats:
        """For each person, the weight of each of those outputs in what their drivers explain."""
        return np.ones((len(scores), 1))

    def explained(self, variants: Floats) -> Floats:
        """What drivers explain, from the scores of people by variants. The first variant is the person's own."""
        return log_odds(variants)

    @abstractmethod
    def calls(self, scores: Floats) -> NDArray[Any]:
        """By the frozen rule."""

    @abstractmethod
    def columns(self, scores: Floats) -> dict[str, Any]:
        """What `predict` says. Those whose scores are NaN get gaps."""

    def prevalence_columns(self, scores: Floats, prevalence: float) -> dict[str, Any]:
        """The columns that a prevalence changes or adds, if it `takes_prevalence`."""
        return {}

    @property
    @abstractmethod
    def target(self) -> str:
        """What the model predicts, in words."""

    @abstractmethod
    def outcome_options(self, given: Mapping[str, Any], has_column: bool) -> dict[str, Any]:
        """How to read another study's outcome, where nothing else is `given`. Its file may lack the training column."""

    @abstractmethod
    def matched(self, diary: Diary, declared: Scale | None) -> Diary:
        """Another study of this kind with its outcome in the model's terms, if it can be put so."""

    def check_size(self, outcome: Outcome) -> None:
        """Refuse a sample that is too small to validate on."""
        for label, count in zip(outcome.labels, outcome.sizes().values(), strict=True):
            if count < SMALLEST_GROUP:
                text = f'Too few people: "{label}" has {count} who can be scored, and {SMALLEST_GROUP} are needed.'
                raise DiaryError("too-few-people", text, value=count)

    @abstractmethod
    def assess(self, outcome: Outcome, predictions: Predictions, prevalence: float | None) -> dict[str, Any]:
        """The kind's own fields of a validation's summary."""


def log_odds(probability: Floats) -> Floats:
    """Finite, also where a probability has rounded to 0 or 1."""
    return np.asarray(logit(probability.clip(1e-300, 1 - 1e-16)))


def required(part: Part | None, name: str) -> Part:
    if part is None:
        raise ValueError(f"its {name} is missing")
    return part
