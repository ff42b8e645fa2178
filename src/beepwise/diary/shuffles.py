"""Diaries whose answers are in another order, to find out what the real order adds."""

from dataclasses import replace

import numpy as np
import pandas as pd

from beepwise.arrays import Floats, Ints
from beepwise.diary.audit.careless import copies, straight_lines
from beepwise.diary.compliance import WEEK
from beepwise.diary.diary import Diary


def shuffled_in_time(diary: Diary, rng: np.random.Generator) -> Diary:
    """Each person's answered beeps in a random order, with the gaps where they were."""
    return replace(diary, ratings=diary.ratings[_shuffled_within(diary.person, rng)])


def shuffled_within_days(diary: Diary, rng: np.random.Generator) -> Diary:
    """Without beep-to-beep dynamics, but with each day's mean and each person's pattern over the day.

    With one beep a day, weeks stand for days. Careless answers are no dynamics either, so a straight line stays
    where it is, and a copy still repeats the beep before it.
    """
    day, beep = divmod(diary.day - 1, WEEK) if diary.beeps_per_day == 1 else (diary.day, diary.beep)
    is_copy = copies(diary)
    rows = np.flatnonzero(~is_copy & ~straight_lines(diary))
    person, ratings = diary.person[rows], diary.ratings.copy()
    days = np.unique(person * (day.max() + 1) + day[rows], return_inverse=True)[1]
    pattern = _daily_pattern(ratings[rows], person, days, beep[rows])
    ratings[rows] = pattern + (ratings[rows] - pattern)[_shuffled_within(days, rng)]
    original = np.maximum.accumulate(np.where(is_copy, 0, np.arange(len(ratings))))
    return replace(diary, ratings=ratings[original])


def _shuffled_within(block: Ints, rng: np.random.Generator) -> Ints:
    return np.argsort(block + rng.random(len(block)) / 2)


def _daily_pattern(ratings: Floats, person: Ints, days: Ints, beep: Ints) -> Floats:
    """How each person's answers to each item depart from the day's mean at that time of day.

    That is their own slope, plus what is left at each beep as far as it is more than their noise would give.
    """
    deviations = np.nan_to_num(ratings - _means(ratings, days))
    time = beep[:, None] - _means(beep[:, None].astype(float), days)
    spread = _means(time**2, person)
    pattern = time * _means(deviations * time, person) / np.where(spread > 0, spread, np.inf)

    slot = np.unique(person * (beep.max() + 1) + beep, return_inverse=True)[1]
    rest = deviations - pattern
    at_beep = _means(rest, slot)
    noise = _means(np.ones((len(slot), 1)) / np.bincount(slot)[slot, None], person) * _means(rest**2, person)
    seen, by_chance = (each.sum(axis=1, keepdims=True) for each in (_means(at_beep**2, person), noise))
    real_share = np.clip(1 - by_chance / np.where(seen > 0, seen, np.inf), 0, 1)
    return np.asarray(pattern + np.sqrt(real_share) * at_beep)


def _means(values: Floats, group: Ints) -> Floats:
    """For each row, its group's mean of each column."""
    return np.asarray(pd.DataFrame(values).groupby(group).transform("mean"))
