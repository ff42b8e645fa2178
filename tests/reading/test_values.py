import numpy as np
import pandas as pd
import pytest

import beepwise as bw
from beepwise.problems import BeepwiseError
from beepwise.reading.cells.values import numbers_in
from beepwise.reading.table import RawTable


def steps_read(tmp_path, steps, sleep="7", **options):
    rows = [f"a;{day};1;{value};{sleep}\n" for day, value in enumerate(steps, start=1)]
    (tmp_path / "days.csv").write_text("person;day;beep;steps;sleep\n" + "".join(rows))
    return bw.read(tmp_path / "days.csv", items="steps,sleep", **options).ratings[:, 0]


@pytest.mark.parametrize(
    ("steps", "sleep"),
    [(["12", "9.484"], "7,5"), (["812", "9.484", "NA", "10.000"], "7"), (["1,5", "9.484"], "7")],
)
def test_points_that_may_mark_thousands_are_refused(tmp_path, steps, sleep):
    with pytest.raises(BeepwiseError, match=r'row 3: "steps" is 9\.484, .*decimals or thousands'):
        steps_read(tmp_path, steps, sleep)


@pytest.mark.parametrize(
    ("steps", "sleep"),
    [
        (["12", "9.484"], "7.5"),
        (["812", "9.484", "0.484"], "7,5"),
        (["812", "9.484", "1234.567"], "7,5"),
        (["812", "9.4840"], "7,5"),
        (["812", *["9.484"] * 1100, "9.5"], "7"),
    ],
)
def test_other_points_mark_decimals(tmp_path, steps, sleep):
    assert steps_read(tmp_path, steps, sleep).tolist() == list(map(float, steps))


def test_a_missing_code_is_no_sign_of_thousands(tmp_path):
    np.testing.assert_array_equal(steps_read(tmp_path, ["9.484", "999"], missing="999"), [9.484, np.nan])


@pytest.mark.parametrize(
    "odd",
    [None, "NA", "nan", "inf", "1e999", "0x10", "1_0", " 2", "+3", "-0", "1,5", "-99.0", "skip", "1e", "+-1"],
)
def test_text_converted_in_one_go_equals_text_parsed_cell_by_cell(odd):
    rng = np.random.default_rng(0)
    texts = [*map(str, rng.normal(size=1200) * 10.0 ** rng.integers(-20, 20, 1200)), odd]
    quick, slow = (
        numbers_in(RawTable("t", pd.DataFrame({"x": texts}, dtype=dtype)), "x", ["-99", "skip"])
        for dtype in ("string[pyarrow]", object)
    )
    np.testing.assert_array_equal(quick, slow)
