import os
import socket
import subprocess
import sys
import threading
import time

import pandas as pd
import pytest
from distributed import Client
from sklearn.neural_network import MLPClassifier

import beepwise as bw
from beepwise.execution import cluster
from beepwise.problems import MachineError, WorkerError

PLAN = {"headline": "paper-best", "pipelines": ["default"], "repeats": 12}


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


class Cluster:
    """A real scheduler and workers, on loopback."""

    def __init__(self, folder):
        self.folder, self.address, self.processes = folder, free_address(), []
        port = self.address.rpartition(":")[2]
        self.scheduler = self._start("scheduler", "--port", port)

    def _start(self, *arguments, **environment):
        options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *options]
        self.processes.append(
            subprocess.Popen(
                command, cwd=self.folder, env=os.environ | environment, stderr=subprocess.DEVNULL
            )
        )
        return self.processes[-1]

    def add_worker(self, **environment):
        return self._start("worker", self.address, "--nthreads", "1", "--no-nanny", **environment)

    def wait_for(self, workers):
        with Client(self.address, timeout=60) as client:
            client.wait_for_workers(workers, timeout=60)


@pytest.fixture
def dask(tmp_path):
    (tmp_path / "elsewhere").mkdir()
    started = Cluster(tmp_path / "elsewhere")
    yield started
    for process in started.processes:
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def diary():
    return bw.read(bw.simulate(people=80, days=2, effect=2))


def kill_after(process, folder, pieces):
    """Returns a list that will hold the number of pieces saved at the kill."""
    seen = []

    def watch():
        deadline = time.monotonic() + 120
        while (
            saved := len(list(folder.glob("private/pieces/*.gz")))
        ) < pieces and time.monotonic() < deadline:
            time.sleep(0.005)
        process.kill()
        seen.append(saved)

    threading.Thread(target=watch, daemon=True).start()
    return seen


def test_a_cluster_that_loses_a_worker_gives_the_local_predictions(dask, diary, tmp_path):
    doomed, _ = dask.add_worker(), dask.add_worker()
    one, two = (bw.run(diary, plan=PLAN, out=tmp_path / str(jobs), jobs=jobs, quiet=True) for jobs in (1, 2))
    dask.wait_for(2)
    seen = kill_after(doomed, tmp_path / "dask", 20)
    on_dask = bw.run(diary, plan=PLAN, out=tmp_path / "dask", scheduler=dask.address, quiet=True)
    assert 20 <= seen[0] < 110
    for other in (two, on_dask):
        pd.testing.assert_frame_equal(other.predictions, one.predictions, check_exact=True)

    with Client(dask.address) as client:
        again = bw.run(diary, plan=PLAN, repeats=13, out=tmp_path / "dask", scheduler=client, quiet=True)
        assert again.headline["repeats"] == 13
        [plugins] = client.run(lambda dask_worker: list(dask_worker.plugins)).values()
    assert not any("beepwise" in name for name in plugins)


def test_a_worker_without_memory_stops_the_run(dask, diary, tmp_path):
    dask.add_worker()
    dask.wait_for(1)
    plan = {"headline": "base-mean/greedy", "rankings": "none"}
    options = {"classifiers": {"greedy": MLPClassifier(hidden_layer_sizes=[10**16])}, "quiet": True}
    with pytest.raises(MachineError, match="out of memory"):
        bw.run(diary, plan=plan, out=tmp_path / "out", scheduler=dask.address, **options)
    assert not list((tmp_path / "out/private/pieces").iterdir())


def test_a_worker_with_another_version_is_named(dask, diary, tmp_path):
    (tmp_path / "beepwise-0.0.1.dist-info").mkdir()
    (tmp_path / "beepwise-0.0.1.dist-info/METADATA").write_text("Name: beepwise\nVersion: 0.0.1\n")
    dask.add_worker(PYTHONPATH=str(tmp_path))
    dask.wait_for(1)
    with pytest.raises(WorkerError, match=r"beepwise 0\.0\.1 there"):
        bw.run(diary, plan=PLAN, out=tmp_path / "out", scheduler=dask.address, quiet=True)


def test_no_worker_and_then_no_scheduler_are_errors_and_no_hang(dask, diary, tmp_path, monkeypatch):
    options = {"plan": PLAN, "out": tmp_path / "out", "scheduler": dask.address, "quiet": True}
    with monkeypatch.context() as patch, pytest.raises(WorkerError, match="no worker"):
        patch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 1)
        Client(dask.address, timeout=60).close()
        bw.run(diary, **options)
    dask.add_worker()
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 2)
    kill_after(dask.scheduler, tmp_path / "out", 3)
    with pytest.raises(WorkerError, match="carries on"):
        bw.run(diary, **options)
    with pytest.raises(WorkerError, match="Cannot reach"):
        bw.run(diary, **options)
