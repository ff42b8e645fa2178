"""How long a plan will take, from timing a sample of its steps on this machine."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from time import perf_counter

import numpy as np

from beepwise.events import ExpectedTime, Notice
from beepwise.execution.scheduler import Scheduler
from beepwise.plans.pipeline import Pipeline
from beepwise.plans.sizes import HEAVY, effort
from beepwise.study.fold_cache import FoldCache
from beepwise.study.rankings import METHODS
from beepwise.study.study import Round, Study

# Pipelines x folds x people. Below this, a forecast would cost a fair part of the run.
LONG_PLAN = 500_000
# Fewer people or items than these make a fit little cheaper.
FEW_PEOPLE, FEW_ITEMS = 200, 40
USUAL_INNER_FOLDS = 10
WARM_UP_PEOPLE = 6


def announce_runtime(study: Study, scheduler: Scheduler) -> None:
    """Before a long plan, if anyone is listening."""
    listener, workers = scheduler.listener, scheduler.executor.workers
    if listener.on_event and is_long(study):
        listener.tell(Notice(announcement(study)))
        listener.tell(ExpectedTime(expected_seconds(study, workers), workers))


def seconds_per_fit(study: Study) -> float:
    """Roughly what the lighter pipelines take, without timing any."""
    return 0.005 + 5e-5 * len(study.diary) + 1e-8 * study.diary.ratings.size


def is_long(study: Study) -> bool:
    size = max(len(study.diary), FEW_PEOPLE) * max(len(study.diary.items) / FEW_ITEMS, 1)
    tuning = max(study.plan.inner_folds / USUAL_INNER_FOLDS, 1) * max([1, *_efforts(study).values()])
    return tuning >= HEAVY or _fits(study) * size * tuning > LONG_PLAN


def announcement(study: Study) -> str:
    """What is known before anything is timed, since with heavy settings the timing is itself long."""
    pipelines = len(study.plan.all_pipelines)
    size = f"{pipelines:,} pipeline{'s' if pipelines > 1 else ''} on {len(study.diary):,} people"
    heavy = (
        f"[settings.{name}] asks for about {times:,.0f} times the usual work."
        for name, times in _efforts(study).items()
        if times >= HEAVY
    )
    return " ".join([f"{size}: about {_fits(study):,.0f} fits.", *heavy, "Timing a few of them."])


def _efforts(study: Study) -> dict[str, float]:
    plan = study.plan
    used = {name for each in plan.all_pipelines for name in (each.selector, each.model)}
    used |= set() if plan.rankings == "none" else set(METHODS)
    return {name: effort(name, settings) for name, settings in plan.settings.items() if name in used}


def _fits(study: Study) -> float:
    of_all, of_first = _folds(study)
    return of_all * len(study.plan.all_pipelines) + of_first


def expected_seconds(study: Study, workers: int) -> float:
    of_all, of_first = _folds(study)
    timer, pipelines = _Timer(study), study.plan.all_pipelines
    return (of_first * timer.one_fold(pipelines[:1]) + of_all * timer.one_fold(pipelines)) / workers


def _folds(study: Study) -> tuple[float, float]:
    """On how many folds all pipelines are fitted, and on how many more the first one is."""
    plan, folds = study.plan, study.plan.outer_folds
    sites = 0 if study.site is None else int(study.site.max()) + 1
    reruns = sites + folds * plan.permutations
    # Finalists share less than the whole grid does, and are often its slower models.
    finalists = (
        plan.screens * 2 * (plan.repeats - 1) * folds * (plan.finalists or 0) / len(plan.all_pipelines)
    )
    # Two shuffles, and about as many lower steps of the ladder.
    shuffled = 2 * (plan.dynamics + (plan.ladder and not plan.chooses)) * plan.repeats * folds
    if plan.chooses:
        return finalists + folds * (plan.choice_repeats * folds + reruns), shuffled
    return finalists + plan.choice_repeats * folds, shuffled + reruns


class _Timer:
    def __init__(self, study: Study) -> None:
        self.cache, _ = FoldCache.without_fold(study, Round(0), 0)
        groups = study.outcome.groups.values() or [study.outcome.sample.everyone]
        few = [np.flatnonzero(members)[:WARM_UP_PEOPLE] for members in groups]
        self.warm_up = FoldCache(study, np.sort(np.concatenate(few)), study.outcome, ("warm-up",))
        self.compiled: set[str | None] = set()
        self.selecting: dict[str | None, float] = {}
        self.fitting: dict[tuple[str | None, str], float] = {}

    def one_fold(self, pipelines: Sequence[Pipeline]) -> float:
        """Each selector and model is timed once, on the table of middle width that it meets."""
        # Filters that leave the same columns share all that follows.
        kinds: dict[tuple[str | None, str], dict[tuple[str, tuple[str, ...]], Pipeline]] = {}
        for each in pipelines:
            columns = self.cache.features(each.table, *filter(None, [each.filter])).names
            kinds.setdefault((each.selector, each.model), {})[each.table, columns] = each
        for kind, distinct in kinds.items():
            if kind not in self.fitting:
                self._time(distinct[sorted(distinct, key=lambda source: len(source[1]))[len(distinct) // 2]])
        selections = {(selector, source) for (selector, _), distinct in kinds.items() for source in distinct}
        selecting = sum(self.selecting[selector] for selector, _ in selections)
        return selecting + sum(self.fitting[kind] * len(distinct) for kind, distinct in kinds.items())

    def _time(self, pipeline: Pipeline) -> None:
        fit = partial(
            FoldCache.fit, pipeline=pipeline, for_cutoff=self.cache.study.plan.cutoff_rule == "training"
        )
        if not {pipeline.selector, pipeline.model} <= self.compiled:
            _seconds(partial(fit, self.warm_up))
            self.compiled |= {pipeline.selector, pipeline.model}
        selecting = _seconds(partial(self.cache.features, pipeline.table, *pipeline.steps))
        self.selecting.setdefault(pipeline.selector, selecting)
        self.fitting[pipeline.selector, pipeline.model] = _seconds(partial(fit, self.cache))


def _seconds(action: Callable[[], object]) -> float:
    start = perf_counter()
    with suppress(Exception):  # The study itself will meet the failure and record it.
        action()
    return perf_counter() - start
