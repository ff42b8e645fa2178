"""Whatever befalls a command, its folder shows one run, and the command can be given again."""

import errno
import json
import os
import shutil
import tomllib
from itertools import count
from pathlib import Path

import pytest
from sklearn.neural_network import MLPClassifier

import beepwise as bw
from beepwise.cli.main import main
from beepwise.execution import versions
from beepwise.output.drafts import Drafts
from beepwise.problems import FolderError, MachineError
from beepwise.study.fold_cache import FoldCache

ITEMS = "--items down,anxious --scale 1:7"
PLAN = 'headline = "base-mean/logistic"\nrankings = "none"\nouter_folds = 2\ninner_folds = 2\nrepeats = 1\n'
RUN = f"run esm.csv {ITEMS} --plan plan.toml --jobs 1 --quiet"
COMMANDS = {
    "run": f"{RUN} --out out",
    "more repeats": f"{RUN} --repeats 2 --out results",
    "report": "report results",
    "validate": "validate model.zip other.csv --out out",
    "shorten": "shorten esm.csv --items down --repeats 1 --jobs 1 --quiet --out out",
    "monitor": "monitor daily.csv --items anxious --out watch",
    "export": "export results --jobs 1 --quiet --out out.zip",
    "predict": "predict model.zip other.csv --out out.csv",
    "aggregate": f"aggregate esm.csv {ITEMS} --out out.csv",
    "simulate": "simulate out.csv --people 20",
}


def give(command):
    """The exit code. A traceback fails the test."""
    try:
        main(command.split())
    except SystemExit as stop:
        return stop.code
    return 0


def contents(root, *, shared_only=False):
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in root.rglob("*")
        if path.is_file()
        and not any(part.endswith(".unfinished") or part in ("pieces", "lock") for part in path.parts)
        and not (shared_only and "private" in path.relative_to(root).parts)
    }


def without_figures(patch):
    """Drawing takes longer than these studies do."""
    patch.setattr("beepwise.reporting.report.save_figures", lambda *_, **__: {})
    patch.setattr("beepwise.reporting.report.render", lambda *_, summary, **__: json.dumps(summary.as_data()))
    patch.setattr("beepwise.reporting.monitoring.monitoring_page", lambda found: str(found.days))


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    root = tmp_path_factory.mktemp("accidents")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        without_figures(patch)
        bw.simulate("esm.csv", people=40, days=1, beeps=4, effect=2)
        bw.simulate("other.csv", people=40, days=1, beeps=4, effect=2, seed=1)
        bw.simulate("daily.csv", people=2, days=50, sensors=True)
        Path("plan.toml").write_text(PLAN)
        assert give(f"{RUN} --out results") == give("export results --jobs 1 --quiet --out model.zip") == 0
        assert give("monitor daily.csv --items down --out watch") == 0
    return root


@pytest.fixture
def afresh(prepared, tmp_path, monkeypatch):
    """Moves to a new copy of the prepared folder, or to a copy of another."""
    without_figures(monkeypatch)

    def afresh(source=prepared):
        monkeypatch.chdir(tmp_path)
        shutil.rmtree("work", ignore_errors=True)
        monkeypatch.chdir(shutil.copytree(source, tmp_path / "work"))
        return tmp_path / "work"

    return afresh


def before_each_rename(patch, action):
    """Every file takes its name by a rename, so these are all the moments that matter."""

    def watched(original):
        def rename(path, target):
            if "pieces" not in path.parts:
                action()
            return original(path, target)

        return rename

    patch.setattr(Path, "replace", watched(Path.replace))
    patch.setattr(Path, "rename", watched(Path.rename))


def assert_one_run(now, before, after):
    """Each folder holds some of the earlier run's files, or some of the later one's."""
    for folder in ("out", "results", "watch"):
        held = {name: data for name, data in now.items() if name.startswith(f"{folder}/")}.items()
        assert held <= before.items() or held <= after.items()


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_that_is_killed_at_any_moment_can_be_given_again(name, afresh, tmp_path, monkeypatch):
    work, moments = afresh(), []
    before = contents(work)
    with monkeypatch.context() as patch:
        before_each_rename(patch, lambda: moments.append(shutil.copytree(work, tmp_path / str(len(moments)))))
        assert give(COMMANDS[name]) == 0
    after = contents(work)
    assert moments
    for moment in moments:
        assert_one_run(contents(moment), before, after)
    for moment in {*moments[::5], *moments[-2:]}:
        afresh(moment)
        assert give(COMMANDS[name]) == 0
        assert contents(work) == after
        assert not list(work.rglob("*.unfinished"))


