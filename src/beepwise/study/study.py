"""A study: a diary and a plan, and the tables, folds and seeds that follow from them."""

import zlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np
import pandas as pd

from beepwise.arrays import Ints
from beepwise.diary.common_protocol import CommonProtocol, on_common_protocol
from beepwise.diary.diary import Diary
from beepwise.diary.others import with_others
from beepwise.diary.shuffles import shuffled_in_time, shuffled_within_days
from beepwise.measures.feature_sets import table_named
from beepwise.outcomes.kinds import outcome_of
from beepwise.outcomes.outcome import Outcome
from beepwise.plans.plan import Plan
from beepwise.validation.shuffles import shuffled_labels

Shuffle = Literal["in time", "within days"]
SHUFFLES = {"in time": shuffled_in_time, "within days": shuffled_within_days}


class Round(NamedTuple):
    """One cross-validation of the people."""

    repeat: int
    within: int | None = None
    """An outer fold: only its training people take part, in order to choose a pipeline for it."""
    by_site: bool = False
    """Whether the outer folds are the sites."""
    permutation: int = 0
    """From 1 on, which shuffle of the labels."""
    shuffle: Shuffle | None = None
    """How each person's answered beeps are put in a random order. Folds and seeds stay as they are."""
    ranks_only: bool = False

    @property
    def needs_calls(self) -> bool:
        """Whether the round needs cut-offs and calibrated scores, and not only their order."""
        return self.within is None and not (self.permutation or self.shuffle or self.ranks_only)

    @property
    def place(self) -> tuple[object, ...]:
        """What the round's seeds derive from."""
        return self.repeat, self.within, self.by_site, self.permutation


UNSHUFFLED = Round(0)


class Split(NamedTuple):
    outcome: Outcome
    folds: Ints
    """Each person's fold, or -1 for those who take no part."""

    @property
    def fold_numbers(self) -> range:
        return range(self.folds.max() + 1)


@dataclass(frozen=True, eq=False)
class Study:
    """All that a task needs. It goes to each worker once."""

    diary: Diary
    plan: Plan
    common_protocol: CommonProtocol | None = None
    """How `diary` was cut from the `original`, which has the same people."""
    original: Diary | None = None
    _last_shuffle: dict[Round, Diary] = field(default_factory=dict, init=False)
    _tables: dict[str, pd.DataFrame] = field(default_factory=dict, init=False)
    _last_split: dict[Round, Split] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self.outcome.check_size(self.plan.outer_folds)

    @classmethod
    def of(cls, diary: Diary, plan: Plan) -> Self:
        """On a common protocol, where the groups need one."""
        compared, protocol = on_common_protocol(diary) if plan.common_protocol else (diary, None)
        return cls(compared, plan, protocol, diary)

    @property
    def as_read(self) -> Diary:
        """What is described and stored."""
        return self.diary if self.original is None else self.original

    @cached_property
    def outcome(self) -> Outcome:
        return outcome_of(self.diary)

    @cached_property
    def with_others(self) -> "Study":
        """The same people, followed by those of the other groups."""
        return Study(with_others(self.diary), self.plan)

    @property
    def family(self) -> Ints | None:
        return self.outcome.sample.family

    @cached_property
    def site(self) -> Ints | None:
        """None unless there are several sites."""
        site = self.diary.group_numbers("site")
        return site if site is not None and site.any() else None

    def seed(self, *place: object) -> int:
        """A seed for one place in the study. It never depends on the worker or on the rest of the plan."""
        entropy = [self.plan.seed, *(zlib.crc32(str(part).encode()) for part in place)]
        return int(np.random.SeedSequence(entropy).generate_state(1)[0])

    def generator(self, *place: object) -> np.random.Generator:
        return np.random.default_rng(self.seed(*place))

    def divide(self, rows: Ints, outcome: Outcome, count: int, *place: object) -> Ints:
        """Folds for these rows."""
        return outcome.among(rows).folds(count, self.generator(*place))

    def split(self, round: Round) -> Split:
        # Every pipeline and fold of a round asks in turn, and dividing families is slow.
        if (found := self._last_split.get(round)) is None:
            found = self._draw(round)
            self._last_split.clear()
            self._last_split[round] = found
        return found

    def _draw(self, round: Round) -> Split:
        count, outcome = self.plan.outer_folds, self.outcome
        if round.within is not None:
            outcome, outer = self._draw(round._replace(within=None))
            training, folds = self.training(outer, round.within), np.full(len(outer), -1)
            folds[training] = self.divide(training, outcome, count, *round.place, "choice")
            return Split(outcome, folds)
        if round.permutation:
            rng = self.generator(*round.place, "labels")
            outcome = outcome.dealt(shuffled_labels(np.arange(len(self.diary)), rng, self.site, self.family))
        if round.by_site and self.site is not None:
            return Split(outcome, self.site)
        return Split(outcome, self.divide(np.arange(len(self.diary)), outcome, count, *round.place, "outer"))

    def training(self, folds: Ints, fold: int) -> Ints:
        """Who trains for a fold. A left-out site's relatives at other sites do not."""
        tested = folds == fold if self.family is None else np.isin(self.family, self.family[folds == fold])
        return np.flatnonzero(~tested & (folds >= 0))

    def compute_tables(self) -> None:
        """Once for all workers. A column that cannot be used then stops the run before it starts."""
        for name in {pipeline.table for pipeline in self.plan.all_pipelines}:
            self.table(name, np.arange(len(self.diary)))

    def table(self, name: str, training: Ints, round: Round = UNSHUFFLED) -> pd.DataFrame:
        """Everyone's features. What pools across people is learned from the training rows alone."""
        if round.shuffle is None and name in self._tables:
            return self._tables[name]
        table = table_named(name)
        diary = self._shuffled(round) if round.shuffle == "in time" else self.diary
        learned = table.learn(diary.keep_people(training)) if table.learn else {}
        features = table.features(diary, learned)
        if round.shuffle == "within days":
            # That shuffle gives ratings between the scale's points, which must not move a level or a spread.
            dynamics = [
                each.name
                for each in table.describe(features.columns, diary.items)
                if each.aspect == "dynamics"
            ]
            features[dynamics] = table.features(self._shuffled(round), learned)[dynamics]
        # Sorted names make every tie between columns independent of the order of the items.
        features = features.sort_index(axis=1, key=lambda names: names.str.lower()).copy()
        if round.shuffle is None and not table.learn:
            self._tables[name] = features
        return features

    def _shuffled(self, round: Round) -> Diary:
        """The same for every fold of the round."""
        assert round.shuffle
        if (found := self._last_shuffle.get(round)) is None:
            found = SHUFFLES[round.shuffle](self.diary, self.generator(round.repeat, "beeps"))
            self._last_shuffle.clear()
            self._last_shuffle[round] = found
        return found
