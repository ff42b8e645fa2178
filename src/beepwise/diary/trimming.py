"""Leaving out days and people, and counting them."""

from collections import Counter
from dataclasses import replace
from typing import Literal

import numpy as np

from beepwise.arrays import Bools
from beepwise.diary.diary import Diary
from beepwise.diary.provenance import AFTER_DAY
from beepwise.problems import DiaryError


def first_days(diary: Diary, days: int | Literal["all"] | None) -> Diary:
    """Each person's first calendar days, without the people who then have under `min_beeps` answers.

    A tighter limit that was applied before stands, since its rows are gone.
    """
    if days is not None and days != "all":
        days = min(days, diary.days) if isinstance(diary.days, int) else days
        diary = replace(leave_out(diary, diary.day > days, f"{AFTER_DAY} {days}"), days=days)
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