@pytest.mark.parametrize("name", ["more repeats", "monitor", "validate"])
@pytest.mark.parametrize("accident", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_command_that_fails_leaves_the_earlier_result_or_the_new_one(name, accident, afresh, monkeypatch):
    work = afresh()
    before = contents(work)
    assert give(COMMANDS[name]) == 0
    after = contents(work)
    for moment in range(0, 100, 4):
        afresh()
        renames = count()

        def strike(renames=renames, moment=moment):
            if next(renames) == moment:
                raise accident

        with monkeypatch.context() as patch:
            before_each_rename(patch, strike)
            code = give(COMMANDS[name])
        assert contents(work) in (before, after)
        if code == 0:
            break
        assert code == (2 if isinstance(accident, OSError) else 130)
    assert code == 0 < moment


def test_results_that_were_half_in_place_are_not_lost_to_another_command(afresh, tmp_path, monkeypatch):
    work, moments = afresh(), []
    with monkeypatch.context() as patch:
        before_each_rename(patch, lambda: moments.append(shutil.copytree(work, tmp_path / str(len(moments)))))
        give(COMMANDS["more repeats"])
    after = contents(work)
    for command, code in [("validate model.zip other.csv --out results", 2), ("report results", 0)]:
        afresh(moments[-1])
        assert give(command) == code
        assert contents(work) == after


def test_figures_and_tables_of_an_earlier_run_go_and_the_users_stay(afresh):
    root = afresh() / "results"
    outdated = [root / "tables/failures.csv", root / "figures/aucs.png"]
    mine = [root / "tables/mine.csv", root / "notes.txt"]
    for path in outdated + mine:
        path.parent.mkdir(exist_ok=True)
        path.write_text("x")
    assert give(COMMANDS["more repeats"]) == 0
    assert [path.exists() for path in outdated + mine] == [False, False, True, True]


def test_a_folder_in_use_is_left_alone(afresh, capsys):
    root = afresh() / "results"
    with Drafts(root, root / "private", "summary.json").held():
        assert give("report results") == 2
    assert "in use" in capsys.readouterr().err


@pytest.mark.parametrize(
    "fault",
    [
        MemoryError(),
        OSError(errno.ENOSPC, "No space left on device"),
        ImportError("failed to map segment from shared object"),
        RuntimeError("can't start new thread"),
    ],
    ids=lambda fault: type(fault).__name__,
)
@pytest.mark.parametrize("name", ["run", "export", "shorten"])
def test_a_fault_of_the_machine_stops_a_command_and_is_retried(name, fault, afresh, monkeypatch, capsys):
    work = afresh()
    assert give(COMMANDS[name]) == 0
    after, fits, model = contents(work), count(), FoldCache.model

    def fit_once(*arguments, **options):
        if next(fits) or name == "export":  # It finds its folds saved, and so has one fit only.
            raise fault
        return model(*arguments, **options)

    afresh()
    with monkeypatch.context() as patch:
        patch.setattr(FoldCache, "model", fit_once)
        assert give(COMMANDS[name]) == 2
    assert "The machine" in capsys.readouterr().err
    assert give(COMMANDS[name]) == 0
    assert contents(work) == after


def test_a_ranking_or_a_validation_without_memory_stops(afresh, monkeypatch, capsys):
    def no_memory(*_, **__):
        raise MemoryError

    afresh()
    monkeypatch.setattr("beepwise.learners.selection.relieff.ReliefF.fit", no_memory)
    with pytest.raises(MachineError, match="out of memory"):
        bw.run("esm.csv", plan=tomllib.loads(PLAN) | {"rankings": "base-mean"}, out="out", jobs=1, quiet=True)
    monkeypatch.setattr("beepwise.api.models.validate_model", no_memory)
    assert give("validate model.zip other.csv --out validation") == 2
    assert "out of memory" in capsys.readouterr().err


def test_a_worker_without_memory_stops_the_run(afresh):
    afresh()
    plan = tomllib.loads(PLAN) | {"headline": "base-mean/greedy"}
    greedy = MLPClassifier(hidden_layer_sizes=[10**16])
    with pytest.raises(MachineError, match="out of memory"):
        bw.run("esm.csv", plan=plan, classifiers={"greedy": greedy}, out="out", jobs=2, quiet=True)
    assert not list(Path("out/private/pieces").iterdir())


DAMAGES = {
    "missing": Path.unlink,
    "empty": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3]),
    "garbled": lambda path: path.write_bytes(bytes(range(256))),
    "other keys": lambda path: path.write_bytes(
        path.read_bytes().replace(b"a", b"b").replace(b"formbt", b"format")
    ),
    "a list": lambda path: path.write_text("[1]\n"),
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize(
    "file",
    ["summary.json", "leaderboard.csv", "study.toml", "report.html"]
    + [f"private/{name}" for name in ("diary.parquet", "predictions.parquet", "sources.json")],
)
def test_a_damaged_folder_gives_the_right_result_or_a_message(file, damage, prepared, afresh, capsys):
    work = afresh()
    DAMAGES[damage](work / "results" / file)
    needs = {
        "report results": ("summary.json", "leaderboard.csv"),
        COMMANDS["export"]: ("summary.json", "leaderboard.csv", "study.toml", "private/diary.parquet"),
        "run results/study.toml --jobs 1 --quiet --out out": ("study.toml", "private/diary.parquet"),
        f"{RUN} --out results": ("study.toml",),
    }
    for command, needed in needs.items():
        assert give(command) == (2 if file in needed else 0), command
    if file != "study.toml":
        assert contents(work / "results", shared_only=True) == contents(
            prepared / "results", shared_only=True
        )


