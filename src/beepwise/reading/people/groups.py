"""An outcome of three or more groups."""

import pandas as pd

from beepwise.diary.diary import SMALLEST_GROUP
from beepwise.problems import DiaryError, Fix
from beepwise.reading.cells.values import meaning
from beepwise.reading.people.outcome_column import NO_OUTCOME, OutcomeColumn, ReadOutcome, choose
from beepwise.words import as_text, counted, listed, quoted

IN_ANOTHER_GROUP = "an outcome that is in none of the groups"
MOST_GROUPS = 8


def read_groups(column: OutcomeColumn) -> ReadOutcome:
    values = column.values
    labels = named_groups(column, "groups")
    if not labels:
        labels = _in_the_files_order(column)
        if len(labels) <= MOST_GROUPS:
            column.refuse_codes(values, Fix("groups", when="If not, to name every group"))
    _check_number(column, labels)
    groups = pd.Series(values.texts())
    _check_sizes(column, {label: int((groups[column.usable] == label).sum()) for label in labels})
    outside = ~groups.isin(labels).to_numpy() & ~values.gaps
    excluded = {NO_OUTCOME: values.gaps, IN_ANOTHER_GROUP: outside}
    return ReadOutcome("groups", groups, tuple(labels), excluded)


def named_groups(column: OutcomeColumn, option: str) -> list[str]:
    """The groups that an option names, in its order and the file's spelling."""
    labels = []
    for entry in column.named(option):
        members = column.members(option, [entry], "To name the groups")
        label = column.values.take(members).present()[0]
        if label in labels:
            text = f'`{option}` names "{label}" twice. Name each group once.'
            raise DiaryError("conflicting-options", text, place=column.place, value=entry)
        labels.append(label)
    return labels


def _in_the_files_order(column: OutcomeColumn) -> list[str]:
    """That of a factor's levels, else of the codes, else the natural one."""
    values, dtype = column.values, column.table.cells[column.name].dtype
    codes = dict(zip(values.levels, values.aliases, strict=True))
    labels = list(dict.fromkeys(values.present()))
    if isinstance(dtype, pd.CategoricalDtype):
        places = {meaning(as_text(level)): place for place, level in enumerate(dtype.categories)}
        return sorted(labels, key=lambda label: places[codes[label]])
    if all(isinstance(codes[label], float) for label in labels):
        return sorted(labels, key=lambda label: float(codes[label]))
    return labels


def _check_number(column: OutcomeColumn, labels: list[str]) -> None:
    is_named = bool(column.named("groups"))
    found = f"`groups` names {quoted(labels)}" if is_named else column.found
    if len(labels) > MOST_GROUPS:
        fixes = [Fix("groups", when="To pick some")]
        if not is_named and all(isinstance(code, float) for code in column.values.aliases):
            fixes.append(Fix("kind", "score", when="If they are the points of a scale"))
        text = f"{found}: {len(labels)} groups, and the limit is {MOST_GROUPS}."
        raise DiaryError("too-many-groups", text, *fixes, place=column.place, value=len(labels))
    if len(labels) < 2:
        text = f"{found}, so there is nothing to tell apart.\nCheck `outcome` and `groups`."
        raise DiaryError("one-class", text, place=column.place)
    if len(labels) == 2:
        text = f"{found}. Two groups are studied as cases and controls."
        raise DiaryError(
            "two-values", text, *_as_two_groups(column, labels), place=column.place, value=labels
        )


def _check_sizes(column: OutcomeColumn, sizes: dict[str, int]) -> None:
    large = [label for label, size in sizes.items() if size >= SMALLEST_GROUP]
    if not (small := [label for label in sizes if label not in large]):
        return
    counts = listed([f'"{label}" has {counted(sizes[label], "person", "people")}' for label in small])
    text = (
        f'in "{column.name}", {counts} to analyse, and a group needs at least {SMALLEST_GROUP}.\n'
        "Correct a misspelt label, or join small groups in the file."
    )
    fixes = _as_two_groups(column, large) if len(large) == 2 else []
    if len(large) > 2:
        fixes = [Fix("groups", ",".join(large), when="To go on with the others")]
    raise DiaryError("small-group", text, *fixes, place=column.place, value=small[0])


def _as_two_groups(column: OutcomeColumn, labels: list[str]) -> list[Fix]:
    given = [option for option in ("kind", "groups", "ordered") if option in column.columns.stated]
    fixes = [Fix(option, remove=True, when=f"To compare {quoted(labels)}") for option in given[:1]]
    fixes += [Fix(option, remove=True, when="With it") for option in given[1:]]
    fixes.append(choose("case", labels, "To say what marks the cases"))
    if len(column.values.present()) > 2:
        fixes.append(choose("control", labels, "To say what marks the controls"))
    return fixes
