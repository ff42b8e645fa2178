import numpy as np
import pytest

from beepwise.outcomes.two_groups.outcome import TwoGroups
from beepwise.validation.intervals import Sample
from beepwise.validation.predictions import Predictions

IS_CASE = np.arange(60) < 30


def metrics(repeats, separation=1.0):
    """Repeats differ widely, and alike for every pipeline, as when they share their folds."""
    found = TwoGroups(IS_CASE, Sample(60)).accumulator()
    people = np.random.default_rng(0).normal(size=60)
    for repeat in repeats:
        scores = people + IS_CASE * (separation + (-1) ** repeat)
        found.add(Predictions.of_one_repeat(scores, np.zeros(60, int)), repeat)
    return found


def test_a_failed_repeat_does_not_shift_the_pairs_after_it():
    lead = metrics(range(20)).lead_over(metrics(range(1, 20)))
    assert lead.value == 0
    assert lead.high < 0.01


def test_a_difference_uses_the_repeats_that_both_have():
    lead = metrics([0, 1, 3], separation=2).lead_over(metrics([1, 2, 3]))
    assert lead.value == pytest.approx(
        metrics([1, 3], separation=2).statistic().value - metrics([1, 3]).statistic().value
    )


def test_without_a_shared_repeat_there_is_no_difference():
    assert np.isnan(metrics([0]).lead_over(metrics([1])).value)
