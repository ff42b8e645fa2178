"""The traps in values, ids and platform layouts. Those of days and times are in test_grid.py."""

from io import StringIO

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import beepwise as bw
from beepwise.problems import BeepwiseError


@pytest.fixture
def read(tmp_path):
    def read(text, name="esm.csv", **columns):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return bw.read(tmp_path / name, **{"items": "down"} | columns)

    return read


def beeps(values, header="person,day,beep,down"):
    return "\n".join([header, *(f"a,1,{beep},{value}" for beep, value in enumerate(values, 1))])


def series(diary):
    return list(zip(diary.day.tolist(), diary.beep.tolist(), diary.ratings[:, 0].tolist(), strict=True))


def test_names_match_whatever_their_case_or_spaces(read):
    diary = read(beeps([1, 2], " Person ,DAY,Beep, Down"))
    assert diary.items == ("down",)
    assert series(diary) == [(1, 1, 1), (1, 2, 2)]


@pytest.mark.parametrize("code", [9, 99, 999, 9999, -9, -99, -999])
def test_an_undeclared_missing_code_stops_the_run(read, code):
    with pytest.raises(BeepwiseError, match=f"row 4.*is {code},(?s:.*)missing=..{code}"):
        read(beeps([1, 7, code, 3]))
    assert len(read(beeps([1, 7, code, 3]), missing=code).day) == 3
    assert len(read(beeps([1, 7, code, 3]), scale="-1000:10000").day) == 4


def test_all_stray_codes_are_named_at_once(read):
    with pytest.raises(BeepwiseError, match=r"missing=..9,999,-9"):
        read(beeps([1, 999, 9, -9, 4]))


@pytest.mark.parametrize("values", [[0, 35, 72, 99], [-3, 0, 3], [1, 8, 9], [0, 9, 10], [-50, -9, 9, 40]])
def test_real_answers_are_no_missing_codes(read, values):
    assert read(beeps(values)).ratings[:, 0].tolist() == values


def test_a_code_can_be_missing_in_one_item_only(read):
    diary = read(
        beeps(["1,99", "99,80"], "person,day,beep,down,slider"), items="down,slider", missing="down=99"
    )
    np.testing.assert_array_equal(diary.ratings, [[1, 99], [np.nan, 80]])


def test_a_stray_code_in_a_covariate_stops_the_run(read):
    with pytest.raises(BeepwiseError, match='"age" is 999'):
        read("person,day,beep,down,age\na,1,1,1,30\nb,1,1,2,999\nc,1,1,2,41", covariates="age")


@pytest.mark.parametrize(
    "text", ["<no-response>", "<not-shown>", "#skipped#", "NO_ANSWER", "CONDITION_SKIPPED", "#NULL!"]
)
def test_text_for_no_answer_is_missing(read, text):
    assert series(read(beeps([1, text, 3]))) == [(1, 1, 1), (1, 3, 3)]


def test_decimal_commas(read):
    assert series(read("person;day;beep;down\na;1,00;1;1,5\na;1,00;2;2,250")) == [(1, 1, 1.5), (1, 2, 2.25)]
    with pytest.raises(BeepwiseError, match="decimals or thousands"):
        read(beeps([800, '"1,234"']))


def test_ids_are_text(read):
    diary = read("person,day,beep,down\n007,1,1,1\n7,1,1,2")
    assert diary.people["person"].tolist() == ["007", "7"]
    assert "leading zeros" in str(bw.check(diary).concerns)
    with pytest.raises(BeepwiseError, match='"P1" and "p1"'):
        read("person,day,beep,down\np1,1,1,1\nP1,1,2,2")


def test_labels_match_whatever_their_case(read):
    rows = "a,1,1,1,Patient,Male\na,1,2,1,patient,male\nb,1,1,2,CONTROL,female\nc,1,1,2,control,MALE"
    diary = read(f"person,day,beep,down,status,sex\n{rows}", covariates="sex")
    assert diary.people["is_case"].tolist() == [True, False, False]
    assert diary.covariates["sex"].nunique() == 2


DIARY = "person,day,beep,down\n007,1,1,1\n101,1,1,2\n300,1,1,3"


def people(text):
    return pd.read_csv(StringIO(text), dtype=str)


