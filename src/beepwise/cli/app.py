"""The application, and how a command calls its function and shows the result."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from cyclopts import App, Parameter

import beepwise as bw
from beepwise.cli.wording import FLAGS

app = App(
    name="beepwise",
    help="How well do experience-sampling diaries tell groups apart, or predict a score? Start with: beepwise demo",
    help_format="plaintext",
    default_parameter=Parameter(negative=()),
    result_action="return_none",
    suppress_keyboard_interrupt=False,
)
Result = TypeVar("Result")


def call(function: Callable[..., Result], arguments: Mapping[str, Any]) -> Result:
    """Pass a command's `locals()` to its Python function, whose parameters have the same names."""
    from beepwise.api.progress import ProgressDisplay

    options = dict(arguments)
    if "columns" in options:
        options |= vars(options.pop("columns"))
    with ProgressDisplay(FLAGS) as display:
        return function(**options, on_event=None if options.get("quiet") else display)


def show(results: "bw.Results") -> None:
    from beepwise.reporting.report import summary_text

    print(f"{summary_text(results.record, FLAGS)}\n\nReport: {results.folder.report}")
