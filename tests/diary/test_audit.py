import shlex

import numpy as np
import pandas as pd
import pytest

import beepwise as bw
from beepwise.cli.main import main


@pytest.fixture(scope="module")
def table():
    return bw.simulate(people=60, sites=2)


def kinds(table, **columns):
    return {concern["kind"] for concern in bw.check(table, **columns).data["concerns"]}


def test_counts_agree_with_pandas(table):
    audit = bw.check(table, site="site")
    answered = table.iloc[:, 3:13].notna().any(axis=1)
    pairs = answered & answered.groupby([table["person"], table["day"]]).shift(fill_value=False)
    triples = pairs & pairs.shift(fill_value=False)
    cases = audit.compliance.set_index("group").loc["cases"]
    is_case = table["status"] == "patient"
    assert cases["compliance"] == pytest.approx(answered[is_case].mean())
    assert (cases["pairs"], cases["triples"]) == (pairs[is_case].sum(), triples[is_case].sum())
    assert audit.data["by_day"]["all"] == pytest.approx(answered.groupby(table["day"]).mean().tolist())
    assert [site["compliance"] for site in audit.data["by_site"]] == pytest.approx(
        answered.groupby(table["site"]).mean().tolist()
    )
    assert audit.items.set_index("item")["at_floor"]["down"] == pytest.approx(
        (table["down"].dropna() == 1).mean()
    )


def test_a_sound_diary_raises_no_concern_and_needs_no_outcome(table):
    assert kinds(table.drop(columns="status"), covariates="age,sex", site="site") == set()


@pytest.mark.parametrize(
    ("kind", "spoil", "columns"),
    [
        ("floor", lambda t: t.assign(down=t["down"].where(t["beep"] == 1, 1)), {}),
        (
            "giveaway",
            lambda t: t.assign(panss=30 + t["person"] % 9 + 20 * (t["status"] == "patient")),
            {"covariates": "panss"},
        ),
        (
            "giveaway",
            lambda t: t.assign(dose=t["age"].where(t["status"] == "patient")),
            {"covariates": "dose"},
        ),
        ("giveaway", lambda t: t.assign(site=t["status"]), {"site": "site"}),
        ("id order", lambda t: t.assign(person=t["person"] + 1000 * (t["status"] == "patient")), {}),
        ("length", lambda t: t[(t["day"] <= 3) | (t["status"] == "patient")], {}),
        ("length", lambda t: t[(t["day"] <= 3) | (t["site"] == "site1")], {"site": "site"}),
        ("triples", lambda t: t[t["beep"] % 3 > 0], {}),
        ("copies", lambda t: pd.concat([t, t[t["person"] == 1].assign(person=99)]), {}),
    ],
)
def test_concerns(table, kind, spoil, columns):
    assert kind in kinds(spoil(table), **columns)


def test_the_owner_sees_ids_and_the_shared_data_hold_none(table):
    table = table.assign(person="secret" + table["person"].astype(str))
    table.loc[table["person"] == "secret5", table.columns[3:13]] = 4
    table.loc[table["person"] == "secret6", table.columns[3:13]] = np.nan
    audit = bw.check(table)
    assert '"secret5"' in str(audit)
    assert '"secret6"' in str(audit)
    assert "secret" not in str(audit.data)


def likely_command(arguments, capsys):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert stop.value.code == 2
    return shlex.split(capsys.readouterr().err.splitlines()[-1])[1:]


def test_a_first_call_prints_a_command_that_works(table, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"person": "SubjNo", "day": "dayno", "beep": "beepno", "status": "group", "down": "feel down"}
    table.rename(columns=names).replace({"patient": "psychotic"}).to_csv("my esm.csv", index=False)
    assert likely_command(["run", "my esm.csv"], capsys)[-2:] == ["--out", "results"]
    assert [path.name for path in tmp_path.iterdir()] == ["my esm.csv"]
    main(likely_command(["check", "my esm.csv"], capsys))
    printed = capsys.readouterr().out
    assert "60 people" in printed
    assert "feel down" in printed


@pytest.mark.parametrize(
    ("file", "people"),
    [
        ("kullar/diary.csv", 105),
        ("m-path/example_basic.csv", 20),
        ("fried/clean_ema.csv", 79),
        ("kossakowski/ESMdata.csv", 1),
    ],
)
def test_the_likely_command_reads_the_real_files(real_data, file, people, capsys):
    main([*likely_command(["check", str(real_data / file)], capsys), "--duplicates", "first"])
    assert f"answered beeps of {people} " in capsys.readouterr().out
