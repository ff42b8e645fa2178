"""Studies of scores, follow-ups and several groups, against scikit-learn and planted truths."""

import threading
import tomllib

import numpy as np
import pandas as pd
import pytest
from cohorts import results
from distributed import Client
from score_honesty import cell
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVR, LinearSVC

import beepwise as bw
from beepwise.api.studies import study_of
from beepwise.events import Listener
from beepwise.outcomes.score.outcome import Score
from beepwise.plans.file import load_plan
from beepwise.results.summary import StudySummary
from beepwise.simulation.diaries import Scenario, simulate_diary
from beepwise.study.study import Round
from beepwise.validation.intervals import Sample
from beepwise.validation.predictions import Predictions

QUIET = {"jobs": 1, "quiet": True}
GROUPS = ["control", "relative", "patient"]
QUICK = {"headline": "default", "repeats": 2, "rankings": "none"}
OPTIONS = {
    "score": {"outcome": "score", "kind": "score"},
    "follow-up": {"outcome": "score", "kind": "score", "baseline_score": "score_before"},
    "groups": {"groups": GROUPS},
}


def table_of(design, people=90, days=2, effect=3, **more):
    return simulate_diary(
        people, days, effect=effect, kind="groups" if design == "groups" else "score", **more
    )


def analysed(table, plan=QUICK, **columns):
    return StudySummary.model_validate(results(study_of(table, load_plan(plan), columns, Listener()))[1])


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    table = table_of("score", 150, sites=3)
    options = {"covariates": "age,sex", "site": "site", "permutations": 20, "repeats": 2, "outcome": "score"}
    return table, bw.run(table, out=tmp_path_factory.mktemp("score"), **options, **QUIET)


@pytest.fixture(scope="module")
def grouped(tmp_path_factory):
    table, folder = table_of("groups", 150), tmp_path_factory.mktemp("groups")
    return bw.run(table, groups=GROUPS, ordered=True, repeats=2, out=folder, **QUIET)


def test_a_scores_metrics_are_scikit_learns(scored):
    _, found = scored
    oracles = {
        "r2": metrics.r2_score,
        "mae": metrics.mean_absolute_error,
        "rmse": metrics.root_mean_squared_error,
        "r": lambda observed, predicted: observed.corr(predicted),
    }
    board = found.leaderboard.set_index("pipeline")
    assert "paper-best" not in board.index and len(board) == 6
    for pipeline, rows in found.predictions.groupby("pipeline"):
        for name, oracle in oracles.items():
            expected = np.mean(
                [oracle(each["observed"], each["predicted"]) for _, each in rows.groupby("repeat")]
            )
            low, value, high = board.loc[pipeline, [f"{name}_low", name, f"{name}_high"]]
            assert value == pytest.approx(expected) and low < value < high


def test_a_score_gets_every_check(scored):
    table, found = scored
    summary = found.summary
    assert [row["step"] for row in summary["ladder"]] == ["covariates", "levels", "spread", "dynamics"]
    assert summary["answers"]["diaries_tell"] and summary["answers"]["holds_within_sites"]
    assert summary["permutation_test"]["p_value"] == pytest.approx(1 / 21)
    assert (
        max(summary["permutation_test"]["shuffled_r2s"]) < 0.15 < summary["permutation_test"]["observed_r2"]
    )

    people = table.groupby(table["person"].astype(str))[["site", "sex"]].first()
    rows = found.predictions.query("pipeline == 'default'").join(people, on="person")
    line = np.polyfit(rows["predicted"], rows["observed"], 1)
    assert summary["score_calibration"]["slope"] == pytest.approx(line[0])
    assert min(each["people"] for each in summary["score_calibration"]["curve"]) >= 15
    both = rows[["observed", "predicted"]]
    within = both - both.groupby([rows["repeat"], rows["site"]]).transform("mean")
    assert summary["sites"]["within_site_r2"] == pytest.approx(
        metrics.r2_score(within["observed"], within["predicted"])
    )
    women = rows.query("sex == 'female'")
    [row] = (each for each in summary["subgroups"] if each["group"] == "female")
    assert row["r2"] == pytest.approx(metrics.r2_score(women["observed"], women["predicted"]))
    assert row["error"] == pytest.approx((women["predicted"] - women["observed"]).mean())


