"""A pipeline: a table of features, the steps that narrow it, and a model."""

from collections.abc import Collection
from dataclasses import dataclass

from beepwise.learners.catalogue import CORRELATION, MODELS, SELECTORS
from beepwise.measures.feature import Aspect
from beepwise.measures.feature_sets import table_named
from beepwise.problems import PlanError, unknown_name

NAMED = {
    "default": "default/blend",
    "paper-best": "acc-v2/corr0.9/relieff/svm-radial",
    "baseline-mean-sd": "base-mean+sd/ridge",
    "baseline-multilevel": "multilevel/ridge",
    "baseline-covariates": "covariates/ridge",
    "baseline-compliance": "compliance/ridge",
    "baseline-site": "site/ridge",
}
NAME_OF_RECIPE = {recipe: name for name, recipe in NAMED.items()}


def unknown(what: str, given: object, known: Collection[str]) -> PlanError:
    return PlanError("unknown-name", unknown_name(what, given, known), value=given)


@dataclass(frozen=True)
class Pipeline:
    table: str
    filter: str | None
    selector: str | None
    model: str
    aspects: tuple[Aspect, ...] = ()
    """The kinds of features that it gets, if not all. Only the ladder sets this."""

    @property
    def steps(self) -> tuple[str, ...]:
        return tuple(step for step in (self.filter, self.selector) if step)

    @property
    def recipe(self) -> str:
        return "/".join(("+".join((self.table, *self.aspects)), *self.steps, self.model))

    @property
    def name(self) -> str:
        return NAME_OF_RECIPE.get(self.recipe, self.recipe)

    @classmethod
    def parse(cls, name: str) -> "Pipeline":
        """From a name such as `paper-best` or `acc-v2/pca/gp-radial`."""
        if "/" not in NAMED.get(name, name):
            raise unknown("pipeline", name, [*NAMED, "or TABLE/[FILTER/][SELECTOR/]MODEL"])
        table, *steps, model = NAMED.get(name, name).split("/")
        filter = steps.pop(0) if steps and steps[0].startswith("corr") else None
        if len(steps) > 1:
            raise PlanError(
                "bad-value", f'"{name}" is not TABLE/[FILTER/][SELECTOR/]MODEL, in that order.', value=name
            )
        return cls(table, filter, steps[0] if steps else None, model)

    def check(self, own_models: Collection[str] = ()) -> None:
        table_named(self.table)
        if self.filter is not None and not CORRELATION.fullmatch(self.filter):
            text = f'There is no filter "{self.filter}". Give none, or a limit such as corr0.9.'
            raise PlanError("unknown-name", text, value=self.filter)
        if self.selector is not None and self.selector not in SELECTORS:
            raise unknown("selector", self.selector, ["none", *SELECTORS])
        if self.model not in MODELS and self.model not in own_models:
            raise unknown("model", self.model, [*MODELS, *own_models])
