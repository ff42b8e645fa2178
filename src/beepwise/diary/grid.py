"""Placing each answered row at a person, a day and a beep."""

from dataclasses import dataclass

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary.roles import Roles
from beepwise.diary.table import Table
from beepwise.diary.values import Coded, coded, first, such_values

LARGEST_NUMBER = 1_000_000


@dataclass(frozen=True, eq=False)
class Grid:
    """The answered rows in the order of person, day and beep."""

    rows: Ints
    day: Ints
    beep: Ints
    beeps_per_day: int
    notes: list[str]


def build_grid(table: Table, roles: Roles, ids: Coded, answered: Bools, beeps_per_day: int | None) -> Grid:
    day = _whole_numbers(table, roles.day, "day", answered, least=-LARGEST_NUMBER)
    beep = _whole_numbers(table, roles.beep, "beep", answered, least=0)
    notes = []
    shift = int((beep == 0).any())
    if shift:
        notes.append(f'"{roles.beep}" starts at 0, so beep 0 was read as the first of the day.')
    if beeps_per_day is None:
        beeps_per_day = int(np.nanmax(beep)) + shift
        notes.append(f"The highest beep number gives {beeps_per_day} beeps a day.")
    if (late := beep + shift > beeps_per_day).any():
        raise table.error(
            first(late),
            f'"{roles.beep}" is {beep[first(late)]:g}, but a day has {beeps_per_day} beeps counted from '
            f"{1 - shift}{such_values(late)}.\nCorrect the value or --beeps-per-day.",
        )

    rows = np.flatnonzero(answered)
    rows = rows[np.lexsort((beep[rows], day[rows], ids.codes[rows]))]
    person, days, beeps = ids.codes[rows], day[rows].astype(np.int64), beep[rows].astype(np.int64)
    if (twice := (np.diff(person) == 0) & (np.diff(days) == 0) & (np.diff(beeps) == 0)).any():
        at = first(twice)
        raise table.error(
            int(rows[at + 1]),
            f'person "{ids.text(int(rows[at]))}", day {days[at]}, beep {beeps[at]} is a duplicate of row '
            f"{table.row_number(int(rows[at]))} ({twice.sum()} in all).\n"
            "Remove the duplicates or, if the file holds several waves, choose one with --where COL=VALUE.",
        )
    first_day = days[np.searchsorted(person, person)]
    return Grid(rows, days - first_day + 1, beeps + shift, int(beeps_per_day), notes)


def _whole_numbers(table: Table, name: str, role: str, answered: Bools, least: int) -> Floats:
    """NaN where a row without answers has no usable number."""
    column = coded(table, name)
    numbers = column.numbers()
    usable = (numbers == np.floor(numbers)) & (numbers >= least) & (numbers <= LARGEST_NUMBER)
    if (wrong := answered & ~usable).any():
        raise table.error(
            first(wrong),
            f'"{name}" is {column.text(first(wrong)) or "empty"}, not a {role} number{such_values(wrong)}.\n'
            f"Give --{role} a column that counts 1, 2, 3 and so on, filled in at every answered beep.",
        )
    return np.where(usable, numbers, np.nan)
