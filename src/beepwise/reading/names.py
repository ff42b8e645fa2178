"""Finding columns by name, whatever their letter case."""

from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches

from beepwise.problems import (
    Fix,
    Place,
    UnnamedColumns,
)
from beepwise.reading.cells.doubts import refuse_sheet_errors
from beepwise.reading.cells.values import coded, may_hold
from beepwise.reading.formats.source import Source
from beepwise.reading.table import RawTable
from beepwise.words import quoted

# These may go unused, or `missing` may cover their spreadsheet errors.
_CHECKED_WHEN_READ = ("items", "answer", "covariates", "outcome", "baseline_score", "response_time")


def has_column(source: Source, name: str) -> bool:
    return any(column.casefold() == name.casefold() for column in source.header)


def find_column(source: Source, name: str, option: str) -> str:
    if (own := source.spelling(name)) is None:
        text = f'the header has no column "{name}". {nearest(name, source.header, "Its columns")}.'
        fix, place = Fix(option, when="To name the right one"), Place(source.name, option=option)
        raise UnnamedColumns("unknown-column", text, fix, place=place, value=name)
    return own


def load_columns(source: Source, options: dict[str, str]) -> RawTable:
    """The columns that some options name, under the spelling that was asked for."""
    found = {name: find_column(source, name, option) for name, option in options.items()}
    table = source.load(list(dict.fromkeys(found.values())))
    labels = {name: table.value_labels[own] for name, own in found.items() if own in table.value_labels}
    cells = table.cells[list(found.values())].set_axis(list(found), axis="columns")
    table = replace(table, cells=cells, value_labels=labels)
    for name, option in options.items():
        if option not in _CHECKED_WHEN_READ and may_hold(table, name, "#"):
            refuse_sheet_errors(table, name, coded(table, name))
    return table


def nearest(name: str, known: Iterable[str], otherwise: str) -> str:
    spelling = {each.casefold(): each for each in known}
    close = [spelling[match] for match in get_close_matches(name.casefold(), spelling)]
    close += [each for key, each in spelling.items() if name.casefold() in key and each not in close][:3]
    if close:
        return f"The nearest names: {quoted(close)}"
    return f"{otherwise}: {quoted(list(spelling.values()), 30)}"
