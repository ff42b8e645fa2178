"""Choosing one row where a beep has several with answers, unless they are different people or periods."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.problems import DiaryError
from beepwise.reading.beeps.placed import run_lengths
from beepwise.reading.beeps.unnamed import Separator, Unnamed
from beepwise.reading.clock.times import shown
from beepwise.words import quoted

FEWEST_SYSTEMATIC = 3
SHARE_OF_FILE, SHARE_OF_PERSON = 0.05, 0.25
"""With more clashes than these shares of the beeps, they are no accidents."""


@dataclass(frozen=True, eq=False)
class Twins:
    """Rows in the order of their beeps, where some beeps have several."""

    unnamed: Unnamed
    names: list[str]
    """The columns that twins share."""
    person: Ints
    """For each row of the table."""
    rows: Ints
    opens_beep: Bools

    def one_row_a_beep(
        self, ratings: Floats, choice: str | None, answered_at: Callable[[], Floats], *, is_daily: bool
    ) -> Ints:
        starts, later = np.flatnonzero(self.opens_beep), np.flatnonzero(~self.opens_beep)
        one, other = ratings[self.rows[later - 1]], ratings[self.rows[later]]
        clashes = later[((one != other) & ~(np.isnan(one) & np.isnan(other))).any(axis=1)]
        if not len(clashes):
            return self.rows[starts]
        is_systematic = self._are_systematic(clashes)
        if is_systematic and (separator := self.separated_by(clashes)):
            raise self._error(clashes, how_to_separate(separator))
        if choice is None:
            raise self._error(clashes, _way_out(is_systematic=is_systematic, is_daily=is_daily))
        lengths = run_lengths(starts, len(self.rows))
        contested = np.flatnonzero(np.repeat(lengths > 1, lengths))
        rivals, sign = self.rows[contested], 1 if choice == "first" else -1
        ranked = self.rows.copy()
        beep = np.cumsum(self.opens_beep[contested])
        ranked[contested] = rivals[np.lexsort((sign * rivals, sign * answered_at()[rivals], beep))]
        return ranked[starts]

    def _are_systematic(self, clashes: Ints) -> bool:
        beeps = np.bincount(self.person[self.rows[self.opens_beep]])
        clashing = np.bincount(self.person[self.rows[clashes]], minlength=len(beeps))
        in_one_diary = clashing >= np.maximum(FEWEST_SYSTEMATIC, SHARE_OF_PERSON * beeps)
        return bool(in_one_diary.any() or len(clashes) >= max(FEWEST_SYSTEMATIC, SHARE_OF_FILE * beeps.sum()))

    def separated_by(self, later: Ints) -> Separator | None:
        """Another column that tells these rows from the ones before them."""
        return self.unnamed.separating(self.person, self.rows[later - 1], self.rows[later])

    def _error(self, clashes: Ints, way_out: str) -> DiaryError:
        table, before, row = self.unnamed.table, int(self.rows[clashes[0] - 1]), int(self.rows[clashes[0]])
        return table.error(
            row,
            f"{shown(table, self.names, row)}: a duplicate of row {table.row_number(before)} with other answers "
            f"({len(clashes):,} in all).\n{way_out}",
        )


def how_to_separate(separator: Separator) -> str:
    name, values = separator.name, separator.values
    if separator.are_dates:
        return f'"{name}" shows that they are days apart. Give --time {shlex.quote(name)} in place of --day.'
    return (
        f'"{name}" tells them apart: it holds {quoted(values, 5)}. If those are periods or forms, choose one, as in '
        f"--where {shlex.quote(f'{name}={values[0]}')}. If they are different people, give each their own id."
    )


def _way_out(*, is_systematic: bool, is_daily: bool) -> str:
    if is_systematic:
        return (
            "So many are no accident: the days may start again in a second period, or two people share an id. "
            "Give the dates as --time in place of --day, or mend the file."
        )
    if is_daily:
        return (
            "This diary has one entry a day. Say which to keep, with --duplicates first or last. To choose a form, "
            "add --where COL=VALUE. If several beeps a day were sent, give their number as --beeps-per-day."
        )
    return "If a beep was answered twice, add --duplicates first or last. To choose a form, add --where COL=VALUE."
