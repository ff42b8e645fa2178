"""The tables of features that a pipeline can start from."""

import pandas as pd

from beepwise.diary.diary import Diary
from beepwise.errors import DiaryError
from beepwise.measures.covariates import covariate_table
from beepwise.measures.quantiles import quantile_table


def feature_table(diary: Diary, series: str, rule: str) -> pd.DataFrame:
    """One row a person, with the covariates."""
    table = pd.concat([quantile_table(diary, series, rule), covariate_table(diary)], axis=1)
    if table.columns.has_duplicates:
        twin = table.columns[table.columns.duplicated()][0]
        raise DiaryError(f'The covariate "{twin}" has the name of a feature. Rename that column.')
    return table
