import numpy as np
import pytest
from scipy.stats import zscore

from beepwise.measures.default import OF_ITEMS
from beepwise.measures.feature import features_of
from beepwise.shortening.ranking import PENALTY, rank_items


@pytest.mark.parametrize("people", [20, 100])
def test_each_next_item_lowers_the_ridge_loss_most(people):
    items, is_case = [f"item{number}" for number in range(10)], np.arange(people) % 2 == 0
    names = [feature.name for feature in features_of(items, OF_ITEMS)] + ["age"]
    values = zscore(np.random.default_rng(0).normal(size=(people, len(names))))
    target = zscore(is_case.astype(float))

    def loss(chosen):
        table = values[:, [name.partition(".")[0] in [*chosen, "age"] for name in names]]
        moment = target @ table
        return -moment @ np.linalg.solve(table.T @ table + PENALTY * np.eye(len(moment)), moment)

    expected = []
    for _ in items:
        expected.append(min(set(items) - set(expected), key=lambda item: loss([*expected, item])))
    assert rank_items(items, ["age"], names, values, is_case[:, None]) == expected
