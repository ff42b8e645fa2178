"""This machine's cores as an executor. Workers talk over pipes, so no port is opened."""

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import cloudpickle
import psutil
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from beepwise.events import Listener
from beepwise.execution.executor import Executor, Finished, InProcess, OnWorkers
from beepwise.execution.task import Task, result_of
from beepwise.problems import Fix, WorkerError

ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
SECONDS_WORTH_WORKERS = 3.0
# More would wait outside loky's queue, and stopping it with such tasks prints a traceback.
TASKS_EACH = 2

_study: object


@contextmanager
def local_executor(
    study: object, jobs: int, listener: Listener, seconds_per_fit: float | None
) -> Iterator[Executor]:
    """With a guess at the `seconds_per_fit`, workers only start if that is worth their while."""
    if jobs == 1:
        yield InProcess(study)
        return
    # Packed, or each worker would import the libraries while it reads the study, with the next one waiting.
    arguments = cloudpickle.dumps(study), os.getpid()
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=arguments, env=ONE_THREAD)
    try:
        workers = OnWorkers(partial(pool.submit, _run), lambda: jobs, _explain, TASKS_EACH, listener)
        yield _OnceWorthIt(study, workers, seconds_per_fit) if seconds_per_fit else workers
    finally:
        pool.shutdown(kill_workers=True)


class _OnceWorthIt:
    """Workers take seconds to start, so work that looks shorter than that stays here for as long as it is."""

    def __init__(self, study: object, pool: Executor, seconds_per_fit: float) -> None:
        self.study, self.pool, self.workers = study, pool, pool.workers
        self.seconds_per_fit, self.patience = seconds_per_fit, SECONDS_WORTH_WORKERS

    def results(self, tasks: Iterable[Task[Any]]) -> Finished:
        waiting = deque(tasks)
        # The clock corrects a guess that is too low.
        if self.seconds_per_fit * sum(task.size for task in waiting) > self.patience:
            self.patience = 0
        while waiting and self.patience > 0:
            task, start = waiting.popleft(), time.perf_counter()
            yield task, result_of(task, self.study)
            self.patience -= time.perf_counter() - start
        yield from self.pool.results(waiting)


def _explain(error: BaseException) -> Exception:
    if isinstance(error, BrokenProcessPool):
        return WorkerError(
            "worker-died",
            "A worker process died, perhaps for lack of memory. Try again with fewer `jobs`; "
            "`run()` carries on where it was.",
        )
    return WorkerError(
        "worker-failed", f"A worker could not run its task: {error!r}.", Fix("jobs", 1, when="To see why")
    )


def _start_worker(packed: bytes, parent: int) -> None:
    global _study
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends its workers.
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    gc.disable()  # Imports make many objects and no garbage, and those need never be looked at again.
    _study = cloudpickle.loads(packed)
    gc.freeze()
    gc.enable()


def _end_with(parent: int) -> None:
    """A parent that is killed outright cannot end its workers, so they watch for it."""
    try:
        while psutil.Process(parent).status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    finally:
        os._exit(1)


def _run(task: Task[Any]) -> Any:
    return result_of(task, _study)
