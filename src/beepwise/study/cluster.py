"""A Dask cluster as an executor. Only the coordinator touches the results folder."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from typing import Any
from uuid import uuid4

import cloudpickle
from distributed import Client, WorkerPlugin, get_worker
from threadpoolctl import threadpool_limits

from beepwise.errors import WorkerError
from beepwise.study.executor import SECONDS_BETWEEN_LOOKS, Executor, OnWorkers, Result, result_of
from beepwise.study.memory import check_fits
from beepwise.study.study import Study
from beepwise.study.task import Task
from beepwise.study.versions import other_versions, versions

SECONDS_TO_CONNECT = 10
SECONDS_WITHOUT_WORKERS = 60
TASKS_EACH = 4
CARRY_ON = "Finished work is saved, and the same command carries on."


class StudyOnWorker(WorkerPlugin):
    """Dask gives a plugin once to every worker, also to one that joins later."""

    def __init__(self, study: Study) -> None:
        self.name = f"beepwise-{uuid4().hex}"
        self.versions = versions()
        self.packed = cloudpickle.dumps(study)

    def setup(self, worker: Any) -> None:
        self.threads = threadpool_limits(1)

    def teardown(self, worker: Any) -> None:
        self.threads.restore_original_limits()

    @cached_property
    def study(self) -> Study:
        if found := other_versions(self.versions):
            raise WorkerError(
                f"A worker that joined has other versions than the coordinator ({'; '.join(found)})."
            )
        study: Study = cloudpickle.loads(self.packed)
        return study


@contextmanager
def cluster_executor(study: Study, scheduler: str | Client) -> Iterator[Executor]:
    with ExitStack() as stack:
        client = stack.enter_context(_connect(scheduler)) if isinstance(scheduler, str) else scheduler
        watch = _Watch(client)
        while not watch.threads():
            time.sleep(SECONDS_BETWEEN_LOOKS)
        _check_workers(client, study, watch.workers)
        plugin = StudyOnWorker(study)
        client.register_plugin(plugin)
        pool = client.get_executor(pure=False)
        try:
            yield OnWorkers(partial(pool.submit, _run, plugin.name), watch.threads, _explain, TASKS_EACH)
        finally:
            with suppress(Exception):  # The scheduler may be gone, and that has its own message.
                pool.shutdown(wait=False)
                client.unregister_worker_plugin(plugin.name)


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WorkerError(
            f"Cannot reach a Dask scheduler at {address} ({error}). Give the address that `dask scheduler` prints."
        ) from None


def _check_workers(client: Client, study: Study, workers: dict[str, Any]) -> None:
    try:
        reported = client.run(versions)
    except Exception as error:
        raise WorkerError(
            f"The workers cannot load this beepwise ({error!r}). Install the same there."
        ) from None
    for address, theirs in reported.items():
        if found := other_versions(theirs):
            raise WorkerError(
                f"The worker {address} has other versions: {'; '.join(found)}. Install the same everywhere."
            )
    for address, worker in workers.items():
        if worker.get("memory_limit"):
            check_fits(
                study, worker["memory_limit"] / worker["nthreads"], f"each thread of the worker {address}"
            )


class _Watch:
    """Counts the cluster's threads, and gives up on a cluster that has had none for too long."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.workers: dict[str, Any] = {}
        self.looked, self.last_seen = -float("inf"), time.monotonic()

    def threads(self) -> int:
        if (now := time.monotonic()) - self.looked >= SECONDS_BETWEEN_LOOKS:
            try:
                self.workers = self.client.run_on_scheduler(_workers)
            except Exception as error:
                raise _explain(error) from error
            self.looked, self.last_seen = now, now if self.workers else self.last_seen
        if now - self.last_seen > SECONDS_WITHOUT_WORKERS:
            raise WorkerError(
                f"The scheduler has had no worker for {SECONDS_WITHOUT_WORKERS} seconds. {CARRY_ON}"
            )
        return sum(worker["nthreads"] for worker in self.workers.values())


def _workers(dask_scheduler: Any) -> dict[str, Any]:
    return {
        address: {"nthreads": worker.nthreads, "memory_limit": worker.memory_limit}
        for address, worker in dask_scheduler.workers.items()
    }


def _explain(error: BaseException) -> Exception:
    cause = (
        str(error)
        if isinstance(error, WorkerError)
        else f"The cluster failed ({type(error).__name__}: {error})."
    )
    return WorkerError(f"{cause} {CARRY_ON}")


def _run(plugin: str, task: Task) -> Result:
    holder: Any = get_worker().plugins[plugin]
    return result_of(task, holder.study)
