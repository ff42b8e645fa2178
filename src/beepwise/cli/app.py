"""The application, and the options that several commands share."""

from collections.abc import Callable, Mapping
from dataclasses import Field, fields, make_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from cyclopts import App, Parameter

import beepwise as bw
from beepwise.cli.wording import FLAGS
from beepwise.reading.columns import Columns


def _flag(option: Field[Any]) -> tuple[str, Any, None]:
    shown = Parameter(metavar=option.metadata["metavar"], help=FLAGS.text(option.metadata["help"]))
    return option.name, Annotated[option.type, shown], None


app = App(
    name="beepwise",
    help="How well do experience-sampling diaries separate cases from controls? Start with: beepwise demo",
    help_format="plaintext",
    default_parameter=Parameter(negative=()),
    result_action="return_none",
    suppress_keyboard_interrupt=False,
)
if TYPE_CHECKING:
    _Flags = Columns
else:
    # The fields of `Columns` without its checks, whose errors the parser would reword.
    _Flags = make_dataclass(
        "Flags", map(_flag, fields(Columns)), namespace={"__module__": __name__}, kw_only=True
    )
ColumnOptions = Annotated[_Flags, Parameter(name="*", group="Columns", allow_leading_hyphen=True)]
File = Annotated[Path, Parameter(name="FILE")]
Folder = Annotated[Path, Parameter(name="DIR", help="A results folder.")]
OutFile = Annotated[Path, Parameter(metavar="FILE", help="Where to write. Nothing of yours is overwritten.")]
OutFolder = Annotated[OutFile, Parameter(metavar="DIR")]
N, NUMBER, NAME, NAMES = (Parameter(metavar=shown) for shown in ("N", "X", "NAME", "A,B"))
Jobs = Annotated[int | None, N, Parameter(help="How many cores to use. Default: all that are allowed.")]
Quiet = Annotated[bool, Parameter(help="Show no progress.")]
UNNAMED = _Flags()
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
