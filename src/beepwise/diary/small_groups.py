"""Taking away names that would point to a few people, before they can reach anything that is shared."""

from dataclasses import replace

import pandas as pd

from beepwise.diary.diary import SMALLEST_GROUP, Diary

OTHER = "other"


def without_rare_names(diary: Diary) -> Diary:
    """Small sites are numbered, and stay apart. A text covariate's rare levels become one, "other"."""
    people, covariates = diary.people.copy(), diary.covariates.copy()
    if "site" in people:
        small = people["site"][_is_rare(people["site"])]
        people.loc[small.index, "site"] = [f"small site {number + 1}" for number in pd.factorize(small)[0]]
    for name in covariates.select_dtypes(exclude="number"):
        covariates.loc[_is_rare(covariates[name]), name] = OTHER
    return replace(diary, people=people, covariates=covariates)


def _is_rare(values: pd.Series) -> pd.Series:
    return values.map(values.value_counts()) < SMALLEST_GROUP
