import gzip
import struct
import zipfile
from datetime import date, datetime, time

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyreadstat
import pytest

from beepwise.diary.limits import LIMITS
from beepwise.problems import DiaryError
from beepwise.reading.formats.source import open_source

DIARY = pd.DataFrame(
    {"id": ["007", "Zoë", "7"] * 10, "day": np.arange(1.0, 31), "mood": [1.5, np.nan, 3.0] * 10}
)
ROWS = [list(DIARY), *DIARY.astype(object).where(DIARY.notna(), None).to_numpy().tolist()]
NOON = pd.Timestamp("2020-07-01 12:00", tz="Europe/Amsterdam")


def load(source, sheet=None):
    opened = open_source(source, sheet)
    return opened.load(opened.header)


def rows_of(table):
    cells = table.cells.astype(object).where(table.cells.notna(), None)
    return dict(zip(cells.index, cells.to_numpy().tolist(), strict=True))


@pytest.fixture
def text_file(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "esm.csv").write_bytes(text.encode(encoding))
        return tmp_path / "esm.csv"

    return write


def write_xlsx(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def write_ods(path):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        kind = "" if value is None else f' office:value-type="float" office:value="{value}"'
        return f"<table:table-cell{kind}/>"

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ROWS)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="esm">{rows}</table:table>')


def r_vector(values, **attributes):
    """R's XDR serialisation of a vector, or of a list of serialised objects."""
    kind = {str: 16, int: 13, float: 14, bytes: 19}[type(values[0])]
    pack = {16: r_text, 13: struct.Struct(">i").pack, 14: struct.Struct(">d").pack, 19: bytes}[kind]
    head = struct.pack(">ii", kind | bool(attributes) << 9 | ("class_" in attributes) << 8, len(values))
    return head + b"".join(map(pack, values)) + (r_pairs(attributes) if attributes else b"")


def r_text(text):
    return struct.pack(">ii", 0x8009, len(text.encode())) + text.encode()


def r_pairs(named):
    pairs = (
        struct.pack(">ii", 0x402, 1)
        + r_text(name.rstrip("_"))
        + (r_vector(one) if type(one) is list else one)
        for name, one in named.items()
    )
    return b"".join(pairs) + struct.pack(">i", 254)


def r_tibble(**columns):
    return r_vector(list(columns.values()), names=list(columns), class_=["tbl_df", "tbl", "data.frame"])


def write_r(path, content, magic=b""):
    path.write_bytes(gzip.compress(magic + b"X\n" + struct.pack(">iii", 2, 0x40000, 0x20300) + content))
    return path


R_DIARY = r_tibble(**{name: r_vector(column.tolist()) for name, column in DIARY.items()})
WRITERS = {
    "csv": lambda path: DIARY.to_csv(path, index=False),
    "tsv": lambda path: DIARY.to_csv(path, index=False, sep="\t"),
    "xlsx": lambda path: write_xlsx(path, esm=ROWS),
    "ods": write_ods,
    "sav": lambda path: pyreadstat.write_sav(DIARY, path),
    "zsav": lambda path: pyreadstat.write_sav(DIARY, path, compress=True),
    "dta": lambda path: DIARY.to_stata(path, write_index=False, version=118),
    "rds": lambda path: write_r(path, R_DIARY),
    "rdata": lambda path: write_r(path, r_pairs({"n": [1], "esm": R_DIARY}), b"RDX2\n"),
    "parquet": lambda path: DIARY.to_parquet(path, write_page_checksum=True),
}
TYPED = [extension for extension in WRITERS if extension not in ("csv", "tsv")]


@pytest.fixture
def diary_file(tmp_path, extension):
    path = tmp_path / f"esm.{extension.upper()}"
    WRITERS[extension](path)
    return path


@pytest.mark.parametrize("extension", WRITERS)
def test_every_format_gives_the_same_cells(diary_file, extension):
    source = open_source(diary_file)
    assert (source.name, source.header) == (diary_file.name, list(DIARY))
    table = source.load(["mood", "id"])
    assert table.cells["id"].tolist() == DIARY["id"].tolist()
    np.testing.assert_array_equal(table.cells["mood"].astype(float), DIARY["mood"])
    assert table.row_number(0) == (2 if extension in ("csv", "tsv", "xlsx", "ods") else 1)
    assert len(source.load(["mood"])) == 20
    assert source.load(["id"], rows=2).cells["id"].tolist() == ["007", "Zoë"]


@pytest.mark.parametrize("extension", WRITERS)
def test_damage_is_refused_or_read_without_a_traceback(diary_file, extension):
    whole, rng = diary_file.read_bytes(), np.random.default_rng(0)
    for trial in range(40):
        damaged, at = bytearray(whole), rng.integers(len(whole))
        if trial % 2:
            damaged[at] ^= int(rng.integers(1, 256))
        else:
            del damaged[at:]
        diary_file.write_bytes(damaged)
        try:
            table = load(diary_file)
        except DiaryError as error:
            assert diary_file.name in str(error)
        else:
            assert extension not in TYPED or len(table) == len(DIARY)


