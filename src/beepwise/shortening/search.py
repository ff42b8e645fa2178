"""Comparing the protocols, recommending one, and summing that up."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from beepwise.diary.common_protocol import kept_beeps
from beepwise.events import Notice
from beepwise.outcomes.outcome import Metric, MetricAccumulator
from beepwise.records import Estimate, Scored
from beepwise.results.disclosure.summaries import shared_summary
from beepwise.results.shortening_parts import (
    MarginTest,
    Obstacle,
    ProtocolChoice,
    ProtocolScores,
    RankedItem,
    Recommendation,
    WithoutItems,
)
from beepwise.results.summary import ShorteningSummary, sample_fields
from beepwise.shortening.protocols import MARGINS, DiaryProtocol, is_within, least_burdensome, protocols_for
from beepwise.shortening.tasks import PIPELINE, ChoiceTask, ProtocolsTask, Trainer
from beepwise.study.cross_validation import CrossValidator
from beepwise.study.study import Round
from beepwise.validation.predictions import Predictions

MANY_FITS = 10_000
PLAN = {
    "name": "shorten",
    "repeats": 3,
    "headline": PIPELINE.name,
    "pipelines": ["baseline-covariates", "baseline-compliance"],
    "rankings": "none",
}


class Comparison:
    """Every protocol, cross-validated on the same folds."""

    def __init__(self, validator: CrossValidator, without: tuple[str, ...]) -> None:
        self.study, self.scheduler = validator.study, validator.scheduler
        self.protocols = protocols_for(self.study.diary)
        self.rounds = [Round(repeat) for repeat in range(self.study.plan.repeats)]
        self.splits = [self.study.split(round) for round in self.rounds]
        self.tasks = [
            ProtocolsTask(repeat, fold, without)
            for repeat, split in enumerate(self.splits)
            for fold in split.fold_numbers
        ]
        if (fits := len(self.tasks) * len(self.protocols)) > MANY_FITS:
            size = f"{len(self.protocols)} protocols in {len(self.rounds):,} repeats: {fits:,} fits or more."
            self.scheduler.listener.tell(Notice(size))
        self.scheduler.complete("Comparing protocols", self.tasks)
        self._scores, self._items = {}, {}
        for task in self.tasks:
            result = self.scheduler.store.load(task)
            self._scores[task], self._items[task] = np.array(result["scores"]), result["items"]
        self.metrics = {each: self.metrics_at(place) for place, each in enumerate(self.protocols)}
        self.full = self.metrics[self.protocols[-1]]

    def metrics_at(self, place: int) -> MetricAccumulator:
        return self.metrics_by_fold(dict.fromkeys(self.tasks, place))

    def metrics_by_fold(self, places: Mapping[ProtocolsTask, int]) -> MetricAccumulator:
        """Each fold's people, as scored under the protocol at that fold's place."""
        scores = np.array([self.study.outcome.no_scores() for _ in self.splits])
        for task, place in places.items():
            held_out = self.splits[task.repeat].folds == task.fold
            scores[task.repeat, held_out] = self._scores[task][place]
        metrics = self.study.outcome.accumulator()
        for repeat, split in enumerate(self.splits):
            metrics.add(Predictions.of_one_repeat(scores[repeat], split.folds), repeat)
        return metrics

    def item_shares(self, protocol: DiaryProtocol) -> dict[str, float]:
        """The share of the training folds that chose each item."""
        place = self.protocols.index(protocol)
        chosen = Counter(item for task in self.tasks for item in self._items[task][place])
        return {item: chosen[item] / len(self.tasks) for item in self.study.diary.items}

    def with_loss(self, metrics: MetricAccumulator) -> dict[str, Estimate]:
        return metrics.main() | {"loss": self.full.lead_over(metrics)}


class Choice(NamedTuple):
    """A protocol, and what is known of the way in which it was chosen."""

    protocol: DiaryProtocol
    estimates: dict[str, Estimate]
    """Of the training folds' own picks, on the people whom they had not seen."""
    picks: list[ProtocolChoice]


def shortening_summary(validator: CrossValidator, loss: float, without: tuple[str, ...]) -> ShorteningSummary:
    study, comparison = validator.study, Comparison(validator, without)
    full = ProtocolScores.of(**comparison.protocols[-1].described(), estimates=comparison.full.main())
    alone = _parts_alone(validator, comparison)
    obstacle = _obstacle(study.outcome.metric, full.main, alone, loss)
    choice, tests = (None, []) if obstacle else _tested_choice(comparison, loss)
    best = choice.protocol if choice else None
    summary = ShorteningSummary.model_validate(
        sample_fields(study.as_read, study.outcome)
        | {
            "headline": full.changed(pipeline=PIPELINE.name),
            "allowed_loss": loss,
            "full": full,
            "alone": alone,
            "obstacle": obstacle,
            "recommended": None,
            "without": _without(comparison, without) if without else None,
            "protocols": [
                ProtocolScores.of(
                    **each.described(), estimates=comparison.with_loss(metrics), recommended=each == best
                )
                for each, metrics in comparison.metrics.items()
            ],
            "margin_tests": tests,
            "plan": study.plan,
            "common_protocol": study.common_protocol,
            "several_sites": study.site is not None,
        }
    )
    return shared_summary(_recommending(summary, comparison, choice) if choice else summary, study.as_read)


