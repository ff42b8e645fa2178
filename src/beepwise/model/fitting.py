"""Fitting one pipeline on everyone."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import ridge_regression

from beepwise.arrays import Floats
from beepwise.diary.audit.describe import audit
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.diary.rarity import gives_away_a_few, is_rare
from beepwise.diary.subgroups import MOST_CODES
from beepwise.diary.trimming import first_days
from beepwise.execution.versions import versions
from beepwise.learners import BoxCoxPCA
from beepwise.learners.catalogue import MODELS, SELECTORS
from beepwise.learners.forests.forest import ForestModel
from beepwise.learners.linear.logistic import LinearModel
from beepwise.learners.tuning.inputs import standardisation
from beepwise.measures.covariates import levels_of
from beepwise.measures.feature_sets import table_named
from beepwise.measures.pooled import item_scales
from beepwise.model.model import Covariate, Description, Item, Model, Schedule, Term
from beepwise.model.ranges import tail_beyond
from beepwise.model.roster import digest_of, id_roster_of, people_digest_of, roster_of
from beepwise.outcomes.two_groups.cutoffs import closest_top_left
from beepwise.plain import plain
from beepwise.plans.pipeline import Pipeline
from beepwise.problems import Fix, ModelError, Place
from beepwise.records import flattened
from beepwise.results.disclosure.options import shared_options
from beepwise.results.disclosure.summaries import shared_audit
from beepwise.results.disclosure.values import (
    coarse_scales,
    item_ends,
    shared_ends,
    shared_median,
    shared_splits,
)
from beepwise.study.cross_validation import CrossValidator
from beepwise.study.fold_cache import FoldCache
from beepwise.study.history import PipelineHistory
from beepwise.study.ladder import climb
from beepwise.study.study import Round, Study


def check_exportable(pipeline: Pipeline, *, include_training_rows: bool) -> None:
    if pipeline.model not in MODELS:
        text = f'"{pipeline.model}" is a classifier of your own, which a file of plain arrays cannot hold.'
        raise ModelError("not-exportable", text, value=pipeline.name)
    if pipeline.table == "site":
        text = f"{pipeline.name} is a check on the study, and says nothing about a new person."
        raise ModelError("not-exportable", text, value=pipeline.name)
    if MODELS[pipeline.model].holds_rows and not include_training_rows:
        raise ModelError(
            "holds-training-rows",
            f"{pipeline.name} scores people by comparing them with its training people, so its file would hold "
            "those participants' rows of features and their labels. A pipeline such as default needs none.",
            Fix("include_training_rows", True, when="If you may pass those rows on"),
            value=pipeline.name,
        )


def fit_model(validator: CrossValidator, diary: Diary, was_picked: bool) -> Model:
    """The study's one pipeline, fitted on everyone as it is in a training fold, sigmoid and cut-off included.

    The study is of `without_rare_values(diary)`, so that the folds get no credit for what the model must ignore.
    """
    study, [pipeline] = validator.study, validator.study.plan.all_pipelines
    _check_answered(diary)
    history = PipelineHistory(study.outcome)
    for trial in validator.run(
        "Validating", [Round(repeat) for repeat in range(study.plan.repeats)], [pipeline]
    ):
        history.add(trial)
    if history.failures:
        raise ModelError(
            "not-exportable",
            f"{pipeline.name} fails in some folds ({next(iter(history.failures))}). Export another.",
            value=pipeline.name,
        )
    ladder = climb(validator, history.metrics)

    shared = replace(study.diary, scales=coarse_scales(study.diary))
    cache = FoldCache.of_everyone(Study(shared, study.plan))
    features, fitted = cache.fit(pipeline, for_cutoff=True)
    assert fitted.inner_probability_ is not None
    schedule = _schedule(study)
    # A new diary is cut to the model's days before it is held against the training ratings.
    comparable = first_days(replace(diary, min_beeps=None), schedule.days)
    components = pipeline.selector if pipeline.selector and SELECTORS[pipeline.selector].arrays else None
    inputs = cache.features(pipeline.table, *pipeline.steps[:-1]) if components else features
    arrays = MODELS[pipeline.model].exported(fitted, "model")
    if components:
        arrays |= SELECTORS[components].exported(features.last_step, "pca")
    arrays |= {
        "centre": fitted.centre_,
        "spread": fitted.spread_,
        "typical": [shared_median(column) for column in inputs.values.T],
        "leanings": _leanings(inputs.values, fitted.decision_function(features.rows(cache.training, fitted))),
        "roster": roster_of(comparable),
        "id_roster": id_roster_of(diary),
    }
    # A minimum or a split could be one person's own value.
    if isinstance(features.last_step, BoxCoxPCA):
        arrays["pca.minimum"] = [shared_ends(column, column)[0] for column in inputs.values.T]
    if isinstance(fitted, ForestModel):
        arrays["model.threshold"] = _shared_thresholds(arrays, features.values)
    description = {
        "versions": versions(),
        "pipeline": pipeline.name,
        "table": pipeline.table,
        "learned": table_named(pipeline.table).learned_from(shared),
        "features": inputs.names,
        "components": components,
        "family": pipeline.model,
        "setting": fitted.setting_,
        "slope": fitted.sigmoid_[0],
        "intercept": fitted.sigmoid_[1],
        "cutoff": closest_top_left(fitted.inner_probability_, study.outcome.values),
        **study.outcome.counts(),
        "performance": flattened(history.metrics.estimates())
        | {"repeats": study.plan.repeats, "cutoff_rule": "training", "was_picked": was_picked},
        "ladder": ladder.steps,
        "beyond_covariates": ladder.beyond_covariates,
        "covariates_alone": _covariates_alone(cache) if ladder.beyond_covariates else None,
        "schedule": schedule,
        "common_protocol": study.common_protocol,
        "digest": digest_of(comparable),
    }
    description |= _of_diary(
        diary, with_covariates=table_named(pipeline.table).uses_ratings or pipeline.table == "covariates"
    )
    return Model(
        Description.model_validate(plain(description)), {name: np.asarray(a) for name, a in arrays.items()}
    )


def _check_answered(diary: Diary) -> None:
    ends = item_ends(diary)
    if scarce := [item for item in diary.items if item not in ends]:
        raise ModelError(
            "too-few-answers",
            f'Fewer than {SMALLEST_GROUP} people answered "{scarce[0]}", so a model cannot ask for it. '
            "Run the study without it.",
            place=Place(column=scarce[0]),
        )


def _schedule(study: Study) -> Schedule:
    diary, protocol = study.diary, study.common_protocol
    # The study's minimum was asked of whole diaries, and a cut one may be unable to reach it.
    fewest = None if protocol else diary.min_beeps
    return Schedule(
        days=(protocol.days if protocol else None) or diary.days or "all",
        usual_days=float(np.median(diary.last_day)),
        beeps_per_day=diary.beeps_per_day,
        fewest_answers=fewest or int(np.ceil(np.median(np.diff(diary.starts)) / 4)),
    )


def _covariates_alone(cache: FoldCache) -> dict[str, Term]:
    features, ridge = cache.fit(Pipeline.parse("baseline-covariates"), for_cutoff=False)
    assert isinstance(ridge, LinearModel)
    return {
        name: Term(weight=weight, typical=shared_median(column))
        for name, weight, column in zip(
            features.names, ridge.coef_ / ridge.spread_, features.values.T, strict=True
        )
    }


def _shared_thresholds(arrays: dict[str, Any], features: Floats) -> Floats:
    """The forest works on standardised features, and a point is round in the feature's own unit."""
    thresholds = np.zeros(len(arrays["model.threshold"]))
    centres, spreads = (np.broadcast_to(arrays[name], features.shape[1]) for name in ("centre", "spread"))
    for column, (values, centre, spread) in enumerate(zip(features.T, centres, spreads, strict=True)):
        nodes = arrays["model.column"] == column
        splits = arrays["model.threshold"][nodes] * spread + centre
        thresholds[nodes] = (shared_splits(splits, values) - centre) / spread
    return thresholds


