"""Files with one row an answer: putting each beep's answers side by side."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from beepwise.arrays import Floats, Ints
from beepwise.problems import (
    DiaryError,
)
from beepwise.reading.cells.values import coded
from beepwise.reading.names import nearest
from beepwise.reading.roles import Roles
from beepwise.reading.table import RawTable


def side_by_side(
    table: RawTable, roles: Roles, parse: Callable[[dict[str, RawTable]], dict[str, Floats]]
) -> tuple[Ints, dict[str, Floats]]:
    """The row that stands for each beep, and each item's rating there.

    An item that is answered twice at a beep gives a second version of that beep, a duplicate for the grid.
    """
    assert roles.answer
    item, is_ours = _items(table, roles)
    rows, item = np.flatnonzero(is_ours), item[is_ours]
    table = table.keep(is_ours)
    names = filter(None, [roles.person, roles.day, roles.beep, *roles.time])
    keys = pd.DataFrame({name: coded(table, name).codes for name in names})
    beep = keys.groupby(list(keys), sort=False).ngroup()
    answered = beep[item >= 0]
    if len(roles.rated) > 1 and answered.groupby(answered).transform("size").median() < 2:
        raise DiaryError(
            "answers-apart",
            "the answers to one beep do not share a time, so they cannot be put together.\n"
            "Give `time` the time of the beep itself, or give `day` and `beep`.",
            place=table.place(),
        )
    version = beep.groupby([beep, pd.Series(item)]).cumcount()
    _, firsts, place = np.unique(version * len(table) + beep, return_index=True, return_inverse=True)
    ratings = np.full((len(firsts), len(roles.rated)), np.nan)
    answers, labels = table.cells[[roles.answer]], table.value_labels.get(roles.answer, {})
    tables = {
        name: replace(
            table, cells=answers[item == index].set_axis([name], axis="columns"), value_labels={name: labels}
        )
        for index, name in enumerate(roles.rated)
    }
    for index, numbers in enumerate(parse(tables).values()):
        ratings[place[item == index], index] = numbers
    whole_versions = pd.DataFrame(ratings).groupby(beep.to_numpy()[firsts]).ffill().to_numpy()
    order = np.argsort(firsts)
    return rows[firsts[order]], dict(zip(roles.rated, whole_versions[order].T, strict=True))


def _items(table: RawTable, roles: Roles) -> tuple[Ints, np.ndarray]:
    """Which item each row answers, and which rows are ours. One without a question is a missed beep."""
    assert roles.question
    questions = coded(table, roles.question)
    item = np.full(len(table), -1)
    for index, name in enumerate(roles.rated):
        if not (asked := questions.among([name])).any():
            hint = nearest(name, questions.levels, "It holds")
            text = f'"{roles.question}" never says "{name}". {hint}.\nCheck `items`.'
            raise DiaryError("unknown-name", text, place=table.place(column=roles.question), value=name)
        item[asked] = index
    return item, (item >= 0) | questions.gaps
