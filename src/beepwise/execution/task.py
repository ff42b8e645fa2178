"""A unit of work. It is a pure function of the study, so it gives the same wherever it runs."""

from typing import Any, Protocol, TypeVar

from beepwise.faults import machine_faults

Result_co = TypeVar("Result_co", covariant=True)
Result = TypeVar("Result")


class Task(Protocol[Result_co]):
    @property
    def key(self) -> list[Any]:
        """JSON data that tell this task from all others of the study."""

    @property
    def size(self) -> int:
        """How many fits it holds, as its share of the progress."""

    def run(self, study: Any) -> Result_co:
        """The result must be JSON data."""


def result_of(task: Task[Result], study: object) -> Result:
    with machine_faults():
        return task.run(study)
