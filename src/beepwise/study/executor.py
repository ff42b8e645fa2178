"""Running tasks in this process, or handing them to workers a few at a time."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol

from beepwise.errors import MachineError, machine_faults
from beepwise.study.study import Study
from beepwise.study.task import Task

Result = dict[str, Any]
SECONDS_BETWEEN_LOOKS = 1.0


def result_of(task: Task, study: Study) -> Result:
    with machine_faults():
        return task.run(study)


class Executor(Protocol):
    @property
    def workers(self) -> int: ...

    def results(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Result]]:
        """Each task with its result, as it finishes."""


@dataclass(frozen=True)
class InProcess:
    study: Study
    workers: int = 1

    def results(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Result]]:
        return ((task, result_of(task, self.study)) for task in tasks)


@dataclass(frozen=True)
class OnWorkers:
    submit: Callable[[Task], Future[Result]]
    count_workers: Callable[[], int]
    """Asked again and again, since a cluster's workers come and go. It may raise if all is lost."""
    explain: Callable[[BaseException], Exception]
    """The error to show when a task does not come back."""
    tasks_each: int
    """How many tasks a worker is given at a time, so that it never waits for the next."""

    @property
    def workers(self) -> int:
        return self.count_workers()

    def results(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Result]]:
        waiting = iter(tasks)
        running: dict[Future[Result], Task] = {}
        while True:
            room = max(self.tasks_each * max(self.workers, 1) - len(running), 0)
            try:
                running |= {self.submit(task): task for task in islice(waiting, room)}
                if not running:
                    return
                done = wait(running, SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done
                finished = [(running.pop(future), future.result()) for future in done]
            except MachineError:
                raise
            except Exception as error:
                raise self.explain(error) from error
            yield from finished
