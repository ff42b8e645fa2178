"""The verb that scores new people with a model."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from beepwise.diary.diary import Diary
from beepwise.events import Flag, Listener, OnEvent
from beepwise.model.file import load_model
from beepwise.model.kinds import readout_of
from beepwise.model.model import Model
from beepwise.model.ranges import check_ranges
from beepwise.model.reading import diary_for
from beepwise.model.scoring import score
from beepwise.output.table_files import new_table_file, write_table
from beepwise.problems import Fix, Place, PlanError, bad_value
from beepwise.reporting.predictions import prediction_table


def predict(
    model: Model | str | Path,
    diary: Any,
    *,
    out: str | Path | None = None,
    prevalence: float | None = None,
    on_event: OnEvent | None = None,
    cancel: Flag | None = None,
    **columns: Any,
) -> pd.DataFrame:
    """One row a person: the prediction, a `note`, and the features that drove it.

    For two groups that is `probability` and `predicted_case`; for a score, `predicted` with the `low` and `high` of a
    95% prediction interval; for several groups, `predicted` and a `probability_` for each.

    Args:
        model: What `export` gave, or its file.
        diary: A file, a table or a `Diary`.
        out: A new file for the table, in the format that its name says.
        prevalence: For two groups, the share of cases among such people. Default: the training sample's.
        on_event, cancel: As for `run`.
        **columns: As for `read`. Other names for items or covariates go in the model's order, or as MODEL=FILE.

    Example:
        >>> bw.predict(model, new_people).columns[:4].tolist()
        ['person', 'probability', 'predicted_case', 'note']
    """
    model, listener = loaded_model(model, prevalence), Listener(on_event, cancel)
    path = None if out is None else new_table_file(out)
    diary = read_for(model, diary, columns, listener, needs_outcome=False)
    with listener.stage("Scoring"):
        table = prediction_table(model, diary, score(model, diary), prevalence)
    if path:
        write_table(table, path, private=True)
    return table


def read_for(
    model: Model, source: Any, columns: Mapping[str, Any], listener: Listener, *, needs_outcome: bool
) -> Diary:
    about = model.description
    with listener.stage("Reading"):
        diary = diary_for(
            about, source, dict(columns), needs_outcome=needs_outcome, first_day=about.schedule.first_day
        )
        check_ranges(about, diary)
    return diary


def loaded_model(model: Model | str | Path, prevalence: float | None) -> Model:
    if prevalence is not None and not 0 < prevalence < 1:
        raise bad_value("prevalence", prevalence, "a share between 0 and 1, such as 0.03")
    model = model if isinstance(model, Model) else load_model(model)
    if prevalence is not None and not (readout := readout_of(model.description)).takes_prevalence:
        text = f"`prevalence` is a share of cases, and the model predicts {readout.target}."
        raise PlanError("wrong-kind", text, Fix("prevalence", remove=True), place=Place(option="prevalence"))
    return model
