"""The field's usual measures of each person's answers.

A pair is two answers at consecutive beeps of one day or, in a daily diary, on consecutive days. No measure
has a term that grows or shrinks with the number of answers, apart from the slight bias of any sample SD.

- `mean`, and `sd` with n - 1.
- `relsd`: the SD over the largest that the mean and the scale's ends allow (Mestdagh et al. 2018). The bound
  is that of a long diary: the paper's bound for exactly n answers falls with n near a scale's ends.
- `mssd`: the mean squared change over pairs.
- `pac`: the share of pairs whose change, up or down, reaches the 90th percentile of the training people's
  changes (Jahng et al. 2008). No change is never acute.
- `inertia`: the lag-1 autocorrelation, as 1 - mssd / (2 variance). With few pairs it can fall below -1.
- `floor`: the share of answers at the scale's lowest point.
- `differentiation`: 1 - ICC(3,1) in each group of items that move together, with each item as a share of its
  scale, over the beeps at which the whole group was answered. `group1` is the largest.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Floats
from beepwise.diary.diary import Diary
from beepwise.measures.feature import Feature, Learned, Measure, features_of, group_names
from beepwise.measures.moments import Moments, moments_of, ratio
from beepwise.measures.pooled import item_groups, item_scales, scale_ends, within_correlations
from beepwise.measures.quantiles import DECIMALS, rounded_table

ACUTE_QUANTILE = 0.9


class UsualMeasure(NamedTuple):
    measure: Measure
    compute: Callable[[Diary, Moments, Learned], Floats]
    """People by items, or by groups."""
    pools: bool = False
    """Whether it needs `learn_usual`."""
    is_of_groups: bool = False


def learn_usual(training: Diary) -> Learned:
    """The items' `scales`, their least `acute` change, and the `groups` that move together, as JSON data."""
    moments, changes = moments_of(training, training.ratings, crossed=True), _changes(training)
    acute = {
        item: round(float(np.quantile(sizes[paired], ACUTE_QUANTILE, method="inverted_cdf")), DECIMALS)
        for item, sizes, paired in zip(training.items, changes.T, ~np.isnan(changes.T), strict=True)
        if paired.any()
    }
    groups = item_groups(training.items, within_correlations(moments))
    return {"scales": item_scales(training), "acute": acute, "groups": groups}


def usual_features(items: Sequence[str], names: Sequence[str], groups: int | None = None) -> list[Feature]:
    """Without a number of `groups`, for as many as the items could form."""
    chosen = [MEASURES[name] for name in names]
    of_items = features_of(items, [each.measure for each in chosen if not each.is_of_groups])
    sets = group_names(len(items) // 2 if groups is None else groups)
    return of_items + features_of(sets, [each.measure for each in chosen if each.is_of_groups], are_sets=True)


def usual_table(diary: Diary, names: Sequence[str], learned: Learned) -> pd.DataFrame:
    """One row a person, with columns such as `down.mssd`; NaN where undefined."""
    moments = moments_of(diary, diary.ratings)
    # Each measure's columns are taken in turn, as the features run through the items or groups.
    columns = {
        MEASURES[name].measure: iter(MEASURES[name].compute(diary, moments, learned).T) for name in names
    }
    features = usual_features(diary.items, names, len(learned.get("groups", ())))
    values = np.array([next(columns[each.statistic]) for each in features if each.statistic])
    return rounded_table(values.reshape(len(features), len(diary)).T, features)


def _changes(diary: Diary) -> Floats:
    """The size of each change from the beep just before; NaN where there is no pair."""
    changes = np.empty(diary.ratings.shape)
    np.subtract(diary.ratings[1:], diary.ratings[:-1], out=changes[1:])
    changes[~diary.follows] = np.nan
    return np.abs(changes, out=changes)


def _times(diary: Diary, holds: Bools) -> Floats:
    """At how many of each person's beeps something holds."""
    return np.add.reduceat(holds, diary.starts[:-1], dtype=np.float64)


def _relative_sd(diary: Diary, moments: Moments, learned: Learned) -> Floats:
    low, high = scale_ends(diary.items, learned["scales"])
    if ((diary.ratings < low) | (diary.ratings > high)).any():  # A new person can pass a learned end.
        moments = moments_of(diary, np.clip(diary.ratings, low, high))
    # The last term makes up for the error in the mean, which shrinks the product.
    largest = (moments.mean - low) * (high - moments.mean) + ratio(moments.variance, moments.count)
    return np.sqrt(ratio(moments.variance, np.where(largest > 1e-12 * (high - low) ** 2, largest, 0.0)))


def _acute_share(diary: Diary, moments: Moments, learned: Learned) -> Floats:
    acute = np.array([learned["acute"].get(item, np.nan) for item in diary.items])
    rounding = 10.0**-DECIMALS
    share = ratio(_times(diary, _changes(diary) > np.maximum(acute - rounding, rounding)), moments.pairs)
    return np.where(np.isnan(acute), np.nan, share)


def _floor_share(diary: Diary, moments: Moments, learned: Learned) -> Floats:
    low, _ = scale_ends(diary.items, learned["scales"])
    return np.where(np.isnan(low), np.nan, ratio(_times(diary, diary.ratings <= low), moments.count))


def _differentiation(diary: Diary, _: Moments, learned: Learned) -> Floats:
    return np.array([_differentiation_in(diary, group, learned) for group in learned["groups"]]).T


def _differentiation_in(diary: Diary, group: list[str], learned: Learned) -> Floats:
    low, high = scale_ends(tuple(group), learned["scales"])
    shares = diary.ratings.take([diary.items.index(item) for item in group], axis=1) / (high - low)
    total = shares @ np.ones((len(group), 1))
    shares[np.isnan(total[:, 0])] = np.nan
    variances = moments_of(diary, shares).variance.sum(axis=1)
    covariances = moments_of(diary, total).variance[:, 0] - variances
    return 1 - ratio(covariances, (len(group) - 1) * variances)


MEASURES = {
    each.measure.name: each
    for each in (
        UsualMeasure(Measure("mean", "mean", "level"), lambda _, moments, __: moments.mean),
        UsualMeasure(Measure("sd", "SD", "spread"), lambda _, moments, __: np.sqrt(moments.variance)),
        UsualMeasure(Measure("relsd", "relative SD", "spread"), _relative_sd, pools=True),
        UsualMeasure(Measure("mssd", "MSSD", "dynamics"), lambda _, moments, __: moments.mssd),
        UsualMeasure(Measure("pac", "acute changes", "dynamics"), _acute_share, pools=True),
        UsualMeasure(Measure("inertia", "inertia", "dynamics"), lambda _, moments, __: moments.inertia),
        UsualMeasure(Measure("floor", "time at floor", "level"), _floor_share, pools=True),
        UsualMeasure(
            Measure("differentiation", "differentiation", "spread"),
            _differentiation,
            pools=True,
            is_of_groups=True,
        ),
    )
}
