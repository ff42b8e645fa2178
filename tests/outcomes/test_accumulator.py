import numpy as np
import pytest

from beepwise.outcomes.two_groups.accumulator import Tally
from beepwise.validation.intervals import Sample

IS_CASE = np.arange(60) < 30


def tally(repeats, separation=1.0):
    """Repeats differ widely, and alike for every pipeline, as when they share their folds."""
    found = Tally(Sample(IS_CASE))
    people = np.random.default_rng(0).normal(size=60)
    for repeat in repeats:
        scores = people + IS_CASE * (separation + (-1) ** repeat)
        found.add(scores, scores > 0.5, np.zeros(60, int), repeat=repeat)
    return found


def test_a_failed_repeat_does_not_shift_the_pairs_after_it():
    lead = tally(range(20)).lead_over(tally(range(1, 20)))
    assert lead.value == 0
    assert lead.high < 0.01


def test_a_difference_uses_the_repeats_that_both_have():
    lead = tally([0, 1, 3], separation=2).lead_over(tally([1, 2, 3]))
    assert lead.value == pytest.approx(tally([1, 3], separation=2).mean("auc") - tally([1, 3]).mean("auc"))


def test_without_a_shared_repeat_there_is_no_difference():
    assert np.isnan(tally([0]).lead_over(tally([1])).value)
