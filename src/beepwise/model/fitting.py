"""Making a model of one of a study's pipelines."""

from dataclasses import replace

import numpy as np
from sklearn.linear_model import ridge_regression

from beepwise.arrays import Floats
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.diary.kinds import OutcomeKind
from beepwise.diary.trimming import first_days
from beepwise.execution.versions import versions
from beepwise.learners.tuning.inputs import standardisation
from beepwise.measures.feature_sets import table_named
from beepwise.model.freezing import freeze, freeze_steps
from beepwise.model.kinds import READOUTS
from beepwise.model.model import Description, Model
from beepwise.model.predictor import learners_for
from beepwise.model.roster import digest_of, id_roster_of, roster_of
from beepwise.model.score_scale import declared_scale
from beepwise.model.sharing import for_final_fit, has_small_leaves
from beepwise.model.training_sample import described, schedule_of
from beepwise.outcomes.outcome import MetricAccumulator
from beepwise.plain import plain
from beepwise.plans.pipeline import Pipeline
from beepwise.plans.plan import Plan
from beepwise.problems import Fix, ModelError, Place
from beepwise.records import flattened
from beepwise.results.disclosure.values import item_ends
from beepwise.study.cross_validation import CrossValidator
from beepwise.study.fold_cache import FoldCache
from beepwise.study.history import PipelineHistory
from beepwise.study.ladder import climb
from beepwise.study.study import Round, Study


def check_exportable(
    pipeline: Pipeline, kind: OutcomeKind, plan: Plan, *, include_training_rows: bool
) -> None:
    if not (learner := learners_for(kind).get(pipeline.model)):
        text = f'"{pipeline.model}" is an estimator of your own, which a file of plain arrays cannot hold.'
        raise ModelError("not-exportable", text, value=pipeline.name)
    if pipeline.table == "site":
        text = f"{pipeline.name} is a check on the study, and says nothing about a new person."
        raise ModelError("not-exportable", text, value=pipeline.name)
    if include_training_rows:
        return
    fix = Fix("include_training_rows", True, when="If you may pass those rows on")
    if learner.holds_rows:
        text = (
            f"{pipeline.name} scores people by comparing them with its training people, so its file would hold "
            "those participants' rows of features and their labels. A pipeline such as default needs none."
        )
        raise ModelError("holds-training-rows", text, fix, value=pipeline.name)
    if has_small_leaves(pipeline.model, kind, plan):
        text = (
            f"{pipeline.name} has leaves of fewer than {SMALLEST_GROUP} people, so its file would hold the outcomes "
            f"in participants' rows. Run the study with a min_leaf of {SMALLEST_GROUP} or more."
        )
        raise ModelError("holds-training-rows", text, fix, value=pipeline.name)


def fit_model(validator: CrossValidator, diary: Diary, was_picked: bool) -> Model:
    """The study's one pipeline, fitted on everyone as it is in a training fold, calibration and cut-off included.

    The study is of `for_folds(diary)`, so that the folds get no credit for what the model must ignore.
    """
    study, [pipeline] = validator.study, validator.study.plan.all_pipelines
    plan, table, readout = study.plan, table_named(pipeline.table), READOUTS[study.plan.kind]
    _check_answered(diary)
    metrics, out_of_fold = _cross_validate(validator, pipeline)
    ladder = climb(validator, metrics)

    shared = for_final_fit(study.diary)
    cache = FoldCache.of_everyone(Study(shared, plan))
    (predictor, arrays, fitted, inputs), steps = (
        freeze(cache, pipeline, "cut-off"),
        freeze_steps(cache, pipeline),
    )
    # A new diary is cut to the model's days before it is held against the training ratings.
    comparable = first_days(replace(diary, min_beeps=None), schedule_of(study).days)
    arrays |= {
        "leanings": _leanings(inputs, readout.linearised(predictor.scores(arrays, inputs))),
        "roster": roster_of(comparable),
        "id_roster": id_roster_of(diary),
        **{f"{name}/{key}": each for name, step in steps.items() for key, each in step.arrays.items()},
    }
    description = {
        **dict(predictor),
        **described(diary, study, with_covariates=table.uses_ratings or pipeline.table == "covariates"),
        **readout.learn(
            study.outcome, fitted, out_of_fold, declared_scale(diary.options, diary.outcome_name)
        ),
        "versions": versions(),
        "pipeline": pipeline.name,
        "table": pipeline.table,
        "learned": table.learned_from(shared),
        "has_small_leaves": has_small_leaves(pipeline.model, plan.kind, plan),
        "performance": flattened(metrics.estimates())
        | {"repeats": plan.repeats, "was_picked": was_picked}
        | ({"cutoff_rule": "training"} if study.outcome.has_cutoff else {}),
        "ladder": ladder.steps,
        "beyond_covariates": ladder.beyond_covariates,
        "steps": {name: step.predictor for name, step in steps.items()},
        "digest": digest_of(comparable),
    }
    return Model(Description.model_validate(plain(description)), arrays)


def _check_answered(diary: Diary) -> None:
    ends = item_ends(diary)
    if scarce := [item for item in diary.items if item not in ends]:
        raise ModelError(
            "too-few-answers",
            f'Fewer than {SMALLEST_GROUP} people answered "{scarce[0]}", so a model cannot ask for it. '
            "Run the study without it.",
            place=Place(column=scarce[0]),
        )


def _cross_validate(validator: CrossValidator, pipeline: Pipeline) -> tuple[MetricAccumulator, Floats]:
    """Also gives each repeat's scores."""
    history, scores = PipelineHistory(validator.study.outcome), []
    rounds = [Round(repeat) for repeat in range(validator.study.plan.repeats)]
    for trial in validator.run("Validating", rounds, [pipeline]):
        history.add(trial)
        scores.append(trial.predictions.scores)
    if history.failures:
        raise ModelError(
            "not-exportable",
            f"{pipeline.name} fails in some folds ({next(iter(history.failures))}). Export another.",
            value=pipeline.name,
        )
    return history.metrics, np.concatenate(scores)


def _leanings(features: Floats, outputs: Floats) -> Floats:
    """Each output's slopes in a linear stand-in for the model. They only nominate features to explain a score by."""
    centre, spread = standardisation(features)
    return np.ravel(ridge_regression((features - centre) / spread, outputs, alpha=1.0) / spread)
