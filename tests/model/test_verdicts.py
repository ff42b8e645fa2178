"""What a model card and a validation may claim."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import beepwise as bw
from beepwise.model.roster import id_roster_of, ids_overlap
from beepwise.problems import DiaryError, Wording
from beepwise.reading.columns import PAPER_ITEMS
from beepwise.records import Estimate
from beepwise.reporting.model_card import model_card
from beepwise.reporting.sections.transfer import transfer

PLAN = {"headline": "default", "repeats": 2, "inner_folds": 3, "rankings": "none"}
QUIET = {"jobs": 1, "quiet": True}


def study_of(table, folder, plan=PLAN, **columns):
    return bw.run(table, plan=plan, out=folder, **columns, **QUIET)


def with_older_cases(table, seed):
    luck = np.random.default_rng(seed).normal(0, 10, table["person"].max() + 1)[table["person"]]
    return table.assign(age=(40 + 15 * (table["status"] == "patient") + luck).round())


def as_real(table, first_id=1):
    return table.drop(columns="simulated").assign(person=table["person"] + first_id - 1)


@pytest.mark.parametrize("effect", [0, 3])
def test_the_diaries_are_credited_only_with_what_they_add_to_age(effect, tmp_path):
    first, second = (
        with_older_cases(bw.simulate(people=120, effect=effect, seed=seed), seed) for seed in (0, 1)
    )
    study = study_of(first, tmp_path / "study", covariates="age")
    model = bw.export(study, out=tmp_path / "model.zip", **QUIET)
    assert bw.load_model(tmp_path / "model.zip").description == model.description
    assert model.description.ladder == study.record.ladder
    card = model_card(model.description, Wording())
    assert ("not shown to add" in card) == (effect == 0)
    assert card.index("Gain in AUC") < card.index("- AUC")

    found = bw.validate(tmp_path / "model.zip", second, out=tmp_path / "out").summary
    assert [row["step"] for row in found["ladder"]] == ["covariates", "levels", "spread", "dynamics"]
    assert found["ladder"][-1]["value"] == found["headline"]["auc"] > 0.7
    assert found["answers"]["diaries_tell"] == (effect > 0)
    assert (found["beyond_covariates"]["diaries_alone_low"] > 0.5) == (effect > 0)


def test_a_rating_that_stands_in_for_a_dropped_covariate_gets_no_credit(tmp_path):
    def cohort(seed):
        table = with_older_cases(bw.simulate(people=120, effect=0, days=2, seed=seed), seed)
        return table.assign(down=table["down"] + table["age"] / 3)

    plan = PLAN | {"headline": "baseline-mean-sd"}
    model = bw.export(study_of(cohort(0), tmp_path / "study", plan, covariates="age"), **QUIET)
    weights = np.where(np.array(model.description.features) == "age", 0, model.arrays["model.coef"])
    model = replace(model, arrays=model.arrays | {"model.coef": weights})
    found = bw.validate(model, cohort(1), out=tmp_path / "out").summary
    assert found["beyond_covariates"]["diaries_alone_low"] > 0.6
    assert not found["answers"]["diaries_tell"]


def test_a_model_keeps_to_the_common_protocol_and_so_does_its_validation(tmp_path):
    def uneven(seed):
        return bw.simulate(people=60, effect=0, seed=seed).query(
            "status == 'control' or (beep <= 5 and day <= 3)"
        )

    model = bw.export(study_of(uneven(0), tmp_path / "study"), out=tmp_path / "model.zip", **QUIET)
    about = bw.load_model(tmp_path / "model.zip").description
    assert (about.schedule.days, about.schedule.beeps_per_day) == (3, 5)
    assert "common protocol" in model_card(about, Wording())

    full = bw.simulate(people=4, seed=1).ffill().bfill()
    cut = full.query("beep % 2 == 0 and day <= 3").assign(beep=lambda table: table["beep"] // 2)
    pd.testing.assert_frame_equal(bw.predict(model, full), bw.predict(model, cut))

    other = uneven(2).query("day <= 3")
    found = bw.validate(model, other, out=tmp_path / "out").record
    assert found.common_protocol.beeps_per_day == 5
    assert found.audit.items[0].answers == other[PAPER_ITEMS[0]].count()
    with pytest.raises(DiaryError, match="training data"):
        bw.validate(model, as_real(uneven(0), first_id=500), out=tmp_path / "same")


@pytest.fixture(scope="module")
def waves():
    table = bw.simulate(people=60, days=8)
    return table.query("day <= 4"), table.query("day > 4")


@pytest.fixture(scope="module")
def real_model(waves, tmp_path_factory):
    return bw.export(study_of(as_real(waves[0]), tmp_path_factory.mktemp("study")), **QUIET)


@pytest.mark.parametrize("strangers", [0, 60])
def test_a_second_wave_is_refused_also_among_new_people(strangers, waves, real_model, tmp_path):
    others = as_real(bw.simulate(people=60, days=4, seed=1), first_id=1001).query(
        f"person <= {1000 + strangers}"
    )
    table = pd.concat([as_real(waves[1]).query("person <= 30"), others])
    table["person"] = table["person"].map("{:05}".format)
    with pytest.raises(DiaryError, match=r"(?s)second wave.*ids_coincide=True"):
        bw.validate(real_model, table, out=tmp_path / "out")
    found = bw.validate(real_model, table, ids_coincide=True, out=tmp_path / "out")
    assert found.summary["people"] == 30 + strangers


def test_simulated_studies_are_the_same_only_if_their_classes_are(waves, real_model, tmp_path):
    assert real_model.description.simulated_people is None
    model = bw.export(study_of(waves[0], tmp_path / "study"), **QUIET)
    with pytest.raises(DiaryError, match="second wave"):
        bw.validate(model, waves[1], out=tmp_path / "out")
    assert (
        bw.validate(model, bw.simulate(people=60, days=4, seed=1), out=tmp_path / "out").summary["people"]
        == 60
    )


def test_one_stranger_in_five_is_on_the_roster_of_ids_and_no_group_of_them_is():
    diary = bw.read(bw.simulate(people=100, days=1))
    roster = id_roster_of(diary)
    assert roster.mean() == pytest.approx(0.2, abs=0.03)
    for site in range(50):
        people = diary.people.assign(person=f"site{site}-" + diary.people["person"])
        assert not ids_overlap(roster, replace(diary, people=people))


@pytest.mark.parametrize(
    ("here", "answer"),
    [
        ({}, "Yes, there is no loss that matters"),
        ({"auc": (0.78, 0.77, 0.79)}, "Yes, there is no loss that matters"),
        ({"auc": (0.8, 0.74, 0.86)}, "Too few to tell"),
        ({"specificity": (0.85, 0.6, 0.95)}, "Too few to tell"),
        ({"sensitivity": (0.4, 0.15, 0.7)}, "No, it does worse here in sensitivity"),
        (
            {"auc": (0.7, 0.65, 0.75), "specificity": (0.6, 0.5, 0.7)},
            "No, it does worse here in AUC and specificity",
        ),
    ],
)
def test_a_loss_is_ruled_out_only_outside_its_interval_also_in_an_old_folder(here, answer):
    stored = bw.Results(Path(__file__).parents[1] / "stored/validation-1").record
    before = dict.fromkeys(["auc", "sensitivity", "specificity"], Estimate(0.8, 0.79, 0.81))
    summary = stored.changed(
        development=stored.development.with_estimates(before),
        headline=stored.headline.with_estimates(
            before | {name: Estimate(*each) for name, each in here.items()}
        ),
    )
    assert transfer(summary).findings[0].answer == answer
