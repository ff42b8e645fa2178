"""Cautions for predictions that do not mean what they say."""

from collections.abc import Iterator

from beepwise.records import Estimate
from beepwise.reporting.words import interval


def on_slope(what: str, slope: Estimate) -> Iterator[str]:
    if slope.is_known and not slope.low <= 1 <= slope.high:
        fault = "too extreme" if slope.value < 1 else "too timid"
        yield f"The {what} are {fault}: the calibration slope is {interval(slope)}, not 1."


def on_intercept(what: str, intercept: Estimate, decimals: int = 2) -> Iterator[str]:
    """A model from elsewhere can be off for everyone alike."""
    if intercept.is_known and not intercept.low <= 0 <= intercept.high:
        yield (
            f"The {what} are too {'low' if intercept.value > 0 else 'high'} here: the calibration "
            f"intercept is {interval(intercept, decimals=decimals)}, not 0."
        )
