"""Progress on stderr, or in a notebook."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from beepwise.study.progress import Progress, duration


class ShownProgress(Progress):
    is_shown = True

    def __init__(self, bar: bars.Progress) -> None:
        self._bar = bar

    def say(self, text: str) -> None:
        self._bar.console.print(text, markup=False, highlight=False, emoji=False, soft_wrap=True)

    def warn(self, text: str) -> None:
        self.say(f"Note: {text}")

    def start(self, label: str, total: int) -> None:
        self._task = self._bar.add_task(label, total=total)
        self._bar.start()

    def advance(self, done: int) -> None:
        self._bar.advance(self._task, done)
        task = self._bar.tasks[self._task]
        is_live = self._bar.console.is_terminal or self._bar.console.is_jupyter
        total = task.total or 1
        # A log file gets no moving bar, so a long stage writes a line at each tenth.
        at_tenth = 10 * task.completed // total > 10 * (task.completed - done) // total
        if not is_live and at_tenth and not task.finished and (task.elapsed or 0) > 30:
            left = (task.elapsed or 0) * (total / task.completed - 1)
            self.say(f"{task.description}: {task.percentage:.0f}% done, about {duration(left)} left")


@contextmanager
def shown_progress(quiet: bool) -> Iterator[Progress]:
    if quiet:
        yield Progress()
        return
    bar = bars.Progress(
        bars.TextColumn("{task.description}"),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
        refresh_per_second=4,
        speed_estimate_period=600,
        redirect_stdout=False,
    )
    try:
        yield ShownProgress(bar)
    finally:
        if bar.live.is_started:
            bar.stop()
