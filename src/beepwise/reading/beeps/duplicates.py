"""Choosing one row where a beep has several with answers, unless they are different people or periods."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.problems import (
    DiaryError,
    Fix,
)
from beepwise.reading.beeps.placed import run_lengths
from beepwise.reading.beeps.unnamed import Separator, Unnamed
from beepwise.reading.rows import choose_rows
from beepwise.words import quoted

FEWEST_SYSTEMATIC = 3
SHARE_OF_FILE, SHARE_OF_PERSON = 0.05, 0.25
"""With more clashes than these shares of the beeps, they are no accidents."""
NO_ACCIDENT = (
    "So many are no accident: the days may start again in a second period, or two people share an id."
)
CHOOSE_A_FORM = Fix("where", example=["form=evening"], when="To choose a form")


@dataclass(frozen=True, eq=False)
class Twins:
    """Rows in the order of their beeps, where some beeps have several."""

    unnamed: Unnamed
    names: list[str]
    """The columns in which the rows of one beep agree."""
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
            raise self._error("several-periods", clashes, *how_to_separate(separator))
        if choice is None and is_systematic:
            raise self._error(
                "many-duplicates",
                clashes,
                NO_ACCIDENT,
                Fix("time", when="To name the dates in place of `day`"),
            )
        if choice is None:
            raise self._error("duplicates", clashes, *_how_to_choose(is_daily=is_daily))
        lengths = run_lengths(starts, len(self.rows))
        contested = np.flatnonzero(np.repeat(lengths > 1, lengths))
        rivals, sign = self.rows[contested], 1 if choice == "first" else -1
        # Within each beep, the row to keep goes first: by the time of its answer, then by its place in the file.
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

    def _error(self, code: str, clashes: Ints, remark: str, *fixes: Fix) -> DiaryError:
        table, before, row = self.unnamed.table, int(self.rows[clashes[0] - 1]), int(self.rows[clashes[0]])
        reason = (
            f"a duplicate of row {table.row_number(before)} with other answers ({len(clashes):,} in all)."
        )
        return table.error(code, row, self.names, f"{reason}\n{remark}".strip(), *fixes)


def how_to_separate(separator: Separator) -> tuple[str, Fix]:
    name, values = separator.name, separator.values
    if separator.are_dates:
        return f'"{name}" shows that they are days apart.', Fix("time", name, when="In place of `day`")
    remark = f'"{name}" tells them apart: it holds {quoted(values, 5)}. If those are people, give each their own id.'
    return remark, choose_rows(name, values, "If they are periods or forms")


def _how_to_choose(*, is_daily: bool) -> tuple[str, *tuple[Fix, ...]]:
    keep = Fix("duplicates", choices=("first", "last"), when="If a beep was answered twice")
    if not is_daily:
        return "", keep, CHOOSE_A_FORM
    several = Fix("beeps_per_day", when="If several beeps a day were sent")
    return "This diary has one entry a day.", keep, CHOOSE_A_FORM, several
