"""Options are refused in one place, and a fix that a problem offers works."""

from dataclasses import fields
from datetime import time
from pathlib import Path
from subprocess import list2cmdline

import numpy as np
import pandas as pd
import pytest

import beepwise as bw
from beepwise.problems import BeepwiseError, UnnamedColumns
from beepwise.reading.columns import Columns

CASES = Path(__file__).parents[1] / "cases"
BAD_VALUES = {
    "person": [3, ["a"]],
    "time": ["a,b,c", {"a": "b"}],
    "items": [[["a"]], object()],
    "case": [{"a": 1}],
    "missing": [[None], b"9"],
    "days": [0, 2.5, "some", True, np.float64(3), "0:3", "9:8", ":4", (1.5, 3), (1, 2, 3)],
    "kind": ["regression", 1],
    "ordered": ["yes", 1],
    "beeps_per_day": [0, "5", 10**6],
    "min_beeps": [-1, np.bool_(True)],
    "max_gap": ["x", 0, np.nan, np.inf, True],
    "max_delay": [np.int64(-1)],
    "duplicates": ["both", ["first"], np.array(["first", "last"])],
    "date_order": ["ydm"],
    "day_starts": [4, "25:00"],
    "scale": [7, (7, 1), "1-7", {"down": 7}, object()],
    "where": ["wave", 1, {"wave": {"a": 1}}],
    "composite": ["a", 1, "a=a,b", {"a": None}],
}


@pytest.mark.parametrize(
    ("option", "value"), [(name, each) for name in BAD_VALUES for each in BAD_VALUES[name]]
)
def test_a_wrong_option_is_refused_before_any_file_is_opened(option, value):
    with pytest.raises(BeepwiseError) as refused:
        bw.read("absent.csv", **{option: value})
    assert refused.value.problem.place.option == option


def test_options_are_stored_as_given_and_used_as_parsed():
    columns = Columns(items=pd.Index(["a", "b"]), days=np.int64(3), missing=("88,99", -9), day_starts=time(4))
    assert columns.stated == {
        "items": ["a", "b"],
        "days": 3,
        "missing": ["88,99", -9],
        "day_starts": "04:00:00",
    }
    assert type(columns.days) is int
    assert (columns.missing_codes, columns.day_start) == (["88", "99", "-9"], 4 * 3600)
    assert all(option.metadata["help"] for option in fields(Columns))
    assert [option.name for option in fields(Columns) if not option.metadata["metavar"]] == ["ordered"]


def problem_of(file, options):
    try:
        bw.read(CASES / file, **options)
    except BeepwiseError as error:
        return error.problem
    return None


def ways_out(problem):
    for fix in problem.fixes:
        for value in fix.choices if fix.value is None else [fix.value]:
            yield fix.option, value


def follow(file, options):
    """Applies every fix in turn, and those of the problems that come next. Gives the codes it got past."""
    problem, solved = problem_of(file, options), set()
    for option, value in ways_out(problem) if problem else ():
        assert value != options.get(option), problem
        fixed = options | {option: options.get(option, []) + value if isinstance(value, list) else value}
        after = problem_of(file, fixed)
        assert after is None or (after.code, after.place) != (problem.code, problem.place), (
            option,
            value,
            after,
        )
        solved |= {problem.code} | follow(file, fixed)
    return solved


def test_every_fix_gets_past_its_problem():
    starts = [
        {"items": item} | timing | outcome
        for item in ("mood", "down")
        for timing in ({}, {"time": "time"}, {"time": "t"}, {"time": "date", "beep": "occasion"})
        for outcome in ({}, {"outcome": "status"})
    ]
    solved = set().union(
        *(follow(file.name, options) for file in sorted(CASES.iterdir()) for options in starts)
    )
    expected = "missing-code needs-timezone cut-days duplicates several-periods unnamed-ids unnamed-cases"
    assert solved >= set(expected.split())


def test_a_guess_leaves_unclear_cases_open_and_is_quoted_on_windows_too():
    table = pd.DataFrame({"subject": [1, 2], "day": 1, "group": ["a", "b"]})
    with pytest.raises(UnnamedColumns) as refused:
        bw.read(table)
    assert list2cmdline([refused.value.likely_options["case"]]) == '"<choose a or b>"'