@pytest.mark.parametrize("extension", TYPED)
def test_a_misnamed_file_is_refused(diary_file, text_file):
    with pytest.raises(DiaryError):
        load(diary_file.rename(diary_file.with_name("other.csv")))
    with pytest.raises(DiaryError):
        load(text_file("a,b\n1,2\n").rename(diary_file))


@pytest.mark.parametrize("extension", WRITERS)
@pytest.mark.parametrize(("what", "limit"), [("rows", 29), ("columns", 2), ("bytes when unpacked", 300)])
def test_limits(diary_file, monkeypatch, what, limit):
    monkeypatch.setitem(LIMITS, what, limit)
    with pytest.raises(DiaryError, match=f"{what}, and the limit"):
        load(diary_file)


@pytest.mark.parametrize("separator", ",;\t| ")
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_separators_and_line_ends(text_file, separator, end):
    text = 'id_note_mood\n007_"a_b\n""c"""_1\n\n__\n8_x_2\n'.replace("_", separator).replace("\n", end)
    expected = {2: ["007", f'a{separator}b{end}"c"', "1"], 5: ["8", "x", "2"]}
    assert rows_of(load(text_file(text))) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["Zoë", "müde", "patiënt €", "é", "±°§µ"])
def test_encodings(text_file, encoding, word):
    table = load(text_file("id;mood\n" + "1;2\n" * 300 + f"{word};1\n", encoding))
    assert table.cells["id"].iloc[-1] == word


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sep=;\na;b;c\n1,5;2;3\n", {3: ["1,5", "2", "3"]}),
        ("a;b;c\n1,5;2,5;3,5\n1,5;2,5;3,5\n", {2: ["1,5", "2,5", "3,5"], 3: ["1,5", "2,5", "3,5"]}),
        ("Our study, wave 1\n\na;b;c\n1;2;3\n", {4: ["1", "2", "3"]}),
        ("Our study,,\nExported,2024-01-01,\n,,\na,b,c\n1,2,3\n", {5: ["1", "2", "3"]}),
        ("Study,Mood\nPeople,20\nDays,6\na,b,c\n1,2,3\n", {5: ["1", "2", "3"]}),
        ("a,b,c\n1\n1,2,3\n,,,,,\n4,5\n", {2: ["1", None, None], 3: ["1", "2", "3"], 5: ["4", "5", None]}),
        ("a,b,c\n1,2,3,\n4,5,,\n", {2: ["1", "2", "3"], 3: ["4", "5", None]}),
        (" a , b ,c,\n1,2,3,\n4,5,6", {2: ["1", "2", "3"], 3: ["4", "5", "6"]}),
        ('"a" "b" "c"\n"1" 4 "x, \\"y\\"" NA\n', {2: ["4", 'x, "y"', "NA"]}),
        ("a\tb\tc\n1\t4\t5'11\"\t6\n", {2: ["4", "5'11\"", "6"]}),
        ('a,b,c\nA,B,C\n"{""ImportId"":""a""}",x,y\n1,2,3\n', {4: ["1", "2", "3"]}),
    ],
)
def test_text_layouts(text_file, text, expected):
    table = load(text_file(text))
    assert (list(table.cells), rows_of(table)) == (["a", "b", "c"], expected)


@pytest.mark.parametrize("good_rows", [2, 500])
@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ("1,2,3,4\n1,2,3\n", "4 fields"),
        ("1,2,3,\n1,2,3\n", "4 fields"),
        ('1,2,"3\n1,2,3\n', "a quote"),
        ('1,"2,3\n1,"2",3\n', "a quote"),
        ("1,2", "the file ends"),
    ],
)
def test_a_broken_row_is_named(text_file, good_rows, bad, message):
    with pytest.raises(DiaryError, match=f"esm.csv, row {good_rows + 2}: {message}"):
        open_source(text_file("a,b,c\n" + '1,"x\ny",3\n' * good_rows + bad)).load(["a"])


def test_seeded_ragged_tables_come_back(text_file):
    rng, words = np.random.default_rng(1), ["", "1", "2,5", "a b", 'q"', "x\ny", "x\r\ny", ";", "é"]
    for _ in range(60):
        separator = rng.choice(list(",;\t|"))
        rows = [[str(n), *rng.choice(words, rng.integers(0, 4))] for n in range(rng.integers(1, 30))]
        fields = [[f'"{cell.replace(chr(34), 2 * chr(34))}"' for cell in row] for row in rows]
        text = "".join(f"{separator.join(row)}\n" for row in [list("abcd"), *fields])
        expected = {n: [cell or None for cell in [*row, "", "", ""][:4]] for n, row in enumerate(rows, 2)}
        assert rows_of(load(text_file(text))) == expected


def test_a_repeated_name_matters_only_if_used(text_file):
    source = open_source(text_file("a,b,b\n1,2,3\n"))
    assert (source.header, len(source.load(["a"]))) == (["a", "b", "b"], 1)
    with pytest.raises(DiaryError, match='2 columns named "b"'):
        source.load(["b"])


