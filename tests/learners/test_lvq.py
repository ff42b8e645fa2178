import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.utils.estimator_checks import check_estimator

from beepwise.learners.selection.lvq import LVQImportance, _draws


def test_is_a_scikit_learn_estimator():
    check_estimator(LVQImportance(), on_skip=None)


def test_matches_caret(reference_table, expected):
    table, is_case = reference_table
    importance = expected["lvq_importance"]
    model = LVQImportance(resamples=0).fit(table[list(importance)], is_case)
    np.testing.assert_allclose(model.scores_, list(importance.values()), atol=1e-10, rtol=0)
    assert len(model.get_feature_names_out()) == 20
    assert model.scores_[model.support_].min() >= model.scores_[~model.support_].max()
    assert model.ranking_[model.scores_.argmax()] == 1


def test_averages_the_resamples_aucs():
    X, is_case = np.random.default_rng(0).integers(4, size=(50, 3)), np.arange(50) < 20
    rng = np.random.default_rng(1)
    draws = np.vstack([_draws(20, 5, rng), _draws(30, 5, rng)])
    aucs = np.array([[roc_auc_score(is_case, x, sample_weight=drawn) for x in X.T] for drawn in draws.T])
    model = LVQImportance(resamples=5, random_state=1).fit(X, is_case)
    np.testing.assert_allclose(model.scores_, np.maximum(aucs, 1 - aucs).mean(axis=0))
    assert model.support_.all()


@pytest.mark.parametrize("option", [{"keep": 0}, {"resamples": -1}, {"resamples": 2.5}])
def test_names_a_wrong_option(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        LVQImportance(**option).fit(np.eye(4), [0, 0, 1, 1])
