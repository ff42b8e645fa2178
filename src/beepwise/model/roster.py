"""Telling whether a diary holds the training people, without keeping anything that is theirs.

Each training person sets one bit, chosen by a hash of their first answers. One stranger in fifty hits a set
bit too, so the roster can show that a group overlaps but proves nothing about one person.
"""

import hashlib

import numpy as np
from scipy.special import bdtrc

from beepwise.arrays import Bools, Ints
from beepwise.diary.diary import Diary

BITS_PER_PERSON = 50
FIRST_BEEPS = 8
FEWEST_CHANGES = 6
UNLIKELY = 1e-5


def roster_of(diary: Diary) -> Bools:
    roster = np.zeros(BITS_PER_PERSON * len(diary), dtype=bool)
    roster[_places(diary, len(roster))] = True
    return roster


def people_on(roster: Bools, diary: Diary) -> int:
    """About how many of the diary's people are on the roster; 0 unless they are too many for chance."""
    hits, by_chance = roster[np.unique(_places(diary, len(roster)))], float(roster.mean())
    if not hits.any() or bdtrc(hits.sum() - 1, len(hits), by_chance) > UNLIKELY:
        return 0
    return round((int(hits.sum()) - by_chance * len(hits)) / (1 - by_chance))


def _places(diary: Diary, size: int) -> Ints:
    """People whose first answers hardly change would match each other, and are passed over."""
    ratings = np.nan_to_num(diary.ratings[:, np.argsort(diary.items)].round(6) + 0.0, nan=np.inf)
    openings = (rows[:FIRST_BEEPS] for rows in np.split(ratings.astype("<f8"), diary.starts[1:-1]))
    telling = (rows for rows in openings if (rows[1:] != rows[:-1]).sum() >= FEWEST_CHANGES)
    return np.array(
        [int.from_bytes(hashlib.sha256(rows.tobytes()).digest()[:8]) % size for rows in telling], dtype=int
    )
