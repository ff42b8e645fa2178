"""A pipeline fitted on everyone, as plain data."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, model_validator
from sklearn import config_context

from beepwise.arrays import Floats
from beepwise.diary.audit.parts import SampleAudit
from beepwise.diary.common_protocol import CommonProtocol
from beepwise.learners.catalogue import MODELS, SELECTORS, Learner
from beepwise.learners.tuning.model import Setting
from beepwise.measures.feature import Learned
from beepwise.results.parts import BeyondCovariates, Development, LadderStep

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


class Term(Plain):
    """A column of a linear score."""

    weight: float
    typical: float
    """Stands in for a gap."""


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
    learned: Learned
    features: list[str]
    components: str | None
    """The selector that turns the features into the model's inputs, if it does more than keep some."""
    family: str
    """The model's name in the catalogue."""
    setting: Setting
    slope: float
    intercept: float
    """With `slope`, turns the model's score into log-odds at the training people's share of cases."""
    cutoff: float
    cases: int
    controls: int
    performance: dict[str, Any]
    digest: str
    training: dict[str, Any]
    """The training sample's audit, to compare another sample with."""
    common_protocol: CommonProtocol | None = None
    """What the training diaries were cut to. `schedule` is then the common one."""
    ladder: list[LadderStep] | None = None
    beyond_covariates: BeyondCovariates | None = None
    covariates_alone: dict[str, Term] | None = None
    """A ridge on the covariates, which the model has to beat in another study."""
    simulated_people: str | None = None
    """One digest of all ids with their classes. Real people get none."""

    @property
    def learner(self) -> Learner:
        return MODELS[self.family]

    @property
    def development(self) -> Development:
        """`performance`, which users read as plain data, as typed objects."""
        return Development(**self.performance, cases=self.cases, controls=self.controls, cutoff=self.cutoff)

    @property
    def training_audit(self) -> SampleAudit:
        return SampleAudit(**self.training)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not (self.development.estimates and self.training_audit.by_group):
            raise ValueError("its performance or its training sample is missing")
        return self


@dataclass(frozen=True, repr=False)
class Model:
    """What `export` gives and `load_model` reads.

    Attributes:
        description: The file's model.json: the items and their scales, the schedule and the performance.
        arrays: The fitted numbers, by name.

    Example:
        >>> list(model.description.items)
        ['down', 'anxious']
    """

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
        model = about.learner.restored(arrays, "model")
        model.centre_, model.spread_ = arrays["centre"], arrays["spread"]
        model.setting_, model.sigmoid_ = about.setting, (about.slope, about.intercept)
        with config_context(assume_finite=True):  # One person's overflow must not stop the others' scores.
            if about.components:
                features = SELECTORS[about.components].restored(arrays, "pca").transform(features)
            return np.asarray(model.decision_function(features))
