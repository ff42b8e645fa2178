"""The audit of a diary, for its owner. It needs no outcome, and names no person."""

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Floats
from beepwise.diary.audit.careless import copies, straight_lines
from beepwise.diary.audit.concerns import concerns
from beepwise.diary.audit.parts import Audit, Compliance, CovariateAudit, ItemAudit, MeanAndSd
from beepwise.diary.audit.score import describe_score
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.diary.thirds import compared_groups

MOST_BINS = 11
NO_MOMENTS = MeanAndSd(mean=np.nan, sd=np.nan)


def audit(diary: Diary) -> Audit:
    careless = copies(diary), straight_lines(diary)
    found = Audit(
        people=len(diary),
        answered_beeps=len(diary.day),
        beeps_per_day=diary.beeps_per_day,
        reading=diary.reading,
        by_group=[_compliance(diary, careless, among, group=name) for name, among in diary.groups.items()],
        by_site=[
            _compliance(diary, careless, among, site=name) for name, among in diary.sites_to_show().items()
        ],
        by_day={name: _by_day(diary, among).tolist() for name, among in diary.groups.items()},
        items=[describe_item(diary, index) for index in range(len(diary.items))],
        covariates=[
            row
            for name, values in diary.covariates.items()
            for row in describe_covariate(str(name), values, diary.groups)
        ],
        concerns=[],
    )
    compared = found.by_group[1:]
    if diary.kind == "score":
        found = found.changed(score=describe_score(diary.outcome_name, diary.people["score"].to_numpy()))
        compared = [
            _compliance(diary, careless, among, group=name) for name, among in compared_groups(diary).items()
        ]
    return found.changed(concerns=concerns(diary, found, compared))


def _compliance(diary: Diary, careless: tuple[Bools, Bools], among: Bools, **name: str) -> Compliance:
    cases = int(diary.people["is_case"][among].sum()) if diary.kind == "two-groups" else None
    counts = Compliance.of(**name, people=int(among.sum()), cases=cases)
    # The whole diary is described however small it is: no study, and so no report, has so few people.
    if among.sum() < SMALLEST_GROUP <= len(diary):
        return counts
    answers = np.diff(diary.starts)[among]
    pairs, triples, copied, lined = (
        np.bincount(diary.person, rows)[among]
        for rows in (diary.follows, diary.follows & np.roll(diary.follows, 1), *careless)
    )
    return counts.changed(
        compliance=float(answers.sum() / diary.scheduled[among].sum()),
        median_days=float(np.median(diary.last_day[among])),
        median_answers=float(np.median(answers)),
        pairs=int(pairs.sum()),
        triples=int(triples.sum()),
        without_pair=int((pairs == 0).sum()),
        without_triple=int((triples == 0).sum()),
        under_a_third=int((3 * answers < diary.scheduled[among]).sum()),
        copied=float(copied.sum() / max(pairs.sum(), 1)),
        straight_lined=float(lined.sum() / answers.sum()),
    )


def _by_day(diary: Diary, among: Bools) -> Floats:
    """The share of beeps answered on day 1, 2 and so on, for as long as enough diaries run."""
    shares, running = diary.compliance_by_day(among)
    return shares[running >= min(SMALLEST_GROUP, len(diary))]


def describe_item(diary: Diary, index: int, ends: tuple[float, float] | None = None) -> ItemAudit:
    """`ends` stand in for an undeclared scale, and answers beyond them count with them."""
    groups = diary.groups
    name, ratings = diary.items[index], np.ascontiguousarray(diary.ratings[:, index])
    answered = ~np.isnan(ratings)
    found = ItemAudit(item=name, answers=int(answered.sum()))
    if not answered.any():
        return found
    values, person = ratings[answered], diary.person[answered]
    low, high = diary.scales.get(name, ends or (float(values.min()), float(values.max())))
    values = values.clip(low, high)
    is_likert = high - low < MOST_BINS and bool((values == values.round()).all())
    edges = np.arange(low - 0.5, high + 1) if is_likert or low == high else np.linspace(low, high, MOST_BINS)
    bins = np.clip(((values - edges[0]) / (edges[1] - edges[0])).astype(int), 0, len(edges) - 2)
    means = diary.person_means(ratings)
    return found.changed(
        low=low,
        high=high,
        is_declared=name in diary.scales,
        at_floor=float((values == low).mean()),
        velocities=int((diary.follows & answered & np.roll(answered, 1)).sum()),
        edges=edges.tolist(),
        shares={
            group: (np.bincount(bins, among[person], len(edges) - 1) / max(among[person].sum(), 1)).tolist()
            for group, among in groups.items()
        },
        person_means={group: _mean_and_sd(means[among], len(diary)) for group, among in groups.items()},
    )


def _mean_and_sd(values: Floats, people: int) -> MeanAndSd:
    known = pd.Series(values).dropna()
    is_shown = len(known) >= min(SMALLEST_GROUP, people)
    return MeanAndSd(mean=known.mean(), sd=known.std()) if is_shown else NO_MOMENTS


def describe_covariate(name: str, values: pd.Series, groups: dict[str, Bools]) -> list[CovariateAudit]:
    def counted(level: str, members: pd.Series) -> CovariateAudit:
        counts = {group: int(members[among].sum()) for group, among in groups.items()}
        return CovariateAudit(covariate=name, level=level, counts=counts)

    rows = [counted("missing", values.isna())] if values.isna().any() else []
    if pd.api.types.is_numeric_dtype(values):
        moments = {
            group: _mean_and_sd(values.to_numpy()[among], len(values)) for group, among in groups.items()
        }
        return [CovariateAudit(covariate=name, moments=moments), *rows]
    sizes = values.value_counts().sort_index()
    rare = values.isin(sizes.index[sizes < SMALLEST_GROUP])
    rows = [counted("other", rare), *rows] if rare.any() else rows
    return [*(counted(str(level), values == level) for level in sizes.index[sizes >= SMALLEST_GROUP]), *rows]
