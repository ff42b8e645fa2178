import errno
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import psutil
import pytest

import beepwise as bw
from beepwise.execution.machine import usable_jobs
from beepwise.problems import BeepwiseError, FolderError, PlanError
from beepwise.study import memory
from beepwise.study.fold_task import FoldTask

PLAN = 'headline = "paper-best"\npipelines = ["baseline-mean-sd"]\nrankings = "none"\nladder = false\nrepeats = 12\n'
TASKS = 12 * 5 * 2


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    root = tmp_path_factory.mktemp("resuming")
    bw.simulate(root / "esm.csv", people=80, days=2, effect=2)
    (root / "plan.toml").write_text(PLAN)
    bw.run(root / "esm.csv", plan=root / "plan.toml", out=root / "whole", jobs=1, quiet=True)
    return root


@pytest.fixture
def run(original, tmp_path, monkeypatch):
    # Drawing the report takes longer than these studies do, and adds nothing to them.
    monkeypatch.setattr("beepwise.reporting.report.write_report", lambda *_: [])

    def run(source=original / "esm.csv", **options):
        return bw.run(
            source,
            **{"plan": original / "plan.toml", "out": tmp_path / "out", "jobs": 1, "quiet": True} | options,
        )

    return run


@pytest.fixture
def copied(original, tmp_path):
    return Path(shutil.copytree(original / "whole", tmp_path / "out"))


@pytest.fixture
def computed(monkeypatch):
    tasks, run = [], FoldTask.run
    monkeypatch.setattr(FoldTask, "run", lambda task, study: tasks.append(task) or run(task, study))
    return tasks


def assert_same(results, original):
    whole = bw.Results(original / "whole")
    pd.testing.assert_frame_equal(results.predictions, whole.predictions, check_exact=True)
    assert results.summary == whole.summary


def pieces(folder):
    return sorted(folder.glob("private/pieces/*.gz"))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def started(original, out, saved):
    """A run on two cores, once it has saved so many pieces."""
    command = ["run", original / "esm.csv", "--plan", original / "plan.toml", "--jobs", "2", "--out", out]
    process = psutil.Popen([sys.executable, "-m", "beepwise", *command], stderr=subprocess.PIPE, text=True)
    wait_until(lambda: (out / "study.toml").exists() and len(pieces(out)) >= saved)
    return process


@pytest.mark.parametrize("saved", [0, 1, TASKS // 2, TASKS])
def test_a_killed_run_carries_on_and_leaves_no_worker(saved, original, run, computed, tmp_path):
    process = started(original, tmp_path / "out", saved)
    workers = process.children()
    process.kill()
    process.wait()
    before = len(pieces(tmp_path / "out"))
    assert_same(run(), original)
    assert len(computed) == TASKS - before
    wait_until(
        lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in workers)
    )


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_a_run_opens_no_port_holds_its_folder_and_stops_at_ctrl_c(original, run, tmp_path):
    process = started(original, tmp_path / "out", 1)
    process.suspend()
    assert [
        each.net_connections("inet")
        for each in [process, *process.children()]
        if each.net_connections("inet")
    ] == []
    with pytest.raises(FolderError, match="in use"):
        run()
    process.send_signal(signal.SIGINT)
    process.resume()
    message = process.communicate()[1]
    assert (process.returncode, "Traceback" in message, "carries on" in message) == (130, False, True), (
        message
    )
    assert_same(run(), original)


def test_a_killed_worker_stops_the_run_and_fails_no_fit(original, run, tmp_path):
    process = started(original, tmp_path / "out", 1)
    next(each for each in process.children() if "LokyProcess" in " ".join(each.cmdline())).kill()
    message = process.communicate()[1]
    assert (process.returncode, "Traceback" in message, "process died" in message) == (2, False, True), (
        message
    )
    assert_same(run(), original)


def test_a_piece_that_was_cut_short_is_computed_again(original, copied, run, computed):
    for path, size in zip(pieces(copied), [0, 20, -1], strict=False):
        path.write_bytes(path.read_bytes()[:size])
    assert_same(run(), original)
    assert len(computed) == 3


def test_a_full_disk_loses_nothing(original, run, monkeypatch, tmp_path):
    write = Path.write_bytes

    def write_until_full(path, data):
        if len(pieces(tmp_path / "out")) >= 7:
            write(path, data[:10])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    with monkeypatch.context() as patch, pytest.raises(FolderError, match="No space left"):
        patch.setattr(Path, "write_bytes", write_until_full)
        run()
    assert len(list((tmp_path / "out/private/pieces").iterdir())) == 7
    assert_same(run(), original)


def test_more_repeats_compute_only_the_new_ones(original, run, computed):
    run(repeats=10)
    computed.clear()
    assert_same(run(), original)
    assert {task.round.repeat for task in computed} == {10, 11}


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"seed": 1}, "seed is 0 there and 1 here"),
        ({"repeats": 2}, "repeats is 12 there and 2 here"),
        ({"covariates": "age"}, r"the data \(covariates is unset there and age here"),
        ({"plan": "paper-best"}, "cutoff_rule"),
    ],
)
def test_another_study_is_refused_by_what_differs(options, named, copied, run):
    before = {path: path.read_bytes() for path in copied.rglob("*") if path.is_file()}
    with pytest.raises(FolderError, match=named):
        run(**options)
    assert before == {path: path.read_bytes() for path in copied.rglob("*") if path.is_file()}


def test_another_version_is_refused(copied, run):
    settings = copied / "study.toml"
    settings.write_text(settings.read_text().replace('numpy = "', 'numpy = "0.'))
    with pytest.raises(FolderError, match=r"numpy 0\."):
        run()


def test_study_toml_repeats_a_study(original, run):
    assert_same(run(original / "whole/study.toml", plan=None), original)


def test_a_repeat_says_that_the_data_have_changed(original, run, tmp_path):
    file = Path(shutil.copy(original / "esm.csv", tmp_path))
    settings = run(file, repeats=1, out=tmp_path / "first").folder.settings
    pd.read_csv(file).query("person > 1").to_csv(file, index=False)
    with pytest.warns(UserWarning, match="esm.csv has changed"):
        assert run(settings, plan=None).summary["people"] == 80
    with pytest.warns(UserWarning, match="The data have changed"):
        other = run(file, plan=settings, out=tmp_path / "other")
    shutil.copy(other.folder.diary, tmp_path / "first/private")
    with pytest.raises(FolderError, match="The data have changed"):
        run(settings, plan=None, out=tmp_path / "third")


def test_jobs_respect_a_schedulers_limit(monkeypatch):
    assert usable_jobs(10_000) <= os.cpu_count()
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "1")
    assert usable_jobs(None) == usable_jobs(2) == 1


def test_a_plan_too_large_for_memory_is_refused_with_what_would_fit(monkeypatch, tmp_path):
    monkeypatch.setattr(memory, "machine_memory", lambda: 1.6e9)
    diary = bw.read(bw.simulate(people=30_000, days=1, beeps=2))
    with pytest.raises(PlanError, match=r"would fit with about 1\d,\d{3} people"):
        bw.run(diary, plan="paper-best", out=tmp_path / "out", quiet=True)
    assert not (tmp_path / "out").exists()


def test_a_later_format_is_refused(copied):
    (copied / "summary.json").write_text('{"format": 99}')
    with pytest.raises(BeepwiseError, match="later beepwise"):
        bw.report(copied)
