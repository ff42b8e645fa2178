"""Putting groups that were asked differently, or that answered far less, on a common footing.

Spread, extremes and carryover all look different in a shorter or sparser diary, so a model could tell the groups
apart by their protocols alone. Answers are only ever dropped, never by what they say, and by one rule for
everyone: a cut that depended on a person's own outcome would write that outcome into their diary.
"""

from collections.abc import Callable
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
SMALL_GAP = 0.95
"""Diaries are thinned until the sparsest group has this share of the fullest's answers."""


class CommonProtocol(Record):
    """What everyone was cut to. A part is None where the groups did not differ in it."""

    beeps_per_day: int | None = None
    days: int | None = None
    answers: dict[str, float] | None = None
    """Each group's mean number, before the diaries were thinned."""
    most_answers: int | None = None
    """What they were thinned to."""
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
    beeps = days = answers = most = None

    schedules = _beeps_a_day(diary)
    differ_by_site = len({np.median(schedules[among]) for among in sites}) > 1
    if (differ_by_site or _differ(schedules, groups)) and _count_every_beep(
        diary, schedules == schedules.min()
    ):
        beeps = int(schedules.min())
        diary = _with_others_too(
            diary,
            lambda each: with_fewer_beeps(each, _beeps_a_day(each)[each.person], schedules.min().item()),
        )

    lengths = [np.median(diary.last_day[among]) for among in (*groups.values(), *sites)]
    if min(lengths) <= LARGE_GAP * max(lengths) and (sites or _differ(diary.last_day, groups)):
        days = int(min(lengths))
        diary = _with_others_too(diary, lambda each: keeping(each, each.day <= int(min(lengths))))

    counts = np.diff(diary.starts)
    if (sparsest := _far_below(counts, groups)) is not None:
        answers = {name: float(counts[among].mean()) for name, among in groups.items()}
        ours, theirs = _thinned(diary, sparsest, groups)
        diary = replace(keeping(diary, ours), others=diary.others and keeping(diary.others, theirs))
        most = int(np.diff(diary.starts).max())

    diary, items = _with_items_alike(diary, groups)
    if not (beeps or days or answers or items):
        return diary, None
    kept = len(diary.day) / answered
    return diary, CommonProtocol.of(
        beeps_per_day=beeps, days=days, answers=answers, most_answers=most, items=items or None, kept=kept
    )


def _with_others_too(diary: Diary, cut: Callable[[Diary], Diary]) -> Diary:
    """The others have no say in the protocol, but the models that score them know no other."""
    return replace(cut(diary), others=diary.others and cut(diary.others))


def _with_items_alike(diary: Diary, groups: dict[str, Bools]) -> tuple[Diary, list[str]]:
    """An item that one group was never asked would give the group away by its gaps alone."""
    thinned = {}
    for index, is_given in enumerate(~np.isnan(diary.ratings.T)):
        if (sparsest := _far_below(diary.person_means(is_given.astype(float)), groups)) is not None:
            thinned[index] = _thinned(diary, sparsest, groups, index)
    if not thinned:
        return diary, []

    def blanked(part: Diary, side: int) -> Diary:
        ratings = part.ratings.copy()
        for index, kept in thinned.items():
            ratings[~kept[side], index] = np.nan
        return replace(part, ratings=ratings)

    alike = replace(blanked(diary, 0), others=diary.others and blanked(diary.others, 1))
    return alike, [diary.items[index] for index in thinned]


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


def _thinned(diary: Diary, sparsest: Bools, groups: dict[str, Bools], item: int | None = None) -> list[Bools]:
    """Which beeps, or answers to one item, to keep: of the diary, and of its others.

    Everyone keeps at most the same number, as far as possible at the times of someone in the sparsest group.
    """
    everyone, of_times, of_people = with_others(diary), *np.random.default_rng(0).spawn(2)
    person = everyone.person
    is_given = np.ones(len(person), dtype=bool) if item is None else ~np.isnan(everyone.ratings[:, item])
    slot = np.unique(everyone.day * (everyone.beep.max() + 1) + everyone.beep, return_inverse=True)[1]
    popularity = np.bincount(slot, np.isin(person, np.flatnonzero(sparsest)) & is_given)[slot]
    usable = np.bincount(person, (popularity > 0) & is_given).astype(int)
    partner = of_people.choice(np.flatnonzero(sparsest), len(everyone))
    # First come the beeps that the partner answered too, then others, as often as the sparsest group answered them.
    is_shared = np.isin(partner[person] * len(slot) + slot, (person * len(slot) + slot)[is_given])
    lots = of_times.exponential(size=len(slot)) / np.maximum(popularity, 1e-9)
    place = np.empty(len(slot), dtype=int)
    place[np.lexsort((lots, ~is_shared, ~is_given, person))] = np.arange(len(slot)) - everyone.starts[person]
    most = _highest_fair_limit(usable[: len(diary)], groups)
    return np.split(place < np.minimum(usable, most)[person], [len(diary.day)])


def _highest_fair_limit(counts: Ints, groups: dict[str, Bools]) -> int:
    # A mean under each limit from 1 on is the sum of the shares of people who reach 1, 2 and so on.
    reaching = [
        1 - np.bincount(counts[among], minlength=counts.max() + 1).cumsum() / among.sum()
        for among in groups.values()
    ]
    means = np.cumsum(reaching, axis=1)
    return int(np.flatnonzero(means.min(axis=0) >= SMALL_GAP * means.max(axis=0)).max(initial=-1)) + 1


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
