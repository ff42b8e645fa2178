"""One person's control charts as the shapes of an inline SVG, which is far cheaper than a Matplotlib figure."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Floats
from beepwise.monitoring.result import Monitoring

WIDTH, HEIGHT, MARGIN = 1000, 100, 7


@dataclass(frozen=True)
class Strip:
    """One signal. The paths are in a box of WIDTH by HEIGHT."""

    name: str
    low: float
    high: float
    dots: str
    lines: dict[str, str]
    """By CSS class."""
    alarms: str = ""


@dataclass(frozen=True)
class PersonChart:
    days: int
    spans: list[tuple[str, float, float]]
    """The CSS class, left edge and width of the baseline, the bursts and the known shifts."""
    strips: list[Strip]
    indicators: list[Strip]


def person_chart(monitoring: Monitoring, person: int) -> PersonChart:
    daily, charts, routine = monitoring.daily, monitoring.charts, monitoring.daily.routine
    rows, days = slice(*routine.starts[person : person + 2]), int(routine.lengths[person])
    strips = []
    for index, signal in enumerate(daily.signals):
        mean, sd = routine.baselines.mean[index, person], routine.baselines.sd[index, person]
        width = sd * charts.width[index, rows]
        lines = {
            "limit upper": mean + width,
            "limit": mean - width,
            "ewma": mean + sd * charts.ewma[index, rows],
        }
        strips.append(_strip(signal, routine.values[index, rows], lines, charts.alarm[index, rows]))

    periods = [("baseline", 1, routine.baseline_days)]
    if monitoring.bursts is not None:
        own = _rows_of(monitoring.bursts, person)
        kinds = np.where(own["verdict"] == "confirmed", "burst confirmed", "burst")
        periods += zip(kinds, own["first_day"], own["last_day"], strict=True)
    if daily.shifted is not None:
        edges = np.flatnonzero(np.diff(daily.shifted[rows] == 1, prepend=False, append=False))
        periods += [("shift", first + 1, last) for first, last in edges.reshape(-1, 2)]
    step = WIDTH / days
    spans = [
        (kind, round((first - 1) * step, 1), round((min(last, days) - first + 1) * step, 1))
        for kind, first, last in periods
    ]
    return PersonChart(days, spans, strips, _indicators(monitoring, person, days))


def _rows_of(table: pd.DataFrame, person: int) -> pd.DataFrame:
    codes = pd.Categorical(table["person"], copy=False).codes
    return table.iloc[bisect_left(codes, person) : bisect_right(codes, person)]


def _indicators(monitoring: Monitoring, person: int, days: int) -> list[Strip]:
    if monitoring.indicators is None:
        return []
    own, strips = _rows_of(monitoring.indicators, person), []
    for item, table in own.groupby("signal", observed=True):
        for name in ("autocorrelation", "beep_autocorrelation", "variance"):
            line = np.full(days, np.nan)
            line[table["day"].to_numpy() - 1] = table[name]
            if not np.isnan(line).all():
                strips.append(
                    _strip(f"{item}: {name.replace('_', ' ')}", np.full(days, np.nan), {"ewma": line})
                )
    return strips


def _strip(name: str, values: Floats, lines: dict[str, Floats], alarm: Bools | None = None) -> Strip:
    everything = np.concatenate([values, *lines.values()])
    low, high = float(np.fmin.reduce(everything)), float(np.fmax.reduce(everything))
    x = (np.arange(len(values)) + 0.5) * WIDTH / len(values)

    def points(series: Floats) -> list[str]:
        y = HEIGHT - MARGIN - (HEIGHT - 2 * MARGIN) * (series - low) / (high - low or 1)
        shown = ~np.isnan(y)
        return [f"{a:.0f} {b:.0f}" for a, b in zip(x[shown].tolist(), y[shown].tolist(), strict=True)]

    def dots(series: Floats) -> str:
        return "".join(f"M{point}h0" for point in points(series))

    paths = {kind: "M" + " ".join(found) for kind, line in lines.items() if (found := points(line))}
    alarms = "" if alarm is None else dots(np.where(alarm, lines["ewma"], np.nan))
    return Strip(name, low, high, dots(values), paths, alarms)