def test_a_people_file(read):
    listed = people("Person,status,age\n101,control,40\n007,patient,30\n555,patient,50")
    diary = read(DIARY, people_file=listed, covariates="age")
    assert diary.people.to_numpy().tolist() == [["007", True], ["101", False]]
    assert diary.covariates["age"].tolist() == [30, 40]
    assert diary.reading.people_left_out == {"only in the people file": 1, "no outcome": 1}
    assert diary.left_out == {"no outcome": ["300"]}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("7,patient\n101,control", '"007" and "7"'),
        ("007,patient\n101.0,control", '"101" and "101.0"'),
        ("x,patient\ny,control", "No id is in both"),
        ("007,patient\n101,control\n007,control", 'person "007"'),
    ],
)
def test_a_people_file_that_does_not_fit_is_named(read, rows, cause):
    with pytest.raises(BeepwiseError, match=cause):
        read(DIARY, people_file=people(f"person,status\n{rows}"), outcome="status")


def test_two_files_must_agree(read):
    with pytest.raises(BeepwiseError, match='"age" of person "a"'):
        read("person,day,beep,down,age\na,1,1,1,30", people_file=people("person,age\na,31"), covariates="age")


@pytest.mark.parametrize("case", ["psychotic", 2, "2.0"])
def test_value_labels_and_declared_missing_codes(tmp_path, case):
    table = pd.DataFrame({"person": [1.0, 2, 2], "day": 1.0, "beep": [1.0, 1, 2], "down": [1.0, 99, 7]})
    pyreadstat.write_sav(
        table.assign(status=[2.0, 0, 0], sex=[1.0, 2, 2]),
        str(tmp_path / "esm.sav"),
        variable_value_labels={
            "status": {0: "control", 2: "psychotic"},
            "sex": {1: "m", 2: "f"},
            "down": {1: "no", 7: "very"},
        },
        missing_ranges={"down": [99]},
    )
    diary = bw.read(tmp_path / "esm.sav", items="down", case=case, covariates="sex")
    assert diary.labels == ("psychotic", "control")
    assert diary.people["is_case"].tolist() == [True, False]
    assert diary.covariates["sex"].tolist() == ["m", "f"]
    assert diary.ratings[:, 0].tolist() == [1, 7]


def test_a_composite_with_a_reversed_item(read):
    text = beeps(["2,4,7", "3,,5", "3,,"], "person,day,beep,down,sad,happy")
    diary = read(text, items=None, composite="na=down,sad,-happy", scale="1:7")
    assert series(diary) == [(1, 1, pytest.approx(7 / 3)), (1, 2, 3)]
    assert diary.scales == {"na": (1, 7)}
    with pytest.raises(BeepwiseError, match="`scale`"):
        read(text, composite="na=down,-happy")
    with pytest.raises(BeepwiseError, match="different scales"):
        read(text, composite="na=down,sad", scale=["1:7", "sad=0:100"])


LONG = "who,day,beep,q,a\nx,1,1,down,1\nx,1,1,Sad,2\nx,1,1,place,home\nx,1,3,sad,4\nx,1,3,down,3"


def test_one_row_an_answer(read):
    options = {"person": "who", "question": "q", "answer": "a", "items": "down,sad"}
    diary = read(LONG, **options)
    assert (diary.beep.tolist(), diary.ratings.tolist()) == ([1, 3], [[1, 2], [3, 4]])
    with pytest.raises(BeepwiseError, match="duplicates="):
        read(f"{LONG}\nx,1,3,down,7", **options)
    assert read(f"{LONG}\nx,1,3,down,7", duplicates="last", **options).ratings.tolist() == [[1, 2], [7, 4]]
    assert read(f"{LONG}\nx,1,3,down,3", **options).ratings.tolist() == [[1, 2], [3, 4]]


def test_answers_with_a_time_each_are_refused(read):
    text = "person,t,q,a\nx,2024-01-13 10:00:01,down,1\nx,2024-01-13 10:00:05,sad,2"
    with pytest.raises(BeepwiseError, match="do not share a time"):
        read(text, time="t", question="q", answer="a", items="down,sad", max_gap=120)


PLATFORMS = {
    "m-Path": (
        'connectionId;questionListName;timeStampScheduled;down;age\n5;"""intake""";0;;"""29"""\n'
        "5;main;1705312800;1;\n5;main;1705334400;3;\n5;evening;1705345000;;\n5;main;1705323600\n"
    ),
    "Ethica": (
        "ID,Scheduled,Response,Duration,down,age\nu,2024-01-15 10:00:00,2024-01-15 10:01:00 CET,60,1,29\n"
        "u,2024-01-15 13:00:00,2024-01-15 14:00:00 CET,Expired,NA,29\n"
        "u,2024-01-15 16:00:00,2024-01-15 16:01:00 CET,60,3,29"
    ),
    "movisensXS": (
        "Participant,Trigger_date,Trigger_time,Form,Missing,down,age\n1,2024-01-15,09:00:00,Intake,,,29\n"
        "1,2024-01-15,10:00:00,Beep,,1,\n1,2024-01-15,13:00:00,Beep,Ignored,,\n1,2024-01-15,16:00:00,Beep,,3,"
    ),
    "SEMA3": (
        "PARTICIPANT_ID,SURVEY_NAME,SCHEDULED_TS,down,age\ns1,ESM,01/02/2024 10:00,1,29\n"
        "s1,ESM,01/02/2024 13:00,<no-response>,29\ns1,ESM,01/02/2024 16:00,3,29"
    ),
    "openESM": "id\tday\tbeep\tdown\tage\n1\t1\t1\t1\t29\n1\t1\t3\t3\t29",
}


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_platform_needs_only_its_items_named(read, platform):
    diary = read(PLATFORMS[platform], covariates="age")
    assert series(diary) == [(1, 1, 1), (1, 3, 3)]
    assert diary.covariates["age"].tolist() == [29]
    assert platform in str(diary.reading.notes)


