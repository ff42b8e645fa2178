"""The first level: an EWMA chart for each person and signal."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Floats, Ints
from beepwise.monitoring.daily import Daily
from beepwise.monitoring.limits import STAGE_OF_BLOCK, chart_limits, simulated_size
from beepwise.monitoring.routine import highest_score
from beepwise.monitoring.settings import Settings

STATES = ("monitored", "baseline", "baseline too short", "constant baseline")
MONITORED, BASELINE, TOO_SHORT, CONSTANT = range(len(STATES))


@dataclass(frozen=True, eq=False)
class Charts:
    state: Ints
    """Signals by people: what became of each baseline, or BASELINE while it is still running."""
    ewma: Floats
    """Signals by rows, in baseline SDs from the baseline mean."""
    width: Floats
    """The limit on either side, likewise."""
    alarm: Bools


def run_charts(daily: Daily, settings: Settings) -> Charts:
    routine, baselines = daily.routine, daily.routine.baselines
    is_running = routine.lengths <= routine.baseline_days
    conditions = [is_running, baselines.size < settings.smallest_baseline, baselines.sd == 0]
    state = np.select(conditions, [BASELINE, TOO_SHORT, CONSTANT], MONITORED).astype(np.int8)
    ewma, width = np.empty_like(routine.values), np.empty_like(routine.values)
    for signal, sizes in enumerate(np.where(state == MONITORED, baselines.size, 0)):
        limits = _limits(sizes, len(daily.signals), settings)
        ewma[signal], width[signal] = routine.chart(
            signal, sizes, float(settings.smoothing), limits, is_textbook=settings.limit is not None
        )
    return Charts(state, ewma, width, alarm=np.abs(ewma) > width)


def _limits(sizes: Ints, signals: int, settings: Settings) -> Floats:
    """People by blocks. The rate is shared among the named signals, whether or not a person has them all."""
    if settings.limit is not None:
        return np.full((len(sizes), 1), float(settings.limit))
    limits, simulated = np.zeros((len(sizes), len(STAGE_OF_BLOCK))), simulated_size(sizes)
    for size in np.unique(simulated[sizes > 0]).tolist():
        limits[simulated == size] = chart_limits(
            size, float(settings.smoothing), settings.false_alarm_rate / signals
        )
    return limits


def days_table(daily: Daily, charts: Charts) -> pd.DataFrame:
    routine, baselines = daily.routine, daily.routine.baselines
    ewma = baselines.sd.repeat(routine.lengths, axis=1)
    ewma *= charts.ewma  # In place, since this is as large as the data.
    ewma += baselines.mean.repeat(routine.lengths, axis=1)
    state = charts.state.repeat(routine.lengths, axis=1)
    state[:, routine.day <= routine.baseline_days] = BASELINE
    has_value, alarm = ~np.isnan(routine.values), charts.alarm.view(np.int8)
    table = daily.table(daily.signals, has_value, value=routine.values, ewma=ewma, alarm=alarm, state=state)
    table["state"] = pd.Categorical.from_codes(table["state"].to_numpy(), pd.Index(STATES), validate=False)
    return table


def signals_table(daily: Daily, charts: Charts, settings: Settings) -> pd.DataFrame:
    """One row for each person and signal, also where there are no data."""
    routine, baselines, starts = daily.routine, daily.routine.baselines, daily.routine.starts[:-1]
    charted = np.add.reduceat(~np.isnan(charts.ewma), starts, axis=1, dtype=np.int64)
    first = np.full(charts.state.shape, np.nan)
    signal, row = np.divmod(np.flatnonzero(charts.alarm), len(routine.day))
    np.fmin.at(first, (signal, routine.person[row]), routine.day[row].astype(float))
    widest = np.fmax.reduceat(charts.width, starts, axis=1)
    notes = {
        "no data after the baseline": (charts.state == MONITORED) & (charted == 0),
        "limit out of reach on some days": (settings.limit is None)
        & (widest >= highest_score(baselines.size)),
    }
    columns = {
        "state": np.array(STATES)[charts.state],
        "baseline_days": baselines.size,
        "baseline_mean": baselines.mean,
        "baseline_sd": baselines.sd,
        "monitored_days": charted,
        "alarms": np.add.reduceat(charts.alarm, starts, axis=1, dtype=np.int64),
        "first_alarm": first,
        "note": np.select(list(notes.values()), list(notes), ""),
    }
    keys = {
        "person": daily.ids(np.arange(len(starts)).repeat(len(daily.signals))),
        "signal": np.tile(daily.signals, len(starts)),
    }
    table = pd.DataFrame(keys | {name: each.T.ravel() for name, each in columns.items()})
    return table.astype({"first_alarm": "Int64"})
