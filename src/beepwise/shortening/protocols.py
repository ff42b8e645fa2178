"""The protocols to compare, and the diary that each would have given."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache
from itertools import product, starmap
from typing import NamedTuple

import numpy as np

from beepwise.diary.common_protocol import keeping, with_fewer_beeps
from beepwise.diary.diary import Diary
from beepwise.outcomes.outcome import MetricAccumulator
from beepwise.records import Estimate
from beepwise.validation.intervals import Sample

MARGINS = (3, 2, 1)
"""The standard errors that a protocol must have to spare, strictest first."""


class Schedule(NamedTuple):
    beeps_per_day: int
    days: int


class DiaryProtocol(NamedTuple):
    """How much is asked. Which items those are is left to each training fold."""

    items: int
    beeps_per_day: int
    days: int

    @property
    def schedule(self) -> Schedule:
        return Schedule(self.beeps_per_day, self.days)

    @property
    def answers(self) -> int:
        return self.items * self.beeps_per_day * self.days

    def described(self) -> dict[str, int]:
        return self._asdict() | {"answers": self.answers}


def protocols_for(diary: Diary) -> list[DiaryProtocol]:
    """Least burdensome first, so the full one is last."""
    items = {*_ladder(len(diary.items), 3), min(2, len(diary.items))}
    beeps = {1, *(int(diary.beeps_per_day / stride + 0.5) or 1 for stride in (1, 2, 3))}
    # A few overlong diaries must not stretch the steps beyond the days that most people have.
    days = {*_ladder(int(np.median(diary.last_day)), 1), int(diary.last_day.max())}
    every = starmap(DiaryProtocol, product(items, beeps, days))
    return sorted(every, key=lambda each: (each.answers, each.beeps_per_day * each.days, each.days))


def _ladder(most: int, extra_steps: int) -> list[int]:
    """Counts from 1 to `most`, closer together at the low end, where each one matters more."""
    steps = round(np.log2(most)) + extra_steps
    return [round(root**2) for root in np.linspace(1, np.sqrt(most), steps)]


def least_burdensome(
    protocols: Sequence[DiaryProtocol], metrics: Callable[[DiaryProtocol], MetricAccumulator], loss: float
) -> list[DiaryProtocol]:
    """For each of `MARGINS`, the first protocol that is within `loss` of the last with that much to spare.

    Without a margin, the first of many to pass is nearly always one that was lucky.
    """
    full = metrics(protocols[-1])

    @cache
    def lost(protocol: DiaryProtocol) -> Estimate:
        return full.lead_over(metrics(protocol))

    def first_safe(margin: int) -> DiaryProtocol:
        safe = (each for each in protocols[:-1] if is_within(lost(each), loss, margin, full.outcome.sample))
        return next(safe, protocols[-1])

    return [first_safe(margin) for margin in MARGINS]


def is_within(lost: Estimate, allowed: float, margin: int, sample: Sample) -> bool:
    """With `margin` standard errors to spare. A rounding error decides nothing."""
    standard_error = (lost.high - lost.value) / sample.quantile
    return round(lost.value + margin * standard_error, 12) <= allowed


def shortened(diary: Diary, schedule: Schedule, items: Collection[str]) -> Diary:
    """The diary as if only this had been asked, with the same people."""
    columns = [place for place, item in enumerate(diary.items) if item in items]
    fewer_items = replace(
        diary,
        items=tuple(diary.items[place] for place in columns),
        scales={item: ends for item, ends in diary.scales.items() if item in items},
        ratings=diary.ratings.take(columns, axis=1),
    )
    fewer_days = keeping(fewer_items, diary.day <= schedule.days)
    return with_fewer_beeps(
        fewer_days, np.full(len(fewer_days.day), diary.beeps_per_day), schedule.beeps_per_day
    )