def test_movisens_may_file_missed_beeps_under_a_form_of_their_own(read):
    assert series(read(PLATFORMS["movisensXS"].replace("Beep,Ignored", "Missing,Ignored"))) == [
        (1, 1, 1),
        (1, 3, 3),
    ]


def test_items_in_two_forms_need_where(read):
    text = PLATFORMS["m-Path"].replace("1705345000;", "1705345000;5")
    with pytest.raises(BeepwiseError, match=r"where=.questionListName="):
        read(text)
    assert series(read(text, where="questionListName=main")) == [(1, 1, 1), (1, 3, 3)]


def test_redcaps_instance_is_no_beep_number(read):
    text = (
        "record_id,redcap_repeat_instrument,redcap_repeat_instance,when,down,age\n1,,,,,29\n"
        "1,esm,1,2024-01-15 10:00,1,\n1,esm,2,2024-01-15 16:00,3,"
    )
    with pytest.raises(BeepwiseError, match="counts entries"):
        read(text, time="when", beep="redcap_repeat_instance")
    diary = read(text, time="when", max_gap=200, covariates="age")
    assert (diary.follows.tolist(), diary.covariates["age"].tolist()) == ([False, False], [29])


def test_qualtrics_needs_a_person_and_a_gap(read):
    text = (
        'StartDate,ResponseId,pid,down\nStart Date,Response ID,Your id,I feel down\n"{""ImportId"":""startDate""}",,,\n'
        "2024-01-15 10:00:00,R_1,a,1\n2024-01-15 11:00:00,R_2,a,2\n2024-01-15 18:00:00,R_3,a,3"
    )
    with pytest.raises(BeepwiseError, match="one response"):
        read(text, person="ResponseId")
    with pytest.raises(BeepwiseError, match="`max_gap`"):
        read(text, person="pid")
    assert read(text, person="pid", max_gap=120).follows.tolist() == [False, True, False]


def test_a_forgotten_id_column_never_makes_one_person(read):
    assert len(read("day,beep,down\n1,1,1")) == 1
    with pytest.raises(BeepwiseError, match=r"person=.subjno"):
        read("subjno,day,beep,down\n1,1,1,1\n2,1,2,1")


WRITERS = {
    "csv": lambda table, path: table.to_csv(path, index=False, sep=";", decimal=",", encoding="utf-16"),
    "xlsx": lambda table, path: table.to_excel(path, index=False, startrow=2),
    "sav": lambda table, path: pyreadstat.write_sav(table, str(path)),
    "dta": lambda table, path: table.to_stata(path, write_index=False),
    "parquet": lambda table, path: table.to_parquet(path),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("format", WRITERS)
def test_order_empty_rows_and_format_never_change_the_features(format, seed, tmp_path):
    table = bw.simulate(people=8, days=3, beeps=5, seed=seed).assign(down=lambda t: t["down"] / 4)
    changed = table.dropna(subset=table.columns[3:13], how="all").sample(frac=1, random_state=seed)
    WRITERS[format](changed.rename(columns=str.upper), tmp_path / f"esm.{format}")
    found = bw.aggregate(tmp_path / f"esm.{format}", covariates="age,sex")
    pd.testing.assert_frame_equal(found, bw.aggregate(table, covariates="age,sex"))


def test_options_may_be_numpy_values_and_a_wrong_one_is_named():
    table = bw.simulate(people=6).assign(status=lambda t: t["status"] == "patient")
    diary = bw.read(table, case=np.True_, scale=np.array([1, 7]), items=table.columns[3:5], days=np.int64(2))
    assert (diary.labels, diary.scales["relaxed"], diary.days) == (("True", "False"), (1, 7), 2)
    with pytest.raises(BeepwiseError, match='Did you mean "covariates"'):
        bw.read(table, covariate="age")
