"""Timing commands and functions, and printing the figures."""

import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    peak_mb: float
    """Of the largest single process."""


def command(*arguments) -> Cost:
    """Run a beepwise command from start to exit."""
    start, peak = time.perf_counter(), 0
    line = [sys.executable, "-m", "beepwise", *map(str, arguments)]
    process = psutil.Popen(line, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error, psutil.TimeoutExpired):
            peak = max(peak, *(p.memory_info().rss for p in [process, *process.children(recursive=True)]))
        with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
            process.wait(0.1)
    if process.returncode:
        raise SystemExit(f"{line} failed")
    return Cost(time.perf_counter() - start, peak / 1e6)


def seconds(function, runs=1):
    """The shortest of some runs."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def row(*cells):
    """Print a row of a Markdown table."""
    shown = [(f"{c:,.0f}" if c >= 100 else f"{c:.3g}") if isinstance(c, float) else str(c) for c in cells]
    print("|", " | ".join(shown), "|", flush=True)
