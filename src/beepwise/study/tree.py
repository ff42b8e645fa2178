"""Fitting many pipelines on one training fold, each shared step once."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.classifier import TunedClassifier
from beepwise.measures.tables import feature_table
from beepwise.study.catalogue import NEAR_CONSTANT, build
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
    remarks: tuple[str, ...] = ()


class Tree:
    def __init__(self, study: Study, training: Ints, is_case: Bools, place: tuple[object, ...]) -> None:
        self.study, self.training, self.is_case, self.place = study, training, is_case, place
        self._nodes: dict[tuple[Any, ...], Any] = {}

    @cached_property
    def inner_folds(self) -> Ints:
        return self.study.divide(
            self.training, self.is_case, self.study.plan.inner_folds, *self.place, "inner"
        )

    def branch(self, pipeline: Pipeline) -> Branch:
        """The columns that reach the pipeline's model."""
        branch = self._once(self._root, pipeline.table)
        for step in (NEAR_CONSTANT, *pipeline.steps):
            grown = self._once(self._grow, step, branch)
            branch = replace(grown, remarks=branch.remarks + grown.remarks)
        return branch

    def model(self, name: str, branch: Branch) -> TunedClassifier:
        return self._once(self._fit, name, branch)

    def _once(self, make: Callable[..., Node], name: str, *source: Branch) -> Node:
        key = (name, *((branch.origin, branch.names) for branch in source))
        if key not in self._nodes:
            self._nodes[key] = make(name, *source)
        node: Node = self._nodes[key]
        return node

    def _root(self, name: str) -> Branch:
        if name not in self.study.tables:
            # Sorted names make every tie between columns independent of the order of the items.
            self.study.tables[name] = (
                feature_table(self.study.diary, *name.split("-")).sort_index(axis=1).copy()
            )
        table = self.study.tables[name]
        values = np.array(table, dtype=float, order="C")
        for column in values.T[:] if np.isnan(values).any() else ():
            if (gaps := np.isnan(column)).any():
                known = column[self.training][~gaps[self.training]]
                column[gaps] = np.median(known) if len(known) else 0.0
        return Branch((name,), tuple(table.columns.tolist()), values)

    def _build(self, name: str) -> Any:
        return build(name, self.study.plan.settings.get(name, {}), self.study.seed(*self.place, name))

    def _grow(self, name: str, source: Branch) -> Branch:
        step = self._build(name).fit(source.values[self.training], self.is_case[self.training])
        remarks = tuple(f"{name}: {remark}" for remark in step.remarks_)
        kept = np.flatnonzero(step.support_)
        return Branch(source.origin, tuple(source.names[i] for i in kept), source.values[:, kept], remarks)

    def _fit(self, name: str, source: Branch) -> TunedClassifier:
        model: TunedClassifier = self._build(name)
        wants_folds = model.needs_folds(len(source.names)) or self.study.plan.cutoff_rule == "training"
        folds = self.inner_folds if wants_folds else None
        return model.fit(source.values[self.training], self.is_case[self.training], folds)
