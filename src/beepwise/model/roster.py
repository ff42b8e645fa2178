"""Telling whether a diary holds the training people, without keeping anything that is theirs.

Each training person sets one bit, chosen by the least hash of any run of their answers, so that most of a
diary gives the same bit as all of it. One stranger in fifty hits a set bit too: the roster can show that a
group overlaps, and proves nothing about one person. Ids get a second roster. They can be guessed, so it is kept
so full that one stranger in five hits it. The hashing is part of the file format.
"""

import hashlib
import json
import math

import numpy as np
from scipy.special import bdtrc

from beepwise.arrays import Bools, Ints
from beepwise.diary.diary import Diary
from beepwise.diary.ids import loose_id
from beepwise.diary.kinds import OUTCOME_COLUMNS

BITS_PER_PERSON = 50
RATINGS_IN_RUN = 40
FEWEST_CHANGES = 10
UNLIKELY = 1e-5
IDS_FULLNESS = 0.2
IDS_UNLIKELY = 1e-3
NO_RUN = np.iinfo(np.uint64).max


def roster_of(diary: Diary) -> Bools:
    roster = np.zeros(BITS_PER_PERSON * len(diary), dtype=bool)
    roster[_places(diary, len(roster))] = True
    return roster


def digest_of(diary: Diary) -> str:
    """Of all the ratings together, whatever the ids. It knows diaries that vary too little for the roster."""
    return hashlib.sha256(np.sort(_row_hashes(diary)).astype("<u8").tobytes()).hexdigest()


def overlaps(roster: Bools, diary: Diary) -> bool:
    """Whether more of the diary's people are on the roster than chance explains."""
    return _chance_of_hits(roster, np.unique(_places(diary, len(roster)))) <= UNLIKELY


def id_roster_of(diary: Diary) -> Bools:
    roster = np.zeros(math.ceil(len(diary) / -math.log(1 - IDS_FULLNESS)), dtype=bool)
    roster[_id_places(diary, len(roster))] = True
    return roster


def ids_overlap(roster: Bools, diary: Diary) -> bool:
    return _chance_of_hits(roster, _id_places(diary, len(roster))) <= IDS_UNLIKELY


def people_digest_of(diary: Diary) -> str:
    """Of all ids with their outcomes. Simulated studies all count from 1, so their ids alone tell nothing."""
    assert diary.kind
    outcomes = diary.people[OUTCOME_COLUMNS[diary.kind]].tolist()
    pairs = zip(diary.people["person"].map(loose_id), outcomes, strict=True)
    return hashlib.sha256(json.dumps(sorted(pairs)).encode()).hexdigest()


def _chance_of_hits(roster: Bools, places: Ints) -> float:
    """That strangers would hit at least as many set bits."""
    hits = roster[places].sum()
    return float(bdtrc(hits - 1, len(places), roster.mean())) if hits else 1.0


def _id_places(diary: Diary, size: int) -> Ints:
    hashes = (hashlib.sha256(id.encode()).hexdigest() for id in set(map(loose_id, diary.people["person"])))
    return np.array([int(each, 16) % size for each in hashes], dtype=np.int64)


def _places(diary: Diary, size: int) -> Ints:
    """The bit of each person. A run that hardly changes would match a stranger's, and is passed over."""
    rows, length = _row_hashes(diary), math.ceil(RATINGS_IN_RUN / len(diary.items))
    first = np.arange(max(len(rows) - length, 0))
    runs: Ints = np.zeros(len(first), dtype=np.uint64)
    for offset in range(length + 1):
        runs = _mixed(runs ^ rows[first + offset])
    changes = np.append(0, (np.abs(np.diff(diary.ratings, axis=0)) > 0).sum(axis=1).cumsum())
    is_one_persons = diary.person[first] == diary.person[first + length]
    telling = is_one_persons & (changes[first + length] - changes[first] >= FEWEST_CHANGES)
    least = np.full(len(diary), NO_RUN, dtype=np.uint64)
    np.minimum.at(least, diary.person[first][telling], runs[telling])
    return (_mixed(least[least != NO_RUN]) % np.uint64(size)).astype(np.int64)


def _row_hashes(diary: Diary) -> Ints:
    hashes: Ints = np.zeros(len(diary.day), dtype=np.uint64)
    for index in np.argsort(diary.items):
        # Adding 0.0 turns -0.0 into 0.0, and gaps become infinity, so that equal answers have equal bits.
        ratings = np.nan_to_num(diary.ratings[:, index].round(6) + 0.0, nan=np.inf)
        hashes = _mixed(hashes ^ ratings.view(np.uint64))
    return hashes


def _mixed(bits: Ints) -> Ints:
    """The finishing steps of the SplitMix64 generator, which spread every bit over all others."""
    for shift, factor in [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)]:
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return bits
