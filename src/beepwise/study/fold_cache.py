"""Fitting many pipelines on one training fold, each shared step once."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self, TypeVar

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from beepwise.arrays import Floats, Ints
from beepwise.learners.catalogue import NEAR_CONSTANT
from beepwise.measures.feature import Aspect
from beepwise.measures.feature_sets import table_named
from beepwise.outcomes.outcome import Outcome
from beepwise.plans.pipeline import Pipeline
from beepwise.study.study import UNSHUFFLED, Round, Study

Made = TypeVar("Made")
Purpose = Literal["ranks", "probabilities", "cut-off"]


@dataclass(frozen=True)
class FeatureMatrix:
    """Everyone's features after some steps, which were fitted on the training rows alone."""

    origin: tuple[Any, ...]
    """What made the columns. Two matrices with the same origin and names hold the same values."""
    names: tuple[str, ...]
    values: Floats
    last_step: Any = None
    remarks: tuple[str, ...] = ()

    def with_columns(self, kept: Ints) -> "FeatureMatrix":
        return FeatureMatrix(self.origin, tuple(self.names[index] for index in kept), self.values[:, kept])

    def followed_by(self, name: str, column: Floats) -> "FeatureMatrix":
        return replace(self, names=(*self.names, name), values=np.column_stack([self.values, column]))


@dataclass(eq=False)
class FoldCache:
    """Fits steps and models on the `training` people, and keeps them for the pipelines that share them."""

    study: Study
    training: Ints
    outcome: Outcome
    place: tuple[object, ...]
    """What the seeds derive from."""
    round: Round = UNSHUFFLED
    _made: dict[tuple[Any, ...], Any] = field(default_factory=dict, init=False)

    @classmethod
    def without_fold(cls, study: Study, round: Round, fold: int) -> tuple[Self, Ints]:
        """Also gives the held-out people."""
        outcome, folds = study.split(round)
        cache = cls(study, study.training(folds, fold), outcome, (*round.place, fold), round)
        return cache, np.flatnonzero(folds == fold)

    @classmethod
    def of_everyone(cls, study: Study) -> Self:
        return cls(study, np.arange(len(study.diary)), study.outcome, ("everyone",))

    @cached_property
    def inner_folds(self) -> Ints:
        count = self.study.plan.inner_folds
        return self.study.divide(self.training, self.outcome, count, *self.place, "inner")

    def features(self, table: str, *steps: str, aspects: tuple[Aspect, ...] = ()) -> FeatureMatrix:
        """The columns that are left of a table after the near-constant filter and these steps.

        A baseline score passes by all steps, and comes last.
        """
        features, name = self.once(self._imputed, table), self.study.diary.baseline
        if aspects:
            described = table_named(table).describe(features.names, self.study.diary.items)
            features = features.with_columns(np.flatnonzero([each.aspect in aspects for each in described]))
        if name not in features.names or name is None or self.outcome.baseline is None:
            return self._narrowed(table, features, steps)
        rest = features.with_columns(np.flatnonzero([each != name for each in features.names]))
        return self._narrowed(table, rest, steps).followed_by(name, self.outcome.baseline)

    def _narrowed(self, table: str, features: FeatureMatrix, steps: tuple[str, ...]) -> FeatureMatrix:
        # A small site or a rare covariate is near-constant too, and may be just what a baseline should find.
        for step in (NEAR_CONSTANT, *steps) if table_named(table).uses_ratings else steps:
            narrowed = self.once(self._after_step, step, features)
            features = replace(narrowed, remarks=features.remarks + narrowed.remarks)
        return features

    def fit(self, pipeline: Pipeline, *, for_cutoff: bool) -> tuple[FeatureMatrix, Any]:
        features = self.features(pipeline.table, *pipeline.steps)
        return features, self.model(pipeline.model, features, "cut-off" if for_cutoff else "probabilities")

    def once(self, make: Callable[..., Made], *arguments: Any) -> Made:
        """`make(*arguments)`, or what it gave before. Matrices with the same columns count as the same."""
        key = (
            make.__name__,
            *((each.origin, each.names) if isinstance(each, FeatureMatrix) else each for each in arguments),
        )
        if key not in self._made:
            try:
                self._made[key] = make(*arguments)
            except Exception as error:  # Kept, so that the pipelines that share the step do not retry it.
                self._made[key] = error
        made: Made | Exception = self._made[key]
        if isinstance(made, Exception):
            raise made
        return made

    def _imputed(self, name: str) -> FeatureMatrix:
        table = self.study.table(name, self.training, self.round)
        values = np.array(table, dtype=float, order="C")
        for index in np.flatnonzero(np.isnan(values).any(axis=0)):
            column = values[:, index]
            known = column[self.training][~np.isnan(column[self.training])]
            column[np.isnan(column)] = np.median(known) if len(known) else 0.0
        return FeatureMatrix((name,), tuple(table.columns.tolist()), values)

    def _build(self, name: str) -> Any:
        return self.study.plan.build(name, self.study.seed(*self.place, name))

    def _after_step(self, name: str, source: FeatureMatrix) -> FeatureMatrix:
        step = self._build(name)
        folds = {"folds": self.inner_folds} if has_fit_parameter(step, "folds") else {}
        step.fit(source.values[self.training], self.outcome.values[self.training], **folds)
        remarks = tuple(f"{name}: {remark}" for remark in step.remarks_)
        if hasattr(step, "support_"):
            return replace(
                source.with_columns(np.flatnonzero(step.support_)), last_step=step, remarks=remarks
            )
        names = tuple(step.get_feature_names_out(source.names))
        return FeatureMatrix(
            (source.origin, source.names, name), names, step.transform(source.values), step, remarks
        )

    def model(self, name: str, source: FeatureMatrix, purpose: Purpose) -> Any:
        """The outcome's estimator, fitted. Inner folds are most of the cost, and ranks need them only for tuning."""
        has_baseline = source.names[-1] == self.study.diary.baseline
        model = self.outcome.estimator(self._build(name), beside_baseline=has_baseline)
        needs_folds = (
            (purpose == "cut-off" and self.outcome.has_cutoff)
            or model.tunes(len(source.names))
            or (purpose == "probabilities" and model.calibrates)
        )
        folds = self.inner_folds if needs_folds else np.zeros(len(self.training), dtype=np.int64)
        return model.fit(
            source.values[self.training], self.outcome.values[self.training], folds, source.names
        )
