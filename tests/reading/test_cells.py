"""Cells that are not what they seem: codes, labels, anchors, lists, spreadsheet errors and other alphabets."""

import re
import shlex
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

import beepwise as bw
from beepwise.cli.main import main
from beepwise.problems import BeepwiseError, Wording
from beepwise.reading.cells.codes import stray_codes
from beepwise.reading.cells.values import numbers_in
from beepwise.reading.cells.wording import says_no_answer
from beepwise.reading.formats.source import open_source

CASES = Path(__file__).parents[1] / "cases"
ITEMS = ["down", "tense", "calm", "slider"]


def question(source, **options):
    with pytest.raises(BeepwiseError) as caught:
        bw.read(source, **options)
    return caught.value.problem


def said(source, **options):
    return Wording().problem(question(source, **options))


def hint(problem):
    """The codes that are offered for `missing`."""
    return next((",".join(fix.value) for fix in problem.fixes if fix.option == "missing"), None)


def one_item(values, **others):
    return pd.DataFrame({"person": "a", "day": 1, "beep": range(1, len(values) + 1), "down": values} | others)


def read_item(values, **options):
    return bw.read(one_item(values), items="down", **options).ratings[:, 0].tolist()


def diary(rng, people=24, days=5, beeps=6):
    person = np.repeat(np.arange(people), days * beeps)

    def item(low, high):
        level = rng.normal(0.45, 0.17, people)[person] + rng.normal(0, 0.2, len(person))
        return np.clip(np.round(low + (high - low) * level), low, high)

    place = np.arange(len(person))
    return pd.DataFrame(
        {"person": person, "day": place // beeps % days + 1, "beep": place % beeps + 1}
        | {"down": item(1, 7), "tense": item(1, 7), "calm": item(1, 7), "slider": item(0, 100)}
        | {"age": rng.integers(18, 60, people)[person] * 1.0, "status": person % 2 * 1.0}
    )


PLANTS = [
    *(("down", codes) for codes in ([88, 99], [98, 99], [8, 9], [-8, -9], [888, 999], [77], [-1], [0], [44])),
    *(("slider", codes) for codes in ([-1], [999], [666, 777], [-99, 999])),
    *(("age", codes) for codes in ([99], [-1], [888, 999], [-8, -9])),
    *(("down", texts) for texts in (["Don't know", "Refused"], ["99 = No answer"], ["?"], ["#DIV/0!"])),
]


@pytest.mark.parametrize("share", [0, 0.02, 0.2])
@pytest.mark.parametrize(("column", "codes"), PLANTS)
def test_planted_codes_are_asked_about_and_the_hint_gives_the_clean_diary(column, codes, share, tmp_path):
    rng = np.random.default_rng([PLANTS.index((column, codes)), int(100 * share)])
    table = diary(rng)
    unit = table["person"].to_numpy() if column == "age" else np.arange(len(table))
    chosen = rng.choice(unit.max() + 1, max(len(codes), int(share * unit.max())), replace=False)
    planted = pd.Series(unit).map(dict(zip(chosen, np.resize(codes, len(chosen)).tolist(), strict=True)))
    options = {"items": ITEMS, "covariates": "age", "case": 1}
    clean = bw.read(table.assign(**{column: table[column].mask(planted.notna())}), **options)
    table[column] = table[column].astype(object).mask(planted.notna(), planted)

    layout = rng.choice(["wide", "long", "people file"])
    if layout == "long":
        table = table.melt(["person", "day", "beep", "age", "status"], ITEMS)
        options |= {"question": "variable", "answer": "value"}
    elif layout == "people file":
        options["people_file"] = tmp_path / "people.csv"
        table[["person", "age", "status"]].drop_duplicates().to_csv(options["people_file"], index=False)
        table = table.drop(columns=["age", "status"])
    table.to_csv(tmp_path / "esm.csv", index=False)

    problem = question(tmp_path / "esm.csv", **options)
    assert (problem.code, problem.place.column) == ("missing-code", column)
    cells = pd.read_csv(tmp_path / problem.place.file).iloc[problem.place.row - 2]
    assert cells.get(column, cells.get("value")) in codes
    found = bw.read(tmp_path / "esm.csv", missing=hint(problem), **options)
    np.testing.assert_array_equal(found.ratings, clean.ratings)
    pd.testing.assert_frame_equal(found.covariates, clean.covariates)
    pd.testing.assert_frame_equal(found.people, clean.people)


@pytest.mark.parametrize("seed", range(6))
def test_planted_labels_are_quoted_and_the_hint_gives_the_clean_diary(seed, tmp_path):
    rng = np.random.default_rng(seed)
    table, label = diary(rng, people=8), rng.choice(["Refused", "weet niet", "Keine Angabe"])
    column, code = [("down", 8), ("slider", 101), ("age", 60), ("status", 2), ("sex", 3), ("down", 0)][seed]
    table["sex"] = 1.0 + table["person"] // 4
    rows = table["person"] == 3
    options = {"items": ITEMS, "covariates": "age,sex", "case": 1}
    labels = {"sex": {1: "m", 2: "f"}, "status": {0: "healthy", 1: "ill"}, "down": {1: "Not at all"}}
    labels[column] = labels.get(column, {}) | {code: str(label)}
    for name, value in [("clean", np.nan), ("esm", code)]:
        changed = table.assign(**{column: table[column].mask(rows, value)})
        pyreadstat.write_sav(changed, tmp_path / f"{name}.sav", variable_value_labels=labels)
    problem = question(tmp_path / "esm.sav", **options)
    assert (problem.place.row, problem.place.column) == (91, column) and f'"{label}"' in problem.text
    pd.testing.assert_frame_equal(
        bw.aggregate(tmp_path / "esm.sav", missing=hint(problem), **options),
        bw.aggregate(tmp_path / "clean.sav", **options),
    )


def test_codes_next_to_the_scale_are_found_in_all_items_at_once():
    rng = np.random.default_rng(0)
    table = diary(rng, people=60)
    for item in ITEMS[:3]:
        table.loc[rng.choice(len(table), 40), item] = np.resize([8, 9], 40)
    assert hint(question(table, items=ITEMS[:3])) == "8,9"
    assert hint(question(table, items="down")) == "8,9"


@pytest.mark.parametrize("code", [-2, -100, -32768, 101, 255, 1000])
@pytest.mark.parametrize("answers", [[0, 0, 0, 1, 1, 2, 3, 4] * 20, [*range(101), *[0, 100] * 9]])
def test_codes_of_any_look_off_a_scale_from_zero(answers, code):
    assert hint(question(one_item(answers + [code] * 5), items="down")) == str(code)


def test_three_codes_above_five_points():
    assert hint(question(one_item([1, 2, 3, 4, 5, 7, 8, 9]), items="down")) == "7,8,9"


def test_a_code_in_the_outcome_makes_no_controls():
    table = pd.DataFrame({"person": [1, 2], "day": 1, "down": 1, "status": [1, 99]})
    assert hint(question(table, items="down", case=1)) == "status=99"
    assert bw.read(table, items="down", case=1, control=99).labels == ("1", "99")


def test_the_hint_for_a_declared_scale_spares_other_items():
    table = one_item([1, 88, 99], slider=[99, 0, 50])
    assert hint(question(table, items="down,slider", scale="down=1:7")) == "88,down=99"
    assert hint(question(one_item(range(40)), items="down", scale="1:7")) is None


REAL_COLUMNS = {
    "slider at rest": [0] * 90 + [77, 88, 99],
    "skewed slider": [0] * 90 + [1, 2, 4, 9, 15, 22, 88, 99],
    "count": [0] * 150 + [1] * 60 + [2] * 20 + [3] * 4 + [4, 9],
    "count with 12": [0] * 150 + [1] * 30 + [2] * 9 + [12],
    "rarely endorsed": [1] * 90 + [2] * 30 + [7],
    "around zero": [-1] + [0] * 40 + [1] * 30 + [2, 3] * 9,
    "below zero": [0] * 50 + [-1, -1, -2, -3],
    "without zero": [-2, -1, 1, 2, 3] * 9,
    "nine points": [*range(1, 10)] * 9,
    "pulse": [*range(45, 101)] * 5 + [101, 104],
    "minutes": [0] * 90 + [5, 10, 15, 30, 60] * 5 + [120, 180],
    "slider around zero": [*range(-100, 101, 4)] * 2,
    "tiny": [2, 5, 9],
}


@pytest.mark.parametrize("kind", REAL_COLUMNS)
def test_skewed_and_tiny_columns_are_no_cause_for_a_question(kind):
    assert read_item(REAL_COLUMNS[kind]) == REAL_COLUMNS[kind]


def test_no_real_column_is_taken_for_codes(real_data):
    files = [
        *real_data.glob("cohorts/*/*.csv"),
        *real_data.glob("[dfk]*/*.csv"),
        real_data / "m-path/example_basic.csv",
    ]
    for path in files:
        source = open_source(path)
        table = source.load(name for name in source.header if name not in ("beep", "scheduledBeepId"))
        parsed = {name: numbers_in(table, name, []) for name in table.cells}
        columns = {name: numbers for name, (numbers, is_text) in parsed.items() if not is_text.any()}
        assert not any(stray_codes(columns).values()), path
        for name, numbers in columns.items():
            assert stray_codes({name: numbers}, of_people=path.stem == "people") == {name: []}, path


@pytest.mark.parametrize("file", ["dont_know.sav", "dont_know.dta"])
def test_a_value_labelled_as_no_answer(file):
    assert 'is 8, labelled "Don\'t know"' in said(CASES / file, items="mood")
    found = bw.aggregate(CASES / file, items="mood", rule="mean,mssd", missing=8)
    np.testing.assert_allclose(found.iloc[:, -2:], [[4, 11 / 3], [3.6, 3]])
    assert bw.read(CASES / file, items="mood", scale="1:8").ratings.max() == 8


def test_which_labels_say_no_answer():
    no_answers = (
        "Don\u2019t know|DK/NA|N/A|Not applicable (no partner)|weiß nicht|k.A.|-9 Missing|Prefer not to say"
    )
    answers = "Not at all|Never|None|No|Neither agree nor disagree|Missing my family|Nie|niet|trifft nicht zu"
    assert all(map(says_no_answer, no_answers.split("|")))
    assert not any(map(says_no_answer, answers.split("|")))


def test_anchored_numbers():
    found = bw.aggregate(CASES / "anchors.csv", items="tense", rule="mean,mssd")
    np.testing.assert_allclose(found.iloc[0, -2:].tolist(), [3, 43 / 6])
    texts = ["1 - Not at all", "7 = Very much", "1 (not at all)", "Not at all (1)", "-3: bad", "2-Slightly"]
    assert read_item(texts, scale="-3:7") == [1, 7, 1, 1, -3, 2]


@pytest.mark.parametrize(
    "text", ["1-2 times", "3 or more", "Often", "None", "1 - Alone, 3 - Friends", "1,3,4"]
)
def test_an_answer_in_words_is_never_offered_as_missing(text):
    problem = question(one_item(["1", "skipped", text]), items="down")
    assert (problem.place.row, problem.value, problem.fixes) == (3, text, ())


def test_r_factors_keep_their_levels_whatever_their_other_classes():
    found = bw.read(CASES / "hmisc_01.rds", items="down", outcome="status", case=1).people
    assert found["person"][found["is_case"]].tolist() == ["1", "2"]
    means = bw.aggregate(CASES / "hmisc_item.rds", items="down", rule="mean")
    assert means.iloc[0, -1] == pytest.approx(41 / 3)


def test_ticked_boxes_are_no_decimals(tmp_path):
    pd.read_csv(CASES / "multi.csv").to_csv(tmp_path / "semicolons.csv", sep=";", index=False)
    for path in (CASES / "multi.csv", tmp_path / "semicolons.csv"):
        assert 'row 3: "company" is 1,3, which looks like a list' in said(path, items="company")
    assert "holds lists" in said(CASES / "multi3.csv", items="company")


@pytest.mark.parametrize("texts", ["1 1,5 2,5 3 4", "1,3 2,4", "1 2 3 1,3 3,3 2,7", "7 6,25 8", "1 2 1,8"])
def test_decimal_commas_still_read(texts):
    assert read_item(texts.split()) == [float(text) for text in texts.replace(",", ".").split()]


def test_spreadsheet_errors_and_uncomputed_formulas():
    assert 'row 4: "down" is #REF!' in said(CASES / "errors.xlsx", items="down")
    assert 'row 3: "down" is a formula that was never' in said(CASES / "formula.xlsx", items="down")


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
@pytest.mark.parametrize("column", ["person", "day", "status", "sex", "centre", "unused"])
def test_a_spreadsheet_error_matters_in_any_column_that_is_used(column, extension, tmp_path):
    table = pd.DataFrame({"person": [*"abc"], "day": "1", "down": 1, "status": [*"xyy"], "sex": "f"})
    table = table.assign(centre="A", unused="")
    table.loc[2, column] = "#REF!"
    path = tmp_path / f"esm.{extension}"
    (table.to_csv if extension == "csv" else table.to_excel)(path, index=False)
    options = {"items": "down", "case": "x", "covariates": "sex", "site": "centre"}
    if column == "unused":
        assert len(bw.read(path, **options)) == 3
    else:
        assert f'row 4: "{column}" is #REF!' in said(path, **options)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ('<c r="B3"><f>1+1</f><v>2</v></c>', [1, 2]),
        ('<c r="B3"><f t="shared" si="0"/><v>2</v></c>', [1, 2]),
        ('<c r="B3" t="str"><f>""</f><v></v></c>', [1]),
        ('<c r="B3" t="e"><f>NA()</f><v>#N/A</v></c>', [1]),
        ('<c r="B3"><f>1+1</f><v>0</v></c>', None),
        ('<c r="B3"><f>1+1</f></c>', None),
    ],
)
def test_a_formula_counts_if_it_has_a_result(cell, expected, tmp_path):
    book = openpyxl.Workbook()
    for row in (["day", "down"], [1, 1], [2, 2]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for part in old.namelist():
            new.writestr(part, re.sub('<c r="B3".*?</c>', cell, old.read(part).decode()))
    if expected:
        assert bw.read(tmp_path / "b.xlsx", items="down").ratings[:, 0].tolist() == expected
    else:
        assert "never computed" in said(tmp_path / "b.xlsx", items="down")


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        (
            'office:value-type="string" office:string-value="" c:value-type="error"><text:p>#REF!</text:p>',
            "#REF!",
        ),
        (">", "a formula"),
    ],
)
def test_failed_formulas_in_open_document(rest, cause, tmp_path):
    def cell(text):
        return f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'

    failed = f'<table:table-cell table:formula="of:=[.Z9]" {rest}</table:table-cell>'
    rows = [cell("day") + cell("down"), cell(1) + failed, cell(2) + cell(3)]
    spaces = [
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("table", "office", "text")
    ]
    spaces.append('xmlns:c="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"')
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<table:table {" ".join(spaces)} table:name="esm">{body}</table:table>'
        )
    assert f'row 2: "down" is {cause}' in said(tmp_path / "a.ods", items="down")


