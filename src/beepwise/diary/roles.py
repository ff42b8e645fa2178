"""Matching the named columns, and the default ones, to a table's header."""

from dataclasses import dataclass
from difflib import get_close_matches

from beepwise.diary.columns import PAPER_ITEMS, Columns
from beepwise.diary.options import as_list, row_conditions
from beepwise.diary.table import Table
from beepwise.errors import DiaryError


@dataclass(frozen=True)
class Roles:
    """Columns that the table has, each in one role."""

    person: str
    day: str
    beep: str
    items: list[str]
    covariates: list[str]
    outcome: str | None
    groups: dict[str, str]
    """The columns of `site` and `family`, where named."""
    where: dict[str, list[str]]


def match_columns(table: Table, columns: Columns, *, needs_outcome: bool) -> Roles:
    person, day, beep = columns.person or "person", columns.day or "day", columns.beep or "beep"
    items = list(PAPER_ITEMS) if columns.items is None else as_list(columns.items)
    if not items:
        raise DiaryError("--items is empty. Name at least one column of ratings.")
    covariates = as_list(columns.covariates)
    groups = {role: name for role, name in [("site", columns.site), ("family", columns.family)] if name}
    named = [("person", person), ("day", day), ("beep", beep), *groups.items()]
    named += [("items", name) for name in items] + [("covariates", name) for name in covariates]
    status_is_free = "status" in table.cells and all(name != "status" for _, name in named)
    outcome = columns.outcome or ("status" if needs_outcome or status_is_free else None)
    if outcome:
        named.append(("outcome", outcome))

    role_of: dict[str, str] = {}
    for role, name in named:
        _require(table, name, role)
        if role_of.setdefault(name, role) != role:
            raise DiaryError(
                f'{table.name}: "{name}" is used for both --{role_of[name]} and --{role}. '
                "Give each column one role."
            )
    where = row_conditions(columns.where)
    for name in where:
        _require(table, name, "where")
    return Roles(person, day, beep, items, covariates, outcome, groups, where)


def _require(table: Table, name: str, role: str) -> None:
    header = list(table.cells.columns)
    if header.count(name) > 1:
        raise DiaryError(
            f'{table.name} has {header.count(name)} columns called "{name}". Rename all but one.'
        )
    if name not in header:
        spelling = {column.lower(): column for column in header}
        nearest = [spelling[match] for match in get_close_matches(str(name).lower(), spelling)]
        hint = f"The nearest names: {quoted(nearest)}" if nearest else f"Its columns: {quoted(header, 30)}"
        raise DiaryError(f'{table.name} has no column "{name}". {hint}.\nName the right one with --{role}.')


def quoted(values: list[str], most: int = 10) -> str:
    shown = ", ".join(f'"{value}"' for value in values[:most])
    return shown if len(values) <= most else f"{shown} and {len(values) - most} more"
