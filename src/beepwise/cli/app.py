"""The application, and the options that several commands share."""

from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

import beepwise as bw
from beepwise.reading.columns import Columns

app = App(
    name="beepwise",
    help="How well do experience-sampling diaries separate cases from controls? Start with: beepwise demo",
    help_format="plaintext",
    default_parameter=Parameter(negative=()),
    result_action="return_none",
    suppress_keyboard_interrupt=False,
)
ColumnOptions = Annotated[
    Columns, Parameter(name="*", group="Columns", allow_leading_hyphen=True, metavar="")
]
Out = Annotated[Path, Parameter(help="Where to write. Nothing of yours is overwritten.")]
Jobs = Annotated[int | None, Parameter(help="How many cores to use. Default: all that are allowed.")]
Quiet = Annotated[bool, Parameter(help="Show no progress.")]
UNNAMED = Columns()


def show(results: "bw.Results") -> None:
    from beepwise.reporting.shortening import shortening_text
    from beepwise.reporting.terminal import summary_text

    text = shortening_text if results.summary["kind"] == "shortening" else summary_text
    print(f"{text(results.summary)}\n\nReport: {results.folder.report}")
