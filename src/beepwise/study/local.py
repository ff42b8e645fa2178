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

import psutil
from joblib import cpu_count
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from beepwise.errors import PlanError, WorkerError
from beepwise.study.executor import Executor, InProcess, OnWorkers, Result, result_of
from beepwise.study.study import Study
from beepwise.study.task import Task

ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
# Slurm, PBS, LSF and Grid Engine. joblib's own count knows of containers and of CPU affinity.
SCHEDULER_LIMITS = ("SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE", "NCPUS", "LSB_DJOB_NUMPROC", "NSLOTS")
SECONDS_WORTH_WORKERS = 3.0
# More would wait outside loky's queue, and stopping it with such tasks prints a traceback.
TASKS_EACH = 2

_study: Study


def usable_jobs(jobs: int | None) -> int:
    """As many as were asked for, up to the cores that this process may use."""
    if jobs is not None and jobs < 1:
        raise PlanError(f"--jobs is {jobs}; it must be at least 1. Leave it out to use every core.")
    limits = [int(text) for name in SCHEDULER_LIMITS if (text := os.environ.get(name, "")).isdecimal()]
    return min(limit for limit in (jobs, int(cpu_count()), *limits) if limit)


@contextmanager
def local_executor(study: Study, jobs: int, *, only_if_worth_it: bool) -> Iterator[Executor]:
    if jobs == 1:
        yield InProcess(study)
        return
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(study, os.getpid()), env=ONE_THREAD)
    try:
        workers = OnWorkers(partial(pool.submit, _run), lambda: jobs, _explain, TASKS_EACH)
        yield _OnceWorthIt(study, workers) if only_if_worth_it else workers
    finally:
        pool.shutdown(kill_workers=True)


class _OnceWorthIt:
    """Workers take seconds to start, so work that looks shorter than that stays here for as long as it is."""

    def __init__(self, study: Study, pool: Executor) -> None:
        self.study, self.pool, self.workers = study, pool, pool.workers
        self.patience = SECONDS_WORTH_WORKERS

    def results(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Result]]:
        waiting, diary = deque(tasks), self.study.diary
        # Roughly what the lighter pipelines take. The clock corrects a guess that is too low.
        one_fit = 0.005 + 5e-5 * len(diary) + 1e-8 * diary.ratings.size
        if one_fit * sum(task.size for task in waiting) > self.patience:
            self.patience = 0
        while waiting and self.patience > 0:
            task, start = waiting.popleft(), time.perf_counter()
            yield task, result_of(task, self.study)
            self.patience -= time.perf_counter() - start
        yield from self.pool.results(waiting)


def _explain(error: BaseException) -> Exception:
    if isinstance(error, BrokenProcessPool):
        return WorkerError(
            "A worker process died, perhaps for lack of memory. "
            "Give the same command again with fewer --jobs; `run` carries on where it was."
        )
    return WorkerError(f"A worker could not run its task: {error!r}. With --jobs 1 you will see why.")


def _start_worker(study: Study, parent: int) -> None:
    global _study
    _study = study
    gc.freeze()  # What the imports made need never be looked at again.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends its workers.
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that is killed outright cannot end its workers, so they watch for it."""
    try:
        while psutil.Process(parent).status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    finally:
        os._exit(1)


def _run(task: Task) -> Result:
    return result_of(task, _study)
