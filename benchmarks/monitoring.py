"""`monitor`: its false alarms, what its trigger catches, a replay on real data, and its speed.

Run as `python benchmarks/monitoring.py [alarms] [trigger] [digibp] [speed]`; digibp needs BEEPWISE_REAL_DATA.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import row
from scipy.signal import lfilter

import beepwise as bw
from beepwise.simulation.sensors import ITEMS, SENSORS, simulate_sensors


def autoregressive(rng, shape, inertia, noise=None):
    """Along the last axis, with an SD of 1 if the noise has."""
    steps = (noise or rng.standard_normal)(size=(*shape[:-1], shape[-1] + 40))
    return lfilter([np.sqrt(1 - inertia**2)], [1, -inertia], steps)[..., 40:]


def likert_means(rng, shape):
    beeps = 0.6 * autoregressive(rng, shape, 0.4) + rng.normal(0, 0.7, (5, *shape))
    return np.rint(0.7 + beeps).clip(1, 7).mean(axis=0)


STEADY = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "lognormal": lambda rng, shape: rng.lognormal(size=shape),
    "autocorrelation .3": lambda rng, shape: autoregressive(rng, shape, 0.3),
    "autocorrelation .5": lambda rng, shape: autoregressive(rng, shape, 0.5),
    "autocorrelation .5, exponential noise": lambda rng, shape: autoregressive(
        rng, shape, 0.5, rng.exponential
    ),
    "lognormal, autocorrelation .5, 30% missing": lambda rng, shape: np.where(
        rng.random(shape) < 0.3, np.nan, np.exp(autoregressive(rng, shape, 0.5))
    ),
    "Likert means near the floor": likert_means,
    "signals that correlate .5": lambda rng, shape: rng.normal(size=shape) + rng.normal(size=shape[1:]),
    "autocorrelation .7": lambda rng, shape: autoregressive(rng, shape, 0.7),
}


def as_table(values):
    """From signals by people by days; the signals are called s0, s1 and so on."""
    person, day = np.indices(values.shape[1:]).reshape(2, -1) + 1
    return pd.DataFrame(
        {"person": person, "day": day} | {f"s{i}": each.ravel() for i, each in enumerate(values)}
    )


def chart(values, baseline_days, **options):
    items = [f"s{i}" for i in range(len(values))]
    return bw.monitor(as_table(values), items=items, baseline_days=baseline_days, **options)


def alarms_in_100_days(kind, signals, baseline_days, people=2000, **options):
    values = STEADY[kind](np.random.default_rng(11), (signals, people, baseline_days + 100))
    days = chart(values, baseline_days, **options).days
    return days["alarm"].sum() / days.loc[days["ewma"].notna(), "person"].nunique()


def alarms():
    designs = [(days, signals) for days in (14, 28) for signals in (1, 3, 10)]
    row("Steady data", *(f"{days} days, {signals}" for days, signals in designs))
    for kind in STEADY:
        row(kind, *(f"{alarms_in_100_days(kind, signals, days):.2f}" for days, signals in designs))
    for size in (1.5, 3):
        shares = []
        for days, signals in designs:
            values = np.random.default_rng(12).normal(size=(signals, 2000, days + 42))
            values[0, :, -14:] += size
            found = chart(values, days).days.query(f"signal == 's0' and alarm == 1 and day > {days + 28}")
            shares.append(f"{found['person'].nunique() / 2000:.0%}")
        row(f"one signal shifts by {size} SD: alarm within 14 days", *shares)


def replay(people, baseline_days=28, **scenario):
    table = simulate_sensors(people, seed=13, missed=0, **scenario)
    found = bw.monitor(table, items=ITEMS, sensors=SENSORS, shifts="shift", baseline_days=baseline_days)
    return found.replay.set_index("asking")


def trigger():
    row(
        "Shift in",
        "autocorrelation",
        "days asked",
        "caught",
        "delay",
        "at random",
        "confirmed",
        "false bursts confirmed",
    )
    for shifting in (SENSORS, SENSORS[:1]):
        for inertia in (0, 0.3, 0.5):
            found = replay(4000, inertia=inertia, shifting=shifting + ITEMS)
            own = found.loc["trigger"]
            caught, chance, confirmed = (
                np.array([own["caught"], found["caught"]["at random"], own["confirmed"]]) / own["shifts"]
            )
            false = own["false_alarms"] / own["false_bursts"]
            row(
                f"{len(shifting)} of 3",
                inertia,
                f"{own['share']:.1%}",
                f"{caught:.0%}",
                f"{own['delay']:.1f}",
                *(f"{share:.0%}" for share in (chance, confirmed, false)),
            )
    row("Steady data", "days asked, 14 baseline days", "28")
    for kind, draw in STEADY.items():
        table, shares = as_table(draw(np.random.default_rng(14), (4, 2000, 128))), []
        for days in (14, 28):
            bursts = bw.monitor(table, items="s3", sensors="s0,s1,s2", baseline_days=days).bursts
            shares.append(f"{3 * len(bursts) / (2000 * (128 - days)):.1%}")
        row(kind, *shares)


def digibp_replay(real_data):
    """A shift is two or more answered days running with d or m at least 2 SD above the first 14 days' mean."""
    table = pd.read_csv(Path(real_data) / "digibp" / "daily.csv").dropna(
        subset=["restingHR", "steps", "sleep", "d", "m"], how="all"
    )
    person, scores = table["user_name"], table[["d", "m"]]
    in_baseline = table["day"] - table["day"].groupby(person).transform("min") < 14
    baseline = scores[in_baseline].reindex(table.index).groupby(person)
    mean, sd, count = (baseline.transform(name) for name in ("mean", "std", "count"))
    is_high = ((scores >= mean + 2 * sd) & (scores > mean) & (count >= 7)).any(axis=1) & ~in_baseline
    is_high = is_high[scores.notna().any(axis=1)]
    before, after = (is_high.groupby(person).shift(step, fill_value=False) for step in (1, -1))
    table["shift"] = (is_high & (before | after)).astype(float)
    return bw.monitor(
        table,
        person="user_name",
        items="d,m",
        sensors="restingHR,steps,sleep",
        shifts="shift",
        baseline_days=14,
    )


