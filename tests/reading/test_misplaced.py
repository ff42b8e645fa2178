"""Beeps that could land on the wrong day, in the wrong diary or in no diary at all."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import beepwise as bw
from beepwise.problems import BeepwiseError

CASES = Path(__file__).parents[1] / "cases"
ZONES = ["America/Los_Angeles", "America/Chicago", "Europe/Amsterdam", "Asia/Kolkata", "Australia/Sydney"]


def measures(source, items="mood", **options):
    source = CASES / source if isinstance(source, str) else source
    table = bw.aggregate(source, rule="mean,mssd", items=items, **options)
    return {person: [round(mean, 4), round(mssd, 4)] for person, mean, mssd in table.to_numpy().tolist()}


def question(source, items="mood", **options):
    with pytest.raises(BeepwiseError) as asked:
        measures(source, items, **options)
    return asked.value.problem


def offers(problem):
    """Each option that the fixes name, with its value or choices."""
    return {fix.option: fix.choices or fix.value for fix in problem.fixes}


def contents(diary):
    parts = [diary.people["person"], diary.person, diary.day, diary.follows, diary.ratings]
    return [diary.beeps_per_day, *(part.tolist() for part in parts)]


def local_study(seed, hours=(9, 12, 15, 18, 21), people=6, days=8):
    """Spans the end of summer time in America. A fifth of the beeps are missed."""
    rng = np.random.default_rng(seed)
    frame = pd.MultiIndex.from_product(
        [[f"p{n}" for n in range(people)], range(1, days + 1), range(1, len(hours) + 1)],
        names=["person", "day", "beep"],
    ).to_frame(index=False)
    minutes = np.take(hours, frame.beep - 1) * 60 + rng.integers(0, 50, len(frame))
    local = pd.Timestamp("2024-10-30") + pd.to_timedelta(frame.day * 1440 + minutes, unit="min")
    mood = np.where(rng.random(len(frame)) < 0.2, np.nan, rng.integers(1, 8, len(frame)))
    return frame.assign(local=local, mood=mood)


def in_utc(frame, zone):
    return frame["local"].dt.tz_localize(zone).dt.tz_convert("UTC")


@pytest.mark.parametrize(
    ("name", "local", "zone", "options", "mssd", "pairs"),
    [
        ("east_utc.csv", "east_local.csv", "Australia/Brisbane", {}, 3.6786, 28),
        ("east_utc.csv", "east_local.csv", "+10", {}, 3.6786, 28),
        ("utc.csv", "utc_local.csv", "america/los angeles", {"max_gap": 300}, 6.2222, 9),
        ("utc_epoch.csv", "utc_local.csv", "UTC-07:00", {"max_gap": 300}, 6.2222, 9),
    ],
)
def test_utc_that_cuts_the_local_day(name, local, zone, options, mssd, pairs):
    options = options | {"time": "time"}
    for advice in [{}, {"day_starts": "04:00"}]:
        asked = question(name, **options, **advice)
        assert asked.place.row and "timezone" in offers(asked)
    diary = bw.read(CASES / name, items="mood", timezone=zone, **options)
    assert contents(diary) == contents(bw.read(CASES / local, items="mood", **options))
    assert (measures(name, timezone=zone, **options)["a"][1], diary.follows.sum()) == (mssd, pairs)


@pytest.mark.parametrize(
    ("name", "zone", "options"),
    [
        ("epoch_chicago.csv", "America/Chicago", {}),
        ("utc_la.csv", "America/Los_Angeles", {}),
        ("t_notz_LA.rds", "America/Los_Angeles", {"max_gap": 400}),
    ],
)
def test_no_pair_spans_the_night(name, zone, options):
    assert "timezone" in offers(question(name, "down", time="t", **options))
    diary = bw.read(CASES / name, items="down", time="t", timezone=zone, **options)
    if name.endswith(".csv"):  # There the rating is the beep's true number.
        assert diary.beep.tolist() == diary.ratings[:, 0].tolist()
    else:
        assert diary.beep.tolist() == [1, 2, 3] * (len(diary.beep) // 3)


def test_a_zone_that_leaves_the_night_in_the_day_is_questioned():
    assert "day_starts" in offers(question("utc.csv", time="time", max_gap=300, timezone="Europe/London"))
    assert question("utc.csv", time="time", timezone="Mars/Base").place.option == "timezone"


def test_utc_that_is_not_marked_gets_a_start_of_day_that_works():
    frame = local_study(0)
    clean = measures(frame)
    frame = frame.assign(at=in_utc(frame, "Etc/GMT+7").dt.tz_localize(None))[["person", "at", "mood"]]
    for advice in [{}, {"day_starts": "04:00"}]:
        start = offers(question(frame, time="at", **advice))["day_starts"]
        assert measures(frame, time="at", day_starts=start) == clean


def test_each_person_can_have_their_own_zone():
    frame = local_study(1)
    zones = dict(zip(frame.person.unique(), ZONES * 2, strict=False))
    at = pd.concat([in_utc(rows, zones[person]) for person, rows in frame.groupby("person")])
    bare, clean = frame[["person", "mood"]].assign(at=at), measures(frame)
    on_first_row = frame.person.map(zones).mask(frame.person.duplicated())
    assert measures(bare.assign(tz=on_first_row), time="at", timezone="tz") == clean
    people = pd.DataFrame(zones.items(), columns=["person", "tz"])
    assert measures(bare, time="at", timezone="tz", people_file=people) == clean
    assert 'person "p0" has no "tz"' in question(bare, time="at", timezone="tz", people_file=people[1:]).text


def test_a_daily_diary_pairs_consecutive_days():
    assert {person: found[1] for person, found in measures("daily.csv").items()} == {"a": 3.0, "b": 3.3333}
    assert bw.check(CASES / "daily.csv", items="mood").compliance["pairs"].tolist() == [6]
    changes = bw.aggregate(CASES / "daily.csv", items="mood", series="velo", rule="v1")
    assert changes["velo.mood.max"].tolist() == [2, 3]


@pytest.mark.parametrize("advice", [{}, {"max_gap": 720}])
def test_one_extra_entry_leaves_a_diary_daily(advice):
    name = "daily_study_plus_one_row.csv"
    asked = question(name, time="time", **advice)
    assert "row 3002" in asked.text and offers(asked)["duplicates"] == ("first", "last")
    diary = bw.read(CASES / name, items="mood", time="time", duplicates="last", **advice)
    assert contents(diary) == contents(bw.read(pd.read_csv(CASES / name)[:-1], items="mood", time="time"))
    assert diary.follows.sum() == 2940


def test_an_extra_entry_with_a_beep_number():
    frame = local_study(0, hours=[21]).dropna()
    extra = pd.concat([frame[3:4].assign(beep=2, mood=frame.mood.iloc[3] % 7 + 1), frame])
    assert "duplicates" in offers(question(extra))
    assert measures(extra, duplicates="first") == measures(frame)
    assert bw.read(extra, items="mood", beeps_per_day=2).beep.max() == 2


def test_an_entry_after_midnight_is_the_evenings():
    diary = bw.read(CASES / "daily_times.csv", items="mood", time="time")
    assert (diary.day.tolist(), diary.beeps_per_day) == ([1, 2, 3, 4, 5, 6] * 2, 1)
    mornings = pd.DataFrame({"time": ["2024-01-01 07:00", "2024-01-02 04:30", "2024-01-03 07:30"], "mood": 1})
    assert bw.read(mornings, items="mood", time="time").day.tolist() == [1, 2, 3]


@pytest.mark.parametrize("advice", [{}, {"duplicates": "first"}])
def test_two_periods_are_never_spliced(advice):
    asked = question("two_periods.csv", **advice)
    assert offers(asked) == {"where": ("period=1", "period=2")}
    assert measures("two_periods.csv", where="period=1") == {"a": [2.0, 1.0], "b": [1.75, 0.0]}
    daily = pd.read_csv(CASES / "two_periods.csv").query("beep == 1").drop(columns="beep")
    assert "period=1" in offers(question(daily, **advice))["where"]


def test_one_persons_second_period_is_found_among_many():
    frame = local_study(0, people=60).assign(wave="T1", other=lambda t: np.arange(len(t)) % 7)
    again = frame[frame.person == "p7"].assign(wave="T2", mood=lambda t: t.mood[::-1].to_numpy())
    both = pd.concat([frame, again])
    assert "wave=T1" in offers(question(both, duplicates="last"))["where"]
    later = both.drop(columns="wave").assign(
        local=both.local + pd.to_timedelta(90 * (both.wave == "T2"), "D")
    )
    assert offers(question(later, duplicates="last")) == {"time": "local"}
    assert "duplicates" not in offers(question(later.drop(columns="local")))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("name_id.csv", {"time": "date", "beep": "occasion"}),
        ("name_id_apart.csv", {"time": "time", "max_gap": 200}),
    ],
)
@pytest.mark.parametrize("column", ["name", "wie"])
def test_two_people_never_become_one(name, options, column):
    frame = pd.read_csv(CASES / name).rename(columns={"name": column})
    for advice in [{}, {"duplicates": "first"}]:
        assert [fix.value for fix in question(frame, **options, **advice).fixes] == [column, "none"]
    assert measures(frame, person=column, **options) == {"Ash": [3.8333, 3.75], "Bo": [3.5, 2.0]}


def test_ids_are_known_by_what_they_hold():
    frame = local_study(0).dropna()[["person", "local", "mood"]].rename(columns={"person": "v1"})
    numbered = frame.assign(v1=pd.factorize(frame.v1)[0])
    for table in [frame, frame.sort_values("local"), numbered]:
        assert question(table, time="local", max_gap=240).fixes[0].value == "v1"
    assert len(measures(frame, time="local", max_gap=240, person="none", duplicates="first")) == 1
    own = frame[frame.v1 == "p0"]
    assert (
        len(measures(own.assign(dose=np.where(own.local > "2024-11-03", 75, 150)), time="local", max_gap=240))
        == 1
    )


def test_ids_that_a_spreadsheet_rounded():
    assert question(pd.DataFrame({"person": "3.59871E+14", "day": [1, 2], "mood": 1})).code == "rounded-id"


def compliance(source, **options):
    diary = bw.read(CASES / source if isinstance(source, str) else source, items="mood", **options)
    return list(zip(np.diff(diary.starts).tolist(), diary.scheduled.tolist(), strict=True))


def test_compliance_on_uneven_schedules():
    assert bw.check(CASES / "uneven.csv", items="mood").compliance["compliance"].tolist() == [0.75]
    assert compliance("uneven.csv") == [(22, 22), (11, 22)]
    assert compliance(pd.read_csv(CASES / "uneven.csv").dropna()) == [(22, 22), (11, 22)]
    assert compliance("one_busy_day.csv") == [(9, 9), (9, 9), (18, 18)]


@pytest.mark.parametrize("with_empty_rows", [True, False])
@pytest.mark.parametrize(
    "is_asked",
    [
        lambda t: (t.beep <= 2) | ((t.day + t.number) % 7 < 2),
        lambda t: (t.beep <= 3) | (t.number % 2 == 0),
        lambda t: (t.day <= 5) | (t.day > 16),
        lambda t: (t.day + t.number % 5) % 7 < 6,
    ],
    ids=["weekends", "two protocols", "bursts", "a day off"],
)
def test_compliance_is_that_of_the_true_schedule(is_asked, with_empty_rows):
    frame = local_study(0, hours=range(9, 21, 2), people=30, days=21)
    frame = frame[is_asked(frame.assign(number=pd.factorize(frame.person)[0]))]
    answered, due = np.sum(compliance(frame if with_empty_rows else frame.dropna()), axis=0)
    assert answered / due == pytest.approx(frame.mood.notna().mean(), abs=0.02)


def with_cell(frame, row, name, value):
    frame = frame.astype({name: object})
    frame.loc[row, name] = value
    return frame


@pytest.mark.parametrize("options", [{}, {"days": 6}, {"days": "all"}])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("day", 9000),
        ("day", 66),
        ("day", -40),
        ("beep", 55),
        ("beep", 9),
        ("beep", 0),
        ("local", "2013-10-31 12:10:00"),
    ],
)
def test_a_stray_cell_is_named(name, value, options):
    frame = local_study(0).dropna(ignore_index=True)
    options = options | ({"time": "local", "max_gap": 240} if name == "local" else {})
    asked = question(changed := with_cell(frame, 7, name, value), **options)
    assert (asked.place.row, asked.place.column, asked.value) == (8, name, str(value))
    diary = bw.read(changed, items="mood", missing=offers(asked)["missing"], **options)
    assert contents(diary) == contents(bw.read(frame.drop(7), items="mood", **options))
    assert diary.reading.rows_left_out["named as missing"] == 1


def test_late_days_that_are_real():
    frame = local_study(0).dropna(ignore_index=True)
    assert bw.read(with_cell(frame, 7, "day", 66), items="mood", days=66).last_day[0] == 66
    follow_up = frame.assign(day=frame.day.replace(8, 90))
    assert bw.read(follow_up, items="mood").last_day.tolist() == [90] * 6


def test_leaving_out_a_stray_is_not_offered_where_it_would_take_other_rows():
    frame = local_study(0).dropna(ignore_index=True)
    frame["day"] += 100 * (frame.person == "p5")
    assert "missing" not in offers(question(with_cell(frame, 7, "day", 103)))


@pytest.mark.parametrize("label", ["Total", "Grand Total", "Yhteensä"])
def test_a_row_of_totals_is_no_person(label):
    frame = local_study(0).drop(columns="local")
    total = frame.sum(numeric_only=True).to_frame().T.assign(person=label)
    asked = question(table := pd.concat([frame, total], ignore_index=True))
    assert (asked.code, asked.place.row, asked.value) == ("row-of-totals", len(table), label)
    assert measures(table, missing=offers(asked)["missing"]) == measures(frame)


@pytest.mark.parametrize("seed", range(40))
def test_planted_zones_and_strays_give_the_clean_diary_or_a_question(seed, tmp_path):
    rng = np.random.default_rng(seed)
    hours = [(21,), (8, 20), (9, 15, 21), (9, 12, 15, 18, 21), range(7, 23, 2)][seed % 5]
    frame, zone = local_study(seed, hours), rng.choice(ZONES)
    utc = in_utc(frame, zone)
    written = [utc.dt.strftime("%Y-%m-%dT%H:%M:%SZ"), utc.dt.as_unit("ms").astype("int64")][rng.integers(2)]
    table, options = frame[["person", "mood"]].assign(at=written), {"items": "mood", "time": "at"}
    row = rng.choice(frame.dropna().index) if rng.random() < 0.5 else None
    if row is not None:
        slip = utc[row] + pd.DateOffset(years=rng.choice([-11, -1, 1, 9]))
        table.loc[row, "at"] = (
            slip.strftime("%Y-%m-%dT%H:%M:%SZ") if written.dtype != "int64" else slip.value // 10**6
        )
    table.to_csv(tmp_path / "esm.csv", index=False)
    for _ in range(3):
        try:
            diary = bw.read(tmp_path / "esm.csv", **options)
            break
        except BeepwiseError as error:
            assert error.problem.place.column == "at"
            if "timezone" in offers(error.problem):
                options["timezone"] = zone
            else:
                assert error.problem.place.row == row + 2
                options["missing"] = offers(error.problem)["missing"]
    assert contents(diary) == contents(bw.read(frame.drop([] if row is None else row), items="mood"))


@pytest.mark.parametrize(
    ("cohort", "beeps"),
    [
        *[(name, 1) for name in ("openplay", "wright_pd_daily", "jang_panic")],
        *[("swinging_moods", 9), ("stefan2025", 4), ("fried2021", 4), ("grommisch2020", 11)],
    ],
)
def test_real_cohorts_read_without_a_question(real_data, cohort, beeps):
    table = pd.read_csv(real_data / "cohorts" / cohort / "diary.csv")
    diary = bw.read(table, items=table.columns[3])
    assert (len(diary.day), diary.beeps_per_day) == (table.iloc[:, 3].count(), beeps)


@pytest.mark.parametrize("day_before_is_missed", [False, True])
def test_an_early_entry_of_a_daily_diary_in_utc_asks_for_the_zone(day_before_is_missed):
    zone, frame = "America/Los_Angeles", local_study(0, hours=(21,), days=20).fillna({"mood": 4})
    frame = frame.assign(time=in_utc(frame, zone)).drop(index=[9] if day_before_is_missed else [])
    clean = measures(frame[["person", "day", "mood"]])
    frame = frame[["person", "time", "mood"]].copy()
    assert measures(frame, time="time") == clean
    frame.loc[10, "time"] -= pd.Timedelta(hours=6)
    assert "timezone" in offers(question(frame, time="time"))
    assert measures(frame, time="time", timezone=zone) == clean


@pytest.mark.parametrize("day", [-9, 7 - 31, 7 + 31])
def test_a_lone_day_outside_a_study_of_set_length(day):
    frame = local_study(0, days=14).drop(columns="local").dropna().reset_index(drop=True)
    clean = measures(frame.drop(index=30))
    frame.loc[30, "day"] = day
    assert offers(question(frame))["missing"] == [f"day={day}"]
    assert measures(frame, missing=f"day={day}") == clean
