"""A study: a diary and a plan, and the folds and seeds that follow from them."""

import zlib
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Ints
from beepwise.diary.diary import Diary
from beepwise.errors import DiaryError
from beepwise.learners.folds import stratified_folds
from beepwise.measures.tables import feature_table
from beepwise.study.plan import Plan
from beepwise.validation.intervals import Sample

SMALLEST_CLASS = 10


class Round(NamedTuple):
    """One cross-validation of the people."""

    repeat: int
    within: int | None = None
    """An outer fold: only its training people take part, in order to choose a pipeline for it."""

    @property
    def classifies(self) -> bool:
        """Whether the round needs cut-offs as well as probabilities."""
        return self.within is None


@dataclass(frozen=True, eq=False)
class Study:
    """All that a task needs. It goes to each worker once."""

    diary: Diary
    plan: Plan
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    """The tables that learn nothing from other people, kept once computed."""

    def __post_init__(self) -> None:
        assert self.diary.labels is not None
        needed = max(SMALLEST_CLASS, 2 * self.plan.outer_folds)
        unit = "people" if self.family is None else "families"
        for label, members in zip(self.diary.labels, (self.is_case, ~self.is_case), strict=True):
            if (count := self.sample.units(members)) < needed:
                raise DiaryError(
                    f'Too few {unit}: "{label}" has {count} with answers, and a study with '
                    f"{self.plan.outer_folds} folds needs at least {needed} in each class."
                )

    @cached_property
    def is_case(self) -> Bools:
        return np.array(self.diary.people["is_case"], dtype=bool)

    @cached_property
    def family(self) -> Ints | None:
        return pd.factorize(self.diary.people["family"])[0] if "family" in self.diary.people else None

    @cached_property
    def sample(self) -> Sample:
        return Sample(self.is_case, self.family)

    def seed(self, *place: object) -> int:
        """A seed for one place in the study. It never depends on the worker or on the rest of the plan."""
        entropy = [self.plan.seed, *(zlib.crc32(str(part).encode()) for part in place)]
        return int(np.random.SeedSequence(entropy).generate_state(1)[0])

    def divide(self, rows: Ints, is_case: Bools, count: int, *place: object) -> Ints:
        """Stratified folds for these rows, with relatives together."""
        family = None if self.family is None else self.family[rows]
        return stratified_folds(is_case[rows], count, np.random.default_rng(self.seed(*place)), family)

    def folds(self, round: Round) -> Ints:
        """Each person's fold, or -1 for those who take no part in the round."""
        return _folds(self, round)

    def _draw_folds(self, round: Round) -> Ints:
        count = self.plan.outer_folds
        folds = self.divide(np.arange(len(self.diary)), self.is_case, count, "outer", round.repeat)
        if round.within is not None:
            training = np.flatnonzero(folds != round.within)
            folds[:] = -1
            folds[training] = self.divide(training, self.is_case, count, "choice", round.repeat, round.within)
        return folds

    def table(self, name: str) -> pd.DataFrame:
        if name not in self.tables:
            # Sorted names make every tie between columns independent of the order of the items.
            self.tables[name] = feature_table(self.diary, *name.split("-")).sort_index(axis=1).copy()
        return self.tables[name]


# Every pipeline and fold of a round asks for the same folds, and dividing families is slow.
_folds = lru_cache(maxsize=8)(Study._draw_folds)
