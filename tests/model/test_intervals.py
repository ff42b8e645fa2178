import numpy as np
import pytest

from beepwise.model.intervals import PredictionInterval

NO_ENDS = (-1e100, 1e100)


def normal(rng, people):
    predicted = rng.normal(50, 6, people)
    return predicted, predicted + rng.normal(0, 8, people)


def skewed(rng, people):
    """A quarter score 0."""
    known, unknown = rng.normal(0, 0.42, (2, people))
    return (5.5 * np.exp(known) - 3).clip(0), (5 * np.exp(known + unknown) - 3).clip(0).round()


@pytest.mark.parametrize("people", [30, 100, 400])
@pytest.mark.parametrize(("draw", "ends"), [(normal, NO_ENDS), (skewed, (0, 1e100))])
def test_intervals_hold_new_people_whatever_their_prediction(draw, ends, people):
    rng, by_third = np.random.default_rng(0), []
    for _ in range(25):
        predicted, observed = draw(rng, people)
        interval = PredictionInterval.from_errors(predicted[None], observed, ends)
        predicted, observed = draw(rng, 900)
        low, high = interval.around(predicted)
        by_third.append(
            ((low <= observed) & (observed <= high))[predicted.argsort()].reshape(3, -1).mean(axis=1)
        )
    assert 0.94 < np.mean(by_third) < 0.985
    assert np.mean(by_third, axis=0).min() > 0.92


def test_a_skewed_score_gets_intervals_that_widen_and_lean_upwards():
    predicted, observed = skewed(np.random.default_rng(0), 400)
    low, high = PredictionInterval.from_errors(predicted[None], observed, (0, 40)).around(
        np.array([0.5, 6, 39])
    )
    assert (low[0], high[2]) == (0, 40)
    assert high[1] - low[1] > 1.5 * (high[0] - low[0])
    assert high[1] - 6 > 6 - low[1]


@pytest.mark.parametrize("predicted", [np.arange(20.0), np.full(20, 9.5), np.arange(20.0) - 30])
def test_perfect_constant_and_wrong_predictions_give_an_interval(predicted):
    low, high = PredictionInterval.from_errors(predicted[None], np.arange(20.0), NO_ENDS).around(predicted)
    assert ((low <= predicted) & (predicted <= high)).all()
    assert ((low <= np.arange(20)) & (np.arange(20) <= high)).mean() >= 0.9
