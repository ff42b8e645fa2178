"""A Dask cluster as an executor. Only the coordinator touches the results folder."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from typing import Any, NamedTuple
from uuid import uuid4

import cloudpickle
from distributed import Client, WorkerPlugin, get_worker
from threadpoolctl import threadpool_limits

from beepwise.events import Listener
from beepwise.execution.executor import SECONDS_BETWEEN_LOOKS, Executor, OnWorkers
from beepwise.execution.task import Task, result_of
from beepwise.execution.versions import other_versions, versions
from beepwise.problems import WorkerError

SECONDS_TO_CONNECT = 10
SECONDS_WITHOUT_WORKERS = 60
TASKS_EACH = 4
CARRY_ON = "Finished work is saved, and the same study carries on from it."


class _Worker(NamedTuple):
    nthreads: int
    memory_limit: int | None


class StudyOnWorker(WorkerPlugin):
    """Dask gives a plugin once to every worker, also to one that joins later."""

    def __init__(self, study: object) -> None:
        self.name = f"beepwise-{uuid4().hex}"
        self.versions = versions()
        self.packed = cloudpickle.dumps(study)

    def setup(self, worker: Any) -> None:
        self.threads = threadpool_limits(1)

    def teardown(self, worker: Any) -> None:
        self.threads.restore_original_limits()

    @cached_property
    def study(self) -> object:
        if found := other_versions(self.versions):
            raise WorkerError(
                "other-versions",
                f"A worker that joined has other versions than the coordinator ({'; '.join(found)}).",
            )
        return cloudpickle.loads(self.packed)


@contextmanager
def cluster_executor(
    study: object, scheduler: str | Client, listener: Listener, check_fits: Callable[[float, str], None]
) -> Iterator[Executor]:
    """`check_fits` refuses the bytes that a place has, if a task needs more."""
    with ExitStack() as stack:
        client = stack.enter_context(_connect(scheduler)) if isinstance(scheduler, str) else scheduler
        watch = _Watch(client)
        while not watch.threads():
            listener.stop_if_cancelled()
            time.sleep(SECONDS_BETWEEN_LOOKS)
        _check_workers(client, watch.workers, check_fits)
        plugin = StudyOnWorker(study)
        client.register_plugin(plugin)
        pool = client.get_executor(pure=False)
        try:
            yield OnWorkers(
                partial(pool.submit, _run, plugin.name), watch.threads, _explain, TASKS_EACH, listener
            )
        finally:
            with suppress(Exception):  # The scheduler may be gone, and that has its own message.
                pool.shutdown(wait=False)
                client.unregister_worker_plugin(plugin.name)


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WorkerError(
            "no-scheduler",
            f"Cannot reach a Dask scheduler at {address} ({error}). Give the address that `dask scheduler` prints.",
        ) from None


def _check_workers(
    client: Client, workers: dict[str, _Worker], check_fits: Callable[[float, str], None]
) -> None:
    try:
        reported = client.run(versions)
    except Exception as error:
        raise WorkerError(
            "other-versions", f"The workers cannot load this beepwise ({error!r}). Install the same there."
        ) from None
    for address, theirs in reported.items():
        if found := other_versions(theirs):
            raise WorkerError(
                "other-versions",
                f"The worker {address} has other versions: {'; '.join(found)}. Install the same everywhere.",
            )
    for address, worker in workers.items():
        if worker.memory_limit:
            check_fits(worker.memory_limit / worker.nthreads, f"each thread of the worker {address}")


class _Watch:
    """Counts the cluster's threads, and gives up on a cluster that has had none for too long."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.workers: dict[str, _Worker] = {}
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
                "no-workers",
                f"The scheduler has had no worker for {SECONDS_WITHOUT_WORKERS} seconds. {CARRY_ON}",
            )
        return sum(worker.nthreads for worker in self.workers.values())


def _workers(dask_scheduler: Any) -> dict[str, _Worker]:
    return {
        address: _Worker(worker.nthreads, worker.memory_limit)
        for address, worker in dask_scheduler.workers.items()
    }


def _explain(error: BaseException) -> Exception:
    cause = (
        str(error)
        if isinstance(error, WorkerError)
        else f"The cluster failed ({type(error).__name__}: {error})."
    )
    return WorkerError("cluster-failed", f"{cause} {CARRY_ON}")


def _run(plugin: str, task: Task[Any]) -> Any:
    holder: Any = get_worker().plugins[plugin]
    return result_of(task, holder.study)
