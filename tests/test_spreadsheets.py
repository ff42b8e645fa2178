import pandas as pd

from beepwise.output.spreadsheets import write_csv


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    table = pd.DataFrame({"=name": ["=1+1", "@x", "-3", "-3+x", "plain", None], "value": -1.5})
    write_csv(table, tmp_path / "table.csv")
    lines = (tmp_path / "table.csv").read_text().replace(",-1.5", "").split("\n")
    assert lines == ["'=name,value", "'=1+1", "'@x", "-3", "'-3+x", "plain", "", ""]
