"""Leaving out days and people, and counting them."""

from collections import Counter
from dataclasses import replace
from typing import Literal

import numpy as np

from beepwise.arrays import Bools
from beepwise.diary.diary import Diary
from beepwise.diary.provenance import AFTER_DAY, BEFORE_DAY
from beepwise.problems import DiaryError, Fix, Place

Days = int | Literal["all"] | None


def first_days(diary: Diary, days: Days) -> Diary:
    """The diary's first calendar days, without the people who then have under `min_beeps` answers.

    A tighter limit that was applied before stands, since its rows are gone.
    """
    return days_from(diary, None, days)


def days_from(diary: Diary, first_day: int | None, days: Days) -> Diary:
    """Like `first_days`, but from `first_day`, which becomes day 1. None starts where the diary does.

    `first_day` counts from each person's first answer in the file, so the same cut again changes nothing.
    """
    trimmed = _with_enough_beeps(_until(_starting(diary, first_day or diary.first_day), days))
    if diary.others is None:
        return trimmed
    try:
        return replace(trimmed, others=days_from(diary.others, first_day, days))
    except DiaryError:
        note = "Nobody in `also_score` has enough answers on these days, so none of them is scored."
        reading = replace(trimmed.reading, notes=[*trimmed.reading.notes, note])
        return replace(trimmed, others=None, reading=reading)


def _starting(diary: Diary, first_day: int) -> Diary:
    skipped, place = first_day - diary.first_day, Place(option="days")
    if not skipped:
        return diary
    if skipped < 0:
        text = f"This diary was cut to start on day {diary.first_day}, so it lacks day {first_day}."
        fix = Fix("days", remove=True, when="When you read it")
        raise DiaryError("missing-days", text, fix, place=place, value=first_day)
    if skipped >= (longest := int(diary.day.max())):
        text = f"No diary reaches day {first_day}: the longest ends on day {diary.first_day + longest - 1}."
        raise DiaryError(
            "nobody-left", text, Fix("days", when="To start earlier"), place=place, value=first_day
        )
    diary = leave_out(diary, diary.day <= skipped, f"{BEFORE_DAY} {first_day}")
    listed = diary.listed
    return replace(
        diary,
        day=diary.day - skipped,
        listed=None if listed is None else listed[listed[:, 1] > skipped] - np.array([0, skipped, 0]),
        first_day=first_day,
        days=diary.days - skipped if isinstance(diary.days, int) else diary.days,
    )


def _until(diary: Diary, days: Days) -> Diary:
    if days is None or days == "all":
        return replace(diary, days=days) if diary.days is None else diary
    days = min(days, diary.days) if isinstance(diary.days, int) else days
    last_day, is_later = diary.first_day + days - 1, diary.day > days
    if is_later.all():
        text = f"Nobody answered from day {diary.first_day} to day {last_day}."
        raise DiaryError(
            "nobody-left", text, Fix("days", when="To use other days"), place=Place(option="days")
        )
    return replace(leave_out(diary, is_later, f"{AFTER_DAY} {last_day}"), days=days)


def _with_enough_beeps(diary: Diary) -> Diary:
    if diary.min_beeps is None:
        return diary
    too_few = np.diff(diary.starts) < diary.min_beeps
    return leave_out(diary, too_few[diary.person], f"fewer than {diary.min_beeps} answered beeps")


def leave_out(diary: Diary, rows: Bools, reason: str) -> Diary:
    """The diary without these rows; they, and people left with none, are counted in `reading`."""
    if not rows.any():
        return diary
    if rows.all():
        raise DiaryError(
            "nobody-left", f"Nobody is left after leaving out people with {reason}. Loosen that rule."
        )
    kept = diary.keep_beeps(~rows)
    reading = replace(
        diary.reading,
        rows_left_out=dict(Counter(diary.reading.rows_left_out) + Counter({reason: int(rows.sum())})),
        people_left_out=dict(
            Counter(diary.reading.people_left_out) + Counter({reason: len(diary) - len(kept)})
        ),
    )
    gone = diary.people["person"][~diary.people["person"].isin(kept.people["person"])].tolist()
    left_out = diary.left_out | ({reason: diary.left_out.get(reason, []) + gone} if gone else {})
    return replace(kept, reading=reading, left_out=left_out)
