"""Fitting many pipelines on one training fold, each shared step once."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from sklearn.utils.validation import has_fit_parameter

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.classifier import TunedClassifier
from beepwise.measures.tables import table_named
from beepwise.study.catalogue import NEAR_CONSTANT
from beepwise.study.pipeline import Pipeline
from beepwise.study.study import Study

Node = TypeVar("Node")


@dataclass(frozen=True)
class Branch:
    """Everyone's features after some steps, which were fitted on the training rows alone."""

    origin: tuple[Any, ...]
    """What made the columns. Two branches with the same origin and names hold the same values."""
    names: tuple[str, ...]
    values: Floats
    last_step: Any = None
    remarks: tuple[str, ...] = ()

    def rows(self, people: Ints, model: TunedClassifier) -> Floats | pd.DataFrame:
        """Some people's values. Column names slow scikit-learn's checks, so only a model that reads them gets them."""
        values = self.values[people]
        return (
            pd.DataFrame(values, columns=list(self.names)) if getattr(model, "reads_names", False) else values
        )


class Tree:
    def __init__(
        self,
        study: Study,
        training: Ints,
        is_case: Bools,
        place: tuple[object, ...],
        shuffle: int | None = None,
    ) -> None:
        self.shuffle = shuffle
        self.study, self.training, self.is_case, self.place = study, training, is_case, place
        self._nodes: dict[tuple[Any, ...], Any] = {}

    @cached_property
    def inner_folds(self) -> Ints:
        count = self.study.plan.inner_folds
        return self.study.divide(self.training, self.is_case, count, *self.place, "inner")

    def branch(self, table: str, *steps: str) -> Branch:
        """The columns that are left of a table after the near-constant filter and these steps."""
        branch = self.once(self._root, table)
        # A small site or a rare covariate is near-constant too, and may be just what a baseline should find.
        for step in (NEAR_CONSTANT, *steps) if table_named(table).uses_ratings else steps:
            grown = self.once(self._grow, step, branch)
            branch = replace(grown, remarks=branch.remarks + grown.remarks)
        return branch

    def fit(self, pipeline: Pipeline, *, for_cutoff: bool) -> tuple[Branch, TunedClassifier]:
        branch = self.branch(pipeline.table, *pipeline.steps)
        return branch, self.model(pipeline.model, branch, for_cutoff=for_cutoff)

    def once(self, make: Callable[..., Node], *arguments: Any) -> Node:
        """`make(*arguments)`, or what it gave before. Branches with the same columns count as the same."""
        key = (
            make.__name__,
            *((each.origin, each.names) if isinstance(each, Branch) else each for each in arguments),
        )
        if key not in self._nodes:
            try:
                self._nodes[key] = make(*arguments)
            except Exception as error:  # Kept, so that the pipelines that share the step do not retry it.
                self._nodes[key] = error
        node: Node | Exception = self._nodes[key]
        if isinstance(node, Exception):
            raise node
        return node

    def _root(self, name: str) -> Branch:
        table = self.study.table(name, self.training, self.shuffle)
        values = np.array(table, dtype=float, order="C")
        for index in np.flatnonzero(np.isnan(values).any(axis=0)):
            column = values[:, index]
            known = column[self.training][~np.isnan(column[self.training])]
            column[np.isnan(column)] = np.median(known) if len(known) else 0.0
        return Branch((name,), tuple(table.columns.tolist()), values)

    def _build(self, name: str) -> Any:
        return self.study.plan.build(name, self.study.seed(*self.place, name))

    def _grow(self, name: str, source: Branch) -> Branch:
        step = self._build(name)
        folds = {"folds": self.inner_folds} if has_fit_parameter(step, "folds") else {}
        step.fit(source.values[self.training], self.is_case[self.training], **folds)
        remarks = tuple(f"{name}: {remark}" for remark in step.remarks_)
        if hasattr(step, "support_"):
            kept = np.flatnonzero(step.support_)
            return Branch(
                source.origin, tuple(source.names[i] for i in kept), source.values[:, kept], step, remarks
            )
        names = tuple(step.get_feature_names_out(source.names))
        return Branch(
            (source.origin, source.names, name), names, step.transform(source.values), step, remarks
        )

    def model(self, name: str, source: Branch, *, for_cutoff: bool) -> TunedClassifier:
        """With `for_cutoff`, even a model with nothing to tune gets its inner probabilities."""
        model: TunedClassifier = self._build(name)
        folds = self.inner_folds if for_cutoff or model.needs_folds(len(source.names)) else None
        return model.fit(source.rows(self.training, model), self.is_case[self.training], folds)
