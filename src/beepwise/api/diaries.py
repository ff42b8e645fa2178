"""The verbs that read, make and summarise diaries."""

from pathlib import Path
from typing import Any

import pandas as pd

from beepwise.diary.audit.concerns import unvarying_people
from beepwise.diary.audit.describe import audit
from beepwise.diary.diary import Diary
from beepwise.diary.trimming import first_days
from beepwise.measures.feature_sets import table_named
from beepwise.measures.quantiles import RULES
from beepwise.output.table_files import new_table_file, write_table
from beepwise.problems import PlanError
from beepwise.reading.columns import Columns
from beepwise.reading.read import read_diary
from beepwise.reporting.audit_text import AuditReport
from beepwise.simulation.diaries import Signal, simulate_diary
from beepwise.simulation.sensors import simulate_sensors


def read(source: Any, **columns: Any) -> Diary:
    """Read a diary from a file, or from a pandas or Polars table.

    The keywords are the command line's column options, such as `person`, `items`, `outcome` and `case`.
    """
    return read_diary(source, Columns.from_keywords(columns))


def as_diary(source: Any, columns: dict[str, Any], *, needs_outcome: bool = False, **known: Any) -> Diary:
    """Every verb takes a diary that was read before, or a source and the options to read it with."""
    if not isinstance(source, Diary):
        return read_diary(source, Columns.from_keywords(columns), needs_outcome=needs_outcome, **known)
    if too_late := [name for name, value in columns.items() if value is not None and name != "days"]:
        raise PlanError(
            "TODO", f"This diary is already read, so give {', '.join(too_late)} to beepwise.read instead."
        )
    if needs_outcome and source.labels is None:
        raise PlanError("TODO", "This diary has no outcome. Give outcome= and case= to beepwise.read.")
    return first_days(source, Columns.from_keywords(columns).days)


def check(diary: Any, **columns: Any) -> AuditReport:
    """What was read and left out, how well people answered, and what could mislead. Needs no outcome."""
    diary = as_diary(diary, columns)
    identical = diary.people["person"][unvarying_people(diary)].tolist()
    return AuditReport(audit(diary), diary.left_out, identical, diary.simulated)


def aggregate(
    diary: Any,
    *,
    series: str | None = None,
    rule: str = "v2",
    with_outcome: bool = False,
    out: str | Path | None = None,
    **columns: Any,
) -> pd.DataFrame:
    """One row a person: `person`, the features, and any covariates. With `out`, also written there.

    `series` is base, velo, acc or accabs. `rule` is v1 or v2 (with acc unless you say otherwise), or measures
    of the ratings such as "mean,sd,mssd", or "usual" for all of those. `with_outcome` puts `is_case` (1 or 0),
    and `site` and `family` where those are named, after `person`.
    """
    path = None if out is None else new_table_file(out)
    measures = table_named(f"{series or ('acc' if rule in RULES else 'base')}-{rule.replace(',', '+')}")
    diary = as_diary(diary, columns, needs_outcome=with_outcome, outcome=None)
    # Never unasked: a script that takes all columns but `person` for features would learn from the answer.
    people = diary.people.astype({"is_case": int}) if with_outcome else diary.people[["person"]]
    features = measures.features(diary, measures.learned_from(diary))
    if twins := [name for name in people if name in features]:
        raise PlanError(
            "TODO",
            f'The covariate "{twins[0]}" has the name of a column that is added. Rename it in the file.',
        )
    table = pd.concat([people, features], axis=1)
    if path:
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
) -> pd.DataFrame:
    """A simulated diary with one row a beep, over 6 days by default. With `file`, also written there.

    With `sensors`, daily sensor data and ratings for `monitor`, over 120 days by default, with planted shifts.
    """
    path = None if file is None else new_table_file(file)
    if not sensors:
        table = simulate_diary(people, 6 if days is None else days, beeps, sites, effect, signal, seed)
    elif (beeps, sites, signal) == (10, 1, "both"):
        table = simulate_sensors(people, 120 if days is None else days, effect, seed)
    else:
        raise PlanError(
            "TODO", "--sensors gives one row a day and no groups. Drop --beeps, --sites and --signal."
        )
    if path:
        write_table(table.convert_dtypes(), path)
    return table
