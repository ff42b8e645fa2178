import numpy as np
import pytest
from scipy.special import expit, logit, ndtr
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss

from beepwise.outcomes.two_groups.calibration import calibration
from beepwise.outcomes.two_groups.cutoffs import closest_top_left
from beepwise.outcomes.two_groups.outcome import TwoGroups
from beepwise.outcomes.two_groups.usefulness import usefulness
from beepwise.validation.intervals import Sample, wilson, wilson_error
from beepwise.validation.predictions import Predictions


def scored(seed, people=300):
    """Calibrated probabilities for a sample with one case in three."""
    is_case = np.arange(people) < people // 3
    return is_case, expit(np.random.default_rng(seed).normal(size=people) + is_case - 0.5 + logit(1 / 3))


def fixed(is_case, family=None):
    return TwoGroups(is_case, Sample(len(is_case), family, inflation=1))


def predicted(probability):
    return Predictions.of_one_repeat(probability, np.zeros(len(probability), int), probability >= 0.3)


def metrics(is_case, probability, family=None):
    found = fixed(is_case, family).accumulator()
    found.add(predicted(probability))
    return found


def test_the_auc_variance_is_delongs():
    is_case, probability = scored(0)
    wins = probability[is_case, None] > probability[~is_case]
    delong = wins.mean(axis=1).var(ddof=1) / 100 + wins.mean(axis=0).var(ddof=1) / 200
    assert (metrics(is_case, probability).statistic().contributions ** 2).sum() == pytest.approx(delong)


def test_identical_twins_count_as_one():
    is_case, probability = scored(0)
    single = metrics(is_case, probability).estimates()
    twins = metrics(is_case.repeat(2), probability.repeat(2), np.arange(300).repeat(2)).estimates()
    for metric, estimate in single.items():
        assert twins[metric].low == pytest.approx(estimate.low, abs=0.001)


def test_a_perfect_score_still_has_an_interval():
    is_case = np.arange(30) < 12
    assert all(0.5 < each.low < 0.95 for each in metrics(is_case, is_case * 1.0).estimates().values())


def test_every_interval_of_a_fixed_model_covers_95_percent():
    def estimates(is_case, probability):
        outcome = fixed(is_case)
        found = calibration(outcome, probability[None]).as_data()
        found |= usefulness(outcome, predicted(probability), 0.1).as_data()
        for name, estimate in metrics(is_case, probability).estimates().items():
            found |= estimate.named(name)
        return found | found["net_benefit"][5]

    true = estimates(*scored(1000, 30_000))
    samples = [estimates(*scored(seed)) for seed in range(300)]
    for name in [key.removesuffix("_low") for key in true if key.endswith("_low")]:
        held = np.mean([each[f"{name}_low"] <= true[name] <= each[f"{name}_high"] for each in samples])
        # The intercept and the Brier score also allow for a random share of cases, which is fixed here.
        assert 0.91 <= held <= (1 if name in ("intercept", "brier") else 0.985), name


def test_calibration_agrees_with_scikit_learn():
    is_case, probability = scored(0)
    overconfident = expit(2 * logit(probability) + 1)
    found = calibration(fixed(is_case), overconfident[None]).as_data()
    fit = LogisticRegression(C=1e12, tol=1e-10).fit(logit(overconfident)[:, None], is_case)
    assert found["slope"] == pytest.approx(fit.coef_[0, 0], abs=1e-5)
    assert found["brier"] == pytest.approx(brier_score_loss(is_case, overconfident))
    assert expit(logit(overconfident) + found["intercept"]).mean() == pytest.approx(1 / 3)


def test_predictive_values_and_net_benefit_match_a_population_of_that_prevalence():
    is_case, probability = scored(0)
    found = usefulness(fixed(is_case), predicted(probability), 0.1).as_data()
    population = np.repeat(np.arange(300), np.where(is_case, 2, 9))
    ill, called = is_case[population], probability[population] >= 0.3
    assert found["ppv"] == pytest.approx(ill[called].mean())
    assert found["npv"] == pytest.approx(1 - ill[~called].mean())
    point = found["net_benefit"][10]
    flagged = (probability / (1 - probability) * 2 / 9)[population] >= (
        odds := point["threshold"] / (1 - point["threshold"])
    )
    assert point["net_benefit"] == pytest.approx((flagged & ill).mean() - odds * (flagged & ~ill).mean())


def test_a_nearly_perfect_score_has_nearly_a_perfect_ones_interval():
    is_case = np.arange(40) < 20
    perfect = np.where(is_case, 0.6, 0.1) + np.arange(40) / 1000
    slip = np.where(np.arange(40) == 0, 0.1385, perfect)
    best, nearly = (metrics(is_case, scores).estimates()["auc"] for scores in (perfect, slip))
    assert best.low - 0.02 < nearly.low < best.low < nearly.value < 1


@pytest.mark.parametrize(("separation", "widest"), [(0, 0.36), (2.5, 0.15)])
def test_one_repeat_allows_for_the_luck_of_one_cutoff(separation, widest):
    """Each fit scores people with noise of its own, so the truth is known from its cut-off."""
    rng, is_case, folds = np.random.default_rng(0), np.arange(470) < 235, np.arange(470) % 5
    outcome, held, widths = TwoGroups(is_case, Sample(470)), [], []
    for _ in range(150):
        *fits, final = rng.normal(size=(6, 470)) + separation * is_case
        calls = np.empty(470, dtype=bool)
        for fold, scores in enumerate(fits):
            tested = folds == fold
            calls[tested] = outcome.among(~tested).calls(scores[tested], scores[~tested])
        found = outcome.accumulator()
        found.add(Predictions.of_one_repeat(final, folds, calls))
        rate = found.estimates()["sensitivity"]
        held.append(rate.low <= ndtr(separation - closest_top_left(final, is_case)) <= rate.high)
        widths.append(rate.high - rate.low)
    assert np.mean(held) >= 0.93
    assert np.mean(widths) < widest


def test_a_perfect_rate_keeps_its_interval_beside_a_poor_one():
    is_case, folds = np.arange(100) < 50, np.arange(100) % 5
    found = TwoGroups(is_case, Sample(100)).accumulator()
    found.add(Predictions.of_one_repeat(is_case * 1.0, folds, is_case | (folds < 2)))
    assert found.estimates()["sensitivity"].low > 0.9


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.97])
def test_a_standard_error_is_recovered_from_wilsons_interval(share):
    assert wilson_error(wilson(share, 30)) == pytest.approx(np.sqrt(share * (1 - share) / 30))
