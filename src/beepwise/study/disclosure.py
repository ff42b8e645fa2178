"""The disclosure rule: what is meant for sharing tells no value of fewer than five people.

That holds for a value that is printed, and for one that subtraction brings back. Counts of people are
shown. Every summary passes through `shared_summary`, and the report is drawn from what is left. Options
pass through `shared_options`. A model is validated and fitted on `without_rare_values`, and takes its points
from `coarse_scales`, `shared_ends`, `shared_median` and `shared_splits`.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Floats
from beepwise.diary.audit import classes_of, describe_covariate, describe_item
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.diary.options import as_text, composite_parts, missing_codes, parts_of, row_conditions
from beepwise.measures.pooled import item_scales
from beepwise.plain import plain
from beepwise.study.rankings import BOX_SHARES
from beepwise.study.subgroups import MOST_CODES, subgroups_of

OTHER = "other"
MARK = "smallest_group"
"""The key of a summary that has passed through the rule."""
RATES = {"cases": "sensitivity", "controls": "specificity"}
NO_MOMENTS = {"mean": None, "sd": None}
NO_SPLIT = 1e100

Data = dict[str, Any]


# Rare names and values


def without_rare_names(diary: Diary) -> Diary:
    """Small sites are numbered, and stay apart. A text covariate's rare levels become one, "other"."""
    people, covariates = diary.people.copy(), diary.covariates.copy()
    if "site" in people:
        small = people["site"][is_rare(people["site"])]
        people.loc[small.index, "site"] = [f"small site {number + 1}" for number in pd.factorize(small)[0]]
    for name in covariates.select_dtypes(exclude="number"):
        rare = is_rare(covariates[name])
        covariates.loc[rare, name] = other_among(covariates[name][~rare].dropna().unique()) or OTHER
    return replace(diary, people=people, covariates=covariates)


def other_among(levels: Any) -> str | None:
    """The level that takes in the rare ones, in the file's own spelling."""
    return next((level for level in levels if level.casefold() == OTHER), None)


def is_rare(values: pd.Series) -> pd.Series:
    return values.map(values.value_counts()) < SMALLEST_GROUP


def gives_away_a_few(values: pd.Series, among: Bools | slice = slice(None)) -> bool:
    """Whether a mean and SD of these people would: they are few, or all but a few have one of some common values."""
    values = values.round(9)
    rare = is_rare(values)[among]
    common = values[among][~rare].dropna()
    return len(common) + rare.sum() < SMALLEST_GROUP or (
        _is_few(rare.sum()) and common.nunique() <= MOST_CODES
    )


def _is_few(people: Any) -> Any:
    return (people > 0) & (people < SMALLEST_GROUP)


# Points on a scale


def shared_ends(lowest: Floats, highest: Floats) -> tuple[float, float]:
    """From each person's extremes, the widest range whose ends five people reach. A rare end is rounded inwards."""
    low, high = np.sort(lowest)[SMALLEST_GROUP - 1], np.sort(highest)[-SMALLEST_GROUP]
    unit = 10.0 ** _decimals(high - low or abs(high))
    if (lowest == low).sum() < SMALLEST_GROUP:
        low = np.ceil(round(low * unit, 6)) / unit
    if (highest == high).sum() < SMALLEST_GROUP:
        high = np.floor(round(high * unit, 6)) / unit
    return float(min(low, high)), float(high)


def item_ends(diary: Diary) -> dict[str, tuple[float, float]]:
    """The `shared_ends` of each item that enough people answered."""
    lowest, highest = (extreme.reduceat(diary.ratings, diary.starts[:-1]).T for extreme in (np.fmin, np.fmax))
    return {
        item: shared_ends(lows[known], highs[known])
        for item, lows, highs, known in zip(diary.items, lowest, highest, ~np.isnan(lowest), strict=True)
        if known.sum() >= SMALLEST_GROUP
    }


def shared_median(values: Floats) -> float:
    """The median if five people have that value, and otherwise the mean of the five or six in the middle."""
    if (values == (median := np.median(values))).sum() >= SMALLEST_GROUP:
        return float(median)
    outside = max(len(values) - SMALLEST_GROUP, 0) // 2
    return float(np.sort(values)[outside : len(values) - outside].mean())


def shared_splits(splits: Floats, values: Floats) -> Floats:
    """Each split moved to the nearest of some round points, which leave five or more people between them.

    A forest splits midway between two people, so that all its splits together spell out their values.
    """
    values = np.sort(values)
    distinct = np.unique(values)
    low, high = shared_ends(values, values)
    candidates = ((distinct[:-1] + distinct[1:]) / 2).round(_decimals(high - low) + 1)
    points, ranks = [-NO_SPLIT], [0]
    for point, rank in zip(candidates, np.searchsorted(values, candidates, side="right"), strict=True):
        if min(rank - ranks[-1], len(values) - rank) >= SMALLEST_GROUP:
            points.append(point)
            ranks.append(rank)
    halfway = (np.array(ranks) + np.array([*ranks[1:], len(values)])) / 2
    nearest = np.searchsorted(halfway, np.searchsorted(values, splits, side="right"))
    return np.array([*points, NO_SPLIT])[nearest]


