"""Numbers and names as a reader should see them."""

from collections.abc import Mapping, Sequence

from beepwise.measures.feature_sets import table_named
from beepwise.plans.pipeline import Pipeline
from beepwise.records import Estimate

PIPELINES = {
    "baseline-mean-sd": "item means and SDs",
    "baseline-multilevel": "multilevel model",
    "baseline-compliance": "compliance alone",
    "baseline-covariates": "covariates alone",
    "baseline-site": "site alone",
}


def pipeline_label(name: str, covariates: Sequence[str] = ()) -> str:
    """A baseline on the ratings gets the covariates too, and says so."""
    if name in PIPELINES and covariates and table_named(Pipeline.parse(name).table).uses_ratings:
        return f"{PIPELINES[name]} plus covariates"
    return PIPELINES.get(name, name)


def interval(estimate: Estimate, *, signed: bool = False, first: bool = False) -> str:
    """Such as "0.84 (0.78 to 0.89)". The first one on a page says what the brackets are."""
    if not estimate.is_known:
        return ""
    pattern, opening = "+.3f" if signed else ".2f", "95% interval " if first else ""
    return f"{estimate.value:{pattern}} ({opening}{estimate.low:{pattern}} to {estimate.high:{pattern}})"


def tally(counts: Mapping[str, int]) -> str:
    return "; ".join(f"{reason}: {count:,}" for reason, count in counts.items())
