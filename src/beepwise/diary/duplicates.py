"""Choosing one row where a beep has several with answers."""

from collections.abc import Callable

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary.placed import run_lengths
from beepwise.diary.table import Table
from beepwise.diary.times import shown
from beepwise.diary.values import first


def one_row_a_beep(
    table: Table,
    names: list[str],
    rows: Ints,
    opens_beep: Bools,
    ratings: Floats,
    choice: str | None,
    answered_at: Callable[[], Floats],
) -> Ints:
    """The row to keep for each beep. Twins are neighbours in `rows`; `names` are the columns they share."""
    starts = np.flatnonzero(opens_beep)
    twins = np.flatnonzero(~opens_beep)
    one, other = ratings[rows[twins - 1]], ratings[rows[twins]]
    conflict = np.asarray(((one != other) & ~(np.isnan(one) & np.isnan(other))).any(axis=1))
    if not conflict.any():
        return rows[starts]
    if choice is None:
        at = twins[first(conflict)]
        raise table.error(
            int(rows[at]),
            f"{shown(table, names, int(rows[at]))}: a duplicate of row {table.row_number(int(rows[at - 1]))} "
            f"with other answers ({conflict.sum()} in all).\nIf the file holds several periods or forms, "
            "choose one with --where COL=VALUE. If a beep was answered twice, add --duplicates first or last.",
        )
    lengths = run_lengths(starts, len(rows))
    contested = np.flatnonzero(np.repeat(lengths > 1, lengths))
    rivals, sign = rows[contested], 1 if choice == "first" else -1
    ranked = rows.copy()
    beep = np.cumsum(opens_beep[contested])
    ranked[contested] = rivals[np.lexsort((sign * rivals, sign * answered_at()[rivals], beep))]
    return ranked[starts]