def _decimals(width: float) -> int:
    """The decimals that keep two digits of a range's width."""
    return 1 - int(np.floor(np.log10(abs(width) or 1)))


def coarse_scales(diary: Diary) -> dict[str, tuple[float, float]]:
    """The scales that a model's measures use. Ratings are clipped to them, so they must keep a long tail."""
    seen, scales = item_scales(diary), {}
    for item, (low, high) in item_ends(diary).items():
        below, above = low - seen[item][0], seen[item][1] - high
        scales[item] = (low - _coarse_excess(below, high - low), high + _coarse_excess(above, high - low))
    return scales | diary.scales


def _coarse_excess(excess: float, width: float) -> float:
    """The nearest of half the width, the width, twice the width and so on; 0 for less."""
    if excess <= 0 or width == 0:
        return 0.0
    doublings = np.rint(np.log2(excess / width))
    return float(width * 2**doublings) if doublings >= -1 else 0.0


def without_rare_values(diary: Diary) -> Diary:
    """The diary without what a model's means and SDs would give away."""
    ratings, covariates = diary.ratings.copy(), diary.covariates.copy()
    for item, (low, high) in item_ends(diary).items():
        if low == high:
            column = ratings[:, diary.items.index(item)]
            column[~np.isnan(column)] = low
    for name in covariates.select_dtypes("number"):
        if gives_away_a_few(covariates[name]):
            covariates[name] = covariates[name].mask(is_rare(covariates[name]))
    return replace(diary, ratings=ratings, covariates=covariates)


# Options


def shared_options(options: Data, measured: Sequence[str], reading: Data) -> Data:
    """Without the entries of --where and --missing that pick out a few people, or one of their cells.

    `measured` names the items and covariates. `reading` is the diary's.
    """
    shared = dict(options)
    conditions = row_conditions(options.get("where"))
    # Where nobody counted, a column's only value is known to be everyone's.
    common = reading.get("common_where", {name: each for name, each in conditions.items() if len(each) == 1})
    if common != conditions:
        shared["where"] = common
    parts = parts_of(composite_parts(options.get("composite")))
    coded = {name.casefold() for name in ["", *measured, *parts, options.get("outcome", "status")]}
    entries = missing_codes(options.get("missing"))
    codes = [entry for entry in entries if entry.rpartition("=")[0].casefold() in coded]
    if codes != entries:
        shared["missing"] = codes
    return {name: value for name, value in shared.items() if value or value == options[name]}


# Summaries


def shared_summary(summary: Data, diary: Diary | None) -> Data:
    """All of a summary that may be shared. Without the diary, whatever only it could clear is withheld."""
    shared: Data = plain(summary)
    shared["audit"] = shared_audit(shared["audit"], diary)
    members = {(by, group): among for by, group, among in subgroups_of(diary)} if diary else {}
    sites = diary.sites_to_show() if diary else {}
    members |= {("site", name): among for name, among in sites.items()}
    for rows in (shared.get("subgroups", []), shared.get("sites", {}).get("by_site", [])):
        _hide_rates(rows, shared, members, diary)
    for row in shared.get("rankings", {}).get("leading", []):
        for group in RATES:
            row[group] = _shared_box(row[group], row.get("people", shared)[group])
    if "sample_differences" in shared:
        hidden = _without_class_means(shared["audit"])
        shared["sample_differences"] = [r for r in shared["sample_differences"] if r["measure"] not in hidden]
    return shared | {MARK: SMALLEST_GROUP}


def shared_audit(audit: Data, diary: Diary | None) -> Data:
    found = _described(diary) if diary else _undescribed(audit)
    sites, by_day = audit["by_site"], audit["by_day"]
    shown = _parts_to_show([row["people"] for row in sites], audit["people"])
    if diary:
        ledger = _Ledger(*classes_of(diary).values())
        members = diary.sites_to_show()
        shown = [show and ledger.admits(members[row["site"]]) for row, show in zip(sites, shown, strict=True)]
    found["by_site"] = [
        row if show else {key: row[key] for key in ("site", "people", "cases")}
        for row, show in zip(sites, shown, strict=True)
    ]
    found["by_day"] = by_day | {"all": by_day["all"][: min(map(len, by_day.values()))]}
    return audit | found


