"""Putting groups that were asked differently, or that answered far less, on a common footing.

Spread, extremes and carryover all look different in a shorter or sparser diary, so a model could tell the groups
apart by their protocols alone. Answers are only ever dropped, and never by what they say.
"""

from dataclasses import replace

import numpy as np
from scipy.stats import kruskal

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary.diary import Diary
from beepwise.diary.others import with_others
from beepwise.diary.thirds import compared_groups
from beepwise.records import Record

CHANCE = 0.01
LARGE_GAP = 0.85
"""One group has at most this share of another's days or answers."""
SIZEABLE = 0.1
"""The share of the people that makes a site, or a schedule, one to reckon with."""
UNEVEN_MIX = 0.15


class CommonProtocol(Record):
    """What everyone was cut to. A part is None where the groups did not differ in it."""

    beeps_per_day: int | None = None
    days: int | None = None
    answers: dict[str, float] | None = None
    """Each group's mean number, before the others' diaries were thinned to match the lowest."""
    items: list[str] | None = None
    """Those that one group answered at far fewer of its beeps, and that were thinned likewise."""
    kept: float
    """The share of the answered beeps that are analysed."""


def on_common_protocol(diary: Diary) -> tuple[Diary, CommonProtocol | None]:
    """Everyone stays in the diary, in the same order. For a score, the groups are its thirds."""
    groups = compared_groups(diary)
    if len(groups) < 2:
        return diary, None
    sites, answered = _lopsided_sites(diary, groups), len(diary.day)
    beeps = days = answers = None

    schedules = _beeps_a_day(diary)
    differ_by_site = len({np.median(schedules[among]) for among in sites}) > 1
    if (differ_by_site or _differ(schedules, groups)) and _count_every_beep(
        diary, schedules == schedules.min()
    ):
        beeps = int(schedules.min())
        diary = with_fewer_beeps(diary, schedules[diary.person], beeps)

    lengths = [np.median(diary.last_day[among]) for among in (*groups.values(), *sites)]
    if min(lengths) <= LARGE_GAP * max(lengths) and (sites or _differ(diary.last_day, groups)):
        days = int(min(lengths))
        diary = keeping(diary, diary.day <= days)

    counts = np.diff(diary.starts)
    if (sparsest := _far_below(counts, groups)) is not None:
        answers = {name: float(counts[among].mean()) for name, among in groups.items()}
        diary = keeping(diary, _like_the_sparsest(diary, np.ones(len(diary.day), bool), sparsest, groups))

    diary, items = _with_items_alike(diary, groups)
    if not (beeps or days or answers or items):
        return diary, None
    protocol = CommonProtocol.of(
        beeps_per_day=beeps, days=days, answers=answers, items=items or None, kept=len(diary.day) / answered
    )
    return replace(diary, others=_others_alike(diary, protocol)), protocol


def _others_alike(diary: Diary, protocol: CommonProtocol) -> Diary | None:
    """The others have no say in the protocol, but the models that score them know no other."""
    if (others := diary.others) is None:
        return None
    if protocol.beeps_per_day:
        others = with_fewer_beeps(others, _beeps_a_day(others)[others.person], protocol.beeps_per_day)
    if protocol.days:
        others = keeping(others, others.day <= protocol.days)
    is_studied = np.arange(len(diary) + len(others)) < len(diary)
    groups, theirs = {"studied": is_studied, "others": ~is_studied}, slice(len(diary.day), None)
    if protocol.answers:
        both = with_others(replace(diary, others=others))
        others = keeping(
            others, _like_the_sparsest(both, np.ones(len(both.day), bool), is_studied, groups)[theirs]
        )
    both, ratings = with_others(replace(diary, others=others)), others.ratings.copy()
    for index in map(diary.items.index, protocol.items or []):
        kept = _like_the_sparsest(both, ~np.isnan(both.ratings[:, index]), is_studied, groups)
        ratings[~kept[theirs], index] = np.nan
    return replace(others, ratings=ratings)


def _with_items_alike(diary: Diary, groups: dict[str, Bools]) -> tuple[Diary, list[str]]:
    """An item that one group was never asked would give the group away by its gaps alone."""
    thinned = {}
    for index, is_given in enumerate(~np.isnan(diary.ratings.T)):
        if (sparsest := _far_below(diary.person_means(is_given.astype(float)), groups)) is not None:
            thinned[index] = _like_the_sparsest(diary, is_given, sparsest, groups)
    if not thinned:
        return diary, []
    ratings = diary.ratings.copy()
    for index, kept in thinned.items():
        ratings[~kept, index] = np.nan
    return replace(diary, ratings=ratings), [diary.items[index] for index in thinned]


