import os

import pandas as pd
import pytest

import beepwise as bw
from beepwise.cli.main import main
from beepwise.problems import FolderError

TRIGGER = {"items": "down,anxious", "sensors": "sleep,steps"}


@pytest.fixture(scope="module")
def table():
    return bw.simulate(people=3, days=50, sensors=True)


def test_a_nightly_rerun_replaces_its_own_private_folder(tmp_path, capsys):
    file, out = tmp_path / "daily.csv", tmp_path / "out"
    main(["simulate", str(file), "--sensors", "--people", "4"])
    command = ["monitor", str(file), "--out", str(out), "--items", "down"]
    out.mkdir()
    main([*command, "--sensors", "sleep,steps", "--shifts", "shift", "--scale", "1:7"])
    assert "Simulated data" in capsys.readouterr().out
    assert {"bursts.csv", "replay.csv", "indicators.csv"} < {path.name for path in out.iterdir()}
    assert "Confidential" in (out / "report.html").read_text(encoding="utf-8")
    (out / "days.csv.unfinished").write_text("from a crash")
    main(command)
    assert {path.name for path in out.iterdir()} == {
        "CONFIDENTIAL.txt",
        "days.csv",
        "signals.csv",
        "report.html",
    }
    assert (
        (out / "days.csv").read_text().startswith("person,day,signal,value,ewma,alarm,state,simulated\n1,1,")
    )
    assert os.name == "nt" or not any(path.stat().st_mode & 0o077 for path in [out, *out.iterdir()])


def test_nothing_else_is_replaced(table, tmp_path):
    (tmp_path / "days.csv").write_text("mine")
    with pytest.raises(FolderError, match="already holds"):
        bw.monitor(table, items="down", out=tmp_path)
    with pytest.raises(FolderError, match="is a file"):
        bw.monitor(table, items="down", out=tmp_path / "days.csv")
    bw.monitor(table, items="down", out=tmp_path / "out")
    with pytest.raises(FolderError, match="would be replaced"):
        bw.monitor(tmp_path / "out" / "days.csv", items="value", out=tmp_path / "out")
    (tmp_path / "out" / "notes.txt").write_text("mine")
    with pytest.raises(FolderError, match=r"notes\.txt"):
        bw.monitor(table, items="down", out=tmp_path / "out")


def test_odd_ids_are_safe_in_the_table_and_the_page(table, tmp_path):
    ids = {1: "=1+1", 2: 'a,"b', 3: "<script>é"}
    found = bw.monitor(table.assign(person=table["person"].map(ids)), out=tmp_path, **TRIGGER)
    written = pd.read_csv(tmp_path / "days.csv")
    assert set(written["person"]) == {"'=1+1", ids[2], ids[3]}
    pd.testing.assert_frame_equal(written[["value", "ewma"]], found.days[["value", "ewma"]], rtol=1e-12)
    assert "<script>é" not in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("days", [1, 28, 29])
def test_the_first_nights_of_one_person(table, tmp_path, days):
    own = table.query(f"person == 1 and day <= {days}").drop(columns="person").assign(steps=None)
    bw.monitor(own, out=tmp_path, shifts="shift", **TRIGGER)
    assert "Not monitored" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "code", "cause"),
    [
        ({"smoothing": 0}, "bad-value", "`smoothing` is 0"),
        ({"limit": float("nan")}, "bad-value", "`limit` is nan"),
        ({"baseline_days": 3}, "bad-value", "`baseline_days` is 3"),
        ({"limit": 3, "false_alarm_rate": 0.01}, "conflicting-options", "leave out `limit`"),
        ({"budget": 0.2}, "conflicting-options", "give `sensors`"),
        ({"sensors": "sleep", "budget": 0.5}, "conflicting-options", "at most 0.333"),
        ({"sensors": "down"}, "conflicting-options", "named twice"),
        ({"sensors": "sleep", "shifts": "steps"}, "bad-value", "1 during a shift"),
    ],
)
def test_mistakes_are_named(table, options, code, cause):
    with pytest.raises(bw.BeepwiseError, match=cause) as error:
        bw.monitor(table, items="down", **options)
    assert error.value.problem.code == code