def test_what_is_no_table_is_refused(tmp_path, text_file):
    for source in [tmp_path, tmp_path / "absent.csv", [1, 2], pd.DataFrame(), DIARY[:0]]:
        with pytest.raises(DiaryError):
            load(source)
    for text in ["", "\n,,\n", "a,b", "a,b\n"]:
        with pytest.raises(DiaryError, match="no rows"):
            load(text_file(text))


def test_workbook_sheets_titles_and_times(tmp_path):
    times = [[datetime(2024, 1, 1), time(9), 1], [datetime(2024, 1, 1, 9), time(10), "n/a"]]
    qualtrics = [["StartDate", "Q1"], ["Start Date", "How are you?"], [date(2024, 1, 1), 3]]
    path = write_xlsx(tmp_path / "a.xlsx", esm=[[], ["Our study"], ["t", "clock", "x"], *times], q=qualtrics)
    for sheet in (None, "other"):
        with pytest.raises(DiaryError, match=r"esm.*q"):
            open_source(path, sheet)
    assert rows_of(load(path, "esm")) == {4: times[0], 5: times[1]}
    assert rows_of(load(path, "q")) == {3: qualtrics[2]}


def test_a_stray_cell_in_a_far_corner_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(DiaryError, match="beyond the data"):
        open_source(tmp_path / "a.xlsx")


def test_spss_labels_and_missing_codes(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"status": [1.0, 9.0, 2.0], "site": ["a", "b", "?"]}),
        tmp_path / "a.sav",
        variable_value_labels={"status": {1: "patient", 2: "control"}},
        missing_ranges={"status": [9], "site": ["?"]},
    )
    table = load(tmp_path / "a.sav")
    assert rows_of(table) == {1: [1, "a"], 2: [None, "b"], 3: [2, None]}
    assert table.value_labels == {"status": {"1": "patient", "2": "control"}}


def test_r_classes(tmp_path):
    summer_noon, missing = 1_593_597_600.0, -(2**31)
    tibble = r_tibble(
        time=r_vector([summer_noon, np.nan], class_=["POSIXct", "POSIXt"], tzone=["Europe/Amsterdam"]),
        date=r_vector([18444, missing], class_=["labelled", "Date"]),
        clock=r_vector([3600.0, 60.0], class_=["hms", "difftime"], units=["secs"]),
        site=r_vector([2, missing], levels=["a", "b"], class_=["ordered", "factor"]),
        status=r_vector(
            [1.0, 9.0],
            labels=r_vector([1.0, 9.0], names=["patient", "unknown"]),
            na_values=[9.0],
            class_=["haven_labelled_spss", "haven_labelled", "vctrs_vctr", "double"],
        ),
    )
    path = write_r(tmp_path / "a.rda", r_pairs({"esm": tibble, "other": R_DIARY}), b"RDX2\n")
    with pytest.raises(DiaryError, match=r"sheet=.esm. or sheet=.other."):
        open_source(path)
    table = load(path, "esm")
    assert rows_of(table) == {
        1: [NOON, datetime(2020, 7, 1), time(1), "b", 1],
        2: [None, None, time(0, 1), None, None],
    }
    assert table.value_labels == {"status": {"1": "patient", "9": "unknown"}}
    assert str(table.cells["time"].dt.tz) == "Europe/Amsterdam"


def test_tables_in_memory_and_zoned_times(tmp_path):
    frame = pd.DataFrame({"id": ["007"], " time ": [NOON], "site": pd.Categorical(["a"])}).set_index("id")
    before = frame.copy()
    frame.to_parquet(tmp_path / "a.parquet")
    for source in (frame, pl.from_pandas(frame.reset_index()), tmp_path / "a.parquet"):
        table = open_source(source).load(["id", "time", "site"])
        assert rows_of(table) == {1: ["007", NOON, "a"]}
        assert table.cells["time"].dt.hour.tolist() == [12]
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    ("file", "rows", "item", "answers"),
    [
        ("kullar/diary.csv", 7350, None, None),
        *((f"kossakowski/ESMdata.{kind}", 1476, "mood_cheerf", 1473) for kind in ("csv", "txt", "xlsx")),
        *((f"fried/clean_ema.{kind}", 4372, "Q1", 3948) for kind in ("csv", "RData")),
        ("digibp/daily.csv", 43 * 42, None, None),
        ("m-path/example_basic.csv", 2221, "slider_happy_sliderNeutralPos", 1251),
        ("redcap/decimal-comma_data.csv", 4, None, None),
        ("spss-stata/sample_missing.sav", 6, "mynum", 5),
        ("spss-stata/missing_test.dta", 1, "var1", 0),
    ],
)
def test_real_files(real_data, file, rows, item, answers):
    table = load(real_data / file)
    assert len(table) == rows
    if item:
        assert pd.to_numeric(table.cells[item], errors="coerce").notna().sum() == answers
