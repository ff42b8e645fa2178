"""Cases and controls, and the people beside them who are only scored."""

import numpy as np
import pandas as pd

from beepwise.arrays import Bools
from beepwise.problems import DiaryError, Fix, UnnamedColumns
from beepwise.reading.cells.values import meaning
from beepwise.reading.people.groups import MOST_GROUPS, named_groups
from beepwise.reading.people.outcome_column import NO_OUTCOME, OutcomeColumn, ReadOutcome, choose
from beepwise.words import quoted

MARKS_CASES, MARKS_CONTROLS = "To say what marks the cases", "To say what marks the controls"


def read_two_groups(column: OutcomeColumn) -> ReadOutcome:
    values, found, place = column.values, column.found, column.place
    case, control = column.named("case"), column.named("control")
    others = named_groups(column, "also_score")
    is_other = values.among(others)
    if both := values.take(is_other & values.among(case + control)).present():
        text = f"{quoted(both)} is in `also_score`, which is for people who are neither cases nor controls."
        raise DiaryError("conflicting-options", text, place=place, value=both)
    present = values.take(~is_other).present()

    if not control:
        if_real = Fix("control", when="If not, to name the groups beside `case`")
        column.refuse_codes(values.take(~values.among(case) & ~is_other), if_real)
    if not case:
        if set(map(meaning, present)) != {"patient", "control"}:
            fixes = choose("case", present, MARKS_CASES), *_other_kinds(column)
            raise UnnamedColumns("unnamed-cases", f"{found}.", *fixes, place=place)
        case = ["patient"]
    is_case = column.members("case", case, MARKS_CASES)
    if not control:
        control = values.take(~is_case & ~is_other).present()
        if not control:
            text = f"{found}, so there is one class only and no controls.\nCheck `outcome` and `case`."
            raise DiaryError("one-class", text, place=place)
        if len(present) != 2:
            fix = choose("control", control, MARKS_CONTROLS)
            raise DiaryError("unnamed-controls", f"{found}.", fix, place=place)
    is_control = column.members("control", control, MARKS_CONTROLS)
    if both := values.take(is_case & is_control).present():
        text = f"{found}, and {quoted(both)} marks cases and controls.\nCheck `case` and `control`."
        raise DiaryError("conflicting-options", text, place=place, value=both)
    labels = tuple(", ".join(values.take(members).present()) for members in (is_case, is_control))
    neither = ~(is_case | is_control | is_other | values.gaps)
    excluded = {NO_OUTCOME: values.gaps, "an outcome that is neither case nor control": neither}
    excluded["a group that is only scored"] = is_other
    return ReadOutcome("two-groups", is_case, labels, excluded, _others(column, others, is_other))


def _other_kinds(column: OutcomeColumn) -> list[Fix]:
    values = column.values
    if column.columns.stated_kind or len(values.present()) < 3:
        return []
    fixes = []
    if len(values.present()) <= MOST_GROUPS:
        fixes.append(Fix("kind", "groups", when="To tell all of these groups apart"))
    else:
        fixes.append(Fix("groups", when=f"To tell up to {MOST_GROUPS} of them apart"))
    codes = [isinstance(values.aliases[code], float) for code in np.unique(values.codes[~values.gaps])]
    if 2 * sum(codes) > len(codes):
        fixes.append(Fix("kind", "score", when="If they are the points of a scale"))
    return fixes


def _others(column: OutcomeColumn, labels: list[str], is_other: Bools) -> pd.Series | None:
    if not labels:
        return None
    for label in labels:
        if not (column.values.among([label]) & column.usable).any():
            text = (
                f'"{column.name}" is "{label}" only for people without answers or without a baseline score.'
            )
            fix = Fix("also_score", remove=True, when="To do without")
            raise DiaryError("nobody-left", text, fix, place=column.place, value=label)
    return pd.Series(column.values.texts()).where(is_other).astype(pd.CategoricalDtype(labels))
