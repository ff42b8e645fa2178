import numpy as np
import pandas as pd
import pytest

from beepwise.measures.feature_sets import table_named
from beepwise.measures.quantiles import RULES, SERIES_SETS, quantile_table
from beepwise.problems import DiaryError, PlanError
from beepwise.reading.columns import Columns
from beepwise.reading.read import read_diary

EIGHT_TABLES = pytest.mark.parametrize(("series", "rule"), [(s, r) for s in SERIES_SETS for r in RULES])


@EIGHT_TABLES
def test_tables_match_r(reference_folder, series, rule):
    table = quantile_table(read_diary(reference_folder / "diary.csv", Columns()), series, rule)
    expected = pd.read_csv(reference_folder / "features.csv")
    assert table.shape[1] == 10 * {"base": 1, "velo": 2}.get(series, 3) * {"v1": 6, "v2": 4}[rule]
    pd.testing.assert_frame_equal(table, expected[table.columns].astype(float), rtol=0, atol=1e-10)


def ragged_diary(rng, draw):
    grid = pd.MultiIndex.from_product([range(30), range(1, 13), range(1, 6)], names=["person", "day", "beep"])
    frame = pd.DataFrame(draw((len(grid), 2)), index=grid, columns=["a", "b"], dtype=float)
    frame[rng.random(frame.shape) < 0.1] = np.nan
    frame[rng.random(len(frame)) > np.repeat(rng.random(30) ** 2, 60)] = np.nan
    return frame


@EIGHT_TABLES
@pytest.mark.parametrize("continuous", [False, True])
def test_tables_match_pandas(series, rule, continuous):
    rng = np.random.default_rng(len(series))
    frame = ragged_diary(rng, rng.standard_normal if continuous else lambda shape: rng.integers(-3, 4, shape))
    velocity = frame.groupby(["person", "day"]).diff()
    acceleration = velocity.groupby(["person", "day"]).diff()
    expected = []
    for prefix, values in {
        "": frame,
        "velo.": velocity,
        "acc.": acceleration,
        "accabs.": abs(acceleration),
    }.items():
        by_person = values.groupby("person")
        found = {f"q{share}": by_person.quantile(share) for share in (0.1, 0.25, 0.75, 0.9)}
        found |= {"min": by_person.min(), "max": by_person.max(), "med": by_person.median()}
        found["interq"] = found["q0.75"] - found["q0.25"]
        expected += [part.add_prefix(prefix).add_suffix(f".{name}") for name, part in found.items()]

    diary = read_diary(frame.reset_index(), Columns(items="a,b"))
    table = quantile_table(diary, series, rule)
    expected = pd.concat(expected, axis=1).loc[diary.people["person"].astype(int), table.columns]
    np.testing.assert_allclose(table, expected, rtol=0, atol=1e-10)
    assert series == "base" or table.isna().any().any()


def test_colliding_names_and_unknown_choices_are_refused():
    frame = pd.DataFrame({"person": [1], "day": 1, "beep": 1, "a": 1, "velo.a": 2})
    diary = read_diary(frame, Columns(items="a,velo.a"))
    assert quantile_table(diary, "base", "v2").shape == (1, 8)
    with pytest.raises(DiaryError, match=r'"velo\.a"'):
        quantile_table(diary, "velo", "v2")
    with pytest.raises(PlanError, match='no rule "v3"'):
        table_named("base-v3")
