"""Getting done those tasks that are not saved yet."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from beepwise.events import Listener, Notice, Progress
from beepwise.execution.executor import Executor
from beepwise.execution.store import TaskStore
from beepwise.execution.task import Task


@dataclass(frozen=True)
class Scheduler:
    store: TaskStore
    executor: Executor
    listener: Listener

    def complete(self, stage: str, tasks: Sequence[Task[Any]]) -> None:
        """Afterwards the store has the result of each."""
        self.listener.stop_if_cancelled()
        if not (waiting := [task for task in tasks if not self.store.has(task)]):
            return
        if saved := len(tasks) - len(waiting):
            self.listener.tell(Notice(f"{stage}: {saved} of {len(tasks)} tasks were done before."))
        done, total = 0, sum(task.size for task in waiting)
        self.listener.tell(Progress(stage, done, total))
        for task, result in self.executor.results(waiting):
            self.store.save(task, result)
            done += task.size
            self.listener.tell(Progress(stage, done, total))
