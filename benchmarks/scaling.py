"""How a study scales: with cores, on Dask, with people and with items.

Usage: scaling.py [cores] [people] [items]
"""

import socket
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from distributed import Client
from measuring import command, row, seconds
from sweep import diary_of
from threadpoolctl import threadpool_limits

import beepwise as bw
from beepwise.plans.file import load_plan
from beepwise.plans.fitting import plan_for
from beepwise.study.fold_cache import FoldCache
from beepwise.study.study import Round, Study


def cores(scratch):
    file = scratch / "esm.csv"
    bw.simulate(file, seed=3)
    run = partial(
        command,
        "run",
        file,
        "--covariates",
        "age,sex",
        "--plan",
        "paper-top3",
        "--repeats",
        200,
        "--quiet",
        "--out",
    )
    one, two = (run(scratch / f"jobs{jobs}", "--jobs", jobs).seconds for jobs in (1, 2))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    roles = [["scheduler", "--port", str(port)], *2 * [["worker", address, "--nthreads", "1", "--no-nanny"]]]
    cluster = [
        subprocess.Popen([sys.executable, "-m", "dask", *role, *local], stderr=subprocess.DEVNULL)
        for role in roles
    ]
    try:
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        dask = run(scratch / "dask", "--scheduler", address).seconds
    finally:
        for process in cluster:
            process.kill()
    row("one core, s", "two cores, s", "ratio (target 1.8)", "Dask, s", "Dask over the pool (target 1.15)")
    row(one, two, one / two, dask, dask / two)


def steps(file):
    """Seconds for each step on one outer fold."""
    diary = bw.read(file, covariates="age,sex", days="all")
    study = Study(diary, plan_for(diary, load_plan("standard")))
    everyone = np.arange(len(diary))
    found = {
        "reading the file": seconds(lambda: bw.read(file)),
        "acc-v2": seconds(lambda: study.table("acc-v2", everyone)),
    }
    for _ in range(2):  # The first pass loads the compiled code.
        cache = FoldCache.without_fold(study, Round(0), 0)[0]
        found["filters"] = seconds(partial(cache.features, "acc-v2", "corr0.9"))
        found["ReliefF"] = seconds(partial(cache.features, "acc-v2", "corr0.9", "relieff"))
        for pipeline in study.plan.all_pipelines[:4]:
            name = "radial SVM" if pipeline.name == "paper-best" else pipeline.name
            found[name] = seconds(partial(cache.fit, pipeline, for_cutoff=True))
    return found


def people(scratch):
    found = {}
    for size in (472, 4720):
        file = scratch / f"{size}.csv"
        bw.simulate(file, people=size, seed=3)
        cost = command(
            "run", file, "--covariates", "age,sex", "--repeats", 2, "--quiet", "--out", scratch / str(size)
        )
        with threadpool_limits(1):
            found[size] = {
                "`standard`, 2 repeats, s": cost.seconds,
                "its largest process, MB": cost.peak_mb,
            } | {f"{name}, ms": 1000 * time for name, time in steps(file).items()}
    row("", "472 people", "4,720 people", "growth")
    for name, small in found[472].items():
        row(name, small, found[4720][name], found[4720][name] / small)


def items(scratch):
    """CPU seconds on 40 people, with one repeat."""
    quietly, found = {"jobs": 1, "quiet": True}, {}
    for count in (3, 150, 450):  # The first loads the compiled code.
        diary = bw.read(diary_of(40, count, 2, False, 0.5, seed=3), items=[f"q{n}" for n in range(count)])
        verbs = {
            "run": partial(bw.run, diary, repeats=1, out=scratch / f"run{count}"),
            "export": partial(bw.export, scratch / f"run{count}"),
            "shorten": partial(bw.shorten, diary, repeats=1, out=scratch / f"shorten{count}"),
        }
        for name, verb in verbs.items():
            start = time.process_time()
            verb(**quietly)
            found[name, count] = time.process_time() - start
    row("", "150 items", "450 items", "growth")
    for name in verbs:
        row(name, found[name, 150], found[name, 450], found[name, 450] / found[name, 150])


if __name__ == "__main__":
    for part in sys.argv[1:] or ["cores", "people", "items"]:
        with tempfile.TemporaryDirectory() as folder:
            {"cores": cores, "people": people, "items": items}[part](Path(folder))
