"""The items' ratings: missing codes, scales and composites."""

import shlex
from collections.abc import Mapping, Sequence

import numpy as np

from beepwise.arrays import Bools, Floats
from beepwise.diary.options import as_text
from beepwise.diary.roles import Roles
from beepwise.diary.table import Table
from beepwise.diary.values import MAY_BE_THOUSANDS, first, numbers_in, points_may_group, such_values
from beepwise.errors import PlanError

Scale = tuple[float, float]
USUAL_CODES = (9999, 999, 99, 9, -999, -99, -9)
UNLIKE_RANGES = 4
_BLOCK_ROWS = 4096


def codes_for(name: str, missing: Sequence[str]) -> list[str]:
    """The missing codes that hold for a column: those for all, and its own, given as NAME=CODE."""
    entries = (entry.rpartition("=") for entry in missing)
    return [code for column, _, code in entries if column.casefold() in ("", name.casefold())]


def read_numbers(table: Table, name: str, missing: Sequence[str], scale: Scale | None) -> Floats:
    """One column's numbers, with NaN for no answer."""
    numbers, is_text = numbers_in(table, name, codes_for(name, missing))
    _refuse(table, name, is_text, "not a number")
    if (unclear := points_may_group(table, name, numbers)).any():
        value = as_text(table.cells[name].iloc[first(unclear)])
        raise table.error(
            first(unclear),
            f'"{name}" is {value}, where the point may mark decimals or thousands{such_values(unclear)}.\n'
            f"Save the column without grouping, as {value.replace('.', '')}, "
            f"or with four decimals, as {value}0.",
        )
    if scale:
        low, high = scale
        _refuse(table, name, (numbers < low) | (numbers > high), f"outside the scale {low:g} to {high:g}")
    elif codes := stray_codes(numbers):
        wrong = numbers == codes[0]
        raise table.error(
            first(wrong),
            f'"{name}" is {codes[0]}, far from its other values{such_values(wrong)}.\n'
            f'If {codes[0]} means "not answered", add --missing {",".join(map(str, codes))}. '
            f"If it is real, declare the range with --scale {name}=LO:HI.",
        )
    return numbers


def stray_codes(numbers: Floats) -> list[int]:
    """The usual missing codes that a gap sets apart from the other values."""
    strays = []
    lowest, highest = np.fmin.reduce(numbers, initial=0), np.fmax.reduce(numbers, initial=0)
    for code in USUAL_CODES:
        if code not in (lowest, highest):
            continue
        others = numbers[numbers != code]
        reach = np.fmax.reduce(others * np.sign(code), initial=-np.inf)
        # 9 stands apart from a scale that ends at 7; 99 must stand well clear, being a real slider answer.
        if np.isfinite(reach) and (reach <= 7 if abs(code) == 9 else 2 * reach < abs(code)):
            strays.append(code)
            numbers = others
            lowest, highest = np.fmin.reduce(numbers, initial=0), np.fmax.reduce(numbers, initial=0)
    return strays


def _refuse(table: Table, name: str, wrong: Bools, reason: str) -> None:
    if wrong.any():
        value = as_text(table.cells[name].iloc[first(wrong)])
        way_out = f'If {value} means "not answered", add --missing {shlex.quote(value)}.'
        if MAY_BE_THOUSANDS.fullmatch(value):
            way_out = (
                "The comma may mark decimals or thousands. Save the numbers with a point and no grouping."
            )
        raise table.error(first(wrong), f'"{name}" is {value}, {reason}{such_values(wrong)}.\n{way_out}')


def item_ratings(
    rated: Mapping[str, Floats], roles: Roles, scales: Mapping[str, Scale]
) -> tuple[Floats, dict[str, Scale]]:
    """Rows by items, composites included, and those items' declared scales."""
    columns, scales = dict(rated), dict(scales)
    for name, parts in roles.composites.items():
        columns[name], scale = _composite(name, parts, rated, scales)
        scales |= {name: scale} if scale else {}
    ratings = _stacked([columns[item] for item in roles.items])
    return ratings, {item: scales[item] for item in roles.items if item in scales}


def _stacked(columns: list[Floats]) -> Floats:
    """`np.column_stack`, in blocks that stay in the processor's cache."""
    stacked = np.empty((len(columns[0]), len(columns)))
    for start in range(0, len(stacked), _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        stacked[rows] = np.array([column[rows] for column in columns]).T
    return stacked


def _composite(
    name: str, parts: list[str], rated: Mapping[str, Floats], scales: Mapping[str, Scale]
) -> tuple[Floats, Scale | None]:
    """The mean of the answered parts, where at least half are."""
    items = [part.removeprefix("-") for part in parts]
    declared = {scales[item] for item in items if item in scales}
    reaches = [np.fmax.reduce(np.abs(rated[item]), initial=1) for item in items]
    is_declared = all(item in scales for item in items)
    if len(declared) > 1 or (not is_declared and max(reaches) > UNLIKE_RANGES * max(min(reaches), 5)):
        raise PlanError(
            f"--composite {name} joins items on different scales. Use parts that share a --scale."
        )
    values = np.column_stack([rated[item] for item in items])
    for index, (item, part) in enumerate(zip(items, parts, strict=True)):
        if part != item:
            if item not in scales:
                raise PlanError(
                    f'--composite {name} reverses "{item}", so it needs its range. Add --scale LO:HI.'
                )
            values[:, index] = sum(scales[item]) - values[:, index]
    answered = (~np.isnan(values)).sum(axis=1)
    mean = np.where(2 * answered >= len(parts), np.nansum(values, axis=1) / np.maximum(answered, 1), np.nan)
    return mean.round(10), declared.pop() if is_declared else None
