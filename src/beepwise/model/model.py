"""A pipeline fitted on everyone, as plain data."""

from dataclasses import dataclass
from typing import Any, Self

import pandas as pd
from pydantic import Field, PositiveInt, model_validator

from beepwise.arrays import Floats
from beepwise.diary.audit.parts import SampleAudit
from beepwise.diary.common_protocol import CommonProtocol
from beepwise.diary.kinds import DEFAULT_OUTCOME
from beepwise.measures.feature import Learned
from beepwise.model.intervals import PredictionInterval
from beepwise.model.parts import Covariate, Item, Schedule
from beepwise.model.predictor import Arrays, Predictor
from beepwise.model.score_scale import ScoreScale
from beepwise.results.parts import BeyondCovariates, Counts, Development, LadderStep

FORMAT = 2
"""Format 1 knew two groups only."""
DIARIES_ALONE, COVARIATES_ALONE = "diaries", "covariates-"
"""Names of `Description.steps`. The second is followed by a model's."""


class Description(Predictor):
    """model.json."""

    format: int = FORMAT
    versions: dict[str, str]
    pipeline: str
    simulated: bool
    outcome: str = DEFAULT_OUTCOME
    """The training file's column."""
    labels: tuple[str, ...] = ()
    """What that calls cases and controls, or each of several groups."""
    ordered: bool = False
    has_other_groups: bool = False
    """Whether the training file held further groups, which were left out."""
    cases: PositiveInt | None = None
    controls: PositiveInt | None = None
    people: PositiveInt | None = None
    groups: dict[str, PositiveInt] | None = None
    """Like the three before it, as in `Counts`."""
    items: dict[str, Item]
    covariates: dict[str, Covariate]
    """The baseline score is one of them."""
    baseline_scale: ScoreScale | None = None
    score_scale: ScoreScale | None = None
    schedule: Schedule
    columns: dict[str, Any]
    """The options that the training file was read with."""
    table: str
    learned: Learned
    cutoff: float | None = None
    """For two groups."""
    interval: PredictionInterval | None = None
    """For a score."""
    has_small_leaves: bool = False
    """Whether a leaf of its regression forest can be the outcome of fewer than five people."""
    performance: dict[str, Any]
    digest: str
    training: dict[str, Any]
    """The training sample's audit, to compare another sample with."""
    common_protocol: CommonProtocol | None = None
    """What the training diaries were cut to. `schedule` is then the common one."""
    ladder: list[LadderStep] | None = None
    beyond_covariates: BeyondCovariates | None = None
    steps: dict[str, Predictor] = Field(default_factory=dict)
    """Fits with less to go on, for the ladder in another study. Each one's arrays start with its name."""
    simulated_people: str | None = None
    """One digest of all ids with their outcomes. Real people get none."""

    @property
    def holds_rows(self) -> bool:
        return self.learner.holds_rows or self.has_small_leaves

    @property
    def development(self) -> Development:
        """`performance`, which users read as plain data, as typed objects."""
        counts = {name: getattr(self, name) for name in Counts.model_fields}
        return Development.of(**counts, cutoff=self.cutoff, **self.performance)

    @property
    def training_audit(self) -> SampleAudit:
        return SampleAudit(**self.training)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not (self.development.estimates and self.training_audit.by_group):
            raise ValueError("its performance or its training sample is missing")
        baseline = [self.baseline_score, self.baseline_scale, self.baseline_score in self.covariates]
        if any(baseline) and not all(baseline):
            raise ValueError("its baseline score is not described")
        return self


@dataclass(frozen=True, repr=False)
class Model:
    """What `export` gives and `load_model` reads.

    Attributes:
        description: The file's model.json: the outcome, the items and their scales, the schedule and the performance.
        arrays: The fitted numbers, by name.

    Example:
        >>> list(model.description.items)
        ['down', 'anxious']
    """

    description: Description
    arrays: Arrays

    def __repr__(self) -> str:
        about = self.description
        people = sum(about.development.sizes.values())
        return f"<Model {about.pipeline}: {len(about.items)} items, fitted on {people} people>"

    def scores(self, features: Floats) -> Floats:
        """The outcome's scores, from rows of the described features."""
        return self._on_scale(self.description.scores(self.arrays, features))

    def step_scores(self, name: str, table: pd.DataFrame) -> Floats:
        """The same by one of the `steps`, from all features of the model's table."""
        step, arrays = self.description.steps[name], self.step_arrays(name)
        return self._on_scale(step.scores(arrays, table[step.features].to_numpy(dtype=float)))

    def step_arrays(self, name: str) -> Arrays:
        start = f"{name}/"
        return {key.removeprefix(start): each for key, each in self.arrays.items() if key.startswith(start)}

    def _on_scale(self, scores: Floats) -> Floats:
        """A learner knows nothing of a scale that was declared."""
        interval = self.description.interval
        return scores.clip(*interval.ends) if interval else scores
