"""How to monitor."""

import math
from dataclasses import dataclass
from numbers import Real

from beepwise.monitoring.limits import SMALLEST_BASELINE
from beepwise.problems import Place, PlanError, bad_value, check_count
from beepwise.words import counted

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
        _check_days("baseline_days", self.baseline_days, SMALLEST_BASELINE if self.limit is None else 2)
        _check_days("burst_days", self.burst_days, 1)
        _check_days("rest_days", self.rest_days, 0)
        if self.window is not None:
            _check_days("window", self.window, 4)
        _check_within("smoothing", self.smoothing, 0.01, 1, "the weight of the newest day")
        if self.limit is None and self.smoothing > MOST_SMOOTHING:
            wanted = f"up to {MOST_SMOOTHING}, for the rate of false alarms to hold"
            raise bad_value("smoothing", self.smoothing, f"{wanted}, or use the textbook chart with `limit`")
        _check_within("false_alarm_rate", self.false_alarm_rate, 0.001, 0.1, "alarms a day")
        _check_within("budget", self.budget, 0.01, 1, "a share of days")
        if self.limit is not None and not (isinstance(self.limit, Real) and 0 < self.limit < math.inf):
            raise bad_value("limit", self.limit, "a number of SDs above 0, such as 2.7")

    @property
    def smallest_baseline(self) -> int:
        return min(SMALLEST_BASELINE, self.baseline_days)

    def check_trigger(self) -> None:
        if self.baseline_days < SMALLEST_BASELINE:
            raise bad_value(
                "baseline_days", self.baseline_days, f"at least {SMALLEST_BASELINE} for `sensors`"
            )
        most = self.burst_days / (self.burst_days + self.rest_days + 1)
        if self.budget >= most:
            text = (
                f"`budget` is {self.budget:g}, but bursts of {counted(self.burst_days, 'day')} with "
                f"{self.rest_days} of rest fill at most {most:.3f} of the days. Lower `budget` or `rest_days`."
            )
            raise PlanError("conflicting-options", text, place=Place(option="budget"), value=self.budget)


def _check_days(option: str, days: int, least: int) -> None:
    check_count(option, days, least)
    _check_within(option, days, least, LONGEST_SPAN, "a number of days")


def _check_within(option: str, value: object, least: float, most: float, what: str) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not least <= float(value) <= most:
        raise bad_value(option, value, f"{what}, from {least:g} to {most:g}")
