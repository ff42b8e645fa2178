import numpy as np
import pandas as pd
import pytest

import beepwise
from beepwise.problems import BeepwiseError

START = pd.Timestamp("2024-12-27")


@pytest.fixture
def read(tmp_path):
    def read(frame, keep=None, **options):
        path = tmp_path / "esm.csv"
        (frame[["person", "down", *keep.split()]] if keep else frame).to_csv(path, index=False)
        return beepwise.read(path, items="down", **options)

    return read


def study(seed=0, first_hour=8):
    """Four people, ten days, five beeps at random in three-hour blocks; a quarter are missed."""
    rng = np.random.default_rng(seed)
    frame = pd.MultiIndex.from_product(
        [range(4), range(1, 11), range(1, 6)], names=["person", "day", "beep"]
    ).to_frame(index=False)
    midnight = START + pd.to_timedelta(frame.day + frame.person, unit="D")
    minutes = first_hour * 60 + (frame.beep - 1) * 180 + rng.integers(0, 60, len(frame))
    return frame.assign(
        date=midnight.dt.date,
        sent=midnight + pd.to_timedelta(minutes, unit="min"),
        count=(frame.day - 1) * 5 + frame.beep,
        down=np.where(rng.random(len(frame)) < 0.25, np.nan, rng.integers(1, 8, len(frame))),
    ).sample(frac=1, random_state=seed)


def layout(diary, beeps=True):
    """What features are computed from."""
    parts = [diary.person, diary.day, diary.follows, diary.ratings] + [diary.beep] * beeps
    return [diary.beeps_per_day, *(part.tolist() for part in parts)]


def counts(diary):
    given = ~np.isnan(diary.ratings[:, 0])
    return given.sum(), (diary.follows[1:] & given[1:] & given[:-1]).sum()


def rows(header, *lines):
    return pd.DataFrame([line.split(",") for line in lines], columns=header.split(",")).assign(person="a")


@pytest.mark.parametrize("seed", range(3))
def test_every_layout_gives_the_same_diary(read, seed):
    frame = study(seed)
    answers = frame.dropna()
    clean = read(answers.sort_index(), "day beep")
    pairs = answers.merge(answers.assign(beep=answers.beep + 1), on=["person", "day", "beep"])
    assert counts(clean) == (len(answers), len(pairs))
    frame["clock"], frame["packed"] = frame.sent.dt.time, frame.sent.dt.strftime("%Y%m%d")
    resent = frame[:3].assign(sent=frame.sent[:3] + pd.Timedelta(minutes=2), down=np.nan)
    for diary in [
        read(frame, "day beep"),
        read(frame, "sent", time="sent"),
        read(frame, "date clock", time="date,clock"),
        read(frame, "day clock", day="day", time="clock"),
        read(frame, "day beep sent", day="day", beep="beep", time="sent"),
        read(answers, "sent beep", time="sent", beep="beep"),
        read(answers, "date beep", day="date"),
        read(frame, "packed beep", day="packed"),
        read(frame, "day count", beep="count"),
        read(answers, "day count", beep="count"),
        read(answers.assign(count=answers["count"] + 2), "day count", beep="count"),
        read(pd.concat([frame, frame[:30], frame[:60].assign(down=np.nan)]), "sent", time="sent"),
        read(pd.concat([frame, resent]), "sent", time="sent"),
    ]:
        assert layout(diary) == layout(clean)
    assert layout(read(answers, "sent", time="sent", max_gap=240, beeps_per_day=5), False) == layout(
        clean, False
    )


def test_partial_days_and_absent_rows_keep_their_places(read):
    frame = study()
    frame = frame[
        (frame["count"] > 2) & (frame["count"] < 49) & ((frame["count"] != 23) | (frame.person == 0))
    ]
    assert layout(read(frame, "sent", time="sent")) == layout(read(frame, "day beep"))


def test_absent_rows_that_times_cannot_place_are_refused(read):
    frame = study()
    frame["sent"] += pd.to_timedelta(frame.day % 2 * 200, unit="min") - pd.Timedelta(hours=2)
    with pytest.raises(BeepwiseError, match=r"4 of the usual 5 beeps.*\n.*max_gap"):
        read(frame[frame["count"] != 23], "sent", time="sent")


