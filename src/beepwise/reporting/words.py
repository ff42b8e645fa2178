"""Numbers and names as a reader should see them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

Summary = dict[str, Any]

PIPELINES = {
    "baseline-mean-sd": "item means and SDs",
    "baseline-multilevel": "multilevel model",
    "baseline-compliance": "compliance alone",
    "baseline-covariates": "covariates alone",
    "baseline-site": "site alone",
}
SERIES = {"velo": "velocity", "acc": "acceleration", "accabs": "absolute acceleration"}
STATISTICS = {
    "min": "minimum",
    "q0.1": "10th percentile",
    "q0.25": "lower quartile",
    "med": "median",
    "q0.75": "upper quartile",
    "q0.9": "90th percentile",
    "max": "maximum",
    "interq": "IQR",
    "sd": "SD",
    "relsd": "relative SD",
    "mssd": "MSSD",
    "pac": "acute changes",
    "floor": "time at floor",
}


def pipeline_label(name: str) -> str:
    return PIPELINES.get(name, name)


def feature_label(name: str, items: Sequence[str]) -> str:
    """Such as "anxious: acceleration, IQR" for `acc.anxious.interq`. A covariate keeps its name."""
    stems, stem = _stems(tuple(items)), name
    while stem := stem.rpartition(".")[0]:
        if stem in stems:
            statistic = name.removeprefix(f"{stem}.")
            return stems[stem] + STATISTICS.get(statistic, statistic.replace("_", " "))
    return name


@lru_cache(maxsize=1)
def _stems(items: tuple[str, ...]) -> dict[str, str]:
    """Kept, since a wide diary has thousands of features to name."""
    groups = {f"group{n}": f"item group {n}: " for n in range(1, len(items) + 1)}
    series = {f"{kind}.{item}": f"{item}: {words}, " for item in items for kind, words in SERIES.items()}
    return {"all": "all items: "} | groups | series | {item: f"{item}: " for item in items}


def interval(row: Mapping[str, Any], key: str, *, signed: bool = False, first: bool = False) -> str:
    """Such as "0.84 (0.78 to 0.89)". The first one on a page says what the brackets are."""
    if row.get(key) is None:
        return ""
    value, low, high = (f"{row[key + end]:{'+.3f' if signed else '.2f'}}" for end in ("", "_low", "_high"))
    return f"{value} ({'95% interval ' * first}{low} to {high})"
