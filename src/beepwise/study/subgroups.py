"""The headline among some of the people."""

from beepwise.arrays import Bools
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.diary.subgroups import subgroups_of
from beepwise.outcomes.outcome import Outcome
from beepwise.results.parts import GroupScores
from beepwise.validation.predictions import Predictions


def group_scores(outcome: Outcome, predictions: Predictions, among: Bools, **names: str) -> GroupScores:
    return GroupScores.of(**names, **outcome.counts(among), estimates=outcome.in_subgroup(predictions, among))


def by_subgroup(diary: Diary, outcome: Outcome, predictions: Predictions) -> list[GroupScores]:
    return [
        group_scores(outcome, predictions, among, by=by, group=group)
        for by, group, among in subgroups_of(diary)
        if among.sum() >= SMALLEST_GROUP
    ]