@pytest.mark.parametrize("empty_rows", [0, 10])
def test_answers_alone_need_a_longest_gap(read, empty_rows):
    frame = study()
    frame = pd.concat([frame.dropna(), frame[frame.down.isna()][:empty_rows]])
    with pytest.raises(BeepwiseError, match="`max_gap`"):
        read(frame, "sent", time="sent")


def test_beeps_after_midnight(read):
    frame = study(first_hour=12)
    clean = layout(read(frame, "day beep"))
    for keep, options in [("sent", {}), ("sent beep", {"beep": "beep"})]:
        assert layout(read(frame, keep, time="sent", day_starts="04:00", **options)) == clean
        with pytest.raises(BeepwiseError, match="day_starts"):
            read(frame, keep, time="sent", **options)


def test_gaps_are_real_minutes_when_the_clocks_change(read):
    frame = rows("at,down", "2024-10-27 02:10 CET,2", "2024-10-27 02:40 CEST,1", "2024-10-27 03:30 CET,3")
    diary = read(frame, time="at", max_gap=45)
    assert (diary.ratings[:, 0].tolist(), diary.beep.tolist(), diary.beeps_per_day) == (
        [1, 2, 3],
        [1, 2, 4],
        3,
    )


def test_a_day_of_the_year_is_refused(read):
    frame = study()
    with pytest.raises(BeepwiseError, match=r"day of the month that wraps(?s:.*)`time`"):
        read(frame.assign(day=frame.sent.dt.day), "day beep")
    frame["day"] = frame.sent.dt.day_of_year
    with pytest.raises(BeepwiseError, match=r"day of the year that wraps(?s:.*)`time`"):
        read(frame, "day beep")
    with pytest.raises(BeepwiseError, match="contradicts the date"):
        read(frame, "day beep date", day="day", beep="beep", time="date")


def test_a_counter_of_answers_is_no_beep_number(read):
    answers = study().dropna().sort_index()
    with pytest.raises(BeepwiseError, match="counts answers"):
        read(answers.assign(beep=answers.groupby("person").cumcount() + 1), "day beep")


def test_rows_without_a_place_are_counted(read):
    diary = read(rows("day,beep,down", "1,1,1", ",2,2", "1,,3", "1,3,4", ",,"))
    assert diary.beep.tolist() == [1, 3]
    assert diary.reading.rows_left_out["no day or beep"] == 2
    diary = read(rows("at,down", "0,1", "1713514593,2", "1713600993,3"), time="at")
    assert (diary.day.tolist(), diary.reading.rows_left_out) == ([1, 2], {"no day or beep": 1})


@pytest.mark.parametrize("keep", ["day", "day beep"])
def test_a_daily_diary_needs_no_beeps(read, keep):
    diary = read(rows("day,beep,down", "1,NA,1", "2,NA,2", "4,NA,3"), keep)
    assert (diary.day.tolist(), diary.beep.tolist(), diary.beeps_per_day) == ([1, 2, 4], [1, 1, 1], 1)
    with pytest.raises(BeepwiseError, match=r"row 3.*\n.*`beep`.*\n.*`time`"):
        read(rows("day,beep,down", "1,NA,1", "1,NA,2"), keep)


def test_conflicting_twins(read):
    frame = rows("day,beep,down,done", "1,1,1,2024-01-31 10:30", "1,1,2,2024-01-31 10:05", "1,1,,")
    with pytest.raises(BeepwiseError, match=r"row 3.*duplicate of row 2(?s:.*)duplicates.*\n.*where"):
        read(frame)
    for choice, by_file, by_time in [("first", 1, 2), ("last", 2, 1)]:
        assert read(frame, duplicates=choice).ratings.tolist() == [[by_file]]
        diary = read(frame, duplicates=choice, response_time="done")
        assert (diary.ratings.tolist(), diary.reading.rows_left_out["a duplicate"]) == ([[by_time]], 1)


