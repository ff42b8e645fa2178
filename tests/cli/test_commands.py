import re
import subprocess
import sys

import pandas as pd
import pytest

import beepwise as bw
from beepwise.cli.app import app
from beepwise.cli.main import main


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def refusal(command, capsys):
    with pytest.raises(SystemExit) as stop:
        main(command.split())
    assert stop.value.code == 2
    return capsys.readouterr().err


def test_demo_as_a_user_runs_it(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "beepwise", "demo"], capture_output=True, text=True, check=True
    )
    assert "simulated" in done.stdout
    assert "AUC" in done.stdout
    assert bw.Results(tmp_path / "beepwise-demo").summary["people"] == 472


def test_simulate_then_aggregate_with_negative_values():
    main(["simulate", "esm.csv", "--people", "20"])
    command = "aggregate esm.csv --series velo --rule v1 --missing -99,-9 --scale -3:7 --out features.csv"
    main(command.split())
    expected = bw.aggregate("esm.csv", series="velo", rule="v1")
    assert expected.shape == (20, 121)
    pd.testing.assert_frame_equal(pd.read_csv("features.csv", dtype={"person": str}), expected)


@pytest.mark.parametrize(
    ("spoil", "options", "cause"),
    [
        (lambda t: t, "--items anxios", '"anxious"'),
        (lambda t: t.astype({"down": object}).replace({"down": {2: "two"}}), "", "two"),
        (lambda t: pd.concat([t, t.dropna().head(1).assign(down=7, cheerful=1)]), "", "duplicate"),
        (lambda t: t.assign(status="patient"), "--case patient", "no controls"),
        (lambda t: t[t["person"] <= 15], "", "Too few people"),
        (lambda t: t, "--plan best", "best"),
        (lambda t: t, "--repeats 0", "repeats"),
        (lambda t: t, "--jobs 0", "leave it out to use every core"),
        (lambda t: t, "--repaets 3", "--repaets"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(spoil, options, cause, capsys, tmp_path):
    spoil(bw.simulate(people=30, days=2)).to_csv("esm.csv", index=False)
    assert cause in refusal(f"run esm.csv --out results {options}", capsys)
    assert not (tmp_path / "results").exists()


def test_a_run_without_a_folder_is_refused_after_its_columns_are_found(capsys, tmp_path):
    table = bw.simulate("esm.csv", people=30, days=2)
    assert "--out results" in refusal("run esm.csv", capsys)
    table.rename(columns={"status": "group"}).to_csv("esm.csv", index=False)
    assert "--outcome group" in refusal("run esm.csv", capsys)
    assert [path.name for path in tmp_path.iterdir()] == ["esm.csv"]


@pytest.mark.parametrize(
    "command", ["run esm.csv --out .", "aggregate esm.csv --out esm.csv", "simulate esm.csv"]
)
def test_nothing_is_overwritten(command, capsys, tmp_path):
    bw.simulate("esm.csv", people=30, days=2)
    before = (tmp_path / "esm.csv").read_bytes()
    assert "esm.csv" in refusal(command, capsys)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


@pytest.mark.parametrize("name", [name for name in app if not name.startswith("-")])
def test_the_help_shows_no_types(name, capsys):
    main([name, "--help"])
    shown = capsys.readouterr().out
    assert f"beepwise {name}" in shown
    assert re.findall(r"\b(?:STR|INT|FLOAT|PATH|MAPPING|CHOICE)\b", shown) == []
