"""Choosing where a study's tasks run."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from typing import Any

from threadpoolctl import threadpool_limits

from beepwise.arrays import nothing_is_compiled_yet
from beepwise.events import Listener, Notice
from beepwise.execution.local import local_executor
from beepwise.execution.machine import usable_jobs
from beepwise.execution.scheduler import Scheduler
from beepwise.execution.store import TaskStore
from beepwise.faults import machine_faults
from beepwise.problems import Fix, PlanError
from beepwise.study.memory import check_fits, jobs_that_fit
from beepwise.study.runtime import seconds_per_fit
from beepwise.study.study import Study

FIRST_USE = "First use: compiling the numerical code for this machine. That takes some seconds, once."


@contextmanager
def scheduler_for(
    study: Study, store: TaskStore, listener: Listener, jobs: int | None, cluster: Any = None
) -> Iterator[Scheduler]:
    """This process keeps to one thread meanwhile, as each worker does."""
    if cluster is None:
        if nothing_is_compiled_yet():
            listener.tell(Notice(FIRST_USE))
        fitting = jobs_that_fit(study, cores := usable_jobs(jobs))
        if fitting < cores:
            listener.tell(Notice(f"Memory allows {fitting} of the {cores} cores to be used."))
        workers = local_executor(study, fitting, listener, seconds_per_fit(study) if jobs is None else None)
    elif jobs is not None:
        text = "`jobs` counts this machine's cores, and with `scheduler` the cluster does the work."
        raise PlanError("conflicting-options", text, Fix("jobs", remove=True))
    elif find_spec("distributed") is None:
        raise PlanError(
            "no-dask", '`scheduler` needs Dask. Install beepwise with its extra: pip install ".[cluster]"'
        )
    else:
        from beepwise.execution.cluster import cluster_executor

        workers = cluster_executor(study, cluster, listener, partial(check_fits, study))
    with machine_faults(), threadpool_limits(1):
        study.compute_tables()
        with workers as executor:
            yield Scheduler(store, executor, listener)
