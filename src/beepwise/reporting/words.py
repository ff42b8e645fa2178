"""Numbers and names as a reader should see them."""

import math
from collections.abc import Mapping

from beepwise.measures.feature_sets import table_named
from beepwise.outcomes.outcome import Metric
from beepwise.plans.pipeline import Pipeline
from beepwise.records import Estimate
from beepwise.reporting.covariates import short_names
from beepwise.results.summary import Summary
from beepwise.words import counted

PIPELINES = {
    "baseline-mean-sd": "item means and SDs",
    "baseline-multilevel": "multilevel model",
    "baseline-compliance": "compliance alone",
    "baseline-site": "site alone",
}


def pipeline_label(name: str, summary: Summary, *, in_full: bool = True) -> str:
    """A baseline on the ratings gets the covariates too, and in full says so."""
    covariates = " + ".join(short_names(summary, "covariates"))
    if name == "baseline-covariates":
        return f"{covariates} alone"
    if name in PIPELINES and in_full and summary.covariates and uses_ratings(name):
        return f"{PIPELINES[name]} plus {covariates}"
    return PIPELINES.get(name, name)


def uses_ratings(pipeline: str) -> bool:
    return table_named(Pipeline.parse(pipeline).table).uses_ratings


def in_sentence(metric: Metric) -> str:
    """Such as "sensitivity", "mean AUC" or "RMSE"."""
    label = metric.label
    return label[0].lower() + label[1:] if label[1].islower() else label


def main_metric(summary: Summary) -> str:
    return in_sentence(summary.metrics[0])


def decimals_of(summary: Summary) -> int:
    """Two, or more for a score on so small a scale that its errors would round to nothing."""
    return decimals_for(summary.audit.score.sd) if summary.audit.score else 2


def decimals_for(size: float) -> int:
    return max(2, 1 - math.floor(math.log10(size))) if size > 0 else 2


def interval(estimate: Estimate, *, signed: bool = False, first: bool = False, decimals: int = 2) -> str:
    """Such as "0.84 (0.78 to 0.89)". The first one on a page says what the brackets are."""
    return _with_interval(estimate, "+z.3f" if signed else f"z.{decimals}f", "95% interval " if first else "")


def percent_interval(estimate: Estimate) -> str:
    return _with_interval(estimate, ".0%")


def _with_interval(estimate: Estimate, pattern: str, opening: str = "") -> str:
    if not estimate.is_known:
        return ""
    return f"{estimate.value:{pattern}} ({opening}{estimate.low:{pattern}} to {estimate.high:{pattern}})"


def people(count: int) -> str:
    return counted(count, "person", "people")


def as_sentence(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:]


def tally(counts: Mapping[str, int]) -> str:
    return "; ".join(f"{reason}: {count:,}" for reason, count in counts.items())