@pytest.mark.parametrize("pattern", ["%Y-%m-%d %H:%M", "%H:%M"])
def test_late_answers_are_missed_beeps(read, pattern):
    frame = study()
    delay = frame["count"] % 7 * 5
    frame["done"] = (frame.sent + pd.to_timedelta(delay, unit="min")).dt.strftime(pattern)
    diary = read(frame, "sent done", time="sent", response_time="done", max_delay=20)
    assert layout(diary) == layout(read(frame[delay <= 20], "day beep"))
    assert diary.reading.rows_left_out["answered too late"] == frame.down[delay > 20].count()


@pytest.mark.parametrize(
    ("line", "options", "message"),
    [
        ("20240131,1,1", {}, 'row 5: "day" is 20240131'),
        ("-99,1,1", {}, 'row 5: "day" is -99'),
        ("20000,1,1", {"days": 20000}, "row 5: 20,000 days in one diary.*row 2"),
        ("2,999,1", {}, 'row 5: "beep" is 999'),
        ("1,5000,1", {}, "row 5: 5,000 beeps a day"),
        ("2,3,1", {"beeps_per_day": 2}, 'row 5: "beep" is 3'),
        ("2,2,1", {"beeps_per_day": 0}, "`beeps_per_day` is 0"),
        ("2,2,1", {"max_gap": -1}, "`max_gap` is -1"),
        ("2,2,1", {"max_gap": 90}, "`max_gap` needs"),
        ("2,2,1", {"max_delay": 15}, "`max_delay` needs"),
        ("2,2,1", {"day_starts": "04:00"}, "`day_starts` needs"),
        ("2,2,1", {"day_starts": "late"}, "`day_starts` is 'late'"),
        ("2,2,1", {"duplicates": "mean"}, "`duplicates` is 'mean'"),
    ],
)
def test_mistakes_are_named(read, line, options, message):
    with pytest.raises(BeepwiseError, match=message):
        read(rows("day,beep,down", "1,1,1", "1,2,2", "2,1,3", line), **options)


@pytest.mark.parametrize("suffix", ["csv", "txt", "xlsx"])
def test_kossakowski(real_data, suffix):
    path = real_data / "kossakowski" / f"ESMdata.{suffix}"
    for time in ["date", "date,beeptime"]:
        diary = beepwise.read(path, time=time, beep="beepno", items="mood_cheerf")
        assert counts(diary) == (1473, 873)
        assert (diary.answered_days[0], diary.last_day[0], diary.beeps_per_day) == (238, 239, 10)
    with pytest.raises(BeepwiseError, match="wraps"):
        beepwise.read(path, day="dayno", beep="beepno", items="mood_cheerf")


@pytest.mark.parametrize("suffix", ["csv", "RData"])
def test_fried(real_data, suffix):
    source = pd.read_csv(real_data / "fried" / "clean_ema.csv").dropna(subset="Q1")
    path = real_data / "fried" / f"clean_ema.{suffix}"
    diary = beepwise.read(path, person="ID", time="Scheduled", items="Q1", duplicates="first")
    assert len(diary.day) + diary.reading.rows_left_out["a duplicate"] == len(source) == 3948
    by_authors = beepwise.read(path, person="ID", day="Day", beep="beepvar", items="Q1", duplicates="first")
    assert layout(diary) == layout(by_authors)


def test_m_path(real_data):
    diary = beepwise.read(
        real_data / "m-path" / "example_basic.csv",
        person="connectionId",
        time="timeStampScheduled",
        where="questionListName=main_questionnaire",
        items="slider_happy_sliderNeutralPos",
    )
    assert (*counts(diary), diary.beeps_per_day) == (1251, 879, 10)


def test_m_path_without_its_missed_beeps_needs_a_longest_gap(real_data):
    item = "slider_happy_sliderNeutralPos"
    answers = pd.read_csv(real_data / "m-path" / "example_basic.csv", sep=";").dropna(subset=item)
    with pytest.raises(BeepwiseError, match="max_gap"):
        beepwise.read(answers, person="connectionId", time="timeStampScheduled", items=item)
