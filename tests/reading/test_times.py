from datetime import date, time

import numpy as np
import pandas as pd
import pytest

from beepwise.problems import DiaryError
from beepwise.reading.clock.times import read_times
from beepwise.reading.table import RawTable

MOMENTS = pd.Series(pd.date_range("2012-08-10 00:05", periods=300, freq="397min")).astype("datetime64[s]")
SECONDS = MOMENTS.astype("int64")


def read(*columns, order=None):
    cells = pd.DataFrame({f"t{i}": list(c) if isinstance(c, tuple) else c for i, c in enumerate(columns)})
    cells.index = pd.RangeIndex(2, 2 + len(cells))
    return read_times(RawTable("esm.csv", cells), list(cells), order)


@pytest.mark.parametrize(
    "pattern",
    [
        *["%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S.250Z", "%Y/%m/%d %H:%M", "%d/%m/%y %H:%M", "%Y%m%d %H:%M"],
        *["%d.%m.%Y %H:%M", "%d-%b-%Y %H:%M:%S", "%b %d %Y %I:%M %p", "%m/%d/%Y %I:%M:%S %p"],
        *["%A, %B %d, %Y, %I:%M%p", "%Y-%m-%d %H:%M:%S CEST", "%Y-%m-%d %H:%M:%S +03", "%d-%b-%y %H:%M"],
        *["%Y-%m-%dT%H:%M:%S-05:00", "%Y-%m-%d %H:%M:%S Europe/Berlin", "%Y-%m-%d %H:%M:%S+0530"],
    ],
)
def test_text_gives_the_wall_clock(pattern):
    assert read(MOMENTS.dt.strftime(pattern)).wall.tolist() == SECONDS.tolist()


@pytest.mark.parametrize(
    "columns",
    [
        [MOMENTS],
        [MOMENTS.astype(object)],
        [MOMENTS.dt.tz_localize("Asia/Tokyo")],
        [MOMENTS.astype(str).astype("category")],
        [SECONDS],
        [SECONDS.astype(str)],
        [SECONDS * 1000],
        [SECONDS / 86400 + 25569],
        [SECONDS + (date(1970, 1, 1) - date(1582, 10, 14)).days * 86400],
        [MOMENTS.dt.date, MOMENTS.dt.time],
        [MOMENTS.dt.normalize(), MOMENTS - MOMENTS.dt.normalize()],
        [MOMENTS.dt.strftime("%Y%m%d").astype(int), SECONDS % 86400 / 86400],
        [MOMENTS.dt.strftime("%d/%m/%y"), MOMENTS.dt.strftime("%I:%M %p")],
        [MOMENTS.dt.date, MOMENTS.dt.strftime("1899-12-31 %H:%M")],
    ],
)
def test_numbers_and_date_cells_give_the_same(columns):
    assert read(*columns).wall.tolist() == SECONDS.tolist()


@pytest.mark.parametrize(
    "cells",
    [
        ("2024-01-31 10:00", "2024-01-31 12:00", "0", "1970-01-01 01:00:00 CET", "1582-10-14", "NA", None),
        ("31/01/2024 10:00", "31/01/2024 12:00", "30/12/1899 00:00", "0000-00-00 00:00:00", "9999-12-31"),
        (1706695200, 1706702400, 0, -1, 3600, None),
        (45322.4, 45322.5, 0, 1, 25569),
        (date(2024, 1, 31), date(2024, 1, 31), date(1582, 10, 14), date(1899, 12, 30)),
    ],
)
def test_placeholders_are_no_dates(cells):
    days = read(cells).date
    assert days[:2].tolist() == [19753, 19753]
    assert np.isnan(days[2:]).all()


@pytest.mark.parametrize(("summer", "winter"), [(" CEST", " CET"), ("+02:00", "+01:00")])
def test_the_repeated_hour_keeps_its_order(summer, winter):
    times = read((f"2024-10-27 02:40{summer}", f"2024-10-27 02:10{winter}"))
    assert np.diff(times.instant).tolist() == [1800]


def test_the_date_order_settles_what_is_open():
    assert np.diff(read(("01/02/2024", "02/02/2024"), order="dmy").date).tolist() == [1]
    assert np.diff(read(("01/02/2024", "02/02/2024"), order="mdy").date).tolist() == [31]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ([("02/02/2024", "03/02/2024")], "row 3.*03/02/2024.*2024-02-03 or 2024-03-02.*\n.*date_order"),
        ([("13/08/12", "14/08/12")], "date_order='dmy' or date_order='ymd'"),
        ([("13/08/2012", "14/08/2012", "08/15/2012")], "row 4.*08/15/2012, not a date in the order dmy"),
        ([("13/08/2012", "2012-01-09")], "row 3.*\n.*one format"),
        ([("2024-02-28", "2024-02-30")], "row 3.*2024-02-30"),
        ([("2024-02-28 10:00", "2024-02-28 25:00")], "row 3.*25:00, not a date or time"),
        ([("2024-02-28 10:00", "Expired")], "row 3.*Expired"),
        ([("2024-02-28 10:00", "11:00")], "row 3.*without a date"),
        ([(1706695200, 1706695300, 1706695400, 1706695200000)], "row 5.*1706695200000"),
        ([(1, 2, 3)], "not a date or time"),
        ([(None, None)], "holds no date or time"),
        ([(time(8), time(9)), ("2024-01-31", "2024-01-31")], "the date column, then the time column"),
    ],
)
def test_mistakes_are_named(columns, message):
    with pytest.raises(DiaryError, match=message):
        read(*columns)
