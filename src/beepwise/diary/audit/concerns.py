"""What in a diary could mislead a model or its reader."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from beepwise.arrays import Bools, Floats
from beepwise.diary.audit.giveaways import giveaways
from beepwise.diary.audit.parts import Audit, Compliance, Concern
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.diary.ids import loose_id
from beepwise.diary.outliers import outweighing
from beepwise.words import listed, quoted

STUCK_AT_FLOOR = 0.8
UNEVEN_COMPLIANCE = 0.1
UNEVEN_DAYS = 1.15
MANY = 0.1
CARELESS_GAP = 0.05
ENOUGH_ANSWERS = 5

KindAndText = tuple[str, str]


def concerns(diary: Diary, audit: Audit, compared: list[Compliance]) -> list[Concern]:
    """`compared` describes the outcome's groups, or the thirds of a score."""
    found = [
        *giveaways(diary),
        *_outliers(diary),
        *_schedule(diary, audit, compared),
        *_careless(diary, compared),
        *_answers(diary, audit),
    ]
    return [Concern(kind=kind, text=text) for kind, text in found]


def unvarying_people(diary: Diary) -> Bools:
    """Who gave the same answers at every beep."""
    lowest, highest = (extreme.reduceat(diary.ratings, diary.starts[:-1]) for extreme in (np.fmin, np.fmax))
    return np.asarray(~(highest > lowest).any(axis=1) & (np.diff(diary.starts) >= ENOUGH_ANSWERS))


def _outliers(diary: Diary) -> Iterator[KindAndText]:
    """Reading asks only about the furthest, and not inside a declared scale."""
    scores = {diary.outcome_name: diary.people["score"]} if "score" in diary.people else {}
    scores |= {diary.baseline: diary.covariates[diary.baseline]} if diary.baseline else {}
    for name, values in scores.items():
        if outweighing(values.to_numpy(dtype=float)) is not None:
            yield (
                "outlier",
                f'One person holds over a third of the variance of "{name}", and can decide the result alone.',
            )


def _answers(diary: Diary, audit: Audit) -> Iterator[KindAndText]:
    empty = [item.item for item in audit.items if not item.answers]
    if empty := empty + [name for name in diary.covariates.columns if diary.covariates[name].isna().all()]:
        yield "empty", f"There is no value at all in {quoted(empty)}."
    if stuck := [item.item for item in audit.items if (item.at_floor or 0) >= STUCK_AT_FLOOR]:
        share = f"{STUCK_AT_FLOOR:.0%} or more of the answers"
        yield (
            "floor",
            f"Stuck at the floor: {share} to {quoted(stuck)} are the lowest value, which leaves little to measure.",
        )
    if count := int(unvarying_people(diary).sum()):
        yield "identical", f"{count} of {len(diary)} people gave identical answers at every beep."
    diaries = Counter(
        rows.tobytes() for rows in np.split(diary.ratings, diary.starts[1:-1]) if _is_telling(rows)
    )
    if count := sum(times for times in diaries.values() if times > 1):
        yield (
            "copies",
            f"{count} people have exactly the same diary as someone else. A person entered twice inflates accuracy.",
        )
    if count := sum(times for times in Counter(map(loose_id, diary.people["person"])).values() if times > 1):
        yield (
            "ids",
            f"{count} ids differ only in leading zeros or a final .0. They are read as different people.",
        )


def _is_telling(ratings: Floats) -> bool:
    """Whether a diary varies too much to match another by chance."""
    return int((np.abs(np.diff(ratings[:50], axis=0)) > 0).sum()) >= 20


def _schedule(diary: Diary, audit: Audit, compared: list[Compliance]) -> Iterator[KindAndText]:
    everyone = audit.by_group[0]
    for what, rows in [("score" if diary.kind == "score" else "group", compared), ("site", audit.by_site)]:
        days = {row.group or row.site: row.median_days for row in rows if row.median_days}
        if days and max(days.values()) > UNEVEN_DAYS * min(days.values()):
            ends = " and ".join(
                f"{days[name]:g} days for {name}"
                for name in (min(days, key=days.__getitem__), max(days, key=days.__getitem__))
            )
            yield (
                "length",
                f"Diary length differs by {what}: typically {ends}.",
            )
    rates = {row.group: row.compliance for row in compared if row.compliance is not None}
    if rates and max(rates.values()) - min(rates.values()) >= UNEVEN_COMPLIANCE:
        if diary.kind == "two-groups":
            text = f"Cases answered {rates['cases']:.0%} of their beeps and controls {rates['controls']:.0%}."
        else:
            text = f"The share of beeps answered differs: {_by_group(rates)}."
        yield "compliance", text
    if hidden := audit.by_site and everyone.people - sum(row.people for row in audit.by_site):
        yield (
            "small sites",
            f"{hidden} people are at sites of under {SMALLEST_GROUP}, which count but are not listed.",
        )
    if (everyone.without_triple or 0) > MANY * everyone.people:
        yield (
            "triples",
            (
                f"{everyone.without_triple} of {everyone.people} people have no three consecutive beeps and "
                f"{everyone.without_pair} have no two, so little can be said of their dynamics."
            ),
        )
    if (everyone.under_a_third or 0) > MANY * everyone.people:
        yield (
            "few answers",
            f"{everyone.under_a_third} people answered under a third of their beeps. See `min_beeps`.",
        )


def _by_group(shares: dict[str | None, float]) -> str:
    return listed([f"{share:.0%} for {group}" for group, share in shares.items()])


def _careless(diary: Diary, compared: list[Compliance]) -> Iterator[KindAndText]:
    """Only a gap between the groups can pass for a finding."""
    habits = {
        "Beeps that repeat every answer of the beep before": {row.group: row.copied for row in compared},
        "Beeps with the same answer to every item": {row.group: row.straight_lined for row in compared},
    }
    for habit, by_group in habits.items():
        shares = {group: share for group, share in by_group.items() if share is not None}
        if shares and max(shares.values()) - min(shares.values()) >= CARELESS_GAP:
            risk = "predict the score" if diary.kind == "score" else "tell the groups apart"
            yield (
                "careless",
                f"{habit}: {_by_group(shares)}. That can {risk}, but never counts as dynamics.",
            )
