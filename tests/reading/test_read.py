import pandas as pd
import polars as pl
import pytest

from beepwise.diary.storage import fingerprint
from beepwise.diary.trimming import first_days
from beepwise.problems import BeepwiseError
from beepwise.reading.columns import Columns
from beepwise.reading.read import read_diary

CSV = """person,day,beep,down,calm,age,wave,status
p10,3,1,,,30,1,patient
p10,4,1,2,5,30,1,patient
p10,4,2,3,NA,,1,patient

p10,7,3,4,5,30,2,patient
p2,1,1,1,7,41,1,control
p2,1,3,1,6,41,1,control
p2,2,1,2,6,41,1,control
007,1,1,5,2,25,2,control
p4,1,1,,,50,1,control
p5,1,1,3,3,60,1,
"""


@pytest.fixture
def read(tmp_path):
    def read(old="", new="", needs_outcome=False, **options):
        path = tmp_path / "esm.csv"
        path.write_text(CSV.replace(old, new), encoding="utf-8-sig")
        return read_diary(path, Columns(**{"items": "down,calm"} | options), needs_outcome=needs_outcome)

    return read


def test_a_file_is_read_and_every_exclusion_counted(read):
    diary = read(covariates="age", scale=["1:7", "down=-3:5"])
    assert diary.people.to_dict("list") == {"person": ["007", "p2", "p10"], "is_case": [False, False, True]}
    assert diary.covariates.to_dict("list") == {"age": [25, 41, 30]}
    assert diary.day.tolist() == [1, 1, 1, 2, 1, 1, 4]
    assert diary.follows.tolist() == [False] * 5 + [True, False]
    assert (diary.beeps_per_day, diary.labels, diary.simulated) == (3, ("patient", "control"), False)
    assert diary.scales == {"down": (-3, 5), "calm": (1, 7)}
    assert diary.reading.people_left_out == {"no answer": 1, "no outcome": 1}
    assert diary.reading.rows_left_out == {"no answer": 2, "no outcome": 1}


@pytest.mark.parametrize(
    "options",
    [{"days": 1}, {"min_beeps": 2}, {"where": "wave=1"}, {"where": {"wave": 1.0}}, {"missing": [5, 2]}],
)
def test_counts_add_up(read, options):
    diary = read(**options)
    assert len(diary.day) < 7
    assert len(diary.day) + sum(diary.reading.rows_left_out.values()) == diary.reading.rows == 10
    assert len(diary) + sum(diary.reading.people_left_out.values()) == diary.reading.people == 5


def test_min_beeps_applies_again_after_a_later_cut(read):
    diary = read(min_beeps=3)
    cut = first_days(diary, 2)
    assert (cut.people["person"].tolist(), cut.days) == (["p2"], 2)
    assert fingerprint(cut) == fingerprint(read(min_beeps=3, days=2))
    assert "after day 2" not in diary.reading.rows_left_out
    assert first_days(cut, "all").days == first_days(cut, 6).days == 2


def test_an_unresolved_outcome_is_read_only_if_needed(read):
    assert "is_case" not in read("patient", "ill").people
    assert read("patient", "1.0", case=1).people["is_case"].tolist() == [False, False, True]


def test_other_groups_are_left_out(read):
    diary = read("2,control", "2,sibling", case="patient", control="control")
    assert diary.people["person"].tolist() == ["p2", "p10"]
    assert diary.reading.people_left_out["an outcome that is neither case nor control"] == 1


def test_beeps_may_count_from_zero(read):
    diary = read("p2,1,1", "p2,1,0")
    assert (diary.beep.min(), diary.beeps_per_day) == (1, 4)


def test_source_and_row_order_do_not_matter(reference_folder):
    path, columns = reference_folder / "diary.csv", Columns(covariates=["age", "sex"])
    shuffled = pd.read_csv(path).sample(frac=1, random_state=0)
    before = shuffled.copy()
    sources = [path, shuffled, shuffled.convert_dtypes(), shuffled.astype("category"), pl.read_csv(path)]
    assert len({fingerprint(read_diary(source, columns)) for source in sources}) == 1
    pd.testing.assert_frame_equal(shuffled, before)


@pytest.mark.parametrize(
    ("old", "new", "options", "message"),
    [
        ("", "", {"items": "Dwon"}, 'no column "Dwon". The nearest names: "down"'),
        ("wave", "down", {}, '2 columns named "down"'),
        ("", "", {"covariates": "down"}, "both `items` and `covariates`"),
        ("7,3,4", "7,3,often", {}, 'esm.csv, row 6: "down" is often, not a number'),
        ("7,3,4", "7,3,inf", {}, 'row 6: "down" is inf'),
        ("7,3,4", "7,3,99", {"scale": (1, 7)}, "row 6.*outside the scale.*\n.*missing=..99"),
        ("p2,1,3", "p2,1,1", {}, "row 8.*duplicate of row 7"),
        ("p2,1,3", "p2,1.5,3", {}, 'row 8: "day" is 1.5'),
        ("p2,1,3", ",1,3", {}, 'row 8: "person" is empty'),
        ("p2,1,3", "p2,1,3,3", {}, "row 8: 9 fields"),
        ("", "", {"beeps_per_day": 2}, 'row 6: "beep" is 3'),
        ("2,patient", "2,control", {"needs_outcome": True}, 'row 6: "status" is "control"'),
        ("30,2", "31,2", {"covariates": "age"}, 'row 6: "age" is "31".*row 2'),
        ("25", "unknown", {"covariates": "age"}, 'row 10: "age" is unknown'),
        ("25", "", {"site": "age"}, 'person "007" has no "age"'),
        ("", "", {"case": "ill"}, 'but not "ill"'),
        ("patient", "ill", {"needs_outcome": True}, "case=.ill."),
        ("2,control", "2,sibling", {"case": "patient"}, "control=.sibling."),
        ("", "", {"case": "patient", "control": "patient"}, "marks cases and controls"),
        ("", "", {"where": "wave=3"}, 'no row is left with "wave"'),
        ("", "", {"where": "wave"}, "COL=VALUE"),
        ("", "", {"scale": "7:1"}, "LO below HI"),
        ("", "", {"scale": {"up": (1, 7)}}, '`scale` names "up"'),
        ("", "", {"days": 0}, "`days` is 0"),
        ("", "", {"min_beeps": 9}, "Nobody is left"),
    ],
)
def test_mistakes_are_named(read, old, new, options, message):
    with pytest.raises(BeepwiseError, match=message):
        read(old, new, **options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(BeepwiseError, match=r"absent\.csv: No such file"):
        read_diary(tmp_path / "absent.csv", Columns())


def test_a_real_diary_is_read(real_data):
    columns = Columns(person="moniker", items="Angry,Sad,Relaxed", case="clinical")
    diary = read_diary(real_data / "kullar" / "diary.csv", columns)
    assert (len(diary), diary.people["is_case"].sum()) == (105, 76)
