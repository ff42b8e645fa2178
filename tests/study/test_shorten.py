import json
import shutil
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import t
from shorten_held_out import one_split

import beepwise as bw
from beepwise.api.studies import study_of
from beepwise.cli.main import main
from beepwise.cli.wording import FLAGS
from beepwise.diary.common_protocol import kept_beeps
from beepwise.events import Listener, Notice, Progress
from beepwise.execution.executor import InProcess
from beepwise.execution.scheduler import Scheduler
from beepwise.execution.store import MemoryStore
from beepwise.plans.file import load_plan
from beepwise.problems import FolderError, PlanError
from beepwise.reading.columns import PAPER_ITEMS
from beepwise.records import Estimate
from beepwise.reporting.figures.burden import all_burdens
from beepwise.reporting.report import summary_text
from beepwise.shortening import search
from beepwise.shortening.protocols import MARGINS, DiaryProtocol, Schedule, protocols_for, shortened
from beepwise.shortening.ranking import rank_items
from beepwise.shortening.search import PLAN
from beepwise.shortening.tasks import PIPELINE, ChoiceTask, ProtocolsTask, Trainer
from beepwise.simulation.diaries import Scenario, simulate_diary
from beepwise.study.cross_validation import CrossValidator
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
    ranked = rank_items("abcd", [], names, np.column_stack([noise, strong, strong, weak]), is_case[:, None])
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
    margin = min(test["margin"] for test in summary["margin_tests"] if test["passed"])
    safe = board[board["loss"] + margin * standard_error <= 0.08]
    assert planted.headline["answers"] == safe["answers"].min() < summary["full"]["answers"]
    assert planted.headline["loss"] <= 0.08
    assert planted.headline["auc"] == pytest.approx(summary["full"]["auc"] - planted.headline["loss"])
    assert sum(choice["share"] for choice in summary["choices"]) == pytest.approx(1)


def plain_text(record):
    return " ".join(summary_text(record, FLAGS).split())


def test_says_whose_figure_is_whose(planted):
    record = planted.record
    own = record.recommended.uncorrected.main.value
    assert f"those picks have an AUC of {record.headline.main.value:.2f}" in plain_text(record)
    assert f"recommended diary's own AUC of {own:.2f}" in plain_text(record)
    points = {line.get_label(): line.get_xydata()[0] for line in all_burdens(record).axes[0].lines}
    assert points["Recommended: its own, optimistic"].tolist() == [record.headline.answers, own]
    assert points["Way of choosing: the folds' picks"][1] == record.headline.main.value
    assert "except private/" in planted.folder.report.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("fails", "margin"), [("", 1), ("1", 2), ("2", 3), ("21", 3), ("3", None), ("321", None)]
)
def test_only_a_margin_that_passed_with_all_stricter_ones_is_used(fails, margin, monkeypatch):
    """The folds pick the shortest protocol, which loses too much, where a margin is to fail."""
    study = small_study(people=100)
    study = Study(study.diary, study.plan.changed(repeats=1))
    protocols = protocols_for(study.diary)
    on_everyone = dict(zip(MARGINS, protocols[-2:-5:-1], strict=True))
    monkeypatch.setattr(search, "least_burdensome", lambda *_: list(on_everyone.values()))
    places = [0 if str(each) in fails else len(protocols) - 1 for each in MARGINS]
    monkeypatch.setattr(ChoiceTask, "run", lambda *_: places)
    validator = CrossValidator(study, Scheduler(MemoryStore(), InProcess(study), Listener()))
    summary = search.shortening_summary(validator, 0.01, ())
    assert summary.headline.burden() == on_everyone.get(margin, protocols[-1]).described()
    assert summary.headline.estimates["loss"].value <= 0.01
    assert ("Shorter ones did not pass" in plain_text(summary)) == (margin is None)


