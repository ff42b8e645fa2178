"""A pipeline: a table of features, the steps that narrow it, and a model."""

from dataclasses import dataclass

NAMED = {"paper-best": "acc-v2/corr0.9/relieff/svm-radial"}


@dataclass(frozen=True)
class Pipeline:
    table: str
    filter: str | None
    selector: str | None
    model: str

    @property
    def steps(self) -> tuple[str, ...]:
        return tuple(step for step in (self.filter, self.selector) if step)

    @property
    def recipe(self) -> str:
        return "/".join((self.table, *self.steps, self.model))

    @property
    def name(self) -> str:
        return next((name for name, recipe in NAMED.items() if recipe == self.recipe), self.recipe)

    @classmethod
    def parse(cls, name: str) -> "Pipeline":
        """From a name such as `paper-best` or `acc-v2/pca/gp-radial`."""
        table, *steps, model = NAMED.get(name, name).split("/")
        filter = steps.pop(0) if steps and steps[0].startswith("corr") else None
        return cls(table, filter, steps[0] if steps else None, model)
