"""A study: a diary and a plan, and the tables, folds and seeds that follow from them."""

import zlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Ints
from beepwise.diary.diary import Diary
from beepwise.errors import DiaryError
from beepwise.learners.folds import stratified_folds
from beepwise.measures.tables import table_named
from beepwise.study.plan import Plan
from beepwise.validation.intervals import Sample
from beepwise.validation.shuffles import shuffled_labels

SMALLEST_CLASS = 10


class Round(NamedTuple):
    """One cross-validation of the people."""

    repeat: int
    within: int | None = None
    """An outer fold: only its training people take part, in order to choose a pipeline for it."""
    by_site: bool = False
    """Whether the outer folds are the sites."""
    permutation: int = 0
    """From 1 on, which shuffle of the labels."""
    shuffled: bool = False
    """Whether each person's answered beeps are in a random order. Folds and seeds stay as they are."""

    @property
    def classifies(self) -> bool:
        """Whether the round needs cut-offs as well as probabilities."""
        return self.within is None and not self.permutation and not self.shuffled

    @property
    def place(self) -> tuple[object, ...]:
        """What the round's seeds derive from."""
        return self[:4]


class Split(NamedTuple):
    is_case: Bools
    folds: Ints
    """Each person's fold, or -1 for those who take no part."""


@dataclass(frozen=True, eq=False)
class Study:
    """All that a task needs. It goes to each worker once."""

    diary: Diary
    plan: Plan
    _tables: dict[str, pd.DataFrame] = field(default_factory=dict, init=False)
    _last_split: dict[Round, Split] = field(default_factory=dict, init=False)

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
        return self.diary.group_numbers("family")

    @cached_property
    def site(self) -> Ints | None:
        """None unless there are several sites."""
        site = self.diary.group_numbers("site")
        return site if site is not None and site.any() else None

    @cached_property
    def sample(self) -> Sample:
        return Sample(self.is_case, self.family)

    def seed(self, *place: object) -> int:
        """A seed for one place in the study. It never depends on the worker or on the rest of the plan."""
        entropy = [self.plan.seed, *(zlib.crc32(str(part).encode()) for part in place)]
        return int(np.random.SeedSequence(entropy).generate_state(1)[0])

    def generator(self, *place: object) -> np.random.Generator:
        return np.random.default_rng(self.seed(*place))

    def divide(self, rows: Ints, is_case: Bools, count: int, *place: object) -> Ints:
        """Stratified folds for these rows, with relatives together."""
        family = None if self.family is None else self.family[rows]
        return stratified_folds(is_case[rows], count, self.generator(*place), family)

    def split(self, round: Round) -> Split:
        # Every pipeline and fold of a round asks in turn, and dividing families is slow.
        if (found := self._last_split.get(round)) is None:
            found = self._draw(round)
            self._last_split.clear()
            self._last_split[round] = found
        return found

    def _draw(self, round: Round) -> Split:
        count, is_case = self.plan.outer_folds, self.is_case
        if round.within is not None:
            is_case, outer = self._draw(round._replace(within=None))
            training, folds = self.training(outer, round.within), np.full(len(outer), -1)
            folds[training] = self.divide(training, is_case, count, *round.place, "choice")
            return Split(is_case, folds)
        if round.permutation:
            is_case = shuffled_labels(is_case, self.generator(*round.place, "labels"), self.site, self.family)
        if round.by_site and self.site is not None:
            return Split(is_case, self.site)
        return Split(is_case, self.divide(np.arange(len(is_case)), is_case, count, *round.place, "outer"))

    def training(self, folds: Ints, fold: int) -> Ints:
        """Who trains for a fold. A left-out site's relatives at other sites do not."""
        tested = folds == fold if self.family is None else np.isin(self.family, self.family[folds == fold])
        return np.flatnonzero(~tested & (folds >= 0))

    def compute_tables(self) -> None:
        """Once for all workers. A column that cannot be used then stops the run before it starts."""
        for name in {pipeline.table for pipeline in self.plan.all_pipelines}:
            self.table(name, np.arange(len(self.diary)))

    def table(self, name: str, training: Ints, shuffle: int | None = None) -> pd.DataFrame:
        """Everyone's features. What pools across people is learned from the training rows alone."""
        if shuffle is None and name in self._tables:
            return self._tables[name]
        table = table_named(name)
        diary = self.diary if shuffle is None else self.diary.shuffled(self.generator(shuffle, "beeps"))
        learned = table.learn(diary.keep_people(training)) if table.learn else {}
        # Sorted names make every tie between columns independent of the order of the items.
        features = (
            table.features(diary, learned).sort_index(axis=1, key=lambda names: names.str.lower()).copy()
        )
        if shuffle is None and not table.learn:
            self._tables[name] = features
        return features