def test_a_named_encoding(tmp_path):
    path, options = CASES / "enc_cp1250.csv", {"items": "down", "outcome": "g", "case": "x"}
    label = path.read_text("cp1250").splitlines()[1].split(",")[-1]
    assert bw.read(path, encoding="windows-1250", **options).labels == ("x", label)
    table = pd.DataFrame({"person": [1, 2], "day": 1, "down": 1})
    assert bw.read(table, people_file=path, encoding="cp1250", **options).labels == ("x", label)
    assert question(path, encoding="polish", **options).place.option == "encoding"
    assert "line 2 is not text in utf-8" in said(path, encoding="utf8", **options)

    misread = label.encode("cp1250").decode("latin1")
    table.assign(g=[misread, "x"]).to_stata(tmp_path / "a.dta", version=114)
    assert bw.read(tmp_path / "a.dta", encoding="cp1250", **options).labels == ("x", label)


def test_names_and_labels_with_commas(tmp_path, capsys):
    table = diary(np.random.default_rng(0), people=6).rename(
        columns={"person": "subject", "down": "down, sad"}
    )
    table["status"] = np.array(["depressed, severe", "depressed, mild", "control, matched"])[
        table["subject"] % 3
    ]
    table.to_csv(tmp_path / "esm.csv", index=False)
    with pytest.raises(SystemExit):
        main(["check", str(tmp_path / "esm.csv")])
    main(shlex.split(capsys.readouterr().err.splitlines()[-1])[1:])
    assert "down, sad" in capsys.readouterr().out
    options = {"person": "subject", "items": "down, sad,calm", "scale": "down, sad=1:7,calm=1:8"}
    found = bw.read(table, case="Depressed,severe", control="depressed, mild, control, matched", **options)
    assert (found.people["is_case"].sum(), len(found)) == (2, 6)
    assert found.scales == {"down, sad": (1, 7), "calm": (1, 8)}
    assert len(bw.read(table, where="status=depressed, mild", **options)) == 2


def test_the_command_takes_a_hint_beside_earlier_codes(tmp_path):
    one_item([1, 88, 99, -8, -9, 3]).to_csv(tmp_path / "esm.csv", index=False)
    options = ["--items", "down", "--rule", "mean", "--missing", "88,99", "--missing", "-8,down=-9"]
    main(["aggregate", str(tmp_path / "esm.csv"), *options, "--out", str(tmp_path / "out.csv")])
    assert pd.read_csv(tmp_path / "out.csv").iloc[0, -1] == 2
