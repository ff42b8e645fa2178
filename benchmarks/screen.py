"""The screen of all 1,368 pipelines on 472 simulated people, as a whole command, beside the peers.

The peers would need many hours. So each is timed at three widths of table, and its time is interpolated to
every distinct fit of the first fold, times five folds.
They get our sharing of steps, and perfect use of all cores.
"""

import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from joblib import cpu_count
from learners import first_fold
from measuring import command, row
from peers import PEERS
from threadpoolctl import threadpool_limits

import beepwise as bw

TARGET = 10


def peer_seconds():
    cache = first_fold(472)
    inputs = defaultdict(dict)
    for pipeline in cache.study.plan.all_pipelines:
        for name, steps in [(pipeline.selector, pipeline.steps[:-1]), (pipeline.model, pipeline.steps)]:
            if name in PEERS:
                features = cache.features(pipeline.table, *steps)
                inputs[name][features.origin, features.names] = features.values[cache.training]
    total = 0.0
    for name, tables in inputs.items():
        tables = sorted(tables.values(), key=lambda table: table.shape[1])
        samples = [tables[0], tables[len(tables) // 2], tables[-1]]
        times = [
            PEERS[name](table, cache.outcome.values[cache.training], cache.inner_folds) for table in samples
        ]
        widths, sampled = ([table.shape[1] for table in group] for group in (tables, samples))
        total += np.exp(np.interp(np.log(widths), np.log(sampled), np.log(times))).sum()
    return float(total * 5 / cpu_count())


if __name__ == "__main__":
    with threadpool_limits(1):
        peer = peer_seconds()
    with tempfile.TemporaryDirectory() as scratch:
        file, out = Path(scratch, "esm.csv"), Path(scratch, "results")
        bw.simulate(file, seed=2)
        ours = command(
            "run", file, "--covariates", "age,sex", "--plan", "paper", "--repeats", 1, "--out", out
        )
    row("beepwise, s", "peers (scaled), s", "ratio", "target", "largest process, MB")
    row(ours.seconds, peer, peer / ours.seconds, TARGET, ours.peak_mb)
