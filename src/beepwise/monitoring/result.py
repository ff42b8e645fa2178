"""All that monitoring found, as tables."""

from dataclasses import dataclass

import pandas as pd

from beepwise.monitoring.charts import Charts, days_table, run_charts, signals_table
from beepwise.monitoring.daily import Daily
from beepwise.monitoring.indicators import indicators_table
from beepwise.monitoring.judge import ModelJudge
from beepwise.monitoring.replay import replay_table
from beepwise.monitoring.settings import Settings
from beepwise.monitoring.trigger import bursts_table, run_bursts

TABLES = ("days", "signals", "indicators", "bursts", "replay")


@dataclass(frozen=True, eq=False, repr=False)
class Monitoring:
    """What `monitor` gives. A table that was not asked for is None."""

    days: pd.DataFrame
    """One row for each person, day and signal with data: `value`, `ewma`, `alarm` and `state`."""
    signals: pd.DataFrame
    """One row for each person and signal: its baseline, whether it is monitored, and its alarms."""
    indicators: pd.DataFrame | None
    bursts: pd.DataFrame | None
    replay: pd.DataFrame | None
    settings: Settings
    daily: Daily
    charts: Charts
    simulated: bool

    def __repr__(self) -> str:
        kind = "Monitoring of simulated data" if self.simulated else "Monitoring"
        return f"<{kind}: {len(self.daily.diary)} people, {self.charts.alarm.sum()} alarms>"

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: table for name in TABLES if (table := getattr(self, name)) is not None}


def monitor_days(daily: Daily, settings: Settings, judge: ModelJudge | None) -> Monitoring:
    charts = run_charts(daily, settings)
    bursts = run_bursts(daily, settings, judge) if daily.sensors else None
    return Monitoring(
        days=days_table(daily, charts),
        signals=signals_table(daily, charts, settings),
        indicators=indicators_table(daily, settings.window) if settings.window and daily.items else None,
        bursts=bursts_table(daily, bursts, settings) if bursts else None,
        replay=replay_table(daily, bursts, settings, judge) if bursts and daily.shifted is not None else None,
        settings=settings,
        daily=daily,
        charts=charts,
        simulated=daily.diary.simulated or bool(judge and judge.model.description.simulated),
    )
