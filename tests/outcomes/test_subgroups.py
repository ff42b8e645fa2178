"""The same people never get two results."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from beepwise.learners.tuning.folds import stratified_folds
from beepwise.outcomes.two_groups.outcome import TwoGroups
from beepwise.validation.intervals import CROSS_VALIDATED, Sample
from beepwise.validation.predictions import Predictions

SEEDS = range(40)


def random_study(seed, people=None):
    """With or without ties, families, signal and cross-validation. Gives the headline's estimates too."""
    rng = np.random.default_rng(seed)
    people = people or rng.integers(40, 200)
    is_case = np.arange(people) < people * rng.uniform(0.3, 0.7)
    family = rng.integers(people, size=people) if rng.random() < 0.5 else None
    folds, repeats = [(1, 1), (5, 1), (3, 4), (5, 5), (5, 12)][seed % 5]
    outcome = TwoGroups(is_case, Sample(people, family, CROSS_VALIDATED if folds > 1 else 1))
    own = rng.normal(size=people) + is_case * rng.choice([0, 1, 3])
    headline, parts = outcome.accumulator(), []
    for repeat in range(repeats):
        scores = (own + rng.normal(0, 0.5, people)).round(seed % 3)
        division = stratified_folds(is_case, folds, rng, family)
        parts.append(Predictions.of_one_repeat(scores, division, scores > rng.normal(own.mean(), 0.2)))
        headline.add(parts[-1], repeat)
    return outcome, Predictions.stacked(parts), headline.estimates()


@pytest.mark.parametrize("seed", SEEDS)
def test_everyone_and_a_single_site_have_the_headlines_results(seed):
    outcome, predictions, headline = random_study(seed)
    found = outcome.in_subgroup(predictions, outcome.sample.everyone)
    assert found == {name: headline[name] for name in ("auc", "sensitivity", "specificity")}
    one_site = np.zeros(outcome.sample.size, dtype=int)
    assert outcome.interval(outcome.within(predictions, one_site)) == headline["auc"]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_whole_class_has_the_headlines_rate(seed):
    outcome, predictions, headline = random_study(seed)
    some = np.arange(outcome.sample.size) % 3 == 0
    for rate, members in [("sensitivity", outcome.values), ("specificity", ~outcome.values)]:
        for among in (members, members | some):
            assert outcome.in_subgroup(predictions, among)[rate] == headline[rate]


@pytest.mark.parametrize("seed", SEEDS)
def test_nearly_everyone_has_nearly_the_headlines_results(seed):
    outcome, predictions, headline = random_study(seed, people=300)
    for name, found in outcome.in_subgroup(predictions, np.arange(300) > 0).items():
        assert found.named(name) == pytest.approx(headline[name].named(name), abs=0.015)


def test_within_a_fold_sites_weigh_as_their_pairs():
    outcome, predictions, _ = random_study(0, people=200)
    site = np.random.default_rng(0).choice(3, size=200, p=[0.7, 0.2, 0.1])
    sites = [(outcome.values[site == each], predictions.scores[0, site == each]) for each in range(3)]
    pairs = [is_case.sum() * (~is_case).sum() for is_case, _ in sites]
    expected = np.average([roc_auc_score(*each) for each in sites], weights=pairs)
    assert outcome.within(predictions, site).value == pytest.approx(expected)


def test_a_repeat_without_a_pair_does_not_count_against_a_subgroup():
    is_case, group = np.arange(8) < 4, np.array([0, -1, -1, -1, 0, -1, -1, -1])
    folds = np.array([[0, 0, 1, 1, 0, 0, 1, 1], [0, 0, 1, 1, 1, 1, 0, 0]])
    scores = np.tile(is_case * 1.0, (2, 1))
    found = TwoGroups(is_case, Sample(8)).within(Predictions(scores, scores > 0, folds), group)
    assert [found.value, *found.by_repeat] == pytest.approx([1, 1, 1])
