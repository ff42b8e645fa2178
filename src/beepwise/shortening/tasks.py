"""The tasks of a shortening: scoring every protocol on a fold, and choosing one without that fold."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple, TypedDict

from beepwise.arrays import Floats, Ints
from beepwise.measures.covariates import covariate_table
from beepwise.outcomes.outcome import MetricAccumulator
from beepwise.plans.pipeline import Pipeline
from beepwise.shortening.protocols import DiaryProtocol, Schedule, least_burdensome, protocols_for, shortened
from beepwise.shortening.ranking import rank_items
from beepwise.study.fold_cache import FoldCache
from beepwise.study.study import Round, Study
from beepwise.validation.predictions import Predictions

PIPELINE = Pipeline.parse("default")


class Trainer:
    """Ranks items and fits protocols on one set of training people."""

    def __init__(self, study: Study, training: Ints, place: tuple[object, ...] = ()) -> None:
        self.study, self.training, self.place = study, training, place
        self._covariates = covariate_table(study.diary).columns.tolist()
        self._rankings: dict[Schedule, list[str]] = {}

    @classmethod
    def without_fold(cls, study: Study, round: Round, fold: int) -> tuple["Trainer", Ints]:
        """Also the held-out people. Folds and seeds are those of `run`."""
        cache, held_out = FoldCache.without_fold(study, round, fold)
        return cls(study, cache.training, cache.place), held_out

    def ranking(self, schedule: Schedule) -> list[str]:
        """The items, best first, judged by this schedule's beeps alone."""
        if schedule not in self._rankings:
            items = self.study.diary.items
            features = self._cache(schedule, items).features(PIPELINE.table)
            values, observed = features.values[self.training], self.study.outcome.as_columns[self.training]
            self._rankings[schedule] = rank_items(items, self._covariates, features.names, values, observed)
        return self._rankings[schedule]

    def items(self, protocol: DiaryProtocol) -> Collection[str]:
        every = self.study.diary.items
        return every if protocol.items == len(every) else self.ranking(protocol.schedule)[: protocol.items]

    def scores(self, schedule: Schedule, items: Collection[str], people: Ints) -> Floats:
        """Enough for the main metric: for two groups, they are not calibrated."""
        cache = self._cache(schedule, items)
        features = cache.features(PIPELINE.table)
        model = cache.model(PIPELINE.model, features, "ranks")
        return self.study.outcome.scores(model, features.values[people])

    def _cache(self, schedule: Schedule, items: Collection[str]) -> FoldCache:
        study = Study(shortened(self.study.diary, schedule, items), self.study.plan)
        return FoldCache(study, self.training, self.study.outcome, self.place)


class ProtocolsResult(TypedDict):
    """For each protocol."""

    scores: list[list[Any]]
    items: list[list[str]]


class ProtocolsTask(NamedTuple):
    """Score one fold under every protocol; then under the full one without some items, and without covariates."""

    repeat: int
    fold: int
    without: tuple[str, ...]

    @property
    def key(self) -> list[Any]:
        return ["protocols", *self]

    @property
    def size(self) -> int:
        return 1

    def run(self, study: Study) -> ProtocolsResult:
        trainer, held_out = Trainer.without_fold(study, Round(self.repeat), self.fold)
        protocols = protocols_for(study.diary)
        asked = [(each.schedule, trainer.items(each)) for each in protocols]
        if self.without:
            asked.append((protocols[-1].schedule, set(study.diary.items) - set(self.without)))
        scores = [trainer.scores(schedule, items, held_out) for schedule, items in asked]
        if (diary := study.diary).covariates.shape[1]:
            bare = Study(replace(diary, covariates=diary.covariates.iloc[:, :0], baseline=None), study.plan)
            trainer = Trainer(bare, trainer.training, trainer.place)
            scores.append(trainer.scores(protocols[-1].schedule, diary.items, held_out))
        return {"scores": [each.tolist() for each in scores], "items": [sorted(items) for _, items in asked]}


class ChoiceTask(NamedTuple):
    """Choose a protocol by cross-validation among one outer fold's training people, ranking the items anew."""

    repeat: int
    fold: int
    loss: float

    @property
    def key(self) -> list[Any]:
        return ["choice", *self]

    @property
    def size(self) -> int:
        return 1

    def run(self, study: Study) -> list[int]:
        """For each margin, the chosen protocol's place among them all."""
        round = Round(self.repeat, within=self.fold)
        outcome, folds = split = study.split(round)
        trainers = [Trainer.without_fold(study, round, fold) for fold in split.fold_numbers]
        inside = folds >= 0

        def metrics(protocol: DiaryProtocol) -> MetricAccumulator:
            scores = outcome.no_scores()
            for trainer, held_out in trainers:
                scores[held_out] = trainer.scores(protocol.schedule, trainer.items(protocol), held_out)
            found = outcome.among(inside).accumulator()
            found.add(Predictions.of_one_repeat(scores[inside], folds[inside]))
            return found

        protocols = protocols_for(study.diary)
        return [protocols.index(pick) for pick in least_burdensome(protocols, metrics, self.loss)]
