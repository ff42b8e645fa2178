import numpy as np
import pandas as pd
import pytest

from beepwise.output.spreadsheets import write_csv


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    table = pd.DataFrame({"=name": ["=1+1", "@x", "-3", "-3+x", "plain", None], "value": -1.5})
    write_csv(table, tmp_path / "table.csv")
    lines = (tmp_path / "table.csv").read_text().replace(",-1.5", "").split("\n")
    assert lines == ["'=name,value", "'=1+1", "'@x", "-3", "'-3+x", "plain", "", ""]


@pytest.mark.parametrize("separator", [",", "\t"])
@pytest.mark.parametrize("rows", [0, 6])
def test_the_bytes_are_those_of_pandas(separator, rows, tmp_path):
    table = pd.DataFrame(
        {
            "an, id": ["a\tb", 'a,"b', "two\nlines", None, "é", ""],
            "x": [0.1, -7.0, np.nan, 1 / 3, np.inf, 100.0],
            "n": pd.array([0, -1, 10, None, 1000, 999_999_999_999], dtype="Int64"),
            "yes": [True, False] * 3,
            "maybe": pd.array([True, None] * 3, dtype="boolean"),
            "mixed": ["a", 2, 2.5, None, "b", np.nan],
            "nothing": None,
        }
    ).head(rows)
    write_csv(table, tmp_path / "table.csv", separator=separator)
    expected = table.to_csv(sep=separator, index=False, lineterminator="\n")
    assert (tmp_path / "table.csv").read_bytes() == expected.encode()


def test_a_table_of_many_pieces_keeps_its_order_and_digits(tmp_path):
    numbers = np.random.default_rng(0).lognormal(0, 20, 300_001)
    table = pd.DataFrame({"n": np.arange(len(numbers)), "x": numbers})
    write_csv(table, tmp_path / "long.csv")
    assert pd.read_csv(tmp_path / "long.csv").equals(table)
