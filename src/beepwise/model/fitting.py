"""Fitting one pipeline on everyone."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.linear_model import ridge_regression

from beepwise.arrays import Floats
from beepwise.diary.audit import audit
from beepwise.diary.diary import Diary
from beepwise.errors import ModelError
from beepwise.learners.inputs import standardisation
from beepwise.learners.sigmoid import fit_sigmoid
from beepwise.measures.covariates import levels_of
from beepwise.measures.pooled import item_scales
from beepwise.measures.tables import table_named
from beepwise.model.families import COMPONENT_ARRAYS, FAMILIES
from beepwise.model.model import Covariate, Description, Item, Model, Schedule
from beepwise.model.roster import digest_of, roster_of
from beepwise.plain import plain
from beepwise.study.assessment import stacked
from beepwise.study.pipeline import Pipeline
from beepwise.study.record import Record
from beepwise.study.study import Round
from beepwise.study.subgroups import MOST_CODES
from beepwise.study.tree import Tree
from beepwise.study.versions import versions
from beepwise.study.work import Work
from beepwise.validation.calibration import NEAR_CERTAIN
from beepwise.validation.cutoffs import closest_top_left

MOST_REPEATS = 20


def check_exportable(pipeline: Pipeline, *, include_training_rows: bool) -> None:
    if pipeline.model not in FAMILIES:
        raise ModelError(
            f'"{pipeline.model}" is a classifier of your own, which a file of plain arrays cannot hold.'
        )
    if pipeline.table == "site":
        raise ModelError(f"{pipeline.name} is a check on the study, and says nothing about a new person.")
    if FAMILIES[pipeline.model].holds_rows and not include_training_rows:
        raise ModelError(
            f"{pipeline.name} scores people by comparing them with its training people, so its file would hold "
            "those participants' rows of features and their labels. If you may pass those on, add "
            "--include-training-rows. Otherwise export a pipeline that needs none, such as default."
        )


def fit_model(work: Work, was_picked: bool) -> Model:
    """The study's one pipeline. Its calibration and cut-off come from folds that repeat all of its steps."""
    study, diary, [pipeline] = work.study, work.study.diary, work.study.plan.all_pipelines
    record, repeats = Record(study.sample), []
    for found in work.run("Validating", [Round(repeat) for repeat in range(study.plan.repeats)], [pipeline]):
        record.add(found)
        repeats.append(found)
    if record.failures:
        raise ModelError(
            f"{pipeline.name} fails in some folds ({next(iter(record.failures))}). Export another."
        )
    held_out = logit(stacked(repeats).probability.clip(NEAR_CERTAIN, 1 - NEAR_CERTAIN))
    slope, intercept = np.mean([fit_sigmoid(scores, study.is_case) for scores in held_out], axis=0)
    cutoff = closest_top_left(
        expit(slope * held_out + intercept).ravel(), np.tile(study.is_case, len(held_out))
    )

    tree = Tree(study, np.arange(len(diary)), study.is_case, ("everyone",))
    branch, fitted = tree.fit(pipeline, for_cutoff=False)
    components = pipeline.selector if pipeline.selector in ("pca", "mixed") else None
    inputs = tree.branch(pipeline.table, *pipeline.steps[:-1]) if components else branch
    arrays = {f"model.{name}": getattr(fitted, f"{name}_") for name in FAMILIES[pipeline.model].arrays}
    arrays |= {
        f"pca.{name}": getattr(branch.last_step, f"{name}_") for name in COMPONENT_ARRAYS if components
    }
    arrays |= {
        "centre": fitted.centre_,
        "spread": fitted.spread_,
        "typical": np.median(inputs.values, axis=0),
        "leanings": _leanings(inputs.values, fitted.decision_function(branch.rows(tree.training, fitted))),
        "roster": roster_of(diary),
    }
    description = {
        "versions": versions(),
        "pipeline": pipeline.name,
        "table": pipeline.table,
        "learned": table_named(pipeline.table).learned_from(diary),
        "features": inputs.names,
        "components": components,
        "family": pipeline.model,
        "setting": fitted.setting_,
        "slope": slope * fitted.sigmoid_[0],
        "intercept": slope * fitted.sigmoid_[1] + intercept,
        "cutoff": cutoff,
        "cases": study.is_case.sum(),
        "controls": (~study.is_case).sum(),
        "performance": record.tally.named_estimates()
        | {"repeats": len(repeats), "cutoff_rule": "training", "was_picked": was_picked},
    }
    description |= _of_diary(
        diary, with_covariates=table_named(pipeline.table).with_covariates or pipeline.table == "covariates"
    )
    return Model(
        Description.model_validate(plain(description)), {name: np.asarray(a) for name, a in arrays.items()}
    )


def _leanings(features: Floats, log_odds: Floats) -> Floats:
    """Each feature's slope in a linear stand-in for the model. It only nominates features to explain a score by."""
    centre, spread = standardisation(features)
    return np.asarray(ridge_regression((features - centre) / spread, log_odds, alpha=1.0) / spread)


def _of_diary(diary: Diary, *, with_covariates: bool) -> dict[str, Any]:
    answers = np.diff(diary.starts)
    return {
        "simulated": diary.simulated,
        "labels": diary.labels,
        "digest": digest_of(diary),
        "items": _items(diary),
        "covariates": {
            name: _covariate(diary.covariates[name]) for name in diary.covariates.columns if with_covariates
        },
        "schedule": Schedule(
            days=diary.days or "all",
            usual_days=float(np.median(diary.last_day)),
            beeps_per_day=diary.beeps_per_day,
            fewest_answers=diary.min_beeps or int(np.ceil(np.median(answers) / 4)),
        ),
        "columns": {name: value for name, value in diary.options.items() if name != "sheet"},
        "training": {
            key: value for key, value in audit(diary).items() if key in ("by_group", "items", "covariates")
        },
    }


def _items(diary: Diary) -> dict[str, Item]:
    scales = item_scales(diary)
    if unanswered := [
        item for item in diary.items if np.isnan(diary.ratings[:, diary.items.index(item)]).all()
    ]:
        raise ModelError(
            f'Nobody answered "{unanswered[0]}", so a model cannot ask for it. Run the study without it.'
        )
    found = {}
    for item, ratings in zip(diary.items, diary.ratings.T, strict=True):
        low, high = scales[item]
        if item not in diary.scales:
            # A rarely endorsed item never shows the top of the scale that it shares with the others.
            alike = [
                ends for ends in scales.values() if ends[0] <= low and high <= ends[1] <= 2 * max(high, 5)
            ]
            low, high = min(ends[0] for ends in alike or [[low]]), max(ends[-1] for ends in alike or [[high]])
        found[item] = Item(
            low=low, high=high, is_declared=item in diary.scales, mean=float(np.nanmean(ratings))
        )
    return found


def _covariate(values: pd.Series) -> Covariate:
    if not pd.api.types.is_numeric_dtype(values):
        return Covariate(levels=levels_of(values))
    if values.nunique() <= MOST_CODES:
        return Covariate(codes=np.unique(values.dropna()).tolist())
    return Covariate(mean=values.mean(), sd=values.std())
