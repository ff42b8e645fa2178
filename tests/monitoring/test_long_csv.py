import csv

import numpy as np
import pandas as pd

from beepwise.output.spreadsheets import write_csv, write_long_csv


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def test_texts_gaps_and_short_numbers_are_as_write_csv_has_them(tmp_path):
    table = pd.DataFrame(
        {
            "=id": ["=1+1", 'a,"b', "two\nlines", None, "é", "-3"],
            "x": [0.1, -7.25, np.nan, 1234.5, 0.003, 100.01],
            "n": pd.array([0, -1, 10, None, 1000, 999_999_999_999], dtype="Int64"),
        }
    )
    for part in (table, table.head(0)):
        write_long_csv(part, tmp_path / "ours.csv")
        write_csv(part, tmp_path / "theirs.csv")
        assert rows(tmp_path / "ours.csv") == rows(tmp_path / "theirs.csv")


def test_a_table_of_many_pieces_keeps_its_order(tmp_path):
    table = pd.DataFrame({"n": np.arange(300_001), "x": np.arange(300_001) / 8})
    write_long_csv(table, tmp_path / "long.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "long.csv"), table)