def _without(comparison: Comparison, items: tuple[str, ...]) -> WithoutItems:
    rest = comparison.metrics_at(len(comparison.protocols))
    return WithoutItems(items=list(items), estimates=rest.main(), difference=rest.lead_over(comparison.full))


def _parts_alone(validator: CrossValidator, comparison: Comparison) -> dict[str, Scored]:
    """What compliance gives alone and, where there are covariates, what those and the ratings each do."""
    baselines = validator.metrics("Baselines", comparison.rounds, validator.study.plan.all_pipelines[1:])
    parts = {pipeline.table: metrics for pipeline, metrics in baselines.items()}
    if "covariates" in parts:
        parts["ratings"] = comparison.metrics_at(-1)
    return {name: Scored(estimates=metrics.main()) for name, metrics in parts.items() if metrics.repeats}


def _obstacle(metric: Metric, full: Estimate, alone: dict[str, Scored], loss: float) -> Obstacle | None:
    """Why nothing can be recommended. Where others do the work, any item would do, and naming one misleads."""

    def suffices(name: str) -> bool:
        return (
            name in alone
            and metric.beats_chance(alone[name].main)
            and full.value - alone[name].main.value <= loss
        )

    if not metric.beats_chance(full):
        return "no signal"
    if "ratings" in alone and not metric.beats_chance(alone["ratings"].main):
        return "no signal in the ratings"
    if suffices("covariates"):
        return "covariates suffice"
    return "compliance suffices" if suffices("compliance") else None


def _tested_choice(comparison: Comparison, loss: float) -> tuple[Choice, list[MarginTest]]:
    """The pick at the last margin to pass. Stopping at the first failure gives luck no second try."""
    full = comparison.protocols[-1]
    # The full protocol was fixed in advance, so its own score needs no correction.
    choice = Choice(full, comparison.with_loss(comparison.full), [])
    candidates = least_burdensome(comparison.protocols, comparison.metrics.__getitem__, loss)
    tests: list[MarginTest] = []
    if set(candidates) == {full}:
        return choice, tests
    for margin, candidate, places in zip(MARGINS, candidates, _picks_of_folds(comparison, loss), strict=True):
        estimates = comparison.with_loss(comparison.metrics_by_fold(places))
        # Without a standard error to spare, what passes is often what was lucky.
        passed = is_within(estimates["loss"], loss, 1, comparison.study.outcome.sample)
        tests.append(MarginTest(**candidate.described(), estimates=estimates, margin=margin, passed=passed))
        if not passed:
            break
        if candidate != full:
            picks = [
                ProtocolChoice(**comparison.protocols[place].described(), share=count / len(places))
                for place, count in sorted(Counter(places.values()).items())
            ]
            choice = Choice(candidate, estimates, picks)
    return choice, tests


def _picks_of_folds(comparison: Comparison, loss: float) -> list[dict[ProtocolsTask, int]]:
    """For each margin, the place of the protocol that each outer training fold picks on its own."""
    choices = [ChoiceTask(task.repeat, task.fold, loss) for task in comparison.tasks]
    comparison.scheduler.complete("Correcting for the choice", choices)
    by_margin = zip(*map(comparison.scheduler.store.load, choices), strict=True)
    return [dict(zip(comparison.tasks, places, strict=True)) for places in by_margin]


def _recommending(summary: ShorteningSummary, comparison: Comparison, choice: Choice) -> ShorteningSummary:
    study, best = comparison.study, choice.protocol
    shares = comparison.item_shares(best)
    ranking = Trainer(study, np.arange(len(study.diary))).ranking(best.schedule)
    return summary.changed(
        headline=ProtocolScores.of(pipeline=PIPELINE.name, **best.described(), estimates=choice.estimates),
        recommended=Recommendation(
            is_shorter=best != comparison.protocols[-1],
            items=ranking[: best.items],
            beeps=kept_beeps(study.diary.beeps_per_day, best.beeps_per_day).tolist(),
            days=best.days,
            uncorrected=Scored(estimates=comparison.with_loss(comparison.metrics[best])),
            exceeds_loss=False,
        ),
        item_ranking=[
            RankedItem(rank=rank, item=item, share=shares[item]) for rank, item in enumerate(ranking, 1)
        ],
        item_shares=_shares_by_count(comparison),
        choices=choice.picks,
    )


def _shares_by_count(comparison: Comparison) -> list[dict[str, str | float]]:
    """With all beeps and days, how often each item was in the top 1, top 2 and so on; the most chosen first."""
    *shorter, full = comparison.protocols
    tops = {
        f"top_{each.items}": comparison.item_shares(each)
        for each in shorter
        if each.schedule == full.schedule
    }
    items = sorted(
        comparison.study.diary.items, key=lambda item: (-sum(top[item] for top in tops.values()), item)
    )
    return [{"item": item, **{name: top[item] for name, top in tops.items()}} for item in items if tops]
