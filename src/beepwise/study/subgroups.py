"""Results among some of the people: by covariate, by site, and among those who answered enough."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from beepwise.arrays import Bools
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.validation.intervals import Sample
from beepwise.validation.metrics import hit_rates
from beepwise.validation.pairs import Predicted, auc_within

MOST_CODES = 4


def group_scores(sample: Sample, predicted: Predicted, among: Bools) -> dict[str, Any]:
    """A class of a few people gets no rate."""
    counts = [int((among & members).sum()) for members in (sample.is_case, ~sample.is_case)]
    shown = [count >= SMALLEST_GROUP for count in counts]
    auc = auc_within(sample, predicted, np.where(among, 0, -1)) if all(shown) else None
    sensitivity, specificity = hit_rates(sample, predicted.called_case.mean(axis=0), among)
    return (
        {"cases": counts[0], "controls": counts[1]}
        | sample.share(auc).named("auc")
        | sample.share(sensitivity if shown[0] else None).named("sensitivity")
        | sample.share(specificity if shown[1] else None).named("specificity")
    )


def by_subgroup(diary: Diary, sample: Sample, predicted: Predicted) -> list[dict[str, Any]]:
    return [
        {"by": by, "group": group} | group_scores(sample, predicted, among)
        for by, group, among in subgroups_of(diary)
        if among.sum() >= SMALLEST_GROUP
    ]


def subgroups_of(diary: Diary) -> Iterator[tuple[str, str, Bools]]:
    yield "answered", "at least a third of beeps", 3 * np.diff(diary.starts) >= diary.scheduled
    for name in diary.covariates.columns:
        values = diary.covariates[name]
        if not pd.api.types.is_numeric_dtype(values):
            yield from (
                (name, level, (values == level).to_numpy()) for level in sorted(values.dropna().unique())
            )
        elif values.nunique() <= MOST_CODES:
            yield from (
                (name, f"{code:g}", (values == code).to_numpy()) for code in np.unique(values.dropna())
            )
        elif values.count() >= 3 * SMALLEST_GROUP:
            low, high = (float(f"{third:.3g}") for third in values.quantile([1 / 3, 2 / 3]))
            yield name, f"up to {low:g}", (values <= low).to_numpy()
            yield name, f"over {low:g}, up to {high:g}", ((values > low) & (values <= high)).to_numpy()
            yield name, f"over {high:g}", (values > high).to_numpy()
