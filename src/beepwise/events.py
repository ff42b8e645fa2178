"""What a long function tells its caller while it runs, and how the caller stops it."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Notice:
    """Something to know. Options are named as in a `Problem`'s text."""

    text: str
    is_warning: bool = False
    """Whether it bears on the results. If nobody listens, it becomes a Python warning."""


@dataclass(frozen=True)
class ExpectedTime:
    """Comes before a long plan starts, from timing a sample of its steps."""

    seconds: float
    workers: int


@dataclass(frozen=True)
class Progress:
    """`done` of a stage's `total` units of work. Each stage starts with 0."""

    stage: str
    done: int
    total: int


Event = Notice | ExpectedTime | Progress
OnEvent = Callable[[Event], object]


class Flag(Protocol):
    """Such as `threading.Event`."""

    def is_set(self) -> bool: ...


class Cancelled(Exception):
    """The caller set `cancel`. Nothing is left half written, and a study carries on if it is run again."""


@dataclass(frozen=True)
class Listener:
    """The caller of a long function, as that function sees it."""

    on_event: OnEvent | None = None
    cancel: Flag | None = None

    def tell(self, event: Event) -> None:
        self.stop_if_cancelled()
        if self.on_event:
            self.on_event(event)

    def warn(self, text: str) -> None:
        if self.on_event:
            self.tell(Notice(text, is_warning=True))
        else:
            warnings.warn(text, stacklevel=2)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """For work that cannot be counted."""
        self.tell(Progress(name, 0, 1))
        yield
        if self.on_event:  # The work is done, so it is too late to cancel it.
            self.on_event(Progress(name, 1, 1))

    def stop_if_cancelled(self) -> None:
        if self.cancel is not None and self.cancel.is_set():
            raise Cancelled
