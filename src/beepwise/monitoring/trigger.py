"""The second level: sensors open a burst of questions, and the answers confirm the alarm or not."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Ints
from beepwise.monitoring.daily import Daily
from beepwise.monitoring.judge import ModelJudge
from beepwise.monitoring.limits import simulated_size, trigger_limits
from beepwise.monitoring.routine import NOT_CONFIRMED, NOT_JUDGED, UNKNOWN, Course
from beepwise.monitoring.settings import Settings

VERDICTS = ("open", "not confirmed", "confirmed", "not judged")
MOST_SIMULATED_SENSORS = 8
"""The statistic is scaled for the number of sensors, so more hardly change its limit."""


@dataclass(frozen=True, eq=False)
class Bursts:
    course: Course
    alarms: Ints
    """The row of each burst's alarm; it starts on the next."""
    days: Ints
    """How many of each burst's days have passed."""
    by_model: pd.DataFrame | None

    @property
    def verdicts(self) -> Ints:
        return self.course.verdict[self.alarms]


def run_bursts(
    daily: Daily, settings: Settings, judge: ModelJudge | None, schedule: Bools | None = None
) -> Bursts:
    """The bursts that the trigger opens, or else those that follow a schedule of alarms."""
    routine, sensors = daily.routine, len(daily.sensors)
    burst_days, rest_days = int(settings.burst_days), int(settings.rest_days)
    usable = routine.baselines.size >= settings.smallest_baseline
    # An item that never left the floor still shows a change; a constant sensor is more likely broken.
    usable[:sensors] &= routine.baselines.sd[:sensors] > 0
    size = int(simulated_size(np.array(routine.baseline_days)))
    limits = trigger_limits(
        size, min(sensors, MOST_SIMULATED_SENSORS), burst_days, rest_days, settings.budget
    )
    verdicts = np.full(routine.starts[-1], UNKNOWN, dtype=np.int8) if judge else None
    judged = []
    while True:
        course = routine.two_levels(
            sensors, usable, burst_days, rest_days, limits, schedule=schedule, verdicts=verdicts
        )
        alarms = np.flatnonzero(course.alarm)
        days = np.minimum(routine.starts[routine.person[alarms] + 1] - alarms - 1, burst_days)
        if judge is None or verdicts is None:
            return Bursts(course, alarms, days, None)
        waiting = alarms[(verdicts[alarms] == UNKNOWN) & (days == burst_days)]
        if schedule is None:
            # A verdict can change the baseline, and with it the person's later alarms.
            waiting = waiting[np.unique(routine.person[waiting], return_index=True)[1]]
        judged.append(judge.judge(daily, waiting, burst_days))
        if not len(waiting):
            return Bursts(course, alarms, days, pd.concat(judged).reindex(alarms))
        verdicts[waiting] = judged[-1]["verdict"]


def bursts_table(daily: Daily, bursts: Bursts, settings: Settings) -> pd.DataFrame:
    day, verdicts = daily.routine.day[bursts.alarms], bursts.verdicts
    table = pd.DataFrame(
        {
            "person": daily.ids(daily.routine.person[bursts.alarms]),
            "alarm_day": day,
            "first_day": day + 1,
            "last_day": day + settings.burst_days,
            "verdict": np.array(VERDICTS)[verdicts],
            "joins_baseline": (verdicts == NOT_CONFIRMED).astype(np.int8),
        }
    )
    if bursts.by_model is None:
        note = np.where(verdicts == NOT_JUDGED, "no answers, or too few in the baseline", "")
        return table.assign(departure=bursts.course.departure[bursts.alarms], note=note)
    note = bursts.by_model["note"].fillna("").to_numpy()
    return table.assign(
        probability=bursts.by_model["probability"].to_numpy(),
        note=np.where((verdicts == NOT_JUDGED) & (note == ""), "no answers", note),
    )