def test_the_metrics_of_groups_are_scikit_learns(grouped):
    rows = grouped.predictions.query("pipeline == 'default'")
    labels = sorted(GROUPS)
    columns = [f"probability_{label}" for label in labels]
    assert rows[columns].sum(axis=1).to_numpy() == pytest.approx(1)

    def by_fold(rows, auc):
        return np.mean([auc(each) for _, each in rows.groupby(["repeat", "fold"])])

    ovo = by_fold(
        rows, lambda each: metrics.roc_auc_score(each["observed"], each[columns], multi_class="ovo")
    )
    pairs = pd.read_csv(grouped.folder.root / "tables/pairs.csv")
    assert grouped.headline["auc"] == pytest.approx(ovo) == pairs["auc"].mean()
    ends = rows.query("observed != 'relative'")
    assert pairs.set_index(["first", "second"])["auc"]["control", "patient"] == pytest.approx(
        np.mean(
            [
                by_fold(
                    ends,
                    lambda each, own=own: metrics.roc_auc_score(
                        each["observed"] == own, each[f"probability_{own}"]
                    ),
                )
                for own in ("control", "patient")
            ]
        )
    )
    assert grouped.headline["balanced_accuracy"] == pytest.approx(
        metrics.balanced_accuracy_score(rows["observed"], rows["predicted"])
    )
    confusion = metrics.confusion_matrix(rows["observed"], rows["predicted"], labels=GROUPS, normalize="true")
    assert np.array([list(row["called"].values()) for row in grouped.summary["confusion"]]) == pytest.approx(
        confusion
    )


def test_only_the_true_order_is_confirmed(grouped):
    assert grouped.summary["answers"]["groups_in_order"]
    wrong = analysed(table_of("groups", 150), groups="control,patient,relative", ordered=True)
    assert wrong.group_order.verdict == "out of order" and not wrong.answers.groups_in_order


def test_a_group_that_differs_in_another_way_is_not_put_in_between():
    table = table_of("groups", 180, effect=0)
    table["cheerful"] = table_of("groups", 180, effect=0, seed=1)["cheerful"]
    table["down"] += 3 * (table["status"] == "patient")
    table["cheerful"] += 3 * (table["status"] == "relative")
    found = analysed(table, groups=GROUPS, ordered=True, items="down,cheerful", scale="0:12")
    assert min(pair.auc.low for pair in found.pairs) > 0.7
    assert not found.answers.groups_in_order


def test_a_site_that_sets_both_ratings_and_scores_is_found_out():
    scenario = Scenario(site_shift=1.0, site_case_mix=6, skewed=False)
    found = analysed(
        table_of("score", 200, sites=4, effect=0, scenario=scenario), outcome="score", site="site"
    )
    assert found.headline.main.low > 0.1
    assert found.sites.verdict == "site explains it" and not found.answers.holds_within_sites


@pytest.mark.parametrize("signal", ["level", "dynamics"])
def test_dynamics_add_to_a_score_only_where_they_carry_it(signal):
    table = table_of("score", 200, days=6, signal=signal, scenario=Scenario(skewed=False))
    found = analysed(table, QUICK | {"dynamics": True}, outcome="score")
    assert found.answers.diaries_tell
    assert found.answers.dynamics_add == found.answers.order_matters == (signal == "dynamics")


