import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, roc_auc_score

from beepwise.learners.tuning.auc import mean_fold_auc
from beepwise.outcomes.two_groups.cutoffs import closest_top_left
from beepwise.outcomes.two_groups.metrics import FALSE_ALARM_GRID, rates, roc_curve
from beepwise.outcomes.two_groups.outcome import TwoGroups
from beepwise.study.fold_task import by_other_half
from beepwise.validation.intervals import Sample


@pytest.mark.parametrize(
    ("true_cases", "true_controls", "kappa"), [(213, 175, 0.6419), (205, 172, 0.5959), (203, 168, 0.5700)]
)
def test_kappas_of_the_papers_table_1(true_cases, true_controls, kappa):
    is_case = np.arange(472) < 260
    called = np.r_[np.arange(260) < true_cases, np.arange(212) >= true_controls]
    found = rates(is_case, called)
    assert found["kappa"] == pytest.approx(kappa, abs=5e-5)
    assert found["kappa"] == pytest.approx(cohen_kappa_score(is_case, called))
    assert found["sensitivity"] == pytest.approx(true_cases / 260)
    assert found["specificity"] == pytest.approx(true_controls / 212)


def test_auc_and_cutoff_agree_with_proc(expected, reference_table):
    is_case = reference_table[1][110:]
    risk = np.array(expected["logistic_probability"])
    assert mean_fold_auc(risk[None], is_case, np.zeros(len(risk), int))[0] == pytest.approx(expected["auc"])
    # The two tied points are equally balanced, so the lower one is taken.
    assert closest_top_left(risk, is_case) == pytest.approx(expected["closest_top_left"]["threshold"][0])


@pytest.mark.parametrize("seed", range(10))
def test_auc_is_the_mean_of_the_folds_with_ties(seed):
    rng = np.random.default_rng(seed)
    is_case, folds = rng.random(203) < 0.4, rng.integers(5, size=203)
    scores = (rng.normal(size=203) + is_case).round(seed % 2)
    by_fold = [roc_auc_score(is_case[folds == fold], scores[folds == fold]) for fold in range(5)]
    assert mean_fold_auc(scores[None], is_case, folds)[0] == pytest.approx(np.mean(by_fold))
    area = np.trapezoid(roc_curve(scores, is_case, 0 * folds), FALSE_ALARM_GRID)
    assert area == pytest.approx(roc_auc_score(is_case, scores), abs=0.005)


@pytest.mark.parametrize("seed", range(10))
def test_no_cutoff_lies_closer_to_the_top_left(seed):
    rng = np.random.default_rng(seed)
    is_case = np.arange(40) < 15
    risk = (rng.random(40) * 0.7 + 0.25 * is_case).round(1)

    def distance(cutoff):
        return np.mean(risk[is_case] < cutoff) ** 2 + np.mean(risk[~is_case] >= cutoff) ** 2

    assert distance(closest_top_left(risk, is_case)) == pytest.approx(min(map(distance, risk)))


def test_a_half_is_classified_without_its_own_labels():
    rng = np.random.default_rng(0)
    is_case, half, risk = np.arange(40) < 20, np.arange(40) % 2, rng.random(40)
    risk = (risk + is_case) / 2
    relabelled = np.where(half == 0, ~is_case, is_case)
    before, after = (
        by_other_half(TwoGroups(labels, Sample(40)), risk, half) for labels in (is_case, relabelled)
    )
    assert (before == after)[half == 0].all()
    assert (before != after)[half == 1].any()
