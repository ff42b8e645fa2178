"""The audit of a diary, as JSON data for its owner. It needs no outcome, and names no person."""

from typing import Any

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Floats
from beepwise.diary.concerns import concerns
from beepwise.diary.diary import SMALLEST_GROUP, Diary

MOST_BINS = 11


def audit(diary: Diary) -> dict[str, Any]:
    groups = classes_of(diary)
    found = {
        "people": len(diary),
        "answered_beeps": len(diary.day),
        "beeps_per_day": diary.beeps_per_day,
        "reading": diary.reading,
        "by_group": [{"group": name} | _compliance(diary, among) for name, among in groups.items()],
        "by_site": [
            {"site": name} | _compliance(diary, among) for name, among in diary.sites_to_show().items()
        ],
        "by_day": {name: _by_day(diary, among) for name, among in groups.items()},
        "items": [describe_item(diary, index) for index in range(len(diary.items))],
        "covariates": [
            row
            for name in diary.covariates.columns
            for row in describe_covariate(name, diary.covariates[name], groups)
        ],
    }
    return found | {"concerns": concerns(diary, found)}


def classes_of(diary: Diary) -> dict[str, Bools]:
    """Everyone, and then the cases and controls."""
    groups = {"all": np.ones(len(diary), dtype=bool)}
    if diary.labels:
        is_case = diary.people["is_case"].to_numpy()
        groups |= {"cases": is_case, "controls": ~is_case}
    return {name: among for name, among in groups.items() if among.any()}


def _compliance(diary: Diary, among: Bools) -> dict[str, Any]:
    counts = {"people": int(among.sum())}
    if diary.labels:
        counts["cases"] = int(diary.people["is_case"][among].sum())
    # The whole diary is described however small it is: no study, and so no report, has so few people.
    if among.sum() < SMALLEST_GROUP <= len(diary):
        return counts
    answers = np.diff(diary.starts)[among]
    pairs, triples = (
        np.bincount(diary.person, ends)[among]
        for ends in (diary.follows, diary.follows & np.roll(diary.follows, 1))
    )
    return counts | {
        "compliance": float(answers.sum() / diary.scheduled[among].sum()),
        "median_days": float(np.median(diary.last_day[among])),
        "median_answers": float(np.median(answers)),
        "pairs": int(pairs.sum()),
        "triples": int(triples.sum()),
        "without_pair": int((pairs == 0).sum()),
        "without_triple": int((triples == 0).sum()),
        "under_a_third": int((3 * answers < diary.scheduled[among]).sum()),
    }


def _by_day(diary: Diary, among: Bools) -> Floats:
    """The share of beeps answered on day 1, 2 and so on, for as long as enough diaries run."""
    shares, running = diary.compliance_by_day(among)
    return shares[running >= min(SMALLEST_GROUP, len(diary))]


def describe_item(diary: Diary, index: int, ends: tuple[float, float] | None = None) -> dict[str, Any]:
    """`ends` stand in for an undeclared scale, and answers beyond them count with them."""
    groups = classes_of(diary)
    name, ratings = diary.items[index], np.ascontiguousarray(diary.ratings[:, index])
    answered = ~np.isnan(ratings)
    found: dict[str, Any] = {"item": name, "answers": int(answered.sum())}
    if not answered.any():
        return found
    values, person = ratings[answered], diary.person[answered]
    low, high = diary.scales.get(name, ends or (float(values.min()), float(values.max())))
    values = values.clip(low, high)
    is_likert = high - low < MOST_BINS and bool((values == values.round()).all())
    edges = np.arange(low - 0.5, high + 1) if is_likert or low == high else np.linspace(low, high, MOST_BINS)
    bins = np.clip(((values - edges[0]) / (edges[1] - edges[0])).astype(int), 0, len(edges) - 2)
    means = diary.person_means(ratings)
    return found | {
        "low": low,
        "high": high,
        "is_declared": name in diary.scales,
        "at_floor": float((values == low).mean()),
        "velocities": int((diary.follows & answered & np.roll(answered, 1)).sum()),
        "edges": edges,
        "shares": {
            g: np.bincount(bins, among[person], len(edges) - 1) / max(among[person].sum(), 1)
            for g, among in groups.items()
        },
        "person_means": {group: _mean_and_sd(means[among], len(diary)) for group, among in groups.items()},
    }


def _mean_and_sd(values: Floats, people: int) -> dict[str, float | None]:
    known = pd.Series(values).dropna()
    is_shown = len(known) >= min(SMALLEST_GROUP, people)
    return {"mean": known.mean() if is_shown else None, "sd": known.std() if is_shown else None}


def describe_covariate(name: str, values: pd.Series, groups: dict[str, Bools]) -> list[dict[str, Any]]:
    def counted(level: str, members: pd.Series) -> dict[str, Any]:
        return {
            "covariate": name,
            "level": level,
            "counts": {g: int(members[among].sum()) for g, among in groups.items()},
        }

    rows = [counted("missing", values.isna())] if values.isna().any() else []
    if pd.api.types.is_numeric_dtype(values):
        moments = {
            group: _mean_and_sd(values.to_numpy()[among], len(values)) for group, among in groups.items()
        }
        return [{"covariate": name, "moments": moments}, *rows]
    sizes = values.value_counts().sort_index()
    rare = values.isin(sizes.index[sizes < SMALLEST_GROUP])
    rows = [counted("other", rare), *rows] if rare.any() else rows
    return [*(counted(str(level), values == level) for level in sizes.index[sizes >= SMALLEST_GROUP]), *rows]