def _far_below(values: Ints | Floats, groups: dict[str, Bools]) -> Bools | None:
    """The group with the lowest mean, if the gap is large and no chance."""
    means = {name: values[among].mean() for name, among in groups.items()}
    if min(means.values()) <= LARGE_GAP * max(means.values()) and _differ(values, groups):
        return groups[min(means, key=means.__getitem__)]
    return None


def _beeps_a_day(diary: Diary) -> Ints:
    """Each person's schedule: the shortest at which many people's days end, and that holds their own."""
    latest = diary.latest_beep
    people = np.bincount(latest)
    is_schedule = (people[:-1] >= SIZEABLE * len(diary)) & (2 * people[:-1] > people[1:])
    sizes = np.append(np.flatnonzero(is_schedule), latest.max())
    return np.asarray(sizes[np.searchsorted(sizes, latest)])


def _count_every_beep(diary: Diary, among: Bools) -> bool:
    """Not if their beeps are numbered 1, 3 and 5. Those say when they came, and thinning will match them."""
    answers = np.bincount(diary.beep[among[diary.person]])[1 : diary.beeps_per_day + 1]
    return bool(answers[:-1].all())


def _differ(values: Ints | Floats, groups: dict[str, Bools]) -> bool:
    return bool(np.ptp(values) and kruskal(*(values[among] for among in groups.values())).pvalue < CHANCE)


def _lopsided_sites(diary: Diary, groups: dict[str, Bools]) -> list[Bools]:
    """The sizeable sites, if their mix of groups differs. Otherwise no site's protocol says anything of a group."""
    sites = [among for among in diary.sites_to_show().values() if among.mean() >= SIZEABLE]
    mixes = [[members[site].mean() for site in sites] for members in groups.values()]
    return sites if sites and np.ptp(mixes, axis=1).max() >= UNEVEN_MIX else []


def _like_the_sparsest(diary: Diary, is_given: Bools, sparsest: Bools, groups: dict[str, Bools]) -> Bools:
    """Which given answers to keep, so that everyone has as many as their like in the sparsest group, at like times."""
    rng = np.random.default_rng(0)
    slot = np.unique(diary.day * (diary.beep.max() + 1) + diary.beep, return_inverse=True)[1]
    popularity = np.bincount(slot, sparsest[diary.person] & is_given)[slot]
    usable = np.bincount(diary.person, (popularity > 0) & is_given)
    partners = np.flatnonzero(sparsest)[np.argsort(usable[sparsest], kind="stable")]
    partner = np.arange(len(diary))
    for among in groups.values():
        if among is not sparsest:
            ranked = np.flatnonzero(among)[np.argsort(usable[among], kind="stable")]
            partner[ranked] = partners[
                ((np.arange(len(ranked)) + 0.5) * len(partners) / len(ranked)).astype(int)
            ]
    # First come the beeps that the partner answered too, then others, as often as the sparsest group answered them.
    is_shared = np.isin(partner[diary.person] * len(slot) + slot, (diary.person * len(slot) + slot)[is_given])
    lots = rng.exponential(size=len(slot)) / np.maximum(popularity, 1e-9)
    order = np.lexsort((lots, ~is_shared, ~is_given, diary.person))
    place = np.empty(len(slot), dtype=int)
    place[order] = np.arange(len(slot)) - diary.starts[diary.person]
    return np.asarray(place < np.minimum(usable, usable[partner])[diary.person])


def kept_beeps(beeps_per_day: int, count: int) -> Ints:
    """The middle beep of each of `count` equal parts of the day, from 1."""
    return (2 * np.arange(count) + 1) * beeps_per_day // (2 * count) + 1


def with_fewer_beeps(diary: Diary, schedule: Ints, count: int) -> Diary:
    """As if at most `count` of each row's day of `schedule` beeps had been sent. Those become consecutive."""
    number = np.where(schedule <= count, diary.beep, 0)
    for size in np.unique(schedule[schedule > count]):
        for place, beep in enumerate(kept_beeps(size, count), start=1):
            number[(schedule == size) & (diary.beep == beep)] = place
    return keeping(
        replace(diary, beep=number, beeps_per_day=count, listed=None), (number > 0) & (number <= count)
    )


def keeping(diary: Diary, asked: Bools) -> Diary:
    """The diary with these rows only. Someone who has none keeps an empty one, so that people and folds stay."""
    kept = asked.copy()
    kept[diary.starts[:-1][~np.logical_or.reduceat(asked, diary.starts[:-1])]] = True
    is_answer = asked[kept]
    return replace(
        diary,
        person=diary.person[kept],
        day=np.where(is_answer, diary.day[kept], 1),
        beep=np.where(is_answer, diary.beep[kept], 1),
        ratings=np.where(is_answer[:, None], diary.ratings[kept], np.nan),
    )
