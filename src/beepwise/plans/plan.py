"""A plan: which pipelines to run, and how to validate them."""

from collections.abc import Mapping
from functools import cached_property
from itertools import product
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from beepwise.diary.kinds import OutcomeKind
from beepwise.learners import catalogue
from beepwise.learners.catalogue import Learner
from beepwise.learners.foreign import ForeignClassifier, ForeignGroupClassifier, ForeignRegressor
from beepwise.measures.feature_sets import table_named
from beepwise.plans.pipeline import Pipeline

Names = Annotated[list[str], Field(min_length=1)]
FOREIGN: dict[OutcomeKind, Any] = {
    "two-groups": ForeignClassifier,
    "score": ForeignRegressor,
    "groups": ForeignGroupClassifier,
}


class PipelineGrid(BaseModel):
    """Every combination of the choices."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    tables: Names
    filters: Names = ["none"]
    selectors: Names = ["none"]
    models: Names

    def pipelines(self) -> list[Pipeline]:
        filters = [None if name == "none" else name for name in self.filters]
        selectors = [None if name == "none" else name for name in self.selectors]
        return [Pipeline(*choices) for choices in product(self.tables, filters, selectors, self.models)]


class Plan(BaseModel):
    """The keys of a plan file, which docs/plans.md explains."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    name: str = "custom"
    days: PositiveInt | Literal["all"] = "all"
    cutoff_rule: Literal["holdout", "training"] = "training"
    outer_folds: int = Field(5, ge=2, le=100)
    inner_folds: int = Field(10, ge=2, le=100)
    repeats: int = Field(10, ge=1, le=10_000)
    seed: int = Field(0, ge=0, lt=2**63)
    headline: str | None = None
    nested_choice: bool = False
    dynamics: bool = False
    ladder: bool = True
    common_protocol: bool = True
    permutations: int = Field(0, ge=0, le=100_000)
    prevalence: float | None = Field(None, gt=0, lt=1)
    finalists: PositiveInt | None = None
    rankings: str = "acc-v2"
    pipelines: list[str] = []
    grid: list[PipelineGrid] = []
    settings: dict[str, dict[str, Any]] = {}
    classifiers: dict[str, Any] = Field({}, exclude=True)
    """The user's own estimators, regressors too."""
    kind: OutcomeKind = Field("two-groups", exclude=True)
    """Of the diary that it is for, which decides what a model's name stands for."""

    @cached_property
    def named(self) -> list[Pipeline]:
        """The pipelines named one by one, the headline first. They run in every repeat."""
        names = [self.headline, *self.pipelines] if self.headline else self.pipelines
        return list(dict.fromkeys(map(Pipeline.parse, names)))

    @cached_property
    def all_pipelines(self) -> list[Pipeline]:
        return list(dict.fromkeys([*self.named, *(each for grid in self.grid for each in grid.pipelines())]))

    @cached_property
    def candidates(self) -> list[Pipeline]:
        """What a nested choice picks from. A check such as the site alone must never become the headline."""
        return [
            each for each in self.all_pipelines if table_named(each.table).uses_ratings
        ] or self.all_pipelines

    @cached_property
    def learners(self) -> set[str]:
        """The names of the selectors and models in its pipelines."""
        return {name for each in self.all_pipelines for name in (each.selector, each.model) if name}

    @property
    def screens(self) -> bool:
        """Whether only the best of the first repeat go on."""
        return self.finalists is not None and len(self.all_pipelines) > self.finalists

    @property
    def chooses(self) -> bool:
        """Whether the headline is the score of choosing among the pipelines inside each training fold."""
        return len(self.all_pipelines) > 1 and (self.nested_choice or self.headline is None)

    @property
    def choice_repeats(self) -> int:
        return 1 if self.screens else self.repeats

    def changed(self, **changes: Any) -> "Plan":
        return Plan.model_validate({key: getattr(self, key) for key in Plan.model_fields} | changes)

    @property
    def catalogue(self) -> Mapping[str, Learner]:
        return catalogue.LEARNERS if self.kind == "two-groups" else catalogue.REGRESSORS

    def full_settings(self) -> dict[str, dict[str, Any]]:
        """Every setting of the selectors and models in use, defaults included."""
        defaults = {
            name: each.default_settings() for name, each in self.catalogue.items() if name in self.learners
        }
        merged = {
            name: defaults.get(name, {}) | self.settings.get(name, {}) for name in defaults | self.settings
        }
        return {name: settings for name, settings in merged.items() if settings}

    def build(self, name: str, seed: int) -> Any:
        """The unfitted estimator for a step or a model."""
        settings = self.settings.get(name, {})
        if name in self.classifiers:
            return FOREIGN[self.kind](self.classifiers[name], settings, random_state=seed)
        estimator = catalogue.build(name, settings, self.catalogue)
        if hasattr(estimator, "random_state"):
            estimator.random_state = seed
        return estimator
