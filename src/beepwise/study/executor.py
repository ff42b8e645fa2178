"""Running tasks on this machine's cores."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor
from threadpoolctl import threadpool_limits

from beepwise.errors import PlanError
from beepwise.study.study import Study
from beepwise.study.task import Task

Result = dict[str, Any]
Executor = Callable[[Iterable[Task]], Iterator[tuple[Task, Result]]]
"""Takes tasks, and gives each back with its result as it finishes."""

ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)

_study: Study


def usable_jobs(jobs: int | None) -> int:
    """As many as were asked for, up to the cores that this process may use."""
    if jobs is not None and jobs < 1:
        raise PlanError(f"--jobs is {jobs}; it must be at least 1. Leave it out to use every core.")
    return int(min(jobs or cpu_count(), cpu_count()))


@contextmanager
def local_executor(study: Study, jobs: int) -> Iterator[Executor]:
    with threadpool_limits(1):
        if jobs == 1:
            yield lambda tasks: ((task, task.run(study)) for task in tasks)
            return
        pool = ProcessPoolExecutor(jobs, initializer=_receive, initargs=(study,), env=ONE_THREAD)
        try:
            yield partial(_in_turn, partial(pool.submit, _run), 4 * jobs)
        finally:
            pool.shutdown(kill_workers=True)


def _in_turn(
    submit: Callable[[Task], Future[Result]], window: int, tasks: Iterable[Task]
) -> Iterator[tuple[Task, Result]]:
    waiting = iter(tasks)
    running: dict[Future[Result], Task] = {}
    while True:
        running |= {submit(task): task for task in islice(waiting, window - len(running))}
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future.result()


def _receive(study: Study) -> None:
    global _study
    _study = study


def _run(task: Task) -> Result:
    return task.run(_study)
