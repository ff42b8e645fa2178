"""Single columns that all but spell out the outcome."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from beepwise.arrays import Bools
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.diary.thirds import compared_groups

GIVEAWAY_AUC, GIVEAWAY_CORRELATION = 0.95, 0.9
GAPS_AUC, GAPS_CORRELATION = 0.8, 0.6
NEAR_IDENTITY = 0.98
"""A baseline is meant to predict the outcome, so only this AUC or correlation is a concern."""
THE_SAME = "Was it measured before the outcome, and apart from it?"


def giveaways(diary: Diary) -> Iterator[tuple[str, str]]:
    """Each concern's kind and text."""
    if diary.kind == "score":
        yield from _of_a_score(diary)
    elif diary.kind:
        yield from _of_groups(diary)


def _predictors(diary: Diary) -> Iterator[tuple[str, pd.Series, bool]]:
    """Each one's name in a sentence, its values, and whether it is the baseline."""
    for name, values in diary.covariates.items():
        is_baseline = name == diary.baseline
        yield f'The {"baseline score" if is_baseline else "covariate"} "{name}"', values, is_baseline
    for item, ratings in zip(diary.items, diary.ratings.T, strict=True):
        yield f'The mean of "{item}"', pd.Series(diary.person_means(ratings)), False
    if "site" in diary.people:
        yield "The site", diary.people["site"], False
    yield "The number of answers", pd.Series(np.diff(diary.starts)), False


def _of_groups(diary: Diary) -> Iterator[tuple[str, str]]:
    groups = {name: among for name, among in compared_groups(diary).items() if among.sum() >= SMALLEST_GROUP}
    if len(groups) < 2:
        return

    def best_pair(values: pd.Series) -> tuple[float, str]:
        """Its AUC, and its name where there are several."""
        aucs = {}
        for first, second in combinations(groups, 2):
            either = groups[first] | groups[second]
            aucs[f" for {first} against {second}"] = _auc_alone(values[either], groups[first][either])
        pair = max(aucs, key=aucs.__getitem__)
        return aucs[pair], pair if diary.kind == "groups" else ""

    for name, values, is_baseline in _predictors(diary):
        auc, pair = best_pair(values)
        if auc >= (NEAR_IDENTITY if is_baseline else GIVEAWAY_AUC):
            question = THE_SAME if is_baseline else "Was it part of the diagnosis or recruitment?"
            yield "giveaway", f"{name} gives the label away (AUC {auc:.2f} alone{pair}). {question}"
        elif values.isna().any() and best_pair(values.isna().astype(float))[0] >= GAPS_AUC:
            where = "some groups" if diary.kind == "groups" else "one group"
            yield "giveaway", f"{name} is missing mostly in {where}, and that gives the label away."
    if best_pair(pd.Series(np.arange(len(diary))))[0] >= GIVEAWAY_AUC:
        yield "id order", "The ids give the label away: they run in blocks by group. No model sees the ids."


def _of_a_score(diary: Diary) -> Iterator[tuple[str, str]]:
    score = diary.people["score"]
    for name, values, is_baseline in _predictors(diary):
        correlation = _rank_correlation(values, score)
        if abs(correlation) >= (NEAR_IDENTITY if is_baseline else GIVEAWAY_CORRELATION):
            question = THE_SAME if is_baseline else "Is it part of the score, or computed from it?"
            yield "giveaway", f"{name} gives the score away (rank correlation {correlation:.2f}). {question}"
        elif abs(_rank_correlation(values.isna().astype(float), score)) >= GAPS_CORRELATION:
            yield (
                "giveaway",
                f"{name} is missing mostly at one end of the score, and that gives the score away.",
            )
    if abs(_rank_correlation(pd.Series(np.arange(len(diary))), score)) >= GIVEAWAY_CORRELATION:
        yield "id order", "The ids give the score away: they run in its order. No model sees the ids."


def _as_numbers(values: pd.Series, outcome: pd.Series) -> pd.Series:
    """A text counts as the mean outcome of those who have it, unless few people share each."""
    if pd.api.types.is_numeric_dtype(values):
        return values
    if 3 * values.nunique() > len(values):
        return pd.Series(np.nan, index=values.index)
    return outcome.groupby(values).transform("mean")


def _auc_alone(values: pd.Series, is_case: Bools) -> float:
    """In whichever direction is higher."""
    values = _as_numbers(values, pd.Series(is_case, index=values.index))
    is_case, ranks = is_case[values.notna()], values.dropna().rank().to_numpy()
    cases, controls = is_case.sum(), (~is_case).sum()
    if min(cases, controls) < SMALLEST_GROUP:
        return 0.5
    auc = float((ranks[is_case].mean() - (cases + 1) / 2) / controls)
    return max(auc, 1 - auc)


def _rank_correlation(values: pd.Series, score: pd.Series) -> float:
    ranks = pd.DataFrame({"values": _as_numbers(values, score.rank()), "score": score}).dropna().rank()
    if len(ranks) < 2 * SMALLEST_GROUP or ranks.nunique().min() < 2:
        return 0.0
    return float(ranks["values"].corr(ranks["score"]))
