"""Fitting pipelines without one fold, and testing them on it."""

from typing import Any, Literal, NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from beepwise.arrays import Floats, Ints
from beepwise.faults import stop_if_machine_fault
from beepwise.outcomes.outcome import Outcome
from beepwise.plans.pipeline import Pipeline
from beepwise.study.fold_cache import FeatureMatrix, FoldCache, Purpose
from beepwise.study.study import Round, Study

CutoffRule = Literal["holdout", "training"]
PURPOSES: dict[CutoffRule | None, Purpose] = {
    None: "ranks",
    "holdout": "probabilities",
    "training": "cut-off",
}


class Fit(TypedDict, total=False):
    """What one pipeline did on one fold. People are in the diary's order."""

    scores: list[Any]
    calls: list[Any]
    columns: list[str]
    without_box_cox: list[str]
    setting: str
    remarks: list[str]
    failure: str


class FoldTask(NamedTuple):
    round: Round
    fold: int
    pipelines: tuple[Pipeline, ...]

    @property
    def key(self) -> list[Any]:
        return [self.round, self.fold, [pipeline.recipe for pipeline in self.pipelines]]

    @property
    def size(self) -> int:
        return len(self.pipelines)

    def run(self, study: Study) -> dict[str, Fit]:
        cache, held_out = FoldCache.without_fold(study, self.round, self.fold)
        rule: CutoffRule | None = None
        if self.round.needs_calls:
            rule = "training" if self.round.by_site else study.plan.cutoff_rule

        def test(model: str, features: FeatureMatrix) -> Fit:
            return tested(cache, model, features, held_out, rule)

        fits = {}
        for pipeline in self.pipelines:
            try:
                if not len(cache.training) or cache.inner_folds.max() == 0:
                    raise ValueError("too few people of some group are left to train on")
                features = cache.features(pipeline.table, *pipeline.steps, aspects=pipeline.aspects)
                # What a model predicted is shared, not the model, which can be as large as people squared.
                fit = cache.once(test, pipeline.model, features)
                fits[pipeline.name] = _described(fit, cache, pipeline, features) if rule else fit
            except Exception as error:
                fits[pipeline.name] = Fit(failure=reason(error))
        return fits


def tested(
    cache: FoldCache, name: str, features: FeatureMatrix, held_out: Ints, rule: CutoffRule | None
) -> Fit:
    model = cache.model(name, features, PURPOSES[rule])
    scores = cache.outcome.scores(model, features.values[held_out])
    if not np.isfinite(scores).all():
        raise FloatingPointError("the model gave a score that is not a number")
    if rule is None:
        return Fit(scores=scores.tolist())
    if rule == "holdout":
        half = cache.study.divide(held_out, cache.outcome, 2, *cache.place, "halves")
        calls = by_other_half(cache.outcome.among(held_out), scores, half)
    else:
        reference = model.inner_probability_ if cache.outcome.has_cutoff else scores
        calls = cache.outcome.among(cache.training).calls(scores, reference)
    return Fit(
        scores=scores.tolist(),
        calls=calls.tolist(),
        setting=", ".join(f"{key}={value}" for key, value in model.setting_.items()),
        remarks=[f"{name}: {remark}" for remark in model.remarks_],
    )


def by_other_half(outcome: Outcome, scores: Floats, half: Ints) -> NDArray[Any]:
    """Each half of a held-out fold is classified by the cut-off that is found in the other."""
    by_first, by_second = (outcome.among(half == side).calls(scores, scores[half == side]) for side in (0, 1))
    return np.where(half == 0, by_second, by_first)


def _described(fit: Fit, cache: FoldCache, pipeline: Pipeline, features: FeatureMatrix) -> Fit:
    fit = fit | Fit(remarks=[*features.remarks, *fit["remarks"]], columns=list(features.names))
    if hasattr(features.last_step, "skipped_"):
        source = cache.features(pipeline.table, *pipeline.steps[:-1])
        fit["without_box_cox"] = [
            source.names[index] for index in np.flatnonzero(features.last_step.skipped_)
        ]
    return fit


def reason(error: Exception) -> str:
    """Why a fit failed. A fault of the machine is no such reason, and stops the task instead."""
    stop_if_machine_fault(error)
    # Later lines tend to hold a traceback or the data themselves, and reasons are shown in the report.
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line[:200]}"
