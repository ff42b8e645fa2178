"""Leaving out days and people, and counting them."""

from dataclasses import replace
from typing import Literal

import numpy as np

from beepwise.arrays import Bools
from beepwise.diary.diary import Diary
from beepwise.diary.options import check_count
from beepwise.errors import DiaryError


def first_days(diary: Diary, days: int | Literal["all"] | None) -> Diary:
    """Each person's first calendar days, without the people who then have under `min_beeps` answers.

    A tighter limit that was applied before stands, since its rows are gone.
    """
    if days is not None and days != "all":
        check_count("--days", days)
        days = int(min(days, diary.days) if isinstance(diary.days, int) else days)
        diary = replace(leave_out(diary, diary.day > days, f"after day {days}"), days=days)
    elif diary.days is None:
        diary = replace(diary, days=days)
    if diary.min_beeps is None:
        return diary
    too_few = np.diff(diary.starts) < diary.min_beeps
    return leave_out(diary, too_few[diary.person], f"fewer than {diary.min_beeps} answered beeps")


def leave_out(diary: Diary, rows: Bools, reason: str) -> Diary:
    """The diary without these rows; they, and people left with none, are counted in `reading`."""
    if not rows.any():
        return diary
    if rows.all():
        raise DiaryError(f"Nobody is left after leaving out people with {reason}. Loosen that rule.")
    kept = diary.keep_beeps(~rows)
    reading = dict(diary.reading)
    for key, count in [("rows_left_out", int(rows.sum())), ("people_left_out", len(diary) - len(kept))]:
        counts = reading.get(key, {})
        reading[key] = {**counts, reason: counts.get(reason, 0) + count} if count else counts
    gone = diary.people["person"][~diary.people["person"].isin(kept.people["person"])].tolist()
    left_out = diary.left_out | ({reason: diary.left_out.get(reason, []) + gone} if gone else {})
    return replace(kept, reading=reading, left_out=left_out)
