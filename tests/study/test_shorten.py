import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import t

import beepwise as bw
from beepwise.api.studies import study_of
from beepwise.cli.main import main
from beepwise.cli.wording import FLAGS
from beepwise.diary.common_protocol import kept_beeps
from beepwise.events import Listener
from beepwise.plans.file import load_plan
from beepwise.problems import FolderError, PlanError
from beepwise.reading.columns import PAPER_ITEMS
from beepwise.reporting.report import summary_text
from beepwise.shortening.protocols import DiaryProtocol, Schedule, protocols_for, shortened
from beepwise.shortening.ranking import rank_items
from beepwise.shortening.search import PLAN
from beepwise.shortening.tasks import PIPELINE, ChoiceTask, ProtocolsTask, Trainer
from beepwise.simulation.diaries import Scenario, simulate_diary
from beepwise.study.fold_task import FoldTask
from beepwise.study.study import Round, Study

FEW = ["cheerful", "down", "suspicious"]
QUICK = {"repeats": 1, "jobs": 1, "quiet": True}


def small_study(**simulation):
    table = simulate_diary(**{"people": 80, "days": 2, "beeps": 2, "effect": 2} | simulation)
    return study_of(table, load_plan(PLAN), {"items": FEW}, Listener())


@pytest.fixture(scope="module")
def planted_table():
    return simulate_diary(200, 2, 2, effect=5, signal="level", scenario=only_in("suspicious"))


@pytest.fixture(scope="module")
def planted(planted_table, tmp_path_factory):
    return bw.shorten(planted_table, items=FEW, loss=0.08, out=tmp_path_factory.mktemp("planted"), **QUICK)


def only_in(*items):
    return Scenario(signal_items=items, missed_by_cases=0.205)


def test_thinned_beeps_become_consecutive_and_a_missed_one_stays_a_gap():
    rows = [("a", 1, beep) for beep in range(1, 7)] + [("a", 2, 2), ("a", 2, 3), ("a", 2, 6), ("a", 3, 2)]
    table = pd.DataFrame([*rows, ("b", 1, 1), ("b", 1, 3)], columns=["person", "day", "beep"])
    diary = bw.read(table.assign(down=table["beep"], calm=7 - table["beep"]), items=["calm", "down"])
    short = shortened(diary, Schedule(3, 2), ["down"])
    assert (short.items, short.beeps_per_day, len(short)) == (("down",), 3, 2)
    assert short.person.tolist() == [0, 0, 0, 0, 0, 1]
    assert short.beep[:5].tolist() == [1, 2, 3, 1, 3]
    assert short.follows.tolist() == [False, True, True, False, False, False]
    np.testing.assert_array_equal(short.ratings[:, 0], [2, 4, 6, 2, 6, np.nan])


def test_kept_beeps_are_spread_evenly():
    for beeps in range(1, 25):
        assert kept_beeps(beeps, beeps).tolist() == list(range(1, beeps + 1))
        for count in range(2, beeps):
            kept = kept_beeps(beeps, count)
            assert np.ptp(np.diff(kept)) <= 1
            assert abs((kept[0] - 1) - (beeps - kept[-1])) <= 1


def test_the_full_protocol_orders_people_as_run_does():
    study = small_study()
    ours = ProtocolsTask(0, 1, ()).run(study)["scores"][-1]
    theirs = FoldTask(Round(0), 1, (PIPELINE,)).run(study)["default"]["scores"]
    assert np.argsort(ours).tolist() == np.argsort(theirs).tolist()


def test_what_a_protocol_drops_plays_no_part():
    study, protocol = small_study(days=3, beeps=4), DiaryProtocol(1, 2, 2)
    diary, training, held_out = study.diary, np.arange(60), np.arange(60, 80)
    trainer = Trainer(study, training)
    items = trainer.items(protocol)
    noise = np.random.default_rng(0).integers(-9, 99, diary.ratings.shape).astype(float)
    dropped = (~np.isin(diary.beep, [2, 4]) | (diary.day > 2))[:, None]

    def spoiled(where):
        return Trainer(
            Study(replace(diary, ratings=np.where(where, noise, diary.ratings)), study.plan), training
        )

    assert spoiled(dropped).ranking(protocol.schedule) == trainer.ranking(protocol.schedule)
    np.testing.assert_array_equal(
        spoiled(dropped | ~np.isin(diary.items, items)).scores(protocol.schedule, items, held_out),
        trainer.scores(protocol.schedule, items, held_out),
    )


def test_held_out_people_change_no_choice():
    study = small_study()
    diary, held_out = study.diary, study.split(Round(0)).folds == 0
    ratings = diary.ratings.copy()
    ratings[held_out[diary.person], 0] = 50.0 * study.outcome.values[diary.person][held_out[diary.person]]
    other = Study(replace(diary, ratings=ratings), study.plan)
    assert ProtocolsTask(0, 0, ()).run(other)["items"] == ProtocolsTask(0, 0, ()).run(study)["items"]
    assert ChoiceTask(0, 0, 0.02).run(other) == ChoiceTask(0, 0, 0.02).run(study)


def test_ranking_sees_dynamics_and_passes_over_a_copy():
    rng = np.random.default_rng(0)
    is_case = rng.random(400) < 0.5
    strong, weak, noise = rng.normal(size=(3, 400)) + np.outer([1.2, 0.7, 0], is_case)
    names = ["a.level", "b.level", "c.level", "d.carryover"]
    ranked = rank_items("abcd", [], names, np.column_stack([noise, strong, strong, weak]), is_case)
    assert ranked[:2] == ["b", "d"]


