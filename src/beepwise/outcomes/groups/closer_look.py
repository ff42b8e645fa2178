"""The pairs, the confusion table, the calibration and the order of several groups."""

from itertools import pairwise

from beepwise.arrays import Floats, Ints
from beepwise.outcomes.groups.assessment import ConfusionRow, GroupOrder, GroupsAssessment, PairOfGroups
from beepwise.outcomes.groups.pairs import AllPairs
from beepwise.outcomes.outcome import Outcome
from beepwise.outcomes.two_groups.calibration import calibration
from beepwise.outcomes.two_groups.outcome import TwoGroups
from beepwise.outcomes.two_groups.pairs import auc_between
from beepwise.validation.predictions import Predictions


def assess(outcome: Outcome, predictions: Predictions) -> GroupsAssessment:
    labels, pairs = outcome.labels, AllPairs(outcome)
    for probabilities, _, folds in predictions.by_repeat():
        pairs.add(probabilities, folds)
    return GroupsAssessment.of(
        pairs=[
            PairOfGroups(first=labels[first], second=labels[second], auc=outcome.interval(statistic))
            for (first, second), statistic in pairs.of_each_pair().items()
        ],
        confusion=[
            ConfusionRow(
                group=label,
                people=members.sum(),
                called={
                    name: (predictions.calls[:, members] == number).mean()
                    for number, name in enumerate(labels)
                },
            )
            for label, members in outcome.groups.items()
        ],
        group_calibration={
            label: calibration(TwoGroups(members, outcome.sample), predictions.scores[:, :, number])
            for number, (label, members) in enumerate(outcome.groups.items())
        },
    )


def order_along(outcome: Outcome, along: Floats, folds: Ints) -> GroupOrder:
    """From each person's place on the line from the first group to the last, with one row a repeat."""
    groups = outcome.groups
    steps = [
        PairOfGroups(
            first=first,
            second=second,
            auc=auc_between(outcome.sample, groups[second], groups[first], along, folds),
        )
        for first, second in pairwise(groups)
    ]
    if all(outcome.metric.beats_chance(step.auc) for step in steps):
        return GroupOrder(steps=steps, verdict="in order")
    return GroupOrder(
        steps=steps, verdict="out of order" if any(step.auc.high < 0.5 for step in steps) else "not shown"
    )