def _leanings(features: Floats, log_odds: Floats) -> Floats:
    """Each feature's slope in a linear stand-in for the model. It only nominates features to explain a score by."""
    centre, spread = standardisation(features)
    return np.asarray(ridge_regression((features - centre) / spread, log_odds, alpha=1.0) / spread)


def _of_diary(diary: Diary, *, with_covariates: bool) -> dict[str, Any]:
    options = shared_options(diary.options, [*diary.items, *diary.covariates.columns], diary.reading)
    training = shared_audit(audit(diary), diary)
    return {
        "simulated": diary.simulated,
        "labels": diary.labels,
        "simulated_people": people_digest_of(diary) if diary.simulated else None,
        "items": _items(diary),
        "covariates": {
            name: _covariate(diary.covariates[name]) for name in diary.covariates.columns if with_covariates
        },
        "columns": {name: value for name, value in options.items() if name != "sheet"},
        "training": training.model_dump(include={"by_group", "items", "covariates"}),
    }


def _items(diary: Diary) -> dict[str, Item]:
    scales, seen = item_ends(diary) | diary.scales, item_scales(diary)
    found = {}
    for item, ratings in zip(diary.items, diary.ratings.T, strict=True):
        low, high = scales[item]
        if item not in diary.scales:
            # A rarely endorsed item never shows the top of the scale that it shares with the others.
            alike = [
                ends for ends in scales.values() if ends[0] <= low and high <= ends[1] <= 2 * max(high, 5)
            ]
            low, high = min([low, *(ends[0] for ends in alike)]), max([high, *(ends[1] for ends in alike)])
        found[item] = Item(
            low=low,
            high=high,
            is_declared=item in diary.scales,
            mean=float(np.nanmean(ratings.clip(*scales[item]))),
            tails=(
                tail_beyond(low - seen[item][0], high - low),
                tail_beyond(seen[item][1] - high, high - low),
            ),
        )
    return found


def _covariate(values: pd.Series) -> Covariate:
    if not pd.api.types.is_numeric_dtype(values):
        return Covariate(levels=levels_of(values))
    rare = is_rare(values)
    if gives_away_a_few(values) or (values.nunique() <= MOST_CODES and not rare.any()):
        return Covariate(codes=np.unique(values[~rare].dropna()).tolist(), has_rare_codes=bool(rare.any()))
    return Covariate(mean=values.mean(), sd=values.std())
