"""Covariates as numbers."""

from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from beepwise.arrays import Floats
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.diary.ids import loose_id
from beepwise.problems import DiaryError, Place
from beepwise.words import as_text

MOST_LEVELS = 20
_TABLES: WeakKeyDictionary[Diary, pd.DataFrame] = WeakKeyDictionary()
"""Every fold asks for the same diary's."""


def covariate_table(diary: Diary) -> pd.DataFrame:
    """One row a person, all floats, with NaN for gaps.

    Text with two levels gives one indicator, of the level that sorts last (`sex=male`). Other text gives
    one for each level.
    """
    if diary not in _TABLES:
        _TABLES[diary] = _table(diary)
    return _TABLES[diary].copy()


def _table(diary: Diary) -> pd.DataFrame:
    columns: dict[str, Floats] = {}
    for name in diary.covariates.columns:
        for column, values in _as_numbers(name, diary.covariates[name]).items():
            if column in columns:
                text = f'Two covariates would both give the column "{column}". Rename one.'
                raise DiaryError("duplicate-name", text, place=Place(column=name), value=column)
            columns[column] = values
    return pd.DataFrame(columns, index=pd.RangeIndex(len(diary)))


def refuse_identifiers(diary: Diary) -> None:
    """A column that tells people apart predicts nothing in new people."""
    ids = diary.people["person"].map(loose_id)
    for name, values in diary.covariates.items():
        place = Place(column=str(name), option="covariates")
        if values.map(as_text).map(loose_id).equals(ids):
            raise DiaryError(
                "identifying-covariate",
                f'The covariate "{name}" holds the ids of the people. Take it out of `covariates`.',
                place=place,
            )
        sizes = values.value_counts()
        if pd.api.types.is_numeric_dtype(values) or len(sizes) < SMALLEST_GROUP:
            continue
        if sizes.max() < SMALLEST_GROUP or 2 * len(sizes) > sizes.sum():
            raise DiaryError(
                "identifying-covariate",
                f'The covariate "{name}" has {len(sizes):,} different texts among {sizes.sum():,} people, such as '
                f'"{sizes.index[-1]}", as an id or a remark would. Group them into levels of at least '
                f"{SMALLEST_GROUP} people, or take it out of `covariates`.",
                place=place,
                value=sizes.index[-1],
            )


def levels_of(values: pd.Series) -> list[str]:
    """The texts of a covariate. A categorical one brings its own, also those that nobody here has."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return list(values.cat.categories)
    return sorted(values.dropna().unique(), key=str.casefold)


def _as_numbers(name: str, values: pd.Series) -> dict[str, Floats]:
    if pd.api.types.is_numeric_dtype(values):
        return {name: values.to_numpy(dtype=float)}
    levels = levels_of(values)
    if len(levels) > MOST_LEVELS:
        raise DiaryError(
            "too-many-levels",
            f'The covariate "{name}" has {len(levels)} different texts, such as "{levels[0]}". '
            f"Group them into at most {MOST_LEVELS}, or take it out of `covariates`.",
            place=Place(column=name, option="covariates"),
            value=len(levels),
        )
    shown = levels[1:] if len(levels) == 2 else levels
    return {f"{name}={level.lower()}": np.where(values.isna(), np.nan, values == level) for level in shown}
