"""The verb that reads a diary."""

from dataclasses import fields
from typing import Any

from beepwise.diary.diary import Diary
from beepwise.events import Flag, Listener, OnEvent
from beepwise.reading.columns import Columns
from beepwise.reading.read import read_diary


def read(
    source: Any, *, on_event: OnEvent | None = None, cancel: Flag | None = None, **columns: Any
) -> Diary:
    """Read and check a diary once, for any of the other functions.

    Args:
        source: A file, or a pandas or Polars table.
        on_event, cancel: As for `run`.
        **columns: Which column plays which role. A,B may also be a list, and LO:HI a pair.
            {columns}

    Example:
        >>> len(bw.read(bw.simulate(people=30), items=["down", "anxious"], scale=(1, 7)))
        30
    """
    with Listener(on_event, cancel).stage("Reading"):
        return read_diary(source, Columns.from_keywords(columns))


_COLUMNS = "\n            ".join(f"{option.name}: {option.metadata['help']}" for option in fields(Columns))
read.__doc__ = (read.__doc__ or "").format(columns=_COLUMNS)
