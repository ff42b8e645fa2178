"""Using a model of a score, a follow-up or several groups on people from elsewhere."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import beepwise as bw
from beepwise.cli.main import main
from beepwise.problems import BeepwiseError
from beepwise.simulation.diaries import Scenario, simulate_diary

PLAN = {"headline": "default", "repeats": 2, "inner_folds": 3, "rankings": "none"}
QUIET = {"jobs": 1, "quiet": True}
GROUPS = ["control", "relative", "patient"]


@cache
def cohort(kind, seed, people=120):
    """Everyone answers alike, so that no common protocol thins the diaries."""
    scenario = Scenario(missed_by_cases=0.2, missed_by_controls=0.2)
    return simulate_diary(people, days=4, effect=2, sites=2, kind=kind, seed=seed, scenario=scenario)


def exported(table, **columns):
    return bw.export(bw.run(table, plan=PLAN, **columns, **QUIET), **QUIET)


def with_values(table, column, values):
    return table.assign(
        **{column: table["person"].map(values).where(table["person"].isin(values), table[column])}
    )


@pytest.fixture(scope="module")
def follow_up():
    return exported(
        cohort("score", 0), outcome="score", baseline_score="score_before", covariates="sex", site="site"
    )


@pytest.fixture(scope="module")
def of_groups():
    return exported(cohort("groups", 0), groups=GROUPS, ordered=True)


def test_a_person_without_a_usable_baseline_gets_a_reason_and_a_long_tail_a_prediction(follow_up):
    new = cohort("score", 1, 30)
    table = with_values(new, "score_before", {1: np.nan, 2: 99, 3: -9, 4: 999, 5: 250, 6: 38})
    found = bw.predict(follow_up, table)
    assert found.loc[:4, ["predicted", "low", "high"]].isna().all(axis=None)
    assert found["note"][0] == "no baseline score"
    assert found["note"][1:5].str.contains("unlike any in training").all()
    assert found["predicted"][5] == found["predicted"].max()
    pd.testing.assert_frame_equal(found[6:], bw.predict(follow_up, new)[6:])

    as_covariate = bw.read(with_values(new, "score_before", {1: np.nan}), covariates="sex,score_before")
    assert bw.predict(follow_up, as_covariate).loc[0, ["note", "drivers"]].tolist() == [
        "no baseline score",
        "",
    ]


def test_the_baseline_and_the_outcome_may_have_other_names(follow_up):
    new = cohort("score", 1)
    renamed = new.rename(columns={"score_before": "intake", "score": "later", "sex": "gender"})
    names = {"baseline_score": "intake", "covariates": "gender"}
    expected = bw.predict(follow_up, new)
    pd.testing.assert_frame_equal(bw.predict(follow_up, renamed, **names), expected)
    pd.testing.assert_frame_equal(
        bw.predict(follow_up, bw.read(renamed, **names), covariates="gender"), expected
    )
    found = bw.validate(follow_up, renamed, outcome="later", **names)
    assert found.predictions["predicted"].tolist() == expected["predicted"].tolist()


@pytest.mark.parametrize("column", ["score", "score_before"])
@pytest.mark.parametrize(
    "rescale", [lambda x: 50 + 2.5 * x, lambda x: 4 * x + 3, lambda x: x / 9, lambda x: (x - 3) / 4]
)
def test_a_score_on_another_scale_is_asked_about(column, rescale, follow_up):
    new = cohort("score", 1)
    with pytest.raises(BeepwiseError, match=f'"{column}" has a mean of') as caught:
        bw.validate(follow_up, new.assign(**{column: rescale(new[column])}))
    assert [fix.option for fix in caught.value.problem.fixes] == ["scale"]


def test_a_declared_scale_settles_that_and_holds_again(follow_up):
    new = cohort("score", 1)
    severe = new.assign(score_before=new["score_before"] + 14)
    assert bw.predict(follow_up, severe, scale="score_before=0:60")["predicted"].notna().all()
    model = exported(
        cohort("score", 0),
        outcome="score",
        baseline_score="score_before",
        scale="score=0:40,score_before=0:40",
    )
    assert bw.predict(model, with_values(new, "score_before", {1: 40}))["high"].max() <= 40
    with pytest.raises(BeepwiseError, match="outside the scale 0 to 40"):
        bw.predict(model, with_values(new, "score_before", {1: 45}))
    with pytest.raises(BeepwiseError, match="0 to 63 here, but 0 to 40"):
        bw.validate(model, new, scale="score=0:63")


def test_new_diaries_are_cut_to_the_models_stretch():
    model, new = exported(cohort("score", 0), outcome="score", days="3:4"), cohort("score", 1, 12)
    altered = new.assign(down=new["down"].mask(new["day"] < 3, 7))
    pd.testing.assert_frame_equal(bw.predict(model, altered), bw.predict(model, bw.read(new, days="3:4")))
    found = bw.predict(model, new.query("person > 1 or day < 3"))
    assert found["predicted"].isna().tolist() == [True] + [False] * 11
    with pytest.raises(BeepwiseError, match=r"No diary reaches day 3.*uses days 3 to 4"):
        bw.predict(model, new.query("day < 3"))
    with pytest.raises(BeepwiseError, match="training data"):
        bw.validate(model, cohort("score", 0))


def test_a_scores_validation_agrees_with_scikit_learn(follow_up):
    new = cohort("score", 1, 400)
    found = bw.validate(follow_up, new)
    observed, predicted, summary = (
        found.predictions["observed"],
        found.predictions["predicted"],
        found.summary,
    )
    assert found.headline["r2"] == pytest.approx(metrics.r2_score(observed, predicted))
    assert found.headline["mae"] == pytest.approx(metrics.mean_absolute_error(observed, predicted))
    assert found.headline["rmse"] == pytest.approx(metrics.root_mean_squared_error(observed, predicted))
    assert summary["change"]["difference"] == pytest.approx(
        found.headline["r2"] - follow_up.description.performance["r2"]
    )
    intervals = bw.predict(follow_up, new).dropna(subset="predicted").reset_index()
    assert summary["interval_coverage"] == pytest.approx(
        observed.between(intervals["low"], intervals["high"]).mean()
    )
    assert 0.9 < summary["interval_coverage"] < 0.99
    assert {row["by"] for row in summary["subgroups"]} >= {"sex", "score_before", "site"}
    rows = {row["measure"]: row for row in summary["sample_differences"]}
    assert rows["score"]["here"] == pytest.approx(observed.mean())
    assert {row["group"] for row in rows.values()} == {"all"}

    before = new.groupby("person")["score_before"].first()[found.predictions["person"].astype(int)]
    assert summary["ladder"][0]["value"] == pytest.approx(np.corrcoef(before, observed)[0, 1] ** 2, abs=0.06)
    assert summary["answers"]["diaries_tell"]
    assert "within_site_r2" in found.headline


def test_a_diary_that_only_echoes_the_baseline_gets_no_credit():
    def echoing(seed):
        table = bw.simulate(people=200, days=2, effect=0, kind="score", seed=seed)
        return table.assign(down=table["down"] + table["score_before"])

    found = bw.validate(
        exported(echoing(0), outcome="score", baseline_score="score_before"), echoing(1)
    ).summary
    assert found["beyond_covariates"]["diaries_alone"] > 0.15
    assert not found["answers"]["diaries_tell"]


def test_a_validation_of_groups_agrees_with_scikit_learn_whatever_their_shares(of_groups):
    new = cohort("groups", 1, 600).query("status == 'control' or person % 4 == 0")
    found = bw.validate(of_groups, new)
    table, summary, labels = found.predictions, found.summary, sorted(GROUPS)
    probabilities = table[[f"probability_{label}" for label in labels]]
    auc = metrics.roc_auc_score(table["observed"], probabilities, multi_class="ovo")
    assert found.headline["auc"] == pytest.approx(auc)
    assert np.mean([pair["auc"] for pair in summary["pairs"]]) == pytest.approx(auc)
    balanced = metrics.balanced_accuracy_score(table["observed"], table["predicted"])
    assert found.headline["balanced_accuracy"] == pytest.approx(balanced)
    assert table["predicted"].tolist() == bw.predict(of_groups, new)["predicted"].tolist()
    assert all(abs(each["intercept"]) < 0.5 for each in summary["group_calibration"].values())
    assert {row["group"] for row in summary["sample_differences"]} == set(GROUPS)


def test_groups_are_matched_by_label(of_groups):
    new = cohort("groups", 1)
    shouted = new.assign(status=new["status"].str.upper())
    expected = bw.validate(of_groups, new)
    found = bw.validate(of_groups, bw.read(shouted, groups=GROUPS[::-1]))
    pd.testing.assert_frame_equal(found.predictions, expected.predictions)
    assert found.summary["pairs"] == expected.summary["pairs"]


def test_groups_that_training_left_out_are_left_out_again():
    def with_twins(seed):
        return with_values(cohort("groups", seed), "status", dict.fromkeys(range(10), "twin"))

    assert bw.validate(exported(with_twins(0), groups=GROUPS), with_twins(1)).summary["people"] == 111


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (lambda t: t.query("status != 'relative'"), {}, 'predicts the groups "control", "relative"'),
        (lambda t: t.replace({"relative": "sibling"}), {}, 'but not "relative"'),
        (lambda t: with_values(t, "status", dict.fromkeys(range(9), "twin")), {}, 'also holds "twin"'),
        (lambda t: with_values(t, "status", {1: "twin"}), {}, '(?s)"twin" has 1 person.*model predicts'),
        (lambda t: t.assign(status=t["age"]), {}, "model predicts the groups"),
        (lambda t: t, {"case": "patient"}, "read as two groups"),
        (lambda t: bw.read(t, outcome="age"), {}, "read as a score"),
        (lambda t: t, {"prevalence": 0.1}, "share of cases"),
        (lambda t: t, {"baseline_score": "age"}, "without a baseline"),
        (lambda t: cohort("groups", 0), {}, "training data"),
    ],
)
def test_other_groups_get_a_message_that_names_the_cause(change, options, cause, of_groups):
    with pytest.raises(BeepwiseError, match=cause):
        bw.validate(of_groups, change(cohort("groups", 1)), **options)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda t: t.drop(columns="score").assign(status=t["age"]), 'no column "score"'),
        (lambda t: t.drop(columns="score_before"), 'no column "score_before"'),
        (lambda t: t.assign(score=(t["score"] > 2) * 1), "model predicts a score"),
        (lambda t: with_values(t, "score", {1: 999}), "not answered"),
        (lambda t: t.assign(score_before=t["score"]), "equals the outcome"),
        (lambda t: t.query("person < 9"), "Too few people"),
        (lambda t: cohort("score", 0), "training data"),
        (
            lambda t: t.assign(score=t["person"].map(cohort("score", 0).groupby("person")["score"].first())),
            "second wave",
        ),
    ],
)
def test_other_scores_get_a_message_that_names_the_cause(change, cause, follow_up):
    with pytest.raises(BeepwiseError, match=cause):
        bw.validate(follow_up, change(cohort("score", 1)))


def test_a_prevalence_is_for_two_groups(follow_up):
    with pytest.raises(BeepwiseError, match=r"(?s)predicts a score.*Leave out `prevalence`"):
        bw.predict(follow_up, cohort("score", 1), prevalence=0.1)


def test_the_commands_on_a_real_follow_up_split_by_person(real_data, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    folder = real_data / "cohorts/stefan2025"
    table = pd.read_csv(folder / "diary.csv")
    items = ",".join(name for name in table.columns[3:] if not name.startswith("ctx_"))
    table = table.merge(pd.read_csv(folder / "people.csv"))
    for name, half in table.groupby(pd.factorize(table["person"])[0] % 2):
        half.to_csv(f"{name}.csv", index=False)
    for command in (
        f"run 0.csv --items {items} --outcome bdi_post --baseline-score bdi_pre --repeats 2 --jobs 1 --out study",
        "export study --jobs 1 --out m.zip",
        "predict m.zip 1.csv --out p.csv",
        "validate m.zip 1.csv --out v",
    ):
        main(command.split())
    assert f"Scored {pd.read_csv('p.csv')['predicted'].count()} of" in capsys.readouterr().out
    assert bw.Results("v").headline["r2"] > 0.3
