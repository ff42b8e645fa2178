"""Showing events on stderr, or in a notebook."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from beepwise.events import Event, ExpectedTime, Flag, Listener, Notice, OnEvent, Progress
from beepwise.problems import Wording

if TYPE_CHECKING:
    import rich.progress

LONG_STAGE = 30
"""In seconds."""


@contextmanager
def listening(quiet: bool, on_event: OnEvent | None, cancel: Flag | None) -> Iterator[Listener]:
    """A caller who takes the events shows them too."""
    if quiet or on_event:
        yield Listener(on_event, cancel)
    else:
        with ProgressDisplay(Wording()) as display:
            yield Listener(display, cancel)


class ProgressDisplay:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording

    @cached_property
    def _bars(self) -> "rich.progress.Progress":
        """Made on first use, since a quick command shows none."""
        from rich import progress as bars
        from rich.console import Console

        return bars.Progress(
            bars.TextColumn("{task.description}"),
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            bars.TimeRemainingColumn(elapsed_when_finished=True),
            console=Console(stderr=True),
            refresh_per_second=4,
            speed_estimate_period=600,
            redirect_stdout=False,
        )

    def __enter__(self) -> OnEvent:
        return self._show

    def __exit__(self, *_: object) -> None:
        if "_bars" in vars(self) and self._bars.live.is_started:
            self._bars.stop()

    def _show(self, event: Event) -> None:
        match event:
            case Notice(text, is_warning):
                self._say(self._wording.text(f"Note: {text}" if is_warning else text))
            case ExpectedTime(seconds, workers):
                self._say(
                    f"Expected time for the whole plan: about {duration(seconds)}, {workers} at a time."
                )
            case Progress(total=1):
                pass
            case Progress(stage, done=0, total=total):
                self._bars.add_task(stage, total=total)
                self._bars.start()
            case Progress():
                self._advance(event)

    def _advance(self, progress: Progress) -> None:
        task, console = self._bars.tasks[-1], self._bars.console
        at_new_tenth = 10 * progress.done // progress.total > 10 * task.completed // progress.total
        self._bars.update(task.id, completed=progress.done)
        # A log file gets no moving bar, so a long stage writes a line at each tenth.
        is_logged = not (console.is_terminal or console.is_jupyter)
        if is_logged and at_new_tenth and not task.finished and (elapsed := task.elapsed or 0) > LONG_STAGE:
            left = elapsed * (progress.total / progress.done - 1)
            self._say(f"{progress.stage}: {task.percentage:.0f}% done, about {duration(left)} left")

    def _say(self, text: str) -> None:
        self._bars.console.print(text, markup=False, highlight=False, emoji=False, soft_wrap=True)


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(5, round(seconds / 5) * 5)} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 6000 else f"{seconds / 3600:.1f} hours"
