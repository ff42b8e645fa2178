"""The items' ratings: missing codes, scales and composites."""

from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from beepwise.arrays import Floats
from beepwise.problems import (
    Fix,
    Place,
    PlanError,
)
from beepwise.reading.cells.codes import stray_codes
from beepwise.reading.cells.doubts import MOST_CODES, checked_numbers, find_doubt, missing_entries
from beepwise.reading.options import Scale
from beepwise.reading.roles import Roles
from beepwise.reading.table import RawTable

UNLIKE_RANGES = 4


def codes_for(name: str, missing: Sequence[str]) -> list[str]:
    """The missing codes that hold for a column: those for all, and its own, given as NAME=CODE."""
    entries = (entry.rpartition("=") for entry in missing)
    return [code for column, _, code in entries if column.casefold() in ("", name.casefold())]


def read_ratings(
    tables: Mapping[str, RawTable],
    missing: Sequence[str],
    scales: Mapping[str, Scale],
    of_people: Callable[[], Collection[str | float]],
) -> dict[str, Floats]:
    """Each item's numbers, from the table that holds it, with NaN for no answer.

    `of_people` gives the values of the outcome and the covariates, which a hint must not make missing.
    """
    rated = {item: checked_numbers(table, item, codes_for(item, missing)) for item, table in tables.items()}
    strays = stray_codes(rated) if rated.keys() - scales else {}
    found = (
        find_doubt(tables[item], item, rated[item], scales.get(item), strays.get(item, [])) for item in rated
    )
    if doubts := list(filter(None, found)):
        codes = {doubt.name: doubt.codes for doubt in doubts if len(doubt.codes) <= MOST_CODES}
        raise doubts[0].question(missing_entries(codes, rated, of_people()))
    return rated


def item_ratings(
    rated: Mapping[str, Floats], roles: Roles, scales: Mapping[str, Scale]
) -> tuple[Floats, dict[str, Scale]]:
    """Rows by items, composites included, and those items' declared scales."""
    columns, scales = dict(rated), dict(scales)
    for name, parts in roles.composites.items():
        columns[name], scale = _composite(name, parts, rated, scales)
        scales |= {name: scale} if scale else {}
    ratings = np.column_stack([columns[item] for item in roles.items])
    return ratings, {item: scales[item] for item in roles.items if item in scales}


def _composite(
    name: str, parts: list[str], rated: Mapping[str, Floats], scales: Mapping[str, Scale]
) -> tuple[Floats, Scale | None]:
    """The mean of the answered parts, where at least half are."""
    items = [part.removeprefix("-") for part in parts]
    declared = {scales[item] for item in items if item in scales}
    # Where no scale is declared, only how far each part reaches shows that they differ.
    reaches = [np.fmax.reduce(np.abs(rated[item]), initial=1) for item in items]
    is_declared = all(item in scales for item in items)
    if len(declared) > 1 or (not is_declared and max(reaches) > UNLIKE_RANGES * max(min(reaches), 5)):
        text = f'`composite` "{name}" joins items on different scales. Use parts that share a `scale`.'
        raise PlanError("unlike-scales", text, place=Place(option="composite"), value=name)
    values = np.column_stack([rated[item] for item in items])
    for index, (item, part) in enumerate(zip(items, parts, strict=True)):
        if part != item:
            if item not in scales:
                text = f'`composite` "{name}" reverses "{item}", so it needs its range.'
                raise PlanError(
                    "missing-option", text, Fix("scale", example=["LO:HI"]), place=Place(column=item)
                )
            values[:, index] = sum(scales[item]) - values[:, index]
    answered = (~np.isnan(values)).sum(axis=1)
    mean = np.where(2 * answered >= len(parts), np.nansum(values, axis=1) / np.maximum(answered, 1), np.nan)
    return mean.round(10), declared.pop() if is_declared else None
