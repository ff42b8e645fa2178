"""A yes must come from the diaries themselves, and a yes to dynamics from one beep to the next."""

import numpy as np
import pandas as pd
import pytest
import verdicts
from cohorts import results

import beepwise as bw
from beepwise.cli.wording import FLAGS
from beepwise.diary.common_protocol import on_common_protocol
from beepwise.diary.shuffles import shuffled_within_days
from beepwise.plans.file import load_plan
from beepwise.plans.fitting import plan_for
from beepwise.reporting.report import summary_text
from beepwise.results.answers import answers_of
from beepwise.results.summary import StudySummary
from beepwise.study.study import Study

ITEMS = list("abcd")
PLAN = {"headline": "default", "repeats": 2, "inner_folds": 3, "rankings": "none"}


def cohort(mood=None, *, people=100, days=6, beeps=8, seed=0):
    """Four items follow one mood, which is noise. For cases, half its variance comes from `mood(day, beep, rng)`."""
    rng = np.random.default_rng(seed)
    person, day, beep = np.indices((people, days, beeps)).reshape(3, -1)
    course, is_case = rng.normal(size=len(person)), person % 2 == 1
    if mood:
        own = mood(day, beep, rng)
        course = np.where(is_case, (course + (own - own.mean()) / own.std()) / np.sqrt(2), course)
    ratings = (
        4 + course[:, None] + rng.normal(0, 0.5, (people, 4))[person] + rng.normal(0, 0.7, (len(person), 4))
    )
    table = pd.DataFrame(ratings.round().clip(1, 7), columns=ITEMS)
    return table.assign(
        person=person, day=day + 1, beep=beep + 1, status=np.where(is_case, "patient", "control")
    )


def summary_of(table, plan=None, **columns):
    diary = bw.read(table, items=ITEMS, days="all", **columns)
    return results(Study.of(diary, plan_for(diary, load_plan(PLAN | (plan or {})))))[1]


def first_screen(summary):
    return " ".join(summary_text(StudySummary(**summary), FLAGS).split())


def carrying_over(day, beep, rng):
    return np.convolve(rng.normal(size=len(day) + 1), [1, 1], "valid")


