import re

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
import rdata
from python_calamine import CalamineWorkbook

import beepwise as bw
from beepwise.cli.main import main
from beepwise.output.table_files import write_table
from beepwise.problems import FolderError, PlanError

LONG = "acc.Right now I feel {} with other people.q0.1"
NAMES = ["a b", "a_b", "A_B", "1st", "with", "str2", "sex=männlich", "=1+1", "不安" * 11, "end.", "??"]
NAMES += [LONG.format("calm"), LONG.format("tense")]
TABLE = pd.DataFrame(
    {
        "person": ["007", "=1+1", "#N/A"],
        "called": pd.array([True, None, False]),
        "note": ["Zoë", None, "{=A1}"],
        "value": [0.1, np.nan, -2.5],
    }
)
READERS = {
    "csv": pd.read_csv,
    "tsv": lambda path: pd.read_csv(path, sep="\t"),
    "xlsx": lambda path: pd.read_excel(path, engine="calamine"),
    "SAV": pd.read_spss,
    "dta": pd.read_stata,
    "rds": rdata.read_rds,
    "parquet": lambda path: pl.read_parquet(path).to_pandas(),
}


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("suffix", READERS)
def test_each_command_writes_the_format_that_the_name_says(suffix, reference_folder):
    main(["simulate", f"esm.{suffix}", "--people", "12"])
    main(
        ["aggregate", f"esm.{suffix}", "--with-outcome", "--covariates", "age,sex", "--out", f"wide.{suffix}"]
    )
    expected = bw.aggregate(bw.simulate(people=12), with_outcome=True, covariates="age,sex")
    assert READERS[suffix](f"wide.{suffix}").astype(float).to_numpy() == pytest.approx(
        expected.astype(float).to_numpy()
    )

    model = reference_folder.parent / "stored/models-1/default.zip"
    scored = bw.predict(model, bw.simulate(people=12), out=f"scores.{suffix}")
    assert list(READERS[suffix](f"scores.{suffix}")["probability"]) == pytest.approx(
        list(scored["probability"])
    )


@pytest.mark.parametrize(("suffix", "called"), [("SAV", 1.0), ("dta", 1.0), ("rds", True), ("parquet", True)])
def test_text_and_gaps_survive(suffix, called, tmp_path):
    write_table(TABLE, tmp_path / f"table.{suffix}")
    found = READERS[suffix](f"table.{suffix}")
    assert list(found["person"]) == list(TABLE["person"])
    assert list(found["note"].fillna("")) == ["Zoë", "", "{=A1}"]
    assert list(found["called"].dropna()) == [called, 0]
    assert list(found["value"].dropna()) == [0.1, -2.5]


def test_text_stays_text_in_a_workbook(tmp_path):
    write_table(TABLE.rename(columns={"value": "=A2"}), tmp_path / "table.xlsx")
    assert CalamineWorkbook.from_path("table.xlsx").get_sheet_by_index(0).to_python() == [
        ["person", "called", "note", "=A2"],
        ["007", True, "Zoë", 0.1],
        ["=1+1", "", "", ""],
        ["#N/A", False, "{=A1}", -2.5],
    ]


@pytest.mark.parametrize(
    ("suffix", "legal", "most"), [("sav", r"[^\W\d_][\w.]*(?<!\.)", 64), ("dta", r"[^\W\d]\w*", 32)]
)
def test_names_are_legal_and_distinct_and_labels_give_the_full_ones(suffix, legal, most, tmp_path):
    write_table(pd.DataFrame([range(len(NAMES))], columns=NAMES), tmp_path / f"table.{suffix}")
    _, about = getattr(pyreadstat, f"read_{suffix}")(f"table.{suffix}")
    assert about.column_labels == NAMES
    assert len({name.casefold() for name in about.column_names} - {"with"}) == len(NAMES)
    assert all(re.fullmatch(legal, name) and len(name.encode()) <= most for name in about.column_names)
    assert about.column_names[:3] == ["a_b_3", "a_b", "A_B_2"]
    assert all("q0" in name for name in about.column_names[-2:])


@pytest.mark.parametrize(
    ("name", "table", "reason"),
    [
        ("t.xlsx", pd.DataFrame({"a": np.zeros(2**20)}), "1,048,576 rows"),
        ("t.xlsx", pd.DataFrame({"a": ["bell\a"]}), "control character"),
        ("t.dta", pd.DataFrame({f"{'x' * 50}{middle}{'x' * 50}": [1] for middle in "ab"}), "tell apart"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(name, table, reason, tmp_path):
    with pytest.raises(FolderError, match=reason):
        write_table(table, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_an_unknown_format_is_refused_before_any_work(tmp_path):
    with pytest.raises(FolderError, match=r"\.xls is no format.*\.xlsx"):
        bw.aggregate("absent.csv", out="new/features.xls")
    assert not list(tmp_path.iterdir())


def test_the_outcome_comes_on_request_only():
    table = bw.simulate(people=12, sites=2)
    diary = bw.read(table, outcome="status", site="site", covariates="age")
    found = bw.aggregate(diary, with_outcome=True)
    assert list(found["is_case"]) == list(table.groupby("person")["status"].first() == "patient")
    pd.testing.assert_frame_equal(found.drop(columns=["is_case", "site"]), bw.aggregate(diary))
    with pytest.raises(PlanError, match='covariate "is_case"'):
        bw.aggregate(table.assign(is_case=table["age"]), covariates="is_case", with_outcome=True)
