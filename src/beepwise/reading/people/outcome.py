"""Which kind of outcome a column holds. Where the options and the values leave that open, the user is asked."""

import numpy as np

from beepwise.problems import DiaryError, Fix, Place, PlanError
from beepwise.reading.cells.values import Coded, as_ratings
from beepwise.reading.options import Scale
from beepwise.reading.people.groups import read_groups
from beepwise.reading.people.outcome_column import NO_OUTCOME, OutcomeColumn, ReadOutcome, choose
from beepwise.reading.people.scores import missing_code_notes, read_scores, refuse_constant, refuse_dates
from beepwise.reading.people.two_groups import read_two_groups
from beepwise.words import as_text

MOST_CODES_FOR_GROUPS = 10
"""More distinct numbers than this are a score."""
ENOUGH_TO_TELL = 10


def read_outcome(column: OutcomeColumn, scale: Scale | None) -> ReadOutcome:
    kind = column.columns.stated_kind
    if kind is None:
        refuse_dates(column.table, column.name, "outcome", scale)
    if kind == "score" or (kind is None and is_score(column.cells.without(column.missing))):
        return _read_score(column, scale)
    # Without a kind, the labels are patient and control, or this asks.
    outcome = read_groups(column) if kind == "groups" else read_two_groups(column)
    if scale:
        text = f'`scale` gives a range for "{column.name}", which is read as groups.'
        fix = Fix("scale", when="To name the items only")
        raise PlanError("conflicting-options", text, fix, place=Place(column=column.name, option="scale"))
    return outcome


def is_score(cells: Coded) -> bool:
    """Some text among the numbers is a score's fault, and is reported as that."""
    numbers = cells.numbers()
    distinct = len(np.unique(numbers[~np.isnan(numbers)]))
    texts = as_ratings(cells, []).take(np.isnan(numbers)).present()
    return distinct > max(MOST_CODES_FOR_GROUPS, len(texts))


def _read_score(column: OutcomeColumn, scale: Scale | None) -> ReadOutcome:
    name, missing = column.name, column.columns.missing_codes
    scores = read_scores(column.places, name, missing, scale, "outcome")
    analysed = scores[column.usable & ~np.isnan(scores)]
    if not len(analysed):
        text = f'nobody who can be analysed has a value in "{name}". Check `outcome` and `missing`.'
        raise DiaryError("nobody-left", text, place=column.place)
    refuse_constant(
        analysed, column.place, "so there is nothing to predict", Fix("outcome", when="To name another")
    )
    if len(distinct := np.unique(analysed)) == 2 and len(analysed) >= ENOUGH_TO_TELL:
        values = [as_text(value) for value in distinct.tolist()]
        fixes = Fix("kind", remove=True), choose("case", values, "To say what marks the cases")
        text = f'"{name}" holds only {values[0]} and {values[1]}. Those are two groups, not a score.'
        raise DiaryError("two-values", text, *fixes, place=column.place, value=values)
    notes = missing_code_notes(column.places, name, missing)
    return ReadOutcome("score", scores, None, {NO_OUTCOME: np.isnan(scores)}, notes=notes)
