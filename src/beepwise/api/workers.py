"""Choosing where a study's tasks run."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from threadpoolctl import threadpool_limits

from beepwise.arrays import nothing_is_compiled_yet
from beepwise.errors import PlanError, machine_faults
from beepwise.study.executor import Executor
from beepwise.study.local import local_executor, usable_jobs
from beepwise.study.memory import jobs_that_fit
from beepwise.study.progress import Progress
from beepwise.study.study import Study


@contextmanager
def executor_for(study: Study, jobs: int | None, scheduler: Any, progress: Progress) -> Iterator[Executor]:
    """This process keeps to one thread meanwhile, as each worker does."""
    if scheduler is None:
        if nothing_is_compiled_yet():
            progress.say(
                "First use: compiling the numerical code for this machine. That takes some seconds, once."
            )
        fitting = jobs_that_fit(study, cores := usable_jobs(jobs))
        if fitting < cores:
            progress.say(f"Memory allows {fitting} of the {cores} cores to be used.")
        workers = local_executor(study, fitting, only_if_worth_it=jobs is None)
    elif jobs is not None:
        raise PlanError(
            "--jobs counts this machine's cores, and with --scheduler the cluster does the work. Give one."
        )
    elif find_spec("distributed") is None:
        raise PlanError('--scheduler needs Dask. Install beepwise with its extra: pip install ".[cluster]"')
    else:
        from beepwise.study.cluster import cluster_executor

        workers = cluster_executor(study, scheduler)
    with machine_faults(), threadpool_limits(1):
        study.compute_tables()
        with workers as executor:
            yield executor