def _described(diary: Diary) -> Data:
    groups, ends = classes_of(diary), item_ends(diary)
    items, covariates = [], []
    for index, name in enumerate(diary.items):
        item = describe_item(diary, index, ends.get(name))
        means = pd.Series(diary.person_means(diary.ratings[:, index]))
        if item["answers"] and (hidden := _hidden_groups(means, groups)):
            kept = ("item", "answers", "velocities")
            item = {key: item[key] for key in kept} | {"person_means": item["person_means"] | hidden}
        items.append(item)
    for name in diary.covariates.columns:
        values = diary.covariates[name]
        is_number = pd.api.types.is_numeric_dtype(values)
        if is_number and values.notna().any() and gives_away_a_few(values):
            values, is_number = values.map(as_text, na_action="ignore"), False
        rows = describe_covariate(name, values, groups)
        if is_number:
            rows[0]["moments"] |= _hidden_groups(values, groups)
        covariates += rows
    return {"items": items, "covariates": covariates}


def _hidden_groups(values: pd.Series, groups: Mapping[str, Bools]) -> Data:
    """The total less one class is the other class, so they go together. The total stays, as a model needs it."""
    if gives_away_a_few(values):
        return dict.fromkeys(groups, NO_MOMENTS)
    if any(values[among].notna().any() and gives_away_a_few(values, among) for among in groups.values()):
        return dict.fromkeys(RATES, NO_MOMENTS)
    return {}


def _undescribed(audit: Data) -> Data:
    blank = dict.fromkeys(["all", *RATES], NO_MOMENTS)
    caution = (
        "This folder was written before the present rule on sharing and holds no diary to check against, so the "
        "means of items and covariates and the range of the ratings are withheld. They are in private/original."
    )
    return {
        "items": [
            {key: row[key] for key in ("item", "answers")} | {"person_means": blank} for row in audit["items"]
        ],
        "covariates": [row | {"moments": blank} if "moments" in row else row for row in audit["covariates"]],
        "concerns": [*audit["concerns"], {"kind": "withheld", "text": caution}],
    }


def _without_class_means(audit: Data) -> set[str]:
    moments = {row["item"]: row["person_means"] for row in audit["items"] if row["answers"]}
    moments |= {row["covariate"]: row["moments"] for row in audit["covariates"] if "moments" in row}
    return {name for name, found in moments.items() if all(found[group]["mean"] is None for group in RATES)}


def _shared_box(quantiles: list[float | None], people: int) -> list[float | None]:
    """Rounded, and only those with five people on either side."""
    return [
        float(f"{value:.3g}")
        if value is not None and round(min(share, 1 - share) * (people - 1), 6) >= SMALLEST_GROUP - 1
        else None
        for value, share in zip(quantiles, BOX_SHARES, strict=True)
    ]


# Parts of a whole


def _hide_rates(rows: list[Data], totals: Data, members: Mapping[Any, Bools], diary: Diary | None) -> None:
    """Blank each rate that, with the others and the headline's, would tell a few people's predictions."""
    divisions: dict[str, list[Data]] = defaultdict(list)
    for row in rows:
        divisions[row.get("by", "site")].append(row)
    for group, rate in RATES.items():
        in_class = classes_of(diary)[group] if diary else np.empty(0, dtype=bool)
        ledger = _Ledger(in_class)
        for by, parts in divisions.items():
            shown = _parts_to_show([row[group] for row in parts], totals[group])
            for row, show in zip(parts, shown, strict=True):
                among = members.get((by, row.get("group", row.get("site"))))
                if not (show and (among is None or ledger.admits(among & in_class))):
                    row |= {name + end: None for name in (rate, "auc") for end in ("", "_low", "_high")}


def _parts_to_show(sizes: list[int], whole: int) -> list[bool]:
    """The whole less the parts that are shown is the rest. If that is a few people, the smallest part joins them."""
    large = [size for size in sizes if size >= SMALLEST_GROUP]
    sacrificed = sizes.index(min(large)) if large and _is_few(whole - sum(large)) else None
    return [size >= SMALLEST_GROUP and index != sacrificed for index, size in enumerate(sizes)]


class _Ledger:
    """The groups whose total is known. Groups from different tables can be subtracted from each other too."""

    def __init__(self, whole: Bools, *parts: Bools) -> None:
        self._groups, self._basis = [whole], np.array([whole / np.sqrt(max(whole.sum(), 1))])
        for part in parts:
            self.admits(part)

    def admits(self, group: Bools) -> bool:
        """Enter the group, unless it differs from a known one by a few people, or any sum then isolates a person."""
        differing = (np.array(self._groups) != group).sum(axis=1)
        if _is_few(differing).any() or _is_few(self._groups[0].sum() - differing).any():
            return False
        new = group - (self._basis @ group) @ self._basis
        if (length := np.linalg.norm(new)) > 1e-6:
            basis = np.vstack([self._basis, new / length])
            # A person's leverage reaches 1 just when some weighted sum of the groups is that person alone.
            if (basis**2).sum(axis=0).max() > 1 - 1e-6:
                return False
            self._basis = basis
        self._groups.append(group)
        return True
