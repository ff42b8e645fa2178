"""What may be shared of a summary."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd

from beepwise.arrays import Bools
from beepwise.diary.audit.describe import NO_MOMENTS, describe_covariate, describe_item
from beepwise.diary.audit.parts import Audit, Concern, CovariateAudit, ItemAudit, MeanAndSd
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.diary.rarity import gives_away_a_few
from beepwise.diary.subgroups import subgroups_of
from beepwise.outcomes.kinds import outcome_of
from beepwise.records import UNKNOWN
from beepwise.results.disclosure.subtraction import Ledger, parts_to_show
from beepwise.results.disclosure.values import item_ends
from beepwise.results.parts import BOX_SHARES, GroupScores, LeadingFeature
from beepwise.results.summary import Evaluation, StudySummary, Summary, SummaryT, ValidationSummary
from beepwise.words import as_text

RATES = {"cases": "sensitivity", "controls": "specificity"}
WITHHELD = Concern(
    kind="withheld",
    text="This folder was written before the present rule on sharing and holds no diary to check against, so the "
    "means of items and covariates and the range of the ratings are withheld. They are in private/original.",
)


def shared_summary(summary: SummaryT, diary: Diary | None) -> SummaryT:
    """All of a summary that may be shared. Without the diary, whatever only it could clear is withheld."""
    audit = shared_audit(summary.audit, diary)
    changes: dict[str, object] = {"audit": audit, "smallest_group": SMALLEST_GROUP}
    if isinstance(summary, Evaluation) and summary.subgroups:
        changes["subgroups"] = _shared_rates(summary.subgroups, summary, diary)
    if isinstance(summary, StudySummary) and (sites := summary.sites):
        changes["sites"] = sites.changed(by_site=_shared_rates(sites.by_site, summary, diary))
    if isinstance(summary, StudySummary) and (rankings := summary.rankings):
        changes["rankings"] = rankings.changed(
            leading=[_shared_boxes(row, summary) for row in rankings.leading]
        )
    if isinstance(summary, ValidationSummary):
        hidden = _without_class_means(audit)
        changes["sample_differences"] = [
            row for row in summary.sample_differences if row.measure not in hidden
        ]
    return summary.changed(**changes)


def shared_audit(audit: Audit, diary: Diary | None) -> Audit:
    shown = parts_to_show([row.people for row in audit.by_site], audit.people)
    if diary:
        ledger, members = Ledger(*diary.groups.values()), diary.sites_to_show().values()
        shown = [show and ledger.admits(among) for among, show in zip(members, shown, strict=True)]
        audit = audit.changed(items=_items(diary), covariates=_covariates(diary))
    else:
        audit = _without_means(audit)
    return audit.changed(
        by_site=[
            row if show else row.of(site=row.site, people=row.people, cases=row.cases)
            for row, show in zip(audit.by_site, shown, strict=True)
        ],
        by_day=audit.by_day | {"all": audit.by_day["all"][: min(map(len, audit.by_day.values()))]},
    )


def _items(diary: Diary) -> list[ItemAudit]:
    ends, items = item_ends(diary), []
    for index, name in enumerate(diary.items):
        item = describe_item(diary, index, ends.get(name))
        means = pd.Series(diary.person_means(diary.ratings[:, index]))
        if item.person_means and (hidden := _hidden_groups(means, diary.groups)):
            item = ItemAudit(
                item=name,
                answers=item.answers,
                velocities=item.velocities,
                person_means=item.person_means | hidden,
            )
        items.append(item)
    return items


def _covariates(diary: Diary) -> list[CovariateAudit]:
    rows = []
    for name, values in diary.covariates.items():
        if pd.api.types.is_numeric_dtype(values) and values.notna().any() and gives_away_a_few(values):
            values = values.map(as_text, na_action="ignore")
        rows += [
            row.changed(moments=row.moments | _hidden_groups(values, diary.groups)) if row.moments else row
            for row in describe_covariate(str(name), values, diary.groups)
        ]
    return rows


def _hidden_groups(values: pd.Series, groups: Mapping[str, Bools]) -> dict[str, MeanAndSd]:
    """The total less one class is the other class, so they go together. The total stays, as a model needs it."""
    if gives_away_a_few(values):
        return dict.fromkeys(groups, NO_MOMENTS)
    if any(values[among].notna().any() and gives_away_a_few(values, among) for among in groups.values()):
        return {name: NO_MOMENTS for name in groups if name != "all"}
    return {}


def _without_means(audit: Audit) -> Audit:
    blank = dict.fromkeys(["all", *RATES], NO_MOMENTS)
    return audit.changed(
        items=[ItemAudit(item=row.item, answers=row.answers, person_means=blank) for row in audit.items],
        covariates=[row.changed(moments=blank) if row.moments else row for row in audit.covariates],
        concerns=[*audit.concerns, WITHHELD],
    )


def _without_class_means(audit: Audit) -> set[str]:
    moments = {row.item: row.person_means for row in audit.items if row.answers and row.person_means}
    moments |= {row.covariate: row.moments for row in audit.covariates if row.moments}
    return {name for name, found in moments.items() if all(np.isnan(each.mean) for each in _by_class(found))}


def _by_class(moments: dict[str, MeanAndSd]) -> list[MeanAndSd]:
    return [each for group, each in moments.items() if group != "all"] or list(moments.values())


def _shared_boxes(feature: LeadingFeature, summary: Summary) -> LeadingFeature:
    """Rounded, and only the quantiles with five people on either side."""
    boxes = {}
    for group in RATES:
        people = feature.people[group] if feature.people else summary.sizes[group]
        boxes[group] = [
            float(f"{value:.3g}")
            if round(min(share, 1 - share) * (people - 1), 6) >= SMALLEST_GROUP - 1
            else np.nan
            for value, share in zip(getattr(feature, group), BOX_SHARES, strict=True)
        ]
    return feature.changed(**boxes)


def _shared_rates(rows: list[GroupScores], summary: Summary, diary: Diary | None) -> list[GroupScores]:
    """Without each rate that, with the others and the headline's, would tell a few people's predictions."""
    rows, members = list(rows), _members(diary) if diary else {}
    divisions: dict[str, list[int]] = defaultdict(list)
    for index, row in enumerate(rows):
        divisions[row.by or "site"].append(index)
    classes = outcome_of(diary).groups or diary.groups if diary else {}
    for group, size in summary.sizes.items():
        in_class = classes.get(group, np.empty(0, dtype=bool))
        ledger = Ledger(in_class)
        for by, indices in divisions.items():
            shown = parts_to_show([rows[index].sizes[group] for index in indices], size)
            for index, show in zip(indices, shown, strict=True):
                among = members.get((by, rows[index].group or rows[index].site))
                if not (show and (among is None or ledger.admits(among & in_class))):
                    rows[index] = _without_class(rows[index], group)
    return rows


def _without_class(row: GroupScores, group: str) -> GroupScores:
    """Only the other class's rate does not depend on this class."""
    spared = {rate for name, rate in RATES.items() if name != group}
    return row.with_estimates({name: UNKNOWN for name in row.estimates if name not in spared})


def _members(diary: Diary) -> dict[tuple[str, str | None], Bools]:
    sites = (("site", name, among) for name, among in diary.sites_to_show().items())
    return {(by, group): among for by, group, among in (*subgroups_of(diary), *sites)}