@pytest.mark.parametrize("curve", [0, 0.03])
@pytest.mark.parametrize("kind", ["score", "two-groups"])
def test_a_diary_that_only_echoes_the_baseline_gets_no_credit(kind, curve):
    table = table_of("score", 240, scenario=Scenario(skewed=False)).rename(columns={"score": "before"})
    noise = np.random.default_rng(0).normal(0, 8, 241)[table["person"]]
    after = table["before"] + curve * (table["before"] - 50) ** 2 + noise
    outcome = {"case": 1} if kind == "two-groups" else {}
    table["after"] = (after > 55).astype(int) if outcome else after
    found = analysed(table, QUICK | {"permutations": 20}, outcome="after", baseline_score="before", **outcome)
    metric = found.metrics[0]
    assert metric.beats_chance(found.beyond_covariates.diaries_alone) and metric.beats_chance(
        found.headline.main
    )
    assert not found.answers.diaries_tell and found.permutation_test.p_value > 0.05
    assert found.beyond_covariates.gain.value > -0.02 - curve


def test_a_diary_that_knows_more_than_the_baseline_gets_credit():
    found = analysed(table_of("score", 200), QUICK | {"permutations": 20}, **OPTIONS["follow-up"])
    assert found.answers.diaries_tell and found.permutation_test.p_value < 0.05


@pytest.mark.parametrize("design", ["scores", "follow-ups", "groups"])
def test_without_signal_a_yes_is_rare_and_intervals_hold(design, monkeypatch):
    monkeypatch.setattr("cohorts.FRESH_PEOPLE", 2000)
    found = cell(design, 60, 0.0, skewed=design != "groups", cohorts=12, jobs=1).mean()
    assert found["yes"] < 10
    assert found["mean AUC" if design == "groups" else "R²"] > 80


def test_a_left_out_group_lies_where_it_was_planted(tmp_path):
    table, columns = table_of("groups", 150), {"case": "patient", "control": "control"}
    table["family"] = table["person"] // 3
    found = bw.run(
        table, plan=QUICK, also_score="relative", family="family", out=tmp_path, **columns, **QUIET
    )
    [place] = found.record.other_groups
    assert place.people == 50 and place.above_controls.low > 0.5 and place.below_cases.low > 0.5
    assert found.record.headline.main == analysed(table, family="family", **columns).headline.main

    others = pd.read_parquet(found.folder.other_groups)
    assert others["probability"].mean() == pytest.approx(place.probability.value)
    everyone = pd.concat([others, found.predictions])
    assert everyone.groupby(["repeat", everyone["person"].astype(int) // 3])["fold"].nunique().max() == 1


def test_a_copy_of_a_person_in_another_group_gets_that_persons_score(tmp_path):
    table = simulate_diary(60, 2, effect=2).assign(family=lambda each: each["person"])
    copies = table.query("person <= 12").assign(person=lambda each: each["person"] + 100, status="twin")
    options = {"case": "patient", "control": "control", "also_score": "twin", "family": "family"}
    found = bw.run(
        pd.concat([table, copies]), plan=QUICK, covariates="age,sex", out=tmp_path, **options, **QUIET
    )
    twins = pd.read_parquet(found.folder.other_groups)["probability"]
    originals = found.predictions[found.predictions["person"].astype(int) <= 12]["probability"]
    assert twins.tolist() == pytest.approx(originals.tolist())


@pytest.mark.parametrize(
    ("design", "own"),
    [
        ("score", {"regressors": {"mine": SVR()}}),
        ("follow-up", {"regressors": {"mine": SVR()}}),
        ("groups", {"classifiers": {"mine": LinearSVC(dual=False)}}),
    ],
)
def test_plans_take_a_ridge_a_forest_and_any_estimator(design, own):
    plan = {
        "repeats": 1,
        "inner_folds": 3,
        "grid": [
            {"tables": ["base-v2", "default"], "filters": ["corr0.9"], "models": ["ridge", "forest", "mine"]}
        ],
        "settings": {"forest": {"trees": 30}, "mine": {"C": [0.1, 10]}},
    }
    found = bw.run(table_of(design), plan=plan, **OPTIONS[design], **own, **QUIET)
    metric = found.record.metrics[0]
    assert found.headline["pipeline"] == "nested-choice" and not found.summary["failures"]
    assert (found.leaderboard[metric.name] > metric.chance + 0.1).all() and len(found.leaderboard) == 7
    assert f"adjusted_{metric.name}" in found.summary["design_choices"][0]


@pytest.mark.parametrize("design", ["score", "groups"])
@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"plan": "paper-best"}, "two groups only"),
        ({"plan": "paper"}, "two groups only"),
        ({"plan": {"headline": "default/lvq/ridge"}}, "two groups only"),
        ({"prevalence": 0.1}, "share of cases"),
        (
            {"plan": QUICK | {"settings": {"blend": {"trees": 5}}}},
            'no setting of the regression blend "trees"',
        ),
    ],
)
def test_what_is_for_two_groups_says_so(design, options, words):
    with pytest.raises(bw.BeepwiseError, match=words):
        bw.run(table_of(design), **OPTIONS[design], **options, **QUIET)


