"""A stretch of days, and the people who are only scored."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import beepwise as bw
from beepwise.diary.common_protocol import on_common_protocol
from beepwise.diary.others import with_others
from beepwise.diary.storage import fingerprint
from beepwise.diary.trimming import days_from, first_days

ITEMS = ["down", "anxious"]


@pytest.fixture(scope="module")
def table():
    """Everyone answers on day 1. Person 1 stops after day 5, and person 2 is silent on days 8 and 9."""
    table = bw.simulate(people=45, days=16, beeps=4, kind="groups", sites=2)
    table.loc[table["day"] == 1, ITEMS] = 2
    is_silent = table.eval("(person == 1 and day > 5) or (person == 2 and day in (8, 9))")
    table.loc[is_silent, ITEMS] = np.nan
    return table


def read(table, **options):
    return bw.read(table, items=ITEMS, **options)


@pytest.mark.parametrize("lists_missed_beeps", [True, False])
@pytest.mark.parametrize("days", ["8:14", (8, 14)])
def test_a_stretch_is_renumbered_and_counted(table, days, lists_missed_beeps):
    answered = table.dropna(subset=ITEMS, how="all")
    diary = read(table if lists_missed_beeps else answered, days=days, kind="groups")
    week = answered[answered["day"].between(8, 14)]
    assert (diary.first_day, diary.days, diary.day.tolist()) == (8, 7, (week["day"] - 7).tolist())
    np.testing.assert_equal(diary.ratings, week[ITEMS].to_numpy())
    assert diary.left_out == {"before day 8": ["1"]}
    rows = diary.reading.rows_left_out
    assert (rows["before day 8"], rows["after day 14"]) == (
        (answered["day"] < 8).sum(),
        (answered["day"] > 14).sum(),
    )
    assert diary.day[0] == 3
    assert diary.scheduled.tolist() == [28] * 44


def test_cutting_again_changes_nothing(table):
    whole, cut = read(table, kind="groups"), read(table, kind="groups", days="8:14")
    for again in (first_days(cut, 7), first_days(cut, "all"), days_from(cut, 8, 7), days_from(whole, 8, 7)):
        assert (fingerprint(again), again.days, again.reading) == (fingerprint(cut), 7, cut.reading)
    assert fingerprint(days_from(cut, 10, 30)) == fingerprint(days_from(whole, 10, 5))
    assert days_from(cut, 10, 30).days == 5
    assert bw.check(whole, days="8:14").audit.answered_beeps == len(cut.day)
    with pytest.raises(bw.BeepwiseError, match="lacks day 1"):
        days_from(cut, 1, 7)


def test_an_open_end_and_a_start_beyond_the_diaries(table):
    diary = read(table, days="8:")
    assert (diary.days, diary.day.max(), read(table, days=(8, None)).options["days"]) == ("all", 9, "8:")
    with pytest.raises(bw.BeepwiseError, match="the longest ends on day 16"):
        read(table, days="17:20")


def test_others_follow_every_cut_and_come_last(table):
    options = {"days": "8:14", "min_beeps": 20, "site": "site", "covariates": "age,sex"}
    diary, everyone = read(table, also_score="relative", **options), read(table, kind="groups", **options)
    alone = read(table, case="patient", control="control", **options)
    assert fingerprint(replace(diary, others=None)) == fingerprint(alone)
    assert diary.reading.people_left_out["a group that is only scored"] == 15
    relatives = everyone.keep_people(np.flatnonzero(everyone.groups["relative"]))
    assert 0 < len(relatives) < 15
    assert fingerprint(diary.others) == fingerprint(replace(relatives, labels=("relative",)))

    joined = with_others(diary)
    assert joined.others is None
    assert not joined.people["is_case"][len(diary) :].any()
    assert fingerprint(joined.keep_people(np.arange(len(diary)))) == fingerprint(alone)
    last = joined.keep_people(np.arange(len(diary), len(joined)))
    pd.testing.assert_frame_equal(last.covariates, relatives.covariates)
    np.testing.assert_equal((last.ratings, last.listed), (relatives.ratings, relatives.listed))


def test_others_without_answers_in_the_stretch_are_noted(table):
    diary = read(table.query("status != 'relative' or day < 4"), also_score="relative", days="8:")
    assert diary.others is None
    assert "none of them is scored" in diary.reading.notes[-1]


def test_others_get_the_common_protocol_without_changing_it():
    table = bw.simulate(people=90, days=8, kind="groups").query(
        "status != 'patient' or (day <= 4 and beep <= 5)"
    )
    table = table.assign(anxious=table["anxious"].mask((table["status"] == "patient") & (table["day"] > 1)))
    diary, protocol = on_common_protocol(read(table, also_score="relative"))
    alone, same = on_common_protocol(read(table, case="patient", control="control"))
    assert (protocol, fingerprint(replace(diary, others=None))) == (same, fingerprint(alone))
    assert (len(diary.others), diary.others.day.max(), diary.others.beep.max()) == (30, 4, 5)
    assert np.isnan(diary.others.ratings[:, 1]).mean() > 0.6
