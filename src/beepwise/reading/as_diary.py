"""Every function takes a diary that was read before, or a source and the options to read it with."""

from collections.abc import Mapping
from typing import Any

from beepwise.diary.diary import Diary
from beepwise.diary.trimming import days_from
from beepwise.problems import Fix, PlanError
from beepwise.reading.columns import Columns
from beepwise.reading.read import read_diary


def as_diary(source: Any, options: Mapping[str, Any], *, needs_outcome: bool = False, **known: Any) -> Diary:
    columns = Columns.from_keywords(options)
    if not isinstance(source, Diary):
        return read_diary(source, columns, needs_outcome=needs_outcome, **known)
    if too_late := [name for name, value in vars(columns).items() if value is not None and name != "days"]:
        fixes = (Fix(name, remove=True, when="With that given to `read()` instead") for name in too_late)
        raise PlanError(
            "already-read", "This diary is already read, so column options belong to `read()`.", *fixes
        )
    if needs_outcome and source.kind is None:
        raise PlanError(
            "no-outcome", "This diary has no outcome. Give `outcome`, and `case` or `kind`, to `read()`."
        )
    return days_from(source, *columns.stretch)
