"""The verb that gives one row of features for each person."""

from pathlib import Path
from typing import Any

import pandas as pd

from beepwise.events import Flag, Listener, OnEvent
from beepwise.measures.feature_sets import table_named
from beepwise.measures.quantiles import RULES
from beepwise.output.table_files import new_table_file, write_table
from beepwise.problems import Place, PlanError
from beepwise.reading.as_diary import as_diary


def aggregate(
    diary: Any,
    *,
    series: str | None = None,
    rule: str = "v2",
    with_outcome: bool = False,
    out: str | Path | None = None,
    on_event: OnEvent | None = None,
    cancel: Flag | None = None,
    **columns: Any,
) -> pd.DataFrame:
    """One row a person: `person`, the features, and any covariates and baseline score.

    Args:
        diary: A file, a table or a `Diary`.
        series: "base", "velo", "acc" or "accabs". Default: "acc" for the rules "v1" and "v2", otherwise "base".
        rule: "v1" or "v2"; or measures of the ratings such as "mean,sd,mssd"; or "usual" for all of those.
        with_outcome: Put `is_case` (1 or 0), `score` or `group`, and `site` and `family` where those are named,
            after `person`.
        out: A new file for the table, in the format that its name says.
        on_event, cancel, **columns: As for `read`.

    Example:
        >>> bw.aggregate(diary, rule="mean,sd").shape
        (40, 5)
    """
    listener = Listener(on_event, cancel)
    path = None if out is None else new_table_file(out)
    measures = table_named(f"{series or ('acc' if rule in RULES else 'base')}-{rule.replace(',', '+')}")
    with listener.stage("Reading"):
        diary = as_diary(diary, columns, needs_outcome=with_outcome, outcome=None)
    # Never unasked: a script that takes all columns but `person` for features would learn from the answer.
    people = diary.people if with_outcome else diary.people[["person"]]
    if "is_case" in people:
        people = people.astype({"is_case": int})
    with listener.stage("Computing features"):
        features = measures.features(diary, measures.learned_from(diary))
    if twins := [name for name in people if name in features]:
        text = f'The covariate "{twins[0]}" has the name of a column that is added. Rename it in the file.'
        raise PlanError("duplicate-name", text, place=Place(column=twins[0]))
    table = pd.concat([people, features], axis=1)
    if path:
        with listener.stage("Writing"):
            write_table(table, path, private=True)
    return table