@pytest.mark.parametrize("items", [("anxious", "lonely"), ("relaxed", "guilty", "suspicious")])
def test_planted_items_rank_first_among_ten(items):
    study = study_of(
        simulate_diary(effect=1.5, signal="level", scenario=only_in(*items)), load_plan(PLAN), {}, Listener()
    )
    trainer, _ = Trainer.without_fold(study, Round(0), 0)
    assert set(trainer.ranking(Schedule(10, 6))[: len(items)]) == set(items)


def test_recommends_the_planted_item(planted):
    summary, board = planted.summary, planted.leaderboard
    assert summary["recommended"]["items"][0] == "suspicious"
    assert summary["item_ranking"][0] == {"rank": 1, "item": "suspicious", "share": 1.0}
    assert summary["item_shares"][0] == {"item": "suspicious", "top_1": 1.0, "top_2": 1.0}
    assert summary["without"]["difference_high"] < -0.1
    standard_error = (board["loss_high"] - board["loss"]) / t.ppf(0.975, planted.summary["people"] - 2)
    assert planted.headline["answers"] == board[board["loss"] + standard_error <= 0.08]["answers"].min()
    assert planted.headline["auc"] == pytest.approx(summary["full"]["auc"] - planted.headline["loss"])
    assert sum(choice["share"] for choice in summary["choices"]) == pytest.approx(1)
    assert not planted.folder.private.exists()


def test_says_when_the_corrected_loss_is_too_large(planted):
    summary = planted.summary
    assert summary["recommended"]["exceeds_loss"] == (planted.headline["loss"] > 0.08)
    text = summary_text(
        planted.record.changed(recommended=planted.record.recommended.changed(exceeds_loss=True)), FLAGS
    )
    assert "corrected loss is larger" in text


def test_jobs_change_nothing(planted, planted_table, tmp_path):
    again = bw.shorten(planted_table, items=FEW, loss=0.08, out=tmp_path, **QUICK | {"jobs": 2})
    assert again.summary == planted.summary


def test_finds_nothing_where_there_is_none(tmp_path, capsys):
    bw.simulate(file := tmp_path / "diary.csv", people=100, days=1, beeps=2, effect=0)
    out = tmp_path / "out"
    main(["shorten", str(file), "--items", ",".join(FEW), "--repeats", "1", "--jobs", "1", "--out", str(out)])
    printed = capsys.readouterr().out
    assert "Nothing was found" in printed
    assert not any(item in printed for item in FEW)
    assert json.loads((out / "summary.json").read_text())["recommended"] is None


@pytest.mark.parametrize(("effect", "reason"), [(0, "Without the covariates"), (3, "The covariates alone")])
def test_no_item_is_recommended_where_a_covariate_does_the_work(effect, reason, tmp_path):
    table = simulate_diary(100, 1, 1, effect=effect)
    table["age"] += 60 * (table["status"] == "patient")
    table["family"] = pd.factorize(table["person"])[0] // 2
    results = bw.shorten(table, items=FEW, covariates=["age", "sex"], family="family", out=tmp_path, **QUICK)
    assert results.headline["auc_low"] > 0.5
    assert results.summary["recommended"] is None
    assert reason in " ".join(summary_text(results.record, FLAGS).split())


def test_a_diary_that_cannot_be_shorter(tmp_path):
    results = bw.shorten(simulate_diary(100, 1, 1, effect=4), items=["suspicious"], out=tmp_path, **QUICK)
    assert len(results.leaderboard) == 1
    assert results.headline["loss"] == 0
    assert results.summary["without"] is None


def test_a_long_wide_diary_gets_a_bounded_grid():
    table = simulate_diary(20, 90, 10)
    copies = {f"{item}{copy}": table[item] for item in PAPER_ITEMS for copy in range(4)}
    protocols = protocols_for(bw.read(table.assign(**copies), items=list(copies)))
    assert (protocols[0], protocols[-1]) == ((1, 1, 1), (40, 10, 90))
    assert len(protocols) < 300


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"loss": 2}, "`loss` is 2"),
        ({"without": "dwn"}, 'Did you mean "down"'),
        ({"without": FEW}, "every item"),
    ],
)
def test_mistakes_are_named(options, message, planted_table, tmp_path):
    with pytest.raises(PlanError, match=message):
        bw.shorten(planted_table, items=FEW, out=tmp_path, **options)


def test_an_occupied_folder_is_refused(planted, planted_table):
    with pytest.raises(FolderError, match="already holds"):
        bw.shorten(planted_table, out=planted.folder.root)


def test_runs_on_kullar(real_data, tmp_path):
    columns = {"person": "moniker", "outcome": "status", "case": "clinical", "items": "Happy_e,Nervous,Sad"}
    results = bw.shorten(real_data / "kullar" / "diary.csv", days=2, out=tmp_path, **columns, **QUICK)
    assert results.summary["people"] == 105
    assert results.summary["recommended"]


def test_recommends_nothing_where_only_compliance_differs(tmp_path):
    table = bw.simulate(people=120, days=2, beeps=6, effect=0)
    skipped = (table["status"] == "patient") & (np.random.default_rng(0).random(len(table)) < 0.6)
    results = bw.shorten(table[~skipped], items="cheerful,down", repeats=1, jobs=1, quiet=True, out=tmp_path)
    assert results.summary["alone"]["compliance"]["auc"] > 0.9
    assert results.summary["recommended"] is None


def test_a_composite_would_hide_its_burden(tmp_path):
    with pytest.raises(bw.BeepwiseError, match="parts among the `items`"):
        bw.shorten(bw.simulate(people=30), composite="na=down,anxious", out=tmp_path)
