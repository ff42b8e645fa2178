"""Every function on diaries of many shapes, warm and in one process, to find the slowest paths.

Usage: sweep.py [commands]. With `commands`, the whole commands are timed too, from a cold start.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import command, row, seconds

import beepwise as bw
from beepwise.reading.columns import PAPER_ITEMS
from beepwise.simulation.diaries import Scenario, simulate_diary

# People, items, days, sliders, share of cases.
SHAPES = [
    (40, 3, 6, False, 0.5),
    (40, 40, 90, True, 0.5),
    (472, 3, 90, True, 0.1),
    (472, 40, 6, False, 0.5),
    (472, 40, 90, True, 0.5),
    (5000, 3, 6, False, 0.1),
    (5000, 40, 6, True, 0.5),
]


def diary_of(people, items, days, sliders, share, seed):
    table = simulate_diary(people, days, seed=seed, scenario=Scenario(case_share=share))
    rng = np.random.default_rng(seed)
    ratings = table[list(PAPER_ITEMS)].to_numpy()[:, (np.arange(items) + 2) % 10]
    ratings = ratings + rng.normal(0, 0.6, ratings.shape)
    ratings = ((ratings - 1) * 100 / 6).clip(0, 100) if sliders else ratings.clip(1, 7)
    return table.drop(columns=list(PAPER_ITEMS)).join(
        pd.DataFrame(ratings.round()).add_prefix("q").astype("Int16")
    )


def steps(shape, scratch):
    """Each function's arguments and options, in an order in which each finds what it needs."""
    file, other = scratch / "esm.csv", scratch / "other.csv"
    diary_of(*shape, seed=11).to_csv(file, index=False)
    diary_of(*shape, seed=12).to_csv(other, index=False)
    items = {"items": ",".join(f"q{number}" for number in range(shape[1]))}
    once = items | {"repeats": 1, "quiet": True}
    found = {
        "check": ([file], items),
        "aggregate": ([file], items),
        "run": ([file], once),
        "report": ([scratch / "run"], {}),
        "export": ([scratch / "run"], {"quiet": True}),
        "predict": ([scratch / "export", other], {}),
        "validate": ([scratch / "export", other], {}),
        "shorten": ([file], once),
    }
    return found | {"monitor": ([file], items)}


def is_skipped(name, people, items, days, *_):
    """A six-day diary has no baseline to monitor against, and the largest shortenings take minutes."""
    return (name == "monitor" and days < 28) or (name == "shorten" and people * items * days > 10**6)


def timed(name, arguments, options, out, as_command):
    options = options | ({} if name in ("check", "report") else {"out": out})
    if not as_command:
        return seconds(lambda: getattr(bw, name)(*arguments, **options))
    flags = [
        f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}")
        for key, value in options.items()
    ]
    return command(name, *arguments, *flags).seconds


def start_up():
    def best(*line):
        return 1000 * seconds(lambda: subprocess.run(line, capture_output=True, check=False), runs=30)

    script, bare = Path(sys.executable).with_name("beepwise"), best(sys.executable, "-c", "pass")
    row("start", "ms", "times a bare Python (target 10)")
    for line in (["--help"], ["run", "esm.csv", "--repaets", "3"], ["run", "--help"]):
        row(f"`beepwise {' '.join(line)}`", (time := best(script, *line)), time / bare)


if __name__ == "__main__":
    as_command = "commands" in sys.argv
    if as_command:
        start_up()
    shapes = [SHAPES[0], SHAPES[3]] if as_command else SHAPES[:1] + SHAPES
    for number, shape in enumerate(shapes):
        with tempfile.TemporaryDirectory() as folder:
            found = steps(shape, Path(folder))
            times = [
                "" if is_skipped(name, *shape) else timed(name, *each, Path(folder, name), as_command)
                for name, each in found.items()
            ]
        if number == 0:
            row("people", "items", "days", "scale", "cases", *found)
        if number or as_command:  # In one process, the first pass only warms up.
            row(*shape[:3], "0-100" if shape[3] else "1-7", f"{shape[4]:.0%}", *times)
