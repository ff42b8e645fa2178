"""Tasks: pure functions of the study, with JSON data as their result, wherever they run."""

from typing import Any, NamedTuple, Protocol, TypedDict

import numpy as np

from beepwise.arrays import Ints
from beepwise.errors import stop_if_machine_fault
from beepwise.study.pipeline import Pipeline
from beepwise.study.study import Round, Study
from beepwise.study.tree import Branch, Tree
from beepwise.validation.cutoffs import classify_by_other_half, closest_top_left


class Task(Protocol):
    @property
    def key(self) -> list[Any]:
        """JSON data that tell this task from all others of the study."""

    @property
    def size(self) -> int:
        """Its share of a progress bar."""

    def run(self, study: Study) -> dict[str, Any]: ...


class Fit(TypedDict, total=False):
    """What one pipeline did on one fold. People are in the diary's order."""

    probability: list[float]
    predicted_case: list[bool]
    columns: list[str]
    without_box_cox: list[str]
    setting: str
    remarks: list[str]
    failure: str


class FoldTask(NamedTuple):
    """Fit some pipelines without one fold, and test them on it."""

    round: Round
    fold: int
    pipelines: tuple[Pipeline, ...]

    @property
    def key(self) -> list[Any]:
        return [self.round, self.fold, [pipeline.recipe for pipeline in self.pipelines]]

    @property
    def size(self) -> int:
        return len(self.pipelines)

    def tree(self, study: Study) -> tuple[Tree, Ints]:
        """The tree of the training people, and the held-out people."""
        is_case, folds = study.split(self.round)
        shuffle = self.round.repeat if self.round.shuffled else None
        tree = Tree(study, study.training(folds, self.fold), is_case, (*self.round.place, self.fold), shuffle)
        return tree, np.flatnonzero(folds == self.fold)

    def run(self, study: Study) -> dict[str, Fit]:
        tree, held_out = self.tree(study)
        rule = (
            "none"
            if not self.round.classifies
            else "training"
            if self.round.by_site
            else study.plan.cutoff_rule
        )

        def test(model: str, branch: Branch) -> Fit:
            return _test(tree, model, branch, held_out, rule)

        fits = {}
        for pipeline in self.pipelines:
            try:
                if not len(tree.training) or tree.inner_folds.max() == 0:
                    raise ValueError("too few cases or controls are left to train on")
                branch = tree.branch(pipeline.table, *pipeline.steps)
                # What a model predicted is shared, not the model, which can be as large as people squared.
                fit = tree.once(test, pipeline.model, branch)
                fits[pipeline.name] = fit if rule == "none" else _described(fit, tree, pipeline, branch)
            except Exception as error:
                fits[pipeline.name] = Fit(failure=reason(error))
        return fits


def _test(tree: Tree, name: str, branch: Branch, held_out: Ints, cutoff_rule: str) -> Fit:
    model = tree.model(name, branch, for_cutoff=cutoff_rule == "training")
    probability = model.predict_proba(branch.rows(held_out, model))[:, 1]
    if not np.isfinite(probability).all():
        raise FloatingPointError("the model gave a probability that is not a number")
    if cutoff_rule == "none":
        return Fit(probability=probability.tolist())
    if cutoff_rule == "holdout":
        half = tree.study.divide(held_out, tree.is_case, 2, *tree.place, "halves")
        predicted = classify_by_other_half(probability, tree.is_case[held_out], half)
    else:
        assert model.inner_probability_ is not None
        predicted = probability >= closest_top_left(model.inner_probability_, tree.is_case[tree.training])
    return Fit(
        probability=probability.tolist(),
        predicted_case=predicted.tolist(),
        setting=", ".join(f"{key}={value}" for key, value in model.setting_.items()),
        remarks=[f"{name}: {remark}" for remark in model.remarks_],
    )


def _described(fit: Fit, tree: Tree, pipeline: Pipeline, branch: Branch) -> Fit:
    fit = fit | Fit(remarks=[*branch.remarks, *fit["remarks"]], columns=list(branch.names))
    if hasattr(branch.last_step, "skipped_"):
        source = tree.branch(pipeline.table, *pipeline.steps[:-1])
        fit["without_box_cox"] = [source.names[index] for index in np.flatnonzero(branch.last_step.skipped_)]
    return fit


def reason(error: Exception) -> str:
    """Why a fit failed. A fault of the machine is no such reason, and stops the task instead."""
    stop_if_machine_fault(error)
    # Later lines tend to hold a traceback or the data themselves, and reasons are shown in the report.
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line[:200]}"