def test_an_estimator_of_the_wrong_kind_is_refused():
    with pytest.raises(bw.BeepwiseError, match="is no regressor"):
        bw.run(table_of("score"), outcome="score", classifiers={"mine": LogisticRegression()})
    with pytest.raises(bw.BeepwiseError, match="is no classifier"):
        bw.run(simulate_diary(40), regressors={"mine": SVR()})


def test_the_printed_standard_plan_is_the_standard_plan_for_a_score_too():
    printed, built_in = (
        study_of(table_of("score"), load_plan(plan), OPTIONS["score"], Listener()).plan
        for plan in (tomllib.loads(bw.plan()), "standard")
    )
    assert (printed.all_pipelines, printed.full_settings()) == (
        built_in.all_pipelines,
        built_in.full_settings(),
    )


def test_too_few_people_are_refused_by_name():
    table = table_of("groups")
    table.loc[table["person"] <= 7, "status"] = "sibling"
    with pytest.raises(bw.BeepwiseError, match='"sibling" has 7') as refused:
        bw.run(table, groups=[*GROUPS, "sibling"])
    assert refused.value.problem.fixes[0].value == ",".join(GROUPS)
    with pytest.raises(bw.BeepwiseError, match="Too few people: 19"):
        bw.run(table_of("score", 19), outcome="score", kind="score")


@pytest.mark.parametrize("design", OPTIONS)
def test_cancelling_resuming_repeating_and_dask_give_the_same(design, tmp_path):
    table, stop = table_of(design, 45, scenario=Scenario(skewed=False)), threading.Event()
    options = {"plan": QUICK, "quiet": True, **OPTIONS[design]}
    whole = bw.run(table, jobs=1, **options)

    def stop_midway(event):
        if getattr(event, "done", 0) >= 3:
            stop.set()

    with pytest.raises(bw.Cancelled):
        bw.run(table, out=tmp_path / "cut", jobs=1, on_event=stop_midway, cancel=stop, **options)
    others = [bw.run(table, out=tmp_path / "cut", jobs=1, **options), bw.run(whole.folder.settings, **QUIET)]
    with Client(processes=False, n_workers=1, threads_per_worker=1, dashboard_address=None) as client:
        others.append(bw.run(table, scheduler=client, **options))
    for other in others:
        pd.testing.assert_frame_equal(other.predictions, whole.predictions)
        assert other.headline == whole.headline


@pytest.mark.parametrize("design", OPTIONS)
def test_shortening_keeps_the_item_that_carries_the_signal(design):
    table = table_of(design, 150, beeps=4, effect=5, scenario=Scenario(signal_items=("down",), skewed=False))
    found = bw.shorten(table, items="down,cheerful,relaxed", loss=0.1, repeats=1, **OPTIONS[design], **QUIET)
    assert found.summary["recommended"]["is_shorter"] and found.summary["recommended"]["items"][0] == "down"


def test_a_permutation_moves_the_baseline_with_the_score():
    study = study_of(table_of("score"), load_plan(QUICK), OPTIONS["follow-up"], Listener())
    real, shuffled = study.outcome, study.split(Round(0, permutation=1)).outcome
    assert (real.values != shuffled.values).any()
    assert sorted(zip(real.values, real.baseline, strict=True)) == sorted(
        zip(shuffled.values, shuffled.baseline, strict=True)
    )