SLOW = {
    "drift": lambda day, beep, rng: day,
    "first day": lambda day, beep, rng: day == 0,
    "time of day": lambda day, beep, rng: beep,
    "midday peak": lambda day, beep, rng: (beep - 3.5) ** 2,
    "both": lambda day, beep, rng: day + beep,
    "good and bad days": lambda day, beep, rng: rng.normal(size=len(day) // 8).repeat(8),
}


@pytest.mark.parametrize("name", SLOW)
def test_slow_changes_are_order_but_no_dynamics(name):
    summary = summary_of(cohort(SLOW[name]), {"dynamics": True, "ladder": False})
    assert summary["answers"] == {"diaries_tell": True, "order_matters": True, "dynamics_add": False}
    assert summary["dynamics"]["verdict"] == "not shown"


@pytest.mark.parametrize("shape", [{}, {"days": 49, "beeps": 1}])
def test_carryover_is_dynamics_and_the_ladder_says_so(shape):
    summary = summary_of(cohort(carrying_over, people=160, **shape), {"dynamics": True})
    assert summary["answers"]["dynamics_add"]
    assert [step["step"] for step in summary["ladder"] if step["gain_low"] > 0] == ["dynamics"]
    assert summary["ladder"][-1]["value"] == summary["headline"]["auc"]


def test_two_beeps_a_day_never_show_dynamics():
    summary = summary_of(cohort(SLOW["drift"], days=20, beeps=2), {"dynamics": True, "ladder": False})
    summary["dynamics"] |= {"difference": 0.02, "difference_low": 0.01, "difference_high": 0.03}
    answers = answers_of(StudySummary(**summary))
    assert answers.order_matters and not answers.dynamics_add


def test_copied_answers_are_no_dynamics_and_are_named():
    table = cohort()
    copied = (
        (table["status"] == "patient")
        & (table["beep"] > 1)
        & (np.random.default_rng(1).random(len(table)) < 0.3)
    )
    table[ITEMS] = table[ITEMS].mask(copied).ffill()
    summary = summary_of(table, {"dynamics": True, "ladder": False})
    assert summary["answers"]["order_matters"] and not summary["answers"]["dynamics_add"]
    assert summary["audit"]["by_group"][1]["copied"] == pytest.approx(0.3, abs=0.03)
    assert "repeat every answer" in first_screen(summary)


def test_the_second_shuffle_keeps_each_days_mean():
    table = cohort(SLOW["both"]).sample(frac=0.8, random_state=0)
    diary = bw.read(
        table.assign(**{item: table[item] + index / 10 for index, item in enumerate(ITEMS)}), items=ITEMS[:2]
    )
    before, after = (
        pd.DataFrame(each.ratings).groupby([each.person, each.day]).mean()
        for each in (diary, shuffled_within_days(diary, np.random.default_rng(0)))
    )
    pd.testing.assert_frame_equal(before, after)


@pytest.mark.parametrize("effect", ["older", "at both ends"])
def test_the_diaries_get_no_credit_for_age(effect):
    table, draws = cohort(), np.random.default_rng(0).normal(size=100)
    is_case, own = table["status"] == "patient", draws[table["person"]]
    age = (
        40 + 15 * is_case + 8 * own
        if effect == "older"
        else 50 + np.where(is_case, 20 * np.sign(own), 0) + 4 * own
    )
    summary = summary_of(table.assign(age=age.round()), covariates="age")
    assert summary["headline"]["auc_low"] > 0.5 and not summary["answers"]["diaries_tell"]
    assert [step["step"] for step in summary["ladder"]] == ["covariates", "levels", "spread", "dynamics"]
    assert "Do the diaries add to age? Not shown" in first_screen(summary)


def test_a_nested_choice_gets_no_credit_for_a_curved_effect_of_age():
    table, draws = cohort(days=2), np.random.default_rng(0).normal(size=100)
    own = draws[table["person"]]
    age = 50 + np.where(table["status"] == "patient", 20 * np.sign(own), 0) + 4 * own
    plan = {"headline": "baseline-mean-sd", "pipelines": ["default"], "nested_choice": True, "repeats": 1}
    summary = summary_of(table.assign(age=age.round()), plan | {"outer_folds": 3}, covariates="age")
    assert summary["headline"]["auc_low"] > 0.5 and not summary["answers"]["diaries_tell"]
    assert [step["step"] for step in summary["ladder"]] == ["covariates", "diaries"]


def test_what_the_diaries_add_to_age_is_found_and_paired():
    table = cohort()
    is_case = table["status"] == "patient"
    table = table.assign(
        a=table["a"] + is_case, age=np.round(40 + 5 * is_case + 10 * np.sin(table["person"] * 1.7))
    )
    summary = summary_of(table, {"pipelines": ["baseline-mean-sd"]}, covariates="age")
    beyond, alone = summary["beyond_covariates"], summary_of(table)["headline"]
    assert summary["answers"]["diaries_tell"]
    assert beyond["gain"] == pytest.approx(summary["headline"]["auc"] - summary["ladder"][0]["value"])
    assert beyond["diaries_alone"] == pytest.approx(alone["auc"])
    assert "item means and SDs plus covariates" in first_screen(summary)


@pytest.mark.parametrize("signal", [0, 1])
def test_with_covariates_only_the_diaries_own_gain_holds_within_sites(signal, tmp_path):
    def study(seed):
        table = cohort(people=500, days=2, beeps=4, seed=seed)
        is_case, own = table["status"] == "patient", np.random.default_rng(seed + 9).normal(size=500)
        site = table["person"] % 10 < np.where(is_case, 8, 2)
        table[ITEMS] = table[ITEMS].add(2 * site + signal * is_case, axis=0)
        age = np.round(40 + 8 * is_case + 8 * own[table["person"]])
        return table.assign(site=site, age=age, person=f"{seed}-" + table["person"].astype(str))

    quiet, columns = {"jobs": 1, "quiet": True}, {"items": ITEMS, "site": "site", "covariates": "age"}
    found = bw.run(study(0), plan=PLAN | {"ladder": False}, out=tmp_path / "run", **columns, **quiet)
    model = bw.export(found, out=tmp_path / "model.zip", **quiet)
    for summary in (found.summary, bw.validate(model, study(1), site="site", out=tmp_path / "new").summary):
        assert summary["headline"]["within_site_auc_low"] > 0.5
        assert summary["answers"] == {"diaries_tell": True, "holds_within_sites": bool(signal)}


def sparser(table, how, among):
    if how == "beeps":
        return table.assign(beep=table["beep"].mask(among, table["beep"] // 2))[
            ~among | (table["beep"] % 2 == 0)
        ]
    kept = {
        "odd beeps": table["beep"] % 2 == 1,
        "days": table["day"] <= 3,
        "compliance": np.random.default_rng(99).random(len(table)) < 0.55,
    }
    return table[~among | kept[how]]


@pytest.mark.parametrize(
    ("how", "part"),
    [("beeps", "beeps_per_day"), ("odd beeps", "answers"), ("days", "days"), ("compliance", "answers")],
)
def test_a_different_protocol_is_no_finding(how, part):
    table = cohort(days=8)
    table = sparser(table, how, table["status"] == "patient")
    plan = {"headline": "acc-v1/ridge", "pipelines": ["baseline-compliance"], "ladder": False}
    assert summary_of(table, plan | {"common_protocol": False})["answers"]["diaries_tell"]
    summary = summary_of(table, plan)
    assert not summary["answers"]["diaries_tell"]
    assert set(summary["common_protocol"]) - {"most_answers"} == {part, "kept"}
    assert summary["audit"]["answered_beeps"] == len(table)
    assert "They were therefore compared" in first_screen(summary)


@pytest.mark.parametrize("skipped", [0.7, 1])
def test_an_item_that_one_group_was_asked_less_is_no_finding(skipped):
    table = cohort(beeps=4)
    is_gap = (table["status"] == "patient") & (np.random.default_rng(0).random(len(table)) < skipped)
    table = table.assign(a=table["a"].mask(is_gap), b=table["b"].mask(is_gap))
    assert summary_of(table, {"ladder": False, "common_protocol": False})["answers"]["diaries_tell"]
    summary = summary_of(table, {"ladder": False})
    assert not summary["answers"]["diaries_tell"]
    assert summary["common_protocol"] == {"items": ["a", "b"], "kept": 1}
    assert 'answers to "a", "b" thinned' in first_screen(summary)


@pytest.mark.parametrize(("beeps", "words"), [(1, "shuffled within weeks"), (2, "With two beeps a day")])
def test_the_second_shuffle_is_described_on_the_common_schedule(beeps, words):
    table = cohort(people=40, days=14, beeps=4)
    table = table[(table["status"] == "control") | (table["beep"] <= beeps)]
    assert words in first_screen(summary_of(table, {"dynamics": True, "ladder": False}))


def test_sites_with_their_own_protocol_and_mix_are_put_on_a_common_one():
    table = cohort(days=8)
    at_first = table["person"] % 10 < np.where(table["status"] == "patient", 6, 4)
    diary = bw.read(sparser(table.assign(site=at_first), "days", at_first), items=ITEMS, site="site")
    compared, protocol = on_common_protocol(diary)
    assert (protocol.days, compared.day.max(), len(compared)) == (3, 3, 100)


@pytest.mark.parametrize("seed", range(10))
def test_groups_that_were_asked_alike_lose_nothing(seed):
    diary = bw.read(bw.simulate(people=80, days=4, sites=2, seed=seed), site="site")
    assert on_common_protocol(diary) == (diary, None)


def test_a_folder_of_the_first_release_never_says_that_dynamics_add():
    summary = summary_of(cohort(SLOW["drift"]), {"dynamics": True, "ladder": False})
    old = {key: value for key, value in summary.items() if key not in ("order", "answers", "ladder")}
    text = first_screen(old | {"dynamics": summary["order"] | {"verdict": "dynamics add"}})
    assert "order of the answers matter? Yes" in text and "dynamics add" not in text


@pytest.mark.parametrize("difference", ["age", "drift", "copying", "fewer_beeps", "level", "autocorrelation"])
def test_planted_differences_in_real_diaries(real_data, difference):
    answers = [verdicts.summary_of(difference, seed, repeats=2, inner_folds=3)["answers"] for seed in (0, 2)]
    is_true = any(difference in names for names in verdicts.TRUE_YES.values())
    assert [each[verdicts.QUESTIONS[difference]] for each in answers] == [is_true] * 2


def test_a_plan_without_a_ladder_still_tries_the_covariates_alone():
    table = cohort(people=60, days=2)
    table = table.assign(
        age=40 + 15 * (table["status"] == "patient") + table["person"] % 19, site=table["person"] % 3
    )
    plan = {"headline": "baseline-mean-sd", "repeats": 12, "ladder": False}
    summary = summary_of(table, plan, covariates="age", site="site")
    assert [step["step"] for step in summary["ladder"]] == ["covariates", "diaries"]
    assert summary["answers"] == {"diaries_tell": False, "holds_within_sites": False}
