import numpy as np
import pytest
from scipy.special import expit
from sklearn.calibration import _sigmoid_calibration

from beepwise.learners.tuning.folds import stratified_folds
from beepwise.learners.tuning.sigmoid import fit_sigmoid


@pytest.mark.parametrize("seed", range(10))
def test_folds_are_even_in_size_and_class(seed):
    rng = np.random.default_rng(seed)
    is_case = rng.random(rng.integers(40, 200)) < 0.3
    folds = stratified_folds(is_case, 5, rng)
    for members in (folds, folds[is_case], folds[~is_case]):
        assert np.ptp(np.bincount(members, minlength=5)) <= 1


def test_a_small_class_gives_fewer_folds():
    assert stratified_folds(np.arange(50) < 8, 10, np.random.default_rng(0)).max() == 7


@pytest.mark.parametrize("seed", range(200))
def test_relatives_share_a_fold_and_every_fold_has_both_classes(seed):
    rng = np.random.default_rng(seed)
    family = np.repeat(np.arange(14), rng.geometric(0.35, 14))
    is_case = rng.random(len(family)) < rng.beta(0.5, 0.5, 14)[family]
    folds = stratified_folds(is_case, 10, rng, family)
    assert all(len(set(folds[family == number])) == 1 for number in range(14))
    assert set(folds[is_case]) == set(folds[~is_case]) == set(range(folds.max() + 1))


@pytest.mark.parametrize("gap", [1, 3, 30])
def test_the_sigmoid_is_platts(gap):
    is_case = np.arange(150) < 50
    scores = np.random.default_rng(0).normal(size=150) + gap * is_case
    slope, intercept = fit_sigmoid(scores, is_case)
    a, b = _sigmoid_calibration(scores, is_case)
    assert expit(slope * scores + intercept) == pytest.approx(expit(-a * scores - b), abs=1e-4)


def test_the_sigmoid_never_turns_a_model_upside_down():
    is_case = np.arange(100) < 50
    assert fit_sigmoid(-1.0 * is_case, is_case)[0] > 0
