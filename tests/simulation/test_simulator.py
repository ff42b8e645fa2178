import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from beepwise.problems import PlanError
from beepwise.reading.columns import PAPER_ITEMS, Columns
from beepwise.reading.read import read_diary
from beepwise.simulation.diaries import Scenario, simulate_diary

ITEMS = list(PAPER_ITEMS)


def aucs(frame):
    """How well simple summaries of a person separate the groups."""
    by_person = frame.groupby("person")
    # Ranks, so that the measure of order does not depend on which ratings a person gave.
    mood = ((frame[ITEMS] - 4) * ([-1] * 3 + [1] * 7)).sum(axis=1, min_count=1)
    mood += np.random.default_rng(0).random(len(mood))
    change = mood.groupby(frame["person"]).rank(pct=True).groupby([frame["person"], frame["day"]]).diff()
    summaries = {
        "mean": by_person["down"].mean(),
        "sd": by_person["cheerful"].std(),
        "missed": -by_person["down"].count(),
        "age": by_person["age"].first(),
        "male": by_person["sex"].first() == "male",
        "id": by_person["person"].first(),
        "order": change.abs().groupby(frame["person"]).mean(),
    }
    is_case = by_person["status"].first() == "patient"
    return {
        name: roc_auc_score(is_case, values.fillna(values.median())) for name, values in summaries.items()
    }


@pytest.mark.parametrize(
    ("options", "differing"),
    [
        ({"effect": 0}, set()),
        ({"signal": "dynamics"}, {"order"}),
        ({"signal": "level"}, {"mean", "sd", "missed"}),
        ({"signal": "both"}, {"mean", "sd", "missed", "order"}),
    ],
)
def test_groups_differ_only_as_asked_and_overlap(options, differing):
    # With 2,000 people an AUC's standard error is 0.013.
    for name, auc in aucs(simulate_diary(people=2000, **options)).items():
        assert 0.56 < auc < 0.85 if name in differing else abs(auc - 0.5) < 0.045, (name, auc)


def test_dynamics_only_reorders_answered_beeps():
    null, moved = simulate_diary(40, effect=0), simulate_diary(40, signal="dynamics")
    assert not null.equals(moved)
    assert null[ITEMS].isna().all(axis=1).equals(moved[ITEMS].isna().all(axis=1))
    rows = [f[["person", *ITEMS]].sort_values(["person", *ITEMS]).to_numpy() for f in (null, moved)]
    np.testing.assert_array_equal(*rows)


def test_it_looks_like_the_papers_data():
    frame = simulate_diary(sites=7)
    assert list(frame) == ["person", "day", "beep", *ITEMS, "age", "sex", "site", "status", "simulated"]
    diary = read_diary(frame, Columns(site="site", scale=(1, 7)))
    assert (len(diary), diary.people["is_case"].sum(), diary.people["site"].nunique()) == (472, 260, 7)
    assert diary.simulated
    missed = frame[ITEMS].isna().all(axis=1).groupby(frame["status"]).mean()
    assert missed.to_dict() == pytest.approx({"patient": 0.273, "control": 0.205}, abs=0.03)
    assert frame["suspicious"].mode().item() == 1
    within = frame[ITEMS] - frame.groupby("person")[ITEMS].transform("mean")
    assert within["down"].corr(within["anxious"]) > 0.2 > -0.1 > within["down"].corr(within["cheerful"])
    assert within["cheerful"].autocorr() > 0.1


def test_the_seed_decides():
    pd.testing.assert_frame_equal(simulate_diary(5, seed=3), simulate_diary(5, seed=3))
    assert not simulate_diary(5, seed=3).equals(simulate_diary(5, seed=4))


def test_a_scenario_sets_items_and_case_mix():
    scenario = Scenario(signal_items=("anxious",), case_share=0.3, site_case_mix=1)
    frame = simulate_diary(2000, days=1, sites=2, scenario=scenario)
    is_case = frame["status"] == "patient"
    assert is_case.mean() == pytest.approx(0.3)
    assert is_case.groupby(frame["site"]).mean().diff().iloc[-1] > 0.2
    gap = frame[ITEMS][is_case].mean() - frame[ITEMS][~is_case].mean()
    assert gap.abs().idxmax() == "anxious"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("people", 1),
        ("days", 1.5),
        ("beeps", 0),
        ("sites", 500),
        ("effect", -1),
        ("signal", "x"),
        ("seed", -1),
    ],
)
def test_wrong_arguments_are_named(name, value):
    with pytest.raises(PlanError) as error:
        simulate_diary(**{name: value})
    problem = error.value.problem
    assert (problem.code, problem.place.option, problem.value) == ("bad-value", name, value)


def of_people(**options):
    return (
        simulate_diary(2000, 2, **options)
        .groupby("person")
        .agg(lambda values: values.mean() if values.dtype.kind in "if" else values.iloc[0])
    )


@pytest.mark.parametrize("effect", [0, 1])
@pytest.mark.parametrize("skewed", [True, False])
def test_a_score_follows_its_baseline_and_the_diary_only_with_an_effect(skewed, effect):
    people = of_people(kind="score", effect=effect, scenario=Scenario(skewed=skewed))
    score = people["score"]
    assert "status" not in people
    assert 0.6 < score.corr(people["score_before"]) < 0.75
    assert score.corr(people["down"]) > 0.2 if effect else abs(score.corr(people["down"])) < 0.06
    assert ((score == 0).mean() > 0.2 and score.skew() > 1) if skewed else abs(score.skew()) < 0.2


def test_relatives_lie_halfway():
    means = of_people(kind="groups", effect=2).groupby("status")["cheerful"].mean()
    assert means["control"] - means["patient"] > 0.5
    assert means["relative"] == pytest.approx(means[["control", "patient"]].mean(), abs=0.1)
