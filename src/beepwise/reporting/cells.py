"""A table of numbers as the cells that a reader sees."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from beepwise.outcomes.outcome import Metric
from beepwise.reporting.words import in_sentence

HEADINGS = {
    "auc": "AUC",
    "ppv": "PPV",
    "npv": "NPV",
    "lvq": "LVQ importance",
    "rfe": "RFE",
    "relieff": "ReliefF",
    "brier": "Brier score",
    "brier_without_predictors": "Brier, no predictors",
    "mae_without_predictors": "MAE, mean for all",
    "rmse_without_predictors": "RMSE, mean for all",
    "error": "Predicted less observed",
    "columns": "Features",
}
MINUS = "\N{MINUS SIGN}"
SIGNED = ("difference", "gain", "error", "intercept", "standardised_difference")
PERCENTAGES = ("compliance", "prevalence", "share", "ppv", "npv", "called_case")


@dataclass(frozen=True)
class Cell:
    text: str
    interval: str = ""
    number: float | None = None
    """What the cell sorts by, if not by its text."""
    is_bold: bool = False
    hint: str = ""


@dataclass(frozen=True)
class Shown:
    headings: list[str]
    is_number: list[bool]
    rows: list[list[Cell]]


def shown(
    table: pd.DataFrame,
    only: Sequence[str] = (),
    decimals: int = 2,
    cell: Callable[[Any], Cell] | None = None,
    headings: Mapping[str, str] | None = None,
) -> Shown:
    """Columns that end in _low and _high join their estimate's cell."""
    names = [name for name in only or table.columns if name in table and not name.endswith(("_low", "_high"))]
    known = {**HEADINGS, **(headings or {})}
    is_number = [not table[name].map(lambda value: isinstance(value, str)).any() for name in names]
    is_whole = {name: f"{name}_low" not in table and _all_whole(table[name]) for name in names}
    rows = [
        [
            cell(row[name])
            if cell and name != names[0]
            else _cell(row, name, 0 if is_whole[name] else decimals)
            for name in names
        ]
        for row in table.to_dict("records")
    ]
    return Shown([known.get(name) or name.replace("_", " ").capitalize() for name in names], is_number, rows)


def leaderboard_cells(board: pd.DataFrame, metrics: Sequence[Metric]) -> Shown:
    """The three leading metrics, of which only the first has room for its interval."""
    main, *others = (metric.name for metric in metrics[:3])
    board = board.round({"columns": 0}).drop(columns=[f"{name}_low" for name in others])
    columns = ["pipeline", main, f"{main}_minus_headline", *others, "columns", "repeats", "note"]
    return shown(board, columns, decimals=3, headings=metric_headings(metrics))


def metric_headings(metrics: Sequence[Metric]) -> dict[str, str]:
    """Of the columns that hold the outcome's metrics."""
    name, label = metrics[0].name, metrics[0].label
    return {metric.name: metric.label for metric in metrics} | {
        f"left_out_site_{name}": f"{label} at left-out sites",
        f"{name}_minus_headline": "Against the headline",
        f"shuffled_{name}": f"{label} when shuffled",
        f"adjusted_{name}": f"Adjusted {in_sentence(metrics[0])}",
        "difference": f"Difference in {in_sentence(metrics[0])}",
    }


def _all_whole(values: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(values) and bool((values.dropna() % 1 == 0).all())


def _cell(row: dict[Any, Any], name: str, decimals: int) -> Cell:
    value = row[name]
    if isinstance(value, str) or pd.isna(value):
        return Cell(re.sub(r"(?<=\d) \(", "\N{NO-BREAK SPACE}(", value) if isinstance(value, str) else "")
    pattern = f"{'+' if name in SIGNED or name.endswith('_minus_headline') else ''}z,.{decimals}f"
    if name in PERCENTAGES:
        pattern = ".0%" if name in ("compliance", "share", "called_case") else ".1%"
    low, high = row.get(f"{name}_low"), row.get(f"{name}_high")
    interval = "" if pd.isna(low) else f"{low:{pattern}} to {high:{pattern}}"
    return Cell(f"{value:{pattern}}".replace("-", MINUS), interval.replace("-", MINUS), float(value))
