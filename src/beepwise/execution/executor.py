"""Running tasks in this process, or handing them to workers a few at a time."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol

from beepwise.events import Listener
from beepwise.execution.task import Task, result_of
from beepwise.problems import MachineError

Finished = Iterator[tuple[Task[Any], Any]]
SECONDS_BETWEEN_LOOKS = 1.0


class Executor(Protocol):
    @property
    def workers(self) -> int: ...

    def results(self, tasks: Iterable[Task[Any]]) -> Finished:
        """Each task with its result, as it finishes."""


@dataclass(frozen=True)
class InProcess:
    study: object
    workers: int = 1

    def results(self, tasks: Iterable[Task[Any]]) -> Finished:
        return ((task, result_of(task, self.study)) for task in tasks)


@dataclass(frozen=True)
class OnWorkers:
    submit: Callable[[Task[Any]], Future[Any]]
    count_workers: Callable[[], int]
    """Asked again and again, since a cluster's workers come and go. It may raise if all is lost."""
    explain: Callable[[BaseException], Exception]
    """The error to show when a task does not come back."""
    tasks_each: int
    """How many tasks a worker is given at a time, so that it never waits for the next."""
    listener: Listener

    @property
    def workers(self) -> int:
        return self.count_workers()

    def results(self, tasks: Iterable[Task[Any]]) -> Finished:
        waiting = iter(tasks)
        running: dict[Future[Any], Task[Any]] = {}
        while True:
            self.listener.stop_if_cancelled()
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
