import numpy as np
import pytest
from scipy.stats import chisquare
from sklearn.utils.estimator_checks import check_estimator

from beepwise.learners.selection import relieff
from beepwise.learners.selection.relieff import ReliefF, shuffled_labels


def plain_scores(values, labellings, neighbours, ramp):
    spread = np.ptp(values, axis=0)
    differences = np.abs(values[:, None] - values) / np.where(spread > 0, spread, 1)
    if ramp:
        differences = np.clip((differences - 0.04) / 0.06, 0, 1)
    scores = np.zeros((labellings.shape[1], values.shape[1]))
    for anchor, own in enumerate(differences):
        order = np.argsort(own.sum(axis=1).round(9), kind="stable")
        order = order[order != anchor]
        miss = labellings[order] != labellings[anchor]
        for sign, kind in ((1, miss), (-1, ~miss)):
            taken = kind & (kind.cumsum(axis=0) <= neighbours)
            scores += sign * (taken / np.maximum(taken.sum(axis=0), 1)).T @ own[order]
    return scores / len(values)


def assert_matches_plain(values, labels, permutations=203, neighbours=10, ramp=True):
    fitted = ReliefF(neighbours, permutations, ramp=ramp, random_state=3).fit(values, labels)
    labellings = np.column_stack([labels, *shuffled_labels(labels != labels[0], permutations, 3)])
    scores = plain_scores(values, labellings, neighbours, ramp)
    np.testing.assert_allclose(fitted.scores_, scores[0], rtol=0, atol=1e-12)
    np.testing.assert_array_equal(fitted.p_values_, (scores >= scores[0] - 1e-11).mean(axis=0))


def likert(rows, cases, seed=0):
    rng = np.random.default_rng(seed)
    values = rng.integers(10, 71, (rows, 9)) / 10
    values[:, :4] = values[:, :4].round()
    values[:, 4] = 2
    values[:, 5] = np.arange(rows) == 1
    values[rows - rows // 4 :] = values[: rows // 4]
    return values, rng.permutation(rows) < cases


@pytest.mark.parametrize(("name", "ramp"), [("relieff_ramp", True), ("relieff_linear", False)])
def test_scores_match_corelearn(expected, reference_table, name, ramp):
    table, is_case = reference_table
    table = table[list(expected[name])]
    fitted = ReliefF(ramp=ramp, random_state=0).fit(table, is_case)
    np.testing.assert_allclose(fitted.scores_, list(expected[name].values()), rtol=0, atol=1e-10)
    assert fitted.ranking_[fitted.scores_.argmax()] == 1
    assert list(fitted.get_feature_names_out()) == list(table.columns[fitted.p_values_ < 0.1])
    assert fitted.remarks_ == []


@pytest.mark.parametrize("ramp", [True, False])
@pytest.mark.parametrize(
    ("rows", "cases"),
    [
        (2, 1),
        (5, 2),
        (12, 6),
        (21, 10),
        (84, 40),
        (84, 1),
        (84, 82),
        (150, 9),
        (150, 11),
        (300, 25),
        (300, 1),
    ],
)
def test_p_values_match_plain_numpy(rows, cases, ramp):
    assert_matches_plain(*likert(rows, cases), ramp=ramp)


@pytest.mark.parametrize("neighbours", [1, 3, 70, 1000])
def test_any_number_of_neighbours(neighbours):
    assert_matches_plain(*likert(200, 50), neighbours=neighbours)


def test_batches_match_plain_numpy(monkeypatch):
    monkeypatch.setattr(relieff, "DISTANCES_AT_ONCE", 1000)
    monkeypatch.setattr(relieff, "PERMUTATIONS_AT_ONCE", 50)
    assert_matches_plain(*likert(85, 30))


def test_float_noise_column_order_and_class_names_play_no_part():
    values, labels = likert(90, 40)
    first = ReliefF(ramp=False, random_state=0).fit(values[:, :4], labels)
    second = ReliefF(ramp=False, random_state=0).fit(values[:, 3::-1] * 0.1 + 0.7, ~labels)
    np.testing.assert_allclose(first.scores_, second.scores_[::-1], rtol=0, atol=1e-12)
    np.testing.assert_array_equal(first.p_values_, second.p_values_[::-1])


def test_every_labelling_is_equally_likely():
    labellings = np.hstack(list(shuffled_labels(np.arange(7) < 3, 20_000, 0)))
    assert labellings.shape == (7, 20_000)
    assert (labellings.sum(axis=0) == 3).all()
    counts = np.unique(labellings, axis=1, return_counts=True)[1]
    assert len(counts) == 35
    assert chisquare(counts).pvalue > 0.001


def test_a_tenth_of_noise_columns_pass():
    rng = np.random.default_rng(0)
    passed = [
        ReliefF(random_state=seed).fit(rng.integers(1, 8, (84, 100)), np.arange(84) < 35).support_
        for seed in range(20)
    ]
    assert 0.08 < np.mean(passed) < 0.12


def test_the_best_column_stays_if_nothing_passes():
    fitted = ReliefF(permutations=9, random_state=0).fit(*likert(40, 20))
    assert fitted.remarks_ == ["nothing passed"]
    np.testing.assert_array_equal(fitted.support_, fitted.ranking_ == 1)


@pytest.mark.parametrize(
    ("name", "value"),
    [("neighbours", 0), ("permutations", 2.5), ("alpha", 5), ("alpha", np.nan), ("ramp", "no")],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        ReliefF(**{name: value}).fit(*likert(20, 10))


def test_is_a_scikit_learn_estimator():
    check_estimator(ReliefF(permutations=50), on_skip=None)


def test_walks_longer_than_a_byte_can_count():
    values, _ = likert(400, 0)
    assert_matches_plain(values, np.arange(400) == values.sum(axis=1).argmax(), permutations=40)


@pytest.mark.parametrize("cases", [4, 45])
@pytest.mark.parametrize("columns", [16, 17, 128, 129, 300])
def test_any_number_of_columns(columns, cases):
    values = np.hstack([likert(100, cases, seed)[0] for seed in range(34)])
    assert_matches_plain(values[:, :columns], likert(100, cases)[1])


@pytest.mark.parametrize(("cases", "neighbours"), [(150, 10), (150, 140), (3, 10), (3, 250)])
def test_the_largest_sums_do_not_overflow(cases, neighbours):
    # With one shuffle in the batch equal to a column, every miss differs by 1 and no hit does.
    labels = np.arange(300) >= 300 - cases
    values = next(shuffled_labels(labels, 203, 3))[:, :3]
    assert_matches_plain(values.astype(float), labels, neighbours=neighbours)


@pytest.mark.parametrize("ramp", [True, False])
def test_coarse_rounding_changes_nothing(monkeypatch, ramp):
    monkeypatch.setattr(relieff, "INT32_MAX", 10_000)
    assert_matches_plain(*likert(85, 30), ramp=ramp)
