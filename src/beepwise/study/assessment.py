"""A closer look at one pipeline's predictions: calibration, usefulness and subgroups."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.study.subgroups import by_subgroup
from beepwise.study.work import Predictions
from beepwise.validation.calibration import calibration
from beepwise.validation.intervals import Sample
from beepwise.validation.pairs import Predicted
from beepwise.validation.prevalence import usefulness


def stacked(repeats: Sequence[Predictions]) -> Predicted:
    return Predicted(
        *map(np.array, zip(*((p.probability, p.predicted_case, p.folds) for p in repeats), strict=True))
    )


def assess(
    diary: Diary, sample: Sample, predicted: Predicted, training_share: float, prevalence: float | None
) -> dict[str, Any]:
    found = {
        "calibration": calibration(sample, predicted.probability),
        "risk": _risk_distributions(sample, predicted),
        "subgroups": by_subgroup(diary, sample, predicted),
    }
    if prevalence is not None:
        found["at_prevalence"] = usefulness(sample, predicted, training_share, prevalence)
    return found


def _risk_distributions(sample: Sample, predicted: Predicted) -> dict[str, Any]:
    """The share of each class's probabilities in bins wide enough to say nothing about one person."""
    smaller_class = min(sample.is_case.sum(), (~sample.is_case).sum())
    edges = np.linspace(0, 1, 11 if smaller_class >= 4 * SMALLEST_GROUP else 6)
    classes = {
        "cases": predicted.probability[:, sample.is_case],
        "controls": predicted.probability[:, ~sample.is_case],
    }
    return {"edges": edges} | {name: np.histogram(p, edges)[0] / p.size for name, p in classes.items()}