def test_an_older_folder_that_lost_too_much_recommends_the_full_diary(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "stored/shortening-1", tmp_path / "old")
    stored = json.loads((folder / "summary.json").read_text())
    stored["allowed_loss"], stored["recommended"]["exceeds_loss"] = 0.05, True
    (folder / "summary.json").write_text(json.dumps(stored))
    results = bw.report(folder)
    assert "works? The full one" in plain_text(results.record)
    page = results.folder.report.read_text(encoding="utf-8")
    assert "Shorter ones did not pass" in page
    assert not any(words in page for words in ("The recommended items", "Recommended:", "at beeps"))
    assert results.headline == stored["headline"]


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ((0, -0.2, 0.2), "Too few to tell"),
        ((0, -0.01, 0.01), "About as well"),
        ((-0.02, -0.03, -0.01), "Slightly worse"),
        ((-0.07, -0.13, -0.01), "Worse"),
    ],
)
def test_a_loss_that_matters_is_never_played_down(change, verdict, planted):
    without = planted.record.without.changed(difference=Estimate(*change))
    assert f'"suspicious"? {verdict}.' in plain_text(planted.record.changed(without=without))


def test_cancelled_and_resumed_equals_uninterrupted(planted, planted_table, tmp_path, monkeypatch):
    cancel, events = threading.Event(), []

    def stop_halfway(event):
        if isinstance(event, Progress) and (event.stage, event.done) == ("Correcting for the choice", 2):
            cancel.set()

    options = {"items": FEW, "loss": 0.08, "out": tmp_path, **QUICK}
    with pytest.raises(bw.Cancelled):
        bw.shorten(planted_table, on_event=stop_halfway, cancel=cancel, **options)
    monkeypatch.setattr(ProtocolsTask, "run", lambda *_: pytest.fail("A fold was fitted again."))
    resumed = bw.shorten(planted_table, on_event=events.append, **options)
    # The task that was under way is saved too.
    assert Notice("Correcting for the choice: 3 of 5 tasks were done before.") in events
    assert resumed.summary == planted.summary
    assert resumed.folder.leaderboard.read_bytes() == planted.folder.leaderboard.read_bytes()


def test_the_stated_loss_holds_on_held_out_people():
    table = simulate_diary(600, 1, 2, effect=5, signal="level", scenario=only_in("down"))
    (found,) = one_split(bw.read(table, items=FEW, days=1), seed=0, losses=[0.08])
    assert found["is_shorter"]
    assert found["held_out"] <= 0.08
    assert found["held_out_low"] <= found["stated"] <= found["held_out_high"]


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


@pytest.mark.parametrize(
    ("other", "message"),
    [({"loss": 0.05}, "loss is 0.08 there and 0.05 here"), ({"without": "down"}, "without is")],
)
def test_a_used_folder_is_refused_to_another_search(other, message, planted, planted_table):
    with pytest.raises(FolderError, match=message):
        bw.shorten(planted_table, items=FEW, out=planted.folder.root, **{"loss": 0.08} | other, **QUICK)


def test_run_leaves_a_shortening_alone(planted, planted_table):
    with pytest.raises(FolderError, match=r"written by beepwise\.shorten"):
        bw.run(planted.folder.settings, quiet=True)
    with pytest.raises(FolderError, match=r"written by beepwise\.shorten"):
        bw.run(planted_table, items=FEW, out=planted.folder.root, **QUICK)


def test_runs_on_kullar(real_data, tmp_path):
    columns = {"person": "moniker", "outcome": "status", "case": "clinical", "items": "Happy_e,Nervous,Sad"}
    results = bw.shorten(real_data / "kullar" / "diary.csv", days=2, out=tmp_path, **columns, **QUICK)
    assert results.summary["people"] == 105
    assert results.summary["recommended"]
    assert results.headline["loss"] <= 0.02


@pytest.mark.parametrize("thinned", [True, False])
def test_recommends_nothing_where_only_compliance_differs(thinned, tmp_path, monkeypatch):
    monkeypatch.setitem(PLAN, "common_protocol", thinned)
    table = bw.simulate(people=120, days=2, beeps=6, effect=0)
    skipped = (table["status"] == "patient") & (np.random.default_rng(0).random(len(table)) < 0.6)
    results = bw.shorten(table[~skipped], items="cheerful,down", repeats=1, jobs=1, quiet=True, out=tmp_path)
    assert (results.summary["alone"]["compliance"]["auc"] > 0.9) != thinned
    assert results.summary["recommended"] is None


def test_a_composite_would_hide_its_burden(tmp_path):
    with pytest.raises(bw.BeepwiseError, match="parts among the `items`"):
        bw.shorten(bw.simulate(people=30), composite="na=down,anxious", out=tmp_path)
