"""The table of the pipeline `default`. Ratings count as shares of their scale, so no unit matters.

Each item has a `level` (the arcsine root of its mean, which stretches the scale's ends), a `spread` (its SD)
and a `carryover` (its lag-1 autocorrelation, shrunk towards the training people's where pairs are few).

Sets of items have the same, with far less noise: `all`, in which items that move against the rest are
reversed, and `group1`, `group2` and so on, whose items move together.

- `joint_level`, `joint_spread`, `joint_relative_spread` (for the mean's place on the scale): the mean over
  the set's items, each less the training people's mean.
- `composite_spread`, `joint_carryover`: of the set's mean rating at each beep.
- `coherence`: that composite's SD over its items'.
- `unusual_level`, `unusual_relative_spread`: how far the joint measure is from the typical, either way.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from beepwise.arrays import Floats
from beepwise.diary.diary import Diary
from beepwise.measures.feature import ALL_ITEMS, Feature, Learned, Measure, features_of, group_names
from beepwise.measures.moments import Moments, moments_with_composites, ratio
from beepwise.measures.pooled import item_groups, item_scales, scale_ends, within_correlations
from beepwise.measures.quantiles import rounded_table

MOST_GROUPS = 4
HALF_TRUSTED_PAIRS = 10
"""With this many pairs, a person's carryover is halfway between their own and the typical one."""

OF_ITEMS = (
    Measure("level", "level", "level"),
    Measure("spread", "spread", "spread"),
    Measure("carryover", "carryover", "dynamics"),
)
OF_SETS = (
    Measure("joint_level", "joint level", "level"),
    Measure("joint_spread", "joint spread", "spread"),
    Measure("joint_relative_spread", "joint relative spread", "spread"),
    Measure("joint_carryover", "joint carryover", "dynamics"),
    Measure("composite_spread", "composite spread", "spread"),
    Measure("coherence", "coherence", "spread"),
    Measure("unusual_level", "unusual level", "level"),
    Measure("unusual_relative_spread", "unusual relative spread", "spread"),
)


def default_features(
    items: Sequence[str], sets: Sequence[str] = (ALL_ITEMS, *group_names(MOST_GROUPS))
) -> list[Feature]:
    return features_of(items, OF_ITEMS) + features_of(sets, OF_SETS, are_sets=True)


def learn_default(training: Diary) -> Learned:
    """What the table needs from the training people, as JSON data. Labels play no part."""
    learned: Learned = {"items": sorted(training.items), "scales": item_scales(training)}
    items, _ = _shares(training, learned, crossed=True)
    learned["sets"] = _item_sets(tuple(learned["items"]), within_correlations(items))
    weights = _weights(learned)
    measures = _item_measures(items)
    learned["typical"] = {name: _known_mean(values).tolist() for name, values in measures.items()}
    learned["typical"]["carryover"] = _typical_carryover(items)
    learned["typical"]["joint_carryover"] = _typical_carryover(_shares(training, learned, weights)[1])
    learned["joint_sd"] = {
        name: np.sqrt(_known_mean(values**2)).tolist()
        for name, values in _joint_measures(measures, weights, learned).items()
    }
    return learned


def default_table(diary: Diary, learned: Learned) -> pd.DataFrame:
    """One row a person, with columns such as `down.level` and `all.joint_carryover`; NaN where undefined."""
    weights = _weights(learned)
    items, composites = _shares(diary, learned, weights)
    of_items = _item_measures(items)
    of_items["carryover"] = _carryover(items, learned["typical"]["carryover"])

    joint = _joint_measures(of_items, weights, learned)
    of_sets = {f"joint_{name}": values for name, values in joint.items()}
    of_sets["joint_carryover"] = _carryover(composites, learned["typical"]["joint_carryover"])
    of_sets["composite_spread"] = np.sqrt(composites.variance)
    of_sets["coherence"] = np.sqrt(ratio(composites.variance, _set_means(items.variance, np.abs(weights))))
    for name in ("level", "relative_spread"):
        of_sets[f"unusual_{name}"] = np.hypot(1, ratio(joint[name], np.array(learned["joint_sd"][name])))

    sets = sorted(learned["sets"])
    columns = [of_items[measure.name][:, item] for item in range(len(weights)) for measure in OF_ITEMS]
    columns += [of_sets[measure.name][:, place] for place in range(len(sets)) for measure in OF_SETS]
    return rounded_table(np.array(columns).T, default_features(learned["items"], sets))


