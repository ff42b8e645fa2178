"""A task: some pipelines on one fold. It is a pure function of the study, wherever it runs."""

from typing import NamedTuple, TypedDict

import numpy as np

from beepwise.study.pipeline import Pipeline
from beepwise.study.study import Round, Study
from beepwise.study.tree import Tree
from beepwise.validation.cutoffs import classify_by_other_half, closest_top_left


class Task(NamedTuple):
    round: Round
    fold: int
    pipelines: tuple[Pipeline, ...]


class Fit(TypedDict, total=False):
    """What one pipeline did on one fold, as JSON data. People are in the diary's order."""

    probability: list[float]
    predicted_case: list[bool]
    columns: list[str]
    setting: dict[str, float]
    remarks: list[str]
    failure: str


Fits = dict[str, Fit]


def run_task(study: Study, task: Task) -> Fits:
    held_out = study.folds(task.round) == task.fold
    tree = Tree(study, np.flatnonzero(~held_out), study.is_case, (task.round.repeat, task.fold))
    return {pipeline.name: _test(tree, pipeline, np.flatnonzero(held_out)) for pipeline in task.pipelines}


def _test(tree: Tree, pipeline: Pipeline, held_out: np.ndarray) -> Fit:
    branch = tree.branch(pipeline)
    model = tree.model(pipeline.model, branch)
    probability = model.predict_proba(branch.values[held_out])[:, 1]
    if tree.study.plan.cutoff_rule == "holdout":
        half = tree.study.divide(held_out, tree.is_case, 2, *tree.place, "halves")
        predicted = classify_by_other_half(probability, tree.is_case[held_out], half)
    else:
        assert model.inner_probability_ is not None
        predicted = probability >= closest_top_left(model.inner_probability_, tree.is_case[tree.training])
    return Fit(
        probability=probability.tolist(),
        predicted_case=predicted.tolist(),
        columns=list(branch.names),
        setting=model.setting_,
        remarks=[*branch.remarks, *(f"{pipeline.model}: {remark}" for remark in model.remarks_)],
    )