def digibp():
    found = digibp_replay(os.environ["BEEPWISE_REAL_DATA"])
    print(
        found.replay.round(2).to_string(),
        pd.crosstab(found.signals["signal"], found.signals["state"]),
        sep="\n",
    )


def cpu_seconds(function):
    times = []
    for _ in range(3):
        start = time.process_time()
        function()
        times.append(time.process_time() - start)
    return min(times)


def speed():
    with tempfile.TemporaryDirectory() as folder:
        file, out = Path(folder) / "daily.csv", Path(folder) / "out"
        bw.simulate(file, people=10_000, days=365, sensors=True)
        plain = cpu_seconds(lambda: pd.read_csv(file))
        row("Signals", "what", "CPU s", f"times pandas.read_csv ({plain:.2f} s)", "times beepwise.read")
        for name, items, sensors in [
            ("3 charts", SENSORS, ()),
            ("5 charts, trigger, indicators", ITEMS, SENSORS),
        ]:
            diary = bw.read(file, items=sensors + items)
            reading = cpu_seconds(lambda signals=sensors + items: bw.read(file, items=signals))
            row(name, "`read`", reading, reading / plain, 1)
            for what, source, options in [
                ("already read", diary, {}),
                ("from the file", file, {"items": items}),
                ("from the file, writing all", file, {"items": items, "out": out}),
            ]:
                ours = cpu_seconds(lambda s=source, o=options | {"sensors": sensors}: bw.monitor(s, **o))
                row(name, what, ours, ours / plain, ours / reading)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (alarms, trigger, digibp, speed)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
