"""A table of numbers as the cells that a reader sees."""

import re
from dataclasses import dataclass
from typing import Any

import pandas as pd

HEADINGS = {
    "auc": "AUC",
    "ppv": "PPV",
    "npv": "NPV",
    "lvq": "LVQ importance",
    "rfe": "RFE",
    "relieff": "ReliefF",
    "brier": "Brier score",
    "brier_without_predictors": "Brier, no predictors",
    "left_out_site_auc": "AUC at left-out sites",
    "auc_minus_headline": "Against the headline",
    "difference": "Difference in AUC",
    "shuffled_auc": "Shuffled",
    "columns": "Features",
}
MINUS = "\N{MINUS SIGN}"
SIGNED = ("difference", "auc_minus_headline", "intercept", "standardised_difference")
PERCENTAGES = ("compliance", "prevalence", "share", "ppv", "npv")


@dataclass(frozen=True)
class Cell:
    text: str
    interval: str = ""
    number: float | None = None
    """What the cell sorts by, if not by its text."""


@dataclass(frozen=True)
class Shown:
    headings: list[str]
    is_number: list[bool]
    rows: list[list[Cell]]


def shown(table: pd.DataFrame, *only: str, decimals: int = 2) -> Shown:
    """Columns that end in _low and _high join their estimate's cell."""
    names = [name for name in only or table.columns if name in table and not name.endswith(("_low", "_high"))]
    headings = [
        HEADINGS.get(name) or name.replace("_", " ").capitalize().replace("auc", "AUC") for name in names
    ]
    is_number = [not table[name].map(lambda value: isinstance(value, str)).any() for name in names]
    is_whole = {name: f"{name}_low" not in table and _all_whole(table[name]) for name in names}
    rows = [
        [_cell(row, name, 0 if is_whole[name] else decimals) for name in names]
        for row in table.to_dict("records")
    ]
    return Shown(headings, is_number, rows)


def _all_whole(values: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(values) and bool((values.dropna() % 1 == 0).all())


def _cell(row: dict[Any, Any], name: str, decimals: int) -> Cell:
    value = row[name]
    if isinstance(value, str) or pd.isna(value):
        return Cell(re.sub(r"(?<=\d) \(", "\N{NO-BREAK SPACE}(", value) if isinstance(value, str) else "")
    pattern = f"{'+' * (name in SIGNED)}z,.{decimals}f"
    if name in PERCENTAGES:
        pattern = ".0%" if name in ("compliance", "share") else ".1%"
    low, high = row.get(f"{name}_low"), row.get(f"{name}_high")
    interval = "" if pd.isna(low) else f"{low:{pattern}} to {high:{pattern}}"
    return Cell(f"{value:{pattern}}".replace("-", MINUS), interval.replace("-", MINUS), float(value))
