"""Reading and aggregating a file like the paper's, against what pandas and pyreadstat need to load it.

python benchmarks/reading.py [wide] [narrow] [aggregation] [growth]

Times are CPU seconds of the whole process, so threads and a busy machine do not flatter either side.
"""

import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from threading import Event, Thread

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyreadstat
from measuring import row
from pyarrow import csv

import beepwise as bw
from beepwise.reading.columns import PAPER_ITEMS
from beepwise.reading.formats.source import open_source

PAPER_ROWS, PAPER_COLUMNS = 98_480, 510


def cpu_seconds(function, runs=2):
    times = []
    for _ in range(runs):
        start = time.process_time()
        function()
        times.append(time.process_time() - start)
    return min(times)


def diary(rows, columns=15):
    """Six days of ten beeps, a quarter of them missed."""
    rng, at = np.random.default_rng(0), np.arange(rows)
    person, missed = at // 60, rng.random(rows) < 0.25
    table = {"person": person, "day": at // 10 % 6 + 1, "beep": at % 10 + 1, "age": 20 + person % 40}
    table["status"] = np.where(person % 2, "patient", "control")
    for name in [*PAPER_ITEMS, *(f"other{i}" for i in range(columns - 15))]:
        table[name] = np.where(missed, np.nan, rng.integers(1, 8, rows))
    return pd.DataFrame(table)


def write_csv(table, path):
    csv.write_csv(pa.Table.from_pandas(table), path)
    return path


def compare(task, ours, theirs, target):
    ours, theirs = cpu_seconds(ours), cpu_seconds(theirs)
    row(task, ours, theirs, ours / theirs, target)


def wide(folder):
    table = diary(PAPER_ROWS, PAPER_COLUMNS)
    text, spss = write_csv(table, folder / "wide.csv"), folder / "wide.sav"
    compare("CSV: read and aggregate", lambda: bw.aggregate(text), lambda: pd.read_csv(text), 1.5)
    pyreadstat.write_sav(table, spss, row_compress=True)
    compare("SPSS: read and aggregate", lambda: bw.aggregate(spss), lambda: pyreadstat.read_sav(spss), 1.5)


def narrow(folder):
    at, rng = np.arange(3_600_000), np.random.default_rng(0)
    signals = {name: rng.normal(60, 10, len(at)).round(4) for name in ("pulse", "steps", "sleep")}
    table = pd.DataFrame({"person": at // 360, "day": at % 360 + 1, **signals})
    path = write_csv(table, folder / "narrow.csv")
    compare(
        "3.6 million rows: load", lambda: open_source(path).load(table.columns), lambda: pd.read_csv(path), 1
    )


def aggregation(folder):
    table = diary(PAPER_ROWS)
    read, items = bw.read(table), list(PAPER_ITEMS)

    def group_by():
        days = [table["person"], table["day"]]
        changes = table[items].groupby(days).diff().groupby(days).diff()
        both = pd.concat([table[items], changes.add_prefix("acc_")], axis="columns")
        return both.groupby(table["person"]).quantile([0.1, 0.25, 0.5, 0.75, 0.9])

    compare("Aggregate alone, against a group-by", lambda: bw.aggregate(read), group_by, 0.2)


def cost(path, small):
    """CPU seconds, and the peak of memory in MB above what the loaded libraries hold."""
    bw.aggregate(small)
    process, done = psutil.Process(), Event()
    sizes = [process.memory_info().rss]

    def watch():
        while not done.wait(0.005):
            sizes.append(process.memory_info().rss)

    Thread(target=watch, daemon=True).start()
    seconds = cpu_seconds(lambda: bw.aggregate(path), runs=1)
    done.set()
    return seconds, (max(sizes) - sizes[0]) / 1e6


def growth(folder):
    small, costs = write_csv(diary(600), folder / "small.csv"), []
    for rows in (PAPER_ROWS, 10 * PAPER_ROWS):
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            costs.append(fresh.submit(cost, write_csv(diary(rows, 30), folder / "long.csv"), small).result())
    for what, once, tenfold in zip(("seconds", "peak MB"), *costs, strict=True):
        row(f"Ten times the rows, against once: {what}", tenfold, once, tenfold / once, 10)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (wide, narrow, aggregation, growth)}
    row("Task", "beepwise", "Reference", "Ratio", "Target, at most")
    row(*["---"] * 5)
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or parts:
            parts[name](Path(folder))
