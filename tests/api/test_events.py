"""What a Python caller hears while a study runs, and how they stop it."""

import os
import threading

import pandas as pd
import pytest

import beepwise as bw
from beepwise.events import Progress
from beepwise.study.fold_task import FoldTask

PLAN = {"headline": "default", "repeats": 5, "inner_folds": 3, "rankings": "none", "ladder": False}


@pytest.fixture(scope="module")
def diary():
    return bw.read(bw.simulate(people=40, days=2, beeps=4, effect=2), items="down,cheerful")


@pytest.fixture(scope="module")
def heard(diary):
    events = []
    return bw.run(diary, plan=PLAN, jobs=1, on_event=events.append), events


def test_each_stage_runs_from_nothing_to_all(heard):
    progress = pd.DataFrame(event for event in heard[1] if isinstance(event, Progress))
    assert progress["stage"].unique().tolist() == ["Reading", "Cross-validating", "Writing the report"]
    for _, stage in progress.groupby("stage"):
        assert stage["done"].tolist() == list(range(stage["total"].iloc[0] + 1))


def test_without_out_the_folder_is_private_and_can_be_saved(heard, tmp_path):
    results = heard[0]
    assert os.name == "nt" or results.folder.root.stat().st_mode & 0o077 == 0
    saved = results.save(tmp_path / "kept")
    assert saved.summary == results.summary
    assert os.name == "nt" or saved.folder.private.stat().st_mode & 0o077 == 0
    with pytest.raises(bw.BeepwiseError):
        results.save(tmp_path / "kept")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_cancelled_study_carries_on(diary, heard, jobs, tmp_path):
    cancel, events = threading.Event(), []

    def stop_early(event):
        if isinstance(event, Progress) and event.done >= 3:
            cancel.set()

    with pytest.raises(bw.Cancelled):
        bw.run(diary, plan=PLAN, jobs=jobs, out=tmp_path, on_event=stop_early, cancel=cancel)
    assert not (tmp_path / "summary.json").exists()
    results = bw.run(diary, plan=PLAN, jobs=1, out=tmp_path, on_event=events.append)
    assert results.summary == heard[0].summary
    assert 0 < max(event.total for event in events if isinstance(event, Progress)) <= 22


def test_every_long_function_can_be_cancelled(diary, heard):
    results, cancel = heard[0], threading.Event()
    model = bw.export(results, jobs=1, quiet=True)
    cancel.set()
    calls = [(bw.shorten, diary), (bw.export, results), (bw.report, results.folder.root)]
    for function, *arguments in [*calls, (bw.predict, model, diary), (bw.validate, model, diary)]:
        with pytest.raises(bw.Cancelled):
            function(*arguments, cancel=cancel)
    assert results.folder.report.is_file()


def test_export_uses_the_folds_that_the_study_holds(heard, monkeypatch):
    monkeypatch.setattr(FoldTask, "run", lambda *_: pytest.fail("A fold was fitted again."))
    model = bw.export(heard[0], jobs=1, quiet=True)
    assert model.description.performance["auc"] == heard[0].headline["auc"]
