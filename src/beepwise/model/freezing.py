"""Fitting a pipeline on everyone, into a `Predictor` with arrays that may be shared."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from beepwise.arrays import Floats
from beepwise.faults import stop_if_machine_fault
from beepwise.learners.catalogue import SELECTORS
from beepwise.measures.feature_sets import table_named
from beepwise.model.model import COVARIATES_ALONE, DIARIES_ALONE
from beepwise.model.predictor import Arrays, Predictor, exported, innermost
from beepwise.model.sharing import shared_arrays
from beepwise.plain import plain
from beepwise.plans.pipeline import Pipeline
from beepwise.results.disclosure.values import shared_median
from beepwise.study.fold_cache import FoldCache, Purpose
from beepwise.study.ladder import aspects_of, up_to


class Frozen(NamedTuple):
    predictor: Predictor
    arrays: Arrays
    fitted: Any
    """The estimator as it was, before the disclosure rule."""
    inputs: Floats
    """The training people's rows of the predictor's features."""


def freeze(cache: FoldCache, pipeline: Pipeline, purpose: Purpose) -> Frozen:
    plan, baseline = cache.study.plan, cache.study.diary.baseline
    inputs = features = cache.features(pipeline.table, *pipeline.steps, aspects=pipeline.aspects)
    fitted = cache.model(pipeline.model, features, purpose)
    arrays = exported(fitted, plan.catalogue[pipeline.model])
    components = pipeline.selector if pipeline.selector and SELECTORS[pipeline.selector].arrays else None
    if components:
        inputs = cache.features(pipeline.table, *pipeline.steps[:-1], aspects=pipeline.aspects)
        arrays |= SELECTORS[components].exported(features.last_step, "pca")
    arrays["typical"] = [shared_median(column) for column in inputs.values.T]
    arrays = shared_arrays(arrays, fitted, inputs.values, features.values)
    sigmoid = zip(("slope", "intercept"), getattr(innermost(fitted), "sigmoid_", ()), strict=False)
    predictor = Predictor(
        outcome_kind=plan.kind,
        features=list(inputs.names),
        baseline_score=baseline if baseline in inputs.names else None,
        components=components,
        family=pipeline.model,
        setting=plain(fitted.setting_),
        **dict(sigmoid),
    )
    return Frozen(predictor, {name: np.asarray(each) for name, each in arrays.items()}, fitted, inputs.values)


def freeze_steps(cache: FoldCache, pipeline: Pipeline) -> dict[str, Frozen]:
    """The lower steps of the pipeline's ladder. One that cannot be fitted is left out."""
    steps = {}
    for name, step in _steps(cache, pipeline).items():
        try:
            steps[name] = freeze(cache, step, "probabilities")
        except Exception as error:
            stop_if_machine_fault(error)
    return steps


def _steps(cache: FoldCache, pipeline: Pipeline) -> dict[str, Pipeline]:
    diary, declare = cache.study.diary, table_named(pipeline.table).declare
    if not declare:
        return {}
    aspects = aspects_of(declare(diary.items))
    steps: dict[str, Pipeline] = {aspect: replace(pipeline, aspects=up_to(aspect)) for aspect in aspects[:-1]}
    if diary.covariates.shape[1]:
        steps[DIARIES_ALONE] = replace(pipeline, aspects=tuple(aspects))
        for model in ("ridge", pipeline.model):
            steps[COVARIATES_ALONE + model] = Pipeline("covariates", None, None, model)
    return steps
