"""A pipeline fitted on everyone, as plain data."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict

from beepwise.arrays import Floats
from beepwise.diary.audit.parts import SampleAudit
from beepwise.learners.selection.components import component_scores
from beepwise.model.families import COMPONENT_ARRAYS, FAMILIES

FORMAT = 1

Tail = Literal["none", "short", "long"]


class Plain(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Item(Plain):
    low: float
    high: float
    is_declared: bool
    """If not, the ends are those that five training people reached, on this item or on those like it."""
    mean: float
    tails: tuple[Tail, Tail] = ("none", "none")
    """How far a few training people went below `low`, and above `high`."""


class Covariate(Plain):
    levels: list[str] | None = None
    codes: list[float] | None = None
    """The values of a number that takes only a few."""
    has_rare_codes: bool = False
    """Whether some training people had codes that are not listed."""
    mean: float | None = None
    sd: float | None = None


class Schedule(Plain):
    days: int | Literal["all"]
    usual_days: float
    beeps_per_day: int
    fewest_answers: int


class Description(Plain):
    """model.json."""

    format: int = FORMAT
    versions: dict[str, str]
    pipeline: str
    simulated: bool
    labels: tuple[str, str]
    items: dict[str, Item]
    covariates: dict[str, Covariate]
    schedule: Schedule
    columns: dict[str, Any]
    """The options that the training file was read with."""
    table: str
    learned: dict[str, Any]
    features: list[str]
    components: Literal["pca", "mixed"] | None
    family: str
    setting: dict[str, Any]
    slope: float
    intercept: float
    """With `slope`, turns the family's score into log-odds at the training people's share of cases."""
    cutoff: float
    cases: int
    controls: int
    performance: dict[str, Any]
    digest: str
    training: SampleAudit
    """The training sample's audit, to compare another sample with."""


@dataclass(frozen=True, repr=False)
class Model:
    """What `export` gives and `load_model` reads."""

    description: Description
    arrays: dict[str, Any]

    def __repr__(self) -> str:
        about = self.description
        return f"<Model {about.pipeline}: {len(about.items)} items, fitted on {about.cases + about.controls} people>"

    @property
    def case_share(self) -> float:
        return self.description.cases / (self.description.cases + self.description.controls)

    def log_odds(self, features: Floats) -> Floats:
        """From rows of the described features, without gaps."""
        about, arrays = self.description, self.arrays
        if about.components:
            fitted = {name: arrays[f"pca.{name}"] for name in COMPONENT_ARRAYS}
            features = component_scores(features, **fitted, keep_columns=about.components == "mixed")
        family = FAMILIES[about.family]
        rows = np.ascontiguousarray((features - arrays["centre"]) / arrays["spread"])
        scores = family.score(about.setting, rows, *(arrays[f"model.{name}"] for name in family.arrays))
        return about.slope * scores + about.intercept
