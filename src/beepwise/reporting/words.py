"""Numbers and names as a reader should see them."""

from collections.abc import Mapping
from typing import Any

PIPELINES = {
    "baseline-mean-sd": "item means and SDs",
    "baseline-multilevel": "the multilevel model",
    "baseline-compliance": "compliance alone",
    "baseline-covariates": "covariates alone",
    "baseline-site": "site alone",
}


def pipeline_label(name: str) -> str:
    return PIPELINES.get(name, name)


def interval(row: Mapping[str, Any], key: str, *, signed: bool = False, first: bool = False) -> str:
    """Such as "0.84 (0.78 to 0.89)". The first one on a page says what the brackets are."""
    value, low, high = (f"{row[key + end]:{'+.3f' if signed else '.2f'}}" for end in ("", "_low", "_high"))
    return f"{value} ({'95% interval ' * first}{low} to {high})"