@pytest.mark.parametrize(
    "name", [name for name in COMMANDS if name not in ("more repeats", "report", "monitor")]
)
def test_a_place_that_cannot_be_read_is_named(name, afresh, monkeypatch, capsys):
    def stat(path, original=os.stat, **options):
        if str(path).startswith("out"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return original(path, **options)

    afresh()
    monkeypatch.setattr(os, "stat", stat)
    assert give(COMMANDS[name]) == 2
    assert " out" in capsys.readouterr().err


def test_a_tilde_is_the_home_folder(afresh, tmp_path, monkeypatch):
    home = afresh()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    (elsewhere := tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(elsewhere)
    for command in [
        f"run ~/esm.csv {ITEMS} --plan=~/plan.toml --jobs 1 --quiet --out=~/a",
        "run ~/a/study.toml --jobs 1 --quiet --out=~/b",
        "report ~/b",
        "export ~/b --jobs 1 --quiet --out=~/c.zip",
        "predict ~/c.zip ~/other.csv --out=~/d.csv",
        "validate ~/c.zip ~/other.csv --out=~/e",
        "shorten ~/esm.csv --items down --repeats 1 --jobs 1 --quiet --out=~/f",
        "monitor ~/daily.csv --items down --out=~/g",
        f"aggregate ~/esm.csv {ITEMS} --out=~/h.csv",
        "simulate ~/i.csv --people 20",
    ]:
        assert give(command) == 0, command
    assert bw.Results("~/a").summary == bw.Results(home / "b").summary
    assert not list(elsewhere.iterdir())
    with pytest.raises(FolderError, match="would be replaced"):
        bw.monitor("~/g/days.csv", items="value", out="~/g")


@pytest.mark.parametrize(
    ("module", "counts"),
    [
        ("reading/beeps/grid.py", True),
        ("api/studies.py", True),
        ("arrays.py", True),
        ("reporting/page.py", False),
    ],
)
def test_all_code_that_decides_results_is_in_the_fingerprint(module, counts, afresh, monkeypatch, capsys):
    def edited(path, read=Path.read_text, **options):
        return read(path, **options) + ("# edited" if path.as_posix().endswith(f"beepwise/{module}") else "")

    afresh()
    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_text", edited)
        patch.setattr(versions, "versions", versions.versions.__wrapped__)
        assert give(COMMANDS["more repeats"]) == (2 if counts else 0)
    assert ("beepwise code" in capsys.readouterr().err) == counts


def test_the_same_answers_to_another_schedule_are_another_study(afresh):
    afresh()
    table = bw.simulate(people=40, days=2, beeps=4, effect=2)
    table.loc[(table["day"] == 2) & (table["beep"] > 2), table.columns[3:13]] = None
    options = {"items": "down", "plan": "plan.toml", "out": "out", "jobs": 1, "quiet": True}
    bw.run(table, **options)
    with pytest.raises(FolderError, match="beeps that were sent"):
        bw.run(table.query("day == 1 or beep <= 2"), **options)
