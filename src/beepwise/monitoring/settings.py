"""How to monitor."""

import math
from dataclasses import dataclass
from numbers import Real

from beepwise.monitoring.limits import SMALLEST_BASELINE
from beepwise.problems import PlanError, check_count

LONGEST_SPAN = 10_000
MOST_SMOOTHING = 0.3
"""Beyond it, a few ranks decide an alarm, and they are too coarse to keep a stated rate."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    baseline_days: int
    smoothing: float
    limit: float | None
    """The textbook chart's; None sets limits for `false_alarm_rate`."""
    false_alarm_rate: float
    window: int | None
    """None for no early-warning indicators."""
    budget: float
    burst_days: int
    rest_days: int

    def __post_init__(self) -> None:
        spans = [
            ("--baseline-days", self.baseline_days, SMALLEST_BASELINE if self.limit is None else 2),
            ("--burst-days", self.burst_days, 1),
            ("--rest-days", self.rest_days, 0),
        ]
        for option, days, least in spans + ([] if self.window is None else [("--window", self.window, 4)]):
            check_count(option, days, least)
            _check_within(option, days, least, LONGEST_SPAN, "a number of days")
        _check_within("--smoothing", self.smoothing, 0.01, 1, "the weight of the newest day")
        if self.limit is None and self.smoothing > MOST_SMOOTHING:
            raise PlanError(
                "TODO",
                f"--smoothing is {self.smoothing:g}, and the rate of false alarms only holds up to {MOST_SMOOTHING}. "
                "Lower it, or use the textbook chart with --limit.",
            )
        _check_within("--false-alarm-rate", self.false_alarm_rate, 0.001, 0.1, "alarms a day")
        _check_within("--budget", self.budget, 0.01, 1, "a share of days")
        if self.limit is not None and not (isinstance(self.limit, Real) and 0 < self.limit < math.inf):
            raise PlanError("TODO", f"--limit is {self.limit!r}. Give a number of SDs above 0, such as 2.7.")

    @property
    def smallest_baseline(self) -> int:
        return min(SMALLEST_BASELINE, self.baseline_days)

    def check_trigger(self) -> None:
        check_count("With --sensors, --baseline-days", self.baseline_days, SMALLEST_BASELINE)
        most = self.burst_days / (self.burst_days + self.rest_days + 1)
        if self.budget >= most:
            raise PlanError(
                "TODO",
                f"--budget is {self.budget:g}, but bursts of {self.burst_days} days with {self.rest_days} days "
                f"of rest fill at most {most:.3f} of the days. Lower --budget or --rest-days.",
            )


def _check_within(option: str, value: object, least: float, most: float, what: str) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not least <= float(value) <= most:
        raise PlanError("TODO", f"{option} is {value!r}. Give {what}, from {least:g} to {most:g}.")
