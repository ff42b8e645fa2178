"""Rows that are no part of a diary: a slip in a day, a date or a beep number, and a spreadsheet's totals."""

import re
from collections.abc import Sequence

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary.compliance import ENOUGH_DIARIES, WEEK
from beepwise.problems import (
    Fix,
)
from beepwise.reading.beeps.placed import ENOUGH_DAYS, Placed, changes, rare_days, run_lengths
from beepwise.reading.cells.values import Coded, coded, first, such_values
from beepwise.reading.roles import Roles
from beepwise.reading.table import RawTable
from beepwise.words import as_text

SHORTEST_STRAY_GAP, LONGEST_REAL_GAP = 14, 300
"""In days. Between the two, a gap is suspect if it is over twice as long as a usual diary."""
CORRECT_IT = "Correct it, or delete the row."
LIKE_A_TOTAL = re.compile(
    r"(.*\W)?((sub|grand)?(total[es]?|totaal)|sum(me|a)?|som|gesamt\w*|mean|average|avg|median|count|std?ev"
    r"|mittelwert|gemiddelde?|moyenne)(\W.*)?",
    re.IGNORECASE,
)


def struck_out(table: RawTable, roles: Roles, missing: Sequence[str]) -> Bools:
    """The rows whose id, day, beep or time the user has named as COL=VALUE among the missing codes."""
    struck = np.zeros(len(table), dtype=bool)
    entries = [entry.partition("=") for entry in missing]
    for name in filter(None, [roles.person, roles.day, roles.beep, *roles.time]):
        if codes := [code for column, _, code in entries if code and column.casefold() == name.casefold()]:
            struck |= coded(table, name).among(codes)
    return struck


def _leave_out(table: RawTable, name: str, rows: Ints) -> list[Fix]:
    """`missing` is offered only if it would take out these rows and no others."""
    values = list(dict.fromkeys(map(as_text, table.cells[name].iloc[rows])))
    if len(values) > 5 or "," in "".join(values) or coded(table, name).among(values).sum() > len(rows):
        return []
    return [Fix("missing", [",".join(f"{name}={value}" for value in values)], when="To leave it out")]


def refuse_totals(table: RawTable, roles: Roles, ids: Coded) -> None:
    """A total goes by its label or, in any language, by being the last row and the sum of those above."""
    counts = np.bincount(ids.codes, minlength=len(ids.levels))
    if roles.person is None or counts.max(initial=0) < 2:
        return
    lone = np.flatnonzero(counts == 1).tolist()
    totals = [code for code in lone if LIKE_A_TOTAL.fullmatch(ids.levels[code])]
    if ids.codes[-1] in lone and not roles.question and _ends_with_sums(table, roles.rated):
        totals.append(int(ids.codes[-1]))
    if totals:
        rows = np.flatnonzero(np.isin(ids.codes, totals))
        reason = "which seems to be a row of totals and no person.\nDelete the row."
        raise table.error(
            "row-of-totals", int(rows[0]), [roles.person], reason, *_leave_out(table, roles.person, rows)
        )


def _ends_with_sums(table: RawTable, items: list[str]) -> bool:
    columns = (coded(table, item).numbers() for item in items)
    return any(
        np.isclose(each[-1], np.nansum(each[:-1]))
        and (np.nan_to_num(each[:-1]) != 0).sum() > ENOUGH_DAYS
        and abs(each[-1]) > np.nanmax(np.abs(each[:-1]))
        for each in columns
    )


def _longest_plausible_gaps(spans: Ints, closed_up: Ints) -> Floats:
    """For each diary, from its length in days with and without its longest gap."""
    usual, longest = np.median(closed_up), closed_up.max()
    # Where all were asked for equally long, a slip in the month shows as a diary that outlasts the study.
    has_set_length = len(spans) >= ENOUGH_DIARIES and usual >= 0.8 * longest
    outlasts = has_set_length & (spans > longest + WEEK)
    return np.where(outlasts, WEEK, np.clip(2 * usual, SHORTEST_STRAY_GAP, LONGEST_REAL_GAP))


def refuse_stray_days(table: RawTable, name: str, placed: Placed, days_asked: int | None) -> None:
    """A lone day far from the rest of a diary would stretch it, or become its first day.

    `placed` holds the answered rows. A diary that fits into `days_asked` is as long as the user expects.
    """
    person, day = placed.person[placed.day_starts], placed.day[placed.day_starts]
    opens = changes(person)
    starts, gap = np.flatnonzero(opens), np.where(opens, 0, np.diff(day, prepend=0))
    if gap.max() <= WEEK:
        return
    spans = np.add.reduceat(gap, starts) + 1
    longest_gap = _longest_plausible_gaps(spans, spans - np.maximum.reduceat(gap, starts) + 1)
    stretches = np.flatnonzero(opens | (gap > longest_gap[np.cumsum(opens) - 1]))
    rows = run_lengths(placed.day_starts[stretches], len(placed.rows))
    whose = np.cumsum(opens)[stretches] - 1
    most_rows = np.maximum.reduceat(rows, np.flatnonzero(opens[stretches]))[whose]
    is_lone_day = run_lengths(stretches, len(day)) == 1
    is_stray = is_lone_day & (3 * rows <= most_rows) & (spans[whose] > (days_asked or 0))
    people = len(np.unique(whose[is_stray]))
    if not people or people > max(2, len(starts) / 2):  # What most diaries have is the design.
        return
    of_strays = np.repeat(is_stray, rows)
    strays = placed.rows[of_strays]
    at = first(is_stray)
    nearest = gap[stretches[at]] or gap[stretches[at + 1]]
    reason = f"{nearest:,} days from the rest of this person's diary{such_values(of_strays)}.\n{CORRECT_IT}"
    longer = Fix("days", int(spans[whose[is_stray]].max()), when="If the diary really lasted that long")
    raise table.error("stray-day", int(strays[0]), [name], reason, *_leave_out(table, name, strays), longer)


def refuse_stray_beeps(table: RawTable, name: str, placed: Placed, beep: Ints, answered: Bools) -> None:
    """A rare beep number that no other leads up to, or a rare 0 where the others count from 1."""
    days, counts = len(placed.day_starts), np.bincount(beep)
    used, rare = np.flatnonzero(counts), rare_days(days)
    # For each step from one number in use to the next: its size, the rows just below it and all rows above it.
    leap, below = np.diff(used), counts[used[:-1]]
    above = counts.sum() - np.cumsum(counts[used[:-1]])
    past_the_last = (leap > 1) & (above <= 2 * rare) & (below > np.maximum(rare, ENOUGH_DAYS * above))
    far_out = (leap > np.maximum(10, used[:-1])) & (above <= max(1, days / 4))
    is_stray = beep >= used[1:][past_the_last | far_out].min(initial=beep.max() + 1)
    zeros = placed.place == 0
    if zeros.sum() <= rare and (placed.place == 1).sum() >= 2 * ENOUGH_DAYS * zeros.sum():
        is_stray |= zeros
    if (wrong := is_stray & answered[placed.rows]).any():
        row = int(placed.rows[wrong].min())
        reason = f"apart from all other beep numbers{such_values(wrong)}.\n{CORRECT_IT}"
        fuller = Fix("beeps_per_day", int(beep.max()), when="If a day really had that many beeps")
        raise table.error(
            "stray-beep", row, [name], reason, *_leave_out(table, name, placed.rows[is_stray]), fuller
        )