def test_no_bin_or_subgroup_tells_the_score_of_its_one_unusual_person():
    observed = np.append(np.zeros(40), np.arange(1.0, 21))
    observed[3] = 17.25
    predicted = np.arange(60.0)[None]
    outcome, predictions = (
        Score(observed, Sample(60)),
        Predictions(predicted, predicted, np.zeros((1, 60), int)),
    )
    [only] = outcome.assess(predictions, None).score_calibration.curve
    assert only.people == 60
    assert not any(each.is_known for each in outcome.in_subgroup(predictions, np.arange(60) < 30).values())


def test_copies_within_families_do_not_narrow_an_interval():
    rng = np.random.default_rng(0)
    observed = rng.normal(size=80)
    predicted = 0.5 * observed + rng.normal(0, 0.5, 80)

    def width(copies):
        scores = np.repeat(predicted, copies)
        outcome = Score(np.repeat(observed, copies), Sample(80 * copies, np.repeat(np.arange(80), copies)))
        found = outcome.accumulated(Predictions.of_one_repeat(scores, np.zeros(len(scores), int))).estimate()
        return found.high - found.low

    assert width(3) == pytest.approx(width(1))


def test_the_folds_means_are_no_sign_of_a_negative_correlation():
    observed, folds = np.random.default_rng(0).exponential(size=60) ** 3, np.arange(60) % 5
    others_mean = np.array([observed[folds != fold].mean() for fold in folds])
    found = (
        Score(observed, Sample(60))
        .accumulated(Predictions.of_one_repeat(others_mean, folds))
        .estimates()["r"]
    )
    assert found.value < -0.2 and found.high > 0


@pytest.mark.parametrize("kind", ["score", "two-groups"])
def test_thinning_writes_nobodys_outcome_into_their_diary(kind):
    """Compliance follows the baseline alone, so given that, no diary says anything of the outcome."""
    rng, table = np.random.default_rng(0), simulate_diary(400, 4, effect=0).drop(columns="status")
    before, change = rng.normal(size=(2, 401))
    after = before + change if kind == "score" else (before + change > 0).astype(int)
    table = table.assign(before=before[table["person"]], after=after[table["person"]])
    table = table[rng.random(len(table)) < (0.55 - 0.25 * table["before"]).clip(0.2, 0.98)]
    columns = {"outcome": "after", "baseline_score": "before"} | ({} if kind == "score" else {"case": 1})
    study = study_of(table, load_plan(QUICK), columns, Listener())
    answers = np.diff(study.diary.starts)
    assert answers.max() == study.common_protocol.most_answers < np.diff(study.as_read.starts).max()
    baseline, values = study.outcome.baseline, study.outcome.values.astype(float)
    left = [each - np.polyval(np.polyfit(baseline, each, 3), baseline) for each in (answers, values)]
    assert abs(np.corrcoef(left)[0, 1]) < 0.12


def test_a_floor_and_a_ceiling_in_the_baselines_effect_are_not_credited_to_the_diary():
    rng, table = np.random.default_rng(0), simulate_diary(400, 2, effect=0)
    before, change = rng.normal(size=(2, 401))[:, table["person"]]
    effect = before.clip(-0.7, 0.7)
    table = table.assign(
        before=before, after=effect + 0.4 * change, down=effect + rng.normal(size=len(table))
    )
    found = analysed(table, items="down", outcome="after", baseline_score="before")
    assert found.beyond_covariates.diaries_alone.low > 0.4 and found.beyond_covariates.gain.value < 0.01


@pytest.mark.parametrize("column", ["score", "score_before"])
def test_one_mistyped_score_is_asked_about(column):
    table = table_of("score", 150)
    table.loc[table["person"] == 7, column] = 112
    with pytest.raises(bw.BeepwiseError, match=f'"{column}" is 112, apart'):
        bw.read(table, **OPTIONS["follow-up"])
    concerns = bw.check(table, scale=f"{column}=0:200", **OPTIONS["follow-up"]).concerns
    assert any(f'variance of "{column}"' in each for each in concerns)
