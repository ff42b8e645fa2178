"""Baseline scores against which nothing could be shown: constant ones, and the outcome under another name."""

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Floats
from beepwise.diary.diary import SMALLEST_GROUP
from beepwise.problems import DiaryError, Fix, Place
from beepwise.reading.people.scores import refuse_constant

ENOUGH_PEOPLE = 10
A_FEW = 0.05
ROUNDING = 0.02
"""How far off a line, in SDs, a rescaled and rounded copy may lie."""
MOST_POINTS = 200


def check_baseline(baseline: Floats, outcome: pd.Series, place: Place) -> None:
    """Of the people who are analysed. `outcome` has its column's name."""
    without = Fix("baseline_score", remove=True, when="To do without")
    refuse_constant(baseline, place, "so it is no baseline", without)
    is_score = pd.api.types.is_float_dtype(outcome)
    follows = _on_a_line(baseline, outcome.to_numpy()) if is_score else _set_by_group(baseline, outcome)
    exceptions = int((~follows).sum())
    few = max(min(SMALLEST_GROUP - 1, len(follows) // SMALLEST_GROUP), A_FEW * len(follows))
    if len(follows) >= ENOUGH_PEOPLE and exceptions <= few:
        is_copy = is_score and (baseline != outcome).sum() <= exceptions
        relation = "equals" if is_copy else "is a rescaled copy of" if is_score else "is a recoded copy of"
        whom = f"all but {exceptions} of the" if exceptions else "all"
        text = (
            f'"{place.column}" {relation} the outcome "{outcome.name}" for {whom} {len(baseline):,} people, '
            "so a diary has nothing to add."
        )
        fix = Fix("baseline_score", when="To name an earlier measurement")
        raise DiaryError("baseline-is-outcome", text, fix, without, place=place)


def _on_a_line(baseline: Floats, score: Floats) -> Bools:
    """Who lies on the line that most do. Those at the commonest point, such as 0 on both, count as one."""
    points, counts = np.unique(np.column_stack([baseline, score]), axis=0, return_counts=True)
    counts[counts.argmax()] = 1
    x, y = np.repeat(points, counts, axis=0).T
    some = np.linspace(0, len(x) - 1, min(len(x), MOST_POINTS)).astype(int)
    run, rise = (np.subtract.outer(each[some], each[some]) for each in (x, y))
    slope = np.median(rise[run > 0] / run[run > 0]) if (run > 0).any() else 0
    off = y - slope * x
    return np.asarray((np.abs(off - np.median(off)) <= ROUNDING * y.std()) & (slope != 0))


def _set_by_group(baseline: Floats, group: pd.Series) -> Bools:
    """Who has their group's usual value, if each group has its own."""
    usual = pd.Series(baseline).groupby(group.to_numpy()).agg(lambda values: values.mode().iloc[0])
    return np.asarray((baseline == group.map(usual).to_numpy()) & (len(usual) > 1 and usual.is_unique))