def _shares(
    diary: Diary, learned: Learned, weights: Floats | None = None, *, crossed: bool = False
) -> tuple[Moments, Moments]:
    """The moments of the items and of the sets' composites."""
    ends = scale_ends(tuple(learned["items"]), learned["scales"])
    columns = [diary.items.index(item) for item in learned["items"]]
    return moments_with_composites(diary, diary.ratings, columns, ends, weights, crossed=crossed)


def _item_sets(items: tuple[str, ...], correlations: Floats) -> dict[str, dict[str, int]]:
    """Each set's items, with -1 for those to reverse."""
    loadings = np.linalg.eigh(correlations)[1][:, -1].round(8)
    signs = np.sign(loadings).astype(int)
    # An eigenvector's own sign is arbitrary: most items, or else the first, stay as they are.
    signs *= np.sign(signs.sum()) or signs[np.argmax(signs != 0)]
    sets = {ALL_ITEMS: {item: int(sign) for item, sign in zip(items, signs, strict=True) if sign}}
    for name, group in zip(group_names(MOST_GROUPS), item_groups(items, correlations), strict=False):
        if (members := dict.fromkeys(group, 1)) != sets[ALL_ITEMS]:
            sets[name] = members
    return sets


def _weights(learned: Learned) -> Floats:
    """Items by sets."""
    sets = [learned["sets"][name] for name in sorted(learned["sets"])]
    return np.array([[members.get(item, 0) for members in sets] for item in learned["items"]], dtype=float)


def _set_means(values: Floats, weights: Floats) -> Floats:
    """The signed mean of each set's known values."""
    known = ~np.isnan(values)
    return ratio(np.where(known, values, 0.0) @ weights, known @ np.abs(weights))


def _item_measures(items: Moments) -> dict[str, Floats]:
    mean, variance = items.mean, items.variance
    # The constant keeps one stray answer at the floor from looking like the greatest possible spread.
    largest = mean * (1 - mean) + ratio(variance, items.count) + 0.01
    return {
        "level": np.arcsin(np.sqrt(mean)),
        "spread": np.sqrt(variance),
        "relative_spread": np.sqrt(variance / largest),
    }


def _joint_measures(measures: dict[str, Floats], weights: Floats, learned: Learned) -> dict[str, Floats]:
    return {
        name: _set_means(
            measures[name] - learned["typical"][name], weights if name == "level" else abs(weights)
        )
        for name in ("level", "spread", "relative_spread")
    }


def _lag_sums(series: Moments) -> tuple[Floats, Floats]:
    """The two sides of Burg's autocorrelation, in units of the person's variance; 0 if that is 0.

    Missed beeps add less noise to it than to `inertia`. The lower side is about the number of pairs, but
    near 0 if the few answers that leave the floor are in no pair.
    """
    products = series.lagged_products
    # Deviations from one's own mean correlate by -1/n in any order.
    above = ratio(products, series.variance) + ratio(series.pairs, series.count)
    below = ratio(products + series.mssd * series.pairs / 2, series.variance)
    varies = series.variance > 1e-20
    return np.where(varies, above, 0.0), np.where(varies, np.nan_to_num(below), 0.0)


def _typical_carryover(series: Moments) -> list[float]:
    above, below = (side.sum(axis=0) for side in _lag_sums(series))
    return list(map(float, above / (below + HALF_TRUSTED_PAIRS)))


def _carryover(series: Moments, typical: list[float]) -> Floats:
    above, below = _lag_sums(series)
    return np.asarray((above + HALF_TRUSTED_PAIRS * np.array(typical)) / (below + HALF_TRUSTED_PAIRS))


def _known_mean(values: Floats) -> Floats:
    """Each column's mean over the people who have a value; 0 if none has."""
    return np.asarray(np.nansum(values, axis=0) / np.maximum((~np.isnan(values)).sum(axis=0), 1))
