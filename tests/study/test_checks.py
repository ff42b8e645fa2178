import numpy as np
import pandas as pd
import pytest
from cohorts import results
from sklearn.metrics import roc_auc_score

import beepwise as bw
from beepwise.diary.shuffles import shuffled_in_time
from beepwise.plans.file import load_plan
from beepwise.plans.fitting import plan_for
from beepwise.study.fold_cache import FoldCache
from beepwise.study.study import Round, Study
from beepwise.validation.shuffles import shuffled_labels

RIDGE = {"headline": "baseline-mean-sd", "repeats": 2, "rankings": "none"}


@pytest.fixture(scope="module")
def table():
    table = bw.simulate(people=120, days=3, sites=3, effect=2.5)
    return table.assign(family=table["person"] // 2)


@pytest.fixture(scope="module")
def standard(table, tmp_path_factory):
    options = {"covariates": "age,sex", "site": "site", "family": "family", "repeats": 2, "prevalence": 0.03}
    return bw.run(table, out=tmp_path_factory.mktemp("standard"), jobs=1, quiet=True, **options)


def study_of(table, plan=RIDGE, **columns):
    diary = bw.read(table, days="all", **columns)
    return Study(diary, plan_for(diary, load_plan(plan)))


def test_standard_runs_every_pipeline_on_the_same_folds(standard):
    baselines = {f"baseline-{name}" for name in ("mean-sd", "covariates", "compliance", "multilevel", "site")}
    assert set(standard.leaderboard["pipeline"]) == {"default", "paper-best", *baselines}
    assert standard.headline["pipeline"] == "default"
    assert (standard.predictions.groupby(["repeat", "person"])["fold"].nunique() == 1).all()
    for metric in ("auc", "sensitivity", "specificity", "accuracy", "kappa"):
        assert standard.leaderboard.eval(f"{metric}_low <= {metric} <= {metric}_high").all()
    assert standard.leaderboard.set_index("pipeline")["left_out_site_auc"]["default"] > 0.7


def test_baselines_with_nothing_to_work_on_are_left_out(table):
    names = [pipeline.name for pipeline in study_of(table, "standard").plan.all_pipelines]
    assert names == [
        "default",
        "paper-best",
        "baseline-mean-sd",
        "baseline-multilevel",
        "baseline-compliance",
    ]


def test_within_site_and_subgroup_aucs_weigh_folds_alike(standard, table):
    people = table.groupby(table["person"].astype(str))[["site", "sex"]].first()
    predictions = standard.predictions.query("pipeline == 'default'").join(people, on="person")

    def pairs(is_case):
        return is_case.sum() * (~is_case).sum()

    in_fold = predictions.groupby(["repeat", "fold"])["is_case"].apply(pairs)

    def by_pairs(rows, keys):
        cells = [cell for _, cell in rows.groupby(keys) if cell["is_case"].nunique() == 2]
        weights = [
            pairs(cell["is_case"]) / in_fold[tuple(cell[["repeat", "fold"]].iloc[0])] for cell in cells
        ]
        return np.average(
            [roc_auc_score(cell["is_case"], cell["probability"]) for cell in cells], weights=weights
        )

    assert standard.headline["within_site_auc"] == pytest.approx(
        by_pairs(predictions, ["repeat", "fold", "site"])
    )
    subgroups = pd.DataFrame(standard.summary["subgroups"]).set_index("group")
    assert subgroups["auc"]["male"] == pytest.approx(
        by_pairs(predictions.query("sex == 'male'"), ["repeat", "fold"])
    )
    assert list(subgroups["by"]) == ["answered", "age", "age", "age", "sex", "sex"]


@pytest.mark.parametrize(
    "round", [Round(0), Round(1, within=2), Round(0, by_site=True), Round(0, permutation=3)]
)
def test_relatives_never_straddle_a_fold(table, round):
    study = study_of(table, site="site", family="family")
    cache, held_out = FoldCache.without_fold(study, round, 1)
    assert not set(study.family[cache.training]) & set(study.family[held_out])
    assert (pd.Series(cache.inner_folds).groupby(study.family[cache.training]).nunique() == 1).all()


def test_the_choice_never_sees_the_outer_fold(table):
    study = study_of(table)
    assert ((study.split(Round(0, within=3)).folds == -1) == (study.split(Round(0)).folds == 3)).all()


def test_shuffled_labels_stay_within_sites_and_move_by_family():
    rng = np.random.default_rng(0)
    family = np.repeat(np.arange(60), rng.integers(1, 4, 60))
    site, is_case = family % 3, (rng.random(60) < 0.2 + 0.3 * (np.arange(60) % 3))[family]
    shuffled = shuffled_labels(is_case, rng, site, family)
    assert (shuffled != is_case).any()
    assert (np.bincount(site, shuffled) == np.bincount(site, is_case)).all()
    assert (pd.Series(shuffled).groupby(family).nunique() == 1).all()


def test_shuffling_beeps_keeps_each_persons_answers_and_gaps(table):
    diary = bw.read(table)
    shuffled = shuffled_in_time(diary, np.random.default_rng(0))
    pd.testing.assert_frame_equal(bw.aggregate(shuffled, series="base"), bw.aggregate(diary, series="base"))
    assert not bw.aggregate(shuffled, rule="mssd").equals(bw.aggregate(diary, rule="mssd"))


@pytest.mark.parametrize(
    "plan", [RIDGE, RIDGE | {"pipelines": ["baseline-compliance"], "nested_choice": True}]
)
def test_the_permutation_test(table, plan):
    test = results(study_of(table, plan | {"permutations": 19, "inner_folds": 2}))[1]["permutation_test"]
    assert test["p_value"] == 1 / 20
    assert np.mean(test["shuffled_aucs"]) == pytest.approx(0.5, abs=0.06)


def test_sites_of_one_class_give_no_within_site_auc(table):
    sites = results(study_of(table.assign(site=table["status"] + table["site"]), site="site"))[1]["sites"]
    assert sites["verdict"] == "site decides the class"
    assert all((site["sensitivity"] is None) != (site["specificity"] is None) for site in sites["by_site"])


def test_a_site_that_holds_every_case_is_a_recorded_failure(table):
    summary = results(study_of(table.assign(site=table["status"]), site="site"))[1]
    assert len(summary["failures"]) == 2
    assert "too few" in summary["failures"][0]["reason"]


def test_a_check_never_wins_the_nested_choice(table):
    plan = RIDGE | {"pipelines": ["baseline-site", "baseline-multilevel"], "nested_choice": True}
    summary = results(study_of(table.assign(site=table["status"] + table["site"]), plan, site="site"))[1]
    assert "baseline-site" not in summary["details"]["nested-choice"]["settings"]


def test_a_name_that_few_people_share_is_not_shared(table, tmp_path):
    rare = table["person"] <= 2
    table = table.assign(
        site=table["site"].mask(rare, "lighthouse"), sex=table["sex"].mask(rare, "astronaut")
    )
    plan = RIDGE | {"pipelines": ["baseline-site", "baseline-covariates"]}
    found = bw.run(table, site="site", covariates="sex", plan=plan, out=tmp_path, repeats=np.int64(1), jobs=1)
    assert [site["site"] for site in found.summary["sites"]["by_site"]] == ["site1", "site2", "site3"]
    assert "lighthouse" not in str(found.summary)
    assert "astronaut" not in str(found.summary)
    assert bw.run(found.folder.settings, out=tmp_path, jobs=1).leaderboard.equals(found.leaderboard)
