"""The verbs that read, make and summarise diaries."""

from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from beepwise.diary.diary import Diary
from beepwise.events import Flag, Listener, OnEvent
from beepwise.measures.feature_sets import table_named
from beepwise.measures.quantiles import RULES
from beepwise.output.table_files import new_table_file, write_table
from beepwise.problems import Place, PlanError
from beepwise.reading.as_diary import as_diary
from beepwise.reading.columns import Columns
from beepwise.reading.read import read_diary
from beepwise.simulation.diaries import Signal, simulate_diary
from beepwise.simulation.sensors import simulate_sensors

if TYPE_CHECKING:
    from beepwise.reporting.audit_text import AuditReport


def read(
    source: Any, *, on_event: OnEvent | None = None, cancel: Flag | None = None, **columns: Any
) -> Diary:
    """Read and check a diary once, for any of the other functions.

    Args:
        source: A file, or a pandas or Polars table.
        on_event, cancel: As for `run`.
        **columns: Which column plays which role. A,B may also be a list, and LO:HI a pair.
            {columns}

    Example:
        >>> len(bw.read(bw.simulate(people=30), items=["down", "anxious"], scale=(1, 7)))
        30
    """
    with Listener(on_event, cancel).stage("Reading"):
        return read_diary(source, Columns.from_keywords(columns))


_COLUMNS = "\n            ".join(f"{option.name}: {option.metadata['help']}" for option in fields(Columns))
read.__doc__ = (read.__doc__ or "").format(columns=_COLUMNS)


def check(
    diary: Any, *, on_event: OnEvent | None = None, cancel: Flag | None = None, **columns: Any
) -> "AuditReport":
    """What was read and left out, how well people answered, and what could mislead. Needs no outcome.

    Args:
        diary: A file, a table or a `Diary`.
        on_event, cancel, **columns: As for `read`.

    Example:
        >>> len(bw.check(diary).items)
        2
    """
    # The audit needs pydantic, which the other verbs here should not wait for.
    from beepwise.diary.audit.concerns import unvarying_people
    from beepwise.diary.audit.describe import audit
    from beepwise.reporting.audit_text import AuditReport

    listener = Listener(on_event, cancel)
    with listener.stage("Reading"):
        diary = as_diary(diary, columns)
    with listener.stage("Checking"):
        identical = diary.people["person"][unvarying_people(diary)].tolist()
        return AuditReport(audit(diary), diary.left_out, identical, diary.simulated)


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
    """One row a person: `person`, the features, and any covariates.

    Args:
        diary: A file, a table or a `Diary`.
        series: "base", "velo", "acc" or "accabs". Default: "acc" for the rules "v1" and "v2", otherwise "base".
        rule: "v1" or "v2"; or measures of the ratings such as "mean,sd,mssd"; or "usual" for all of those.
        with_outcome: Put `is_case` (1 or 0), and `site` and `family` where those are named, after `person`.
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
    people = diary.people.astype({"is_case": int}) if with_outcome else diary.people[["person"]]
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


def simulate(
    file: str | Path | None = None,
    *,
    people: int = 472,
    days: int | None = None,
    beeps: int = 10,
    sites: int = 1,
    effect: float = 1.0,
    signal: Signal = "both",
    seed: int = 0,
    sensors: bool = False,
    on_event: OnEvent | None = None,
    cancel: Flag | None = None,
) -> pd.DataFrame:
    """A simulated diary with one row a beep.

    Args:
        file: A new file for it, in the format that its name says.
        people, beeps, sites: How many people, beeps a day and sites.
        days: Days in each diary. Default: 6, or 120 with `sensors`.
        effect: The size of the group difference; 0 is none and 1 is moderate.
        signal: Whether the groups differ in their ratings ("level"), in the order of them ("dynamics"), or in "both".
        seed: The same seed gives the same diary.
        sensors: Give daily sensor data for `monitor` instead, with planted shifts of 1.5 SD times `effect`.
        on_event, cancel: As for `run`.

    Example:
        >>> len(bw.simulate("esm.csv", people=10, days=2, beeps=4))
        80
    """
    if sensors and (beeps, sites, signal) != (10, 1, "both"):
        text = "`sensors` gives one row a day and no groups. Leave out `beeps`, `sites` and `signal`."
        raise PlanError("conflicting-options", text, place=Place(option="sensors"))
    path, listener = None if file is None else new_table_file(file), Listener(on_event, cancel)
    with listener.stage("Simulating"):
        if sensors:
            table = simulate_sensors(people, 120 if days is None else days, effect, seed)
        else:
            table = simulate_diary(people, 6 if days is None else days, beeps, sites, effect, signal, seed)
    if path:
        with listener.stage("Writing"):
            write_table(table.convert_dtypes(), path)
    return table
