"""The arguments and options that several commands share."""

from dataclasses import Field, fields, make_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from beepwise.cli.wording import FLAGS
from beepwise.reading.columns import Columns


def _flag(option: Field[Any]) -> tuple[str, Any, None]:
    shown = Parameter(metavar=option.metadata["metavar"] or None, help=FLAGS.text(option.metadata["help"]))
    # A pair of days is for Python. The parser would take it for an option that may be repeated.
    typed = int | str | None if option.name == "days" else option.type
    return option.name, Annotated[typed, shown], None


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
