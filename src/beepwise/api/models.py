"""The verbs that save a model and use it on new people."""

from pathlib import Path
from typing import Any

import pandas as pd

from beepwise.api.publishing import opened, publish
from beepwise.api.terminal import shown_progress
from beepwise.api.workers import executor_for
from beepwise.errors import FolderError, ModelError, PlanError, unknown_name
from beepwise.files import intact, make_folder, new_file, replacing, user_path, write_json
from beepwise.model.external import validate_model
from beepwise.model.file import load_model, save_model
from beepwise.model.fitting import MOST_REPEATS, check_exportable, fit_model
from beepwise.model.model import Model
from beepwise.model.ranges import check_ranges
from beepwise.model.reading import diary_for
from beepwise.model.scoring import score
from beepwise.reporting.model_card import model_card
from beepwise.reporting.predictions import prediction_table
from beepwise.spreadsheets import write_csv
from beepwise.study.choice import NESTED_CHOICE
from beepwise.study.claim import claimed_once, refuse_other_result, refuse_used
from beepwise.study.disclosure import without_rare_values
from beepwise.study.folder import Folder
from beepwise.study.pieces import PiecesInMemory
from beepwise.study.pipeline import Pipeline
from beepwise.study.plan import Plan
from beepwise.study.plan_file import load_plan
from beepwise.study.results import RESTORE, Results
from beepwise.study.settings import read_settings
from beepwise.study.stored import stored_diary
from beepwise.study.study import Study
from beepwise.study.work import Work
from beepwise.table_files import new_table_file, write_table


def export(
    results: Results | str | Path,
    *,
    out: str | Path | None = None,
    pipeline: str | None = None,
    include_training_rows: bool = False,
    jobs: int | None = None,
    quiet: bool = False,
) -> Model:
    """Fit one of a study's pipelines, by default its headline, on everyone. With `out`, also write its file."""
    results = results if isinstance(results, Results) else opened(results)
    with intact(results.folder.summary, RESTORE):
        chosen = _pipeline_of(results, pipeline)
        plan = _plan_for(chosen, results.summary["plan"])
    check_exportable(chosen, include_training_rows=include_training_rows)
    path = None if out is None else new_file(out)
    settings = read_settings(results.folder.settings)
    diary = stored_diary(results.folder, settings)
    study = Study(without_rare_values(diary), plan)
    with shown_progress(quiet) as progress, executor_for(study, jobs, None, progress) as executor:
        work = Work(study, PiecesInMemory(), executor, progress)
        model = fit_model(work, diary, was_picked=chosen.name != results.headline["pipeline"])
    if path:
        save_model(model, model_card(model.description), path)
    return model


def _plan_for(chosen: Pipeline, stored: dict[str, Any]) -> Plan:
    return load_plan(
        {key: stored[key] for key in ("days", "outer_folds", "inner_folds", "seed")},
        headline=chosen.name,
        rankings="none",
        repeats=min(max(stored["repeats"], 5), MOST_REPEATS),
        settings={
            name: each for name, each in stored["settings"].items() if name in (chosen.selector, chosen.model)
        },
    )


def _pipeline_of(results: Results, name: str | None) -> Pipeline:
    if results.summary["kind"] != "study":
        raise FolderError(
            f"{results.folder.root} was not written by `beepwise run`, so it has no pipeline to export."
        )
    names = [each for each in results.leaderboard["pipeline"] if each != NESTED_CHOICE]
    name = name or results.headline["pipeline"]
    if name == NESTED_CHOICE:
        raise ModelError(
            f"The headline is a choice among pipelines. Name one, such as --pipeline {names[0]}."
        )
    if name not in names and ("/" not in name or Pipeline.parse(name).name not in names):
        raise ModelError(unknown_name("pipeline in this study called", name, names[:12]))
    return Pipeline.parse(name)


def predict(
    model: Model | str | Path,
    diary: Any,
    *,
    out: str | Path | None = None,
    prevalence: float | None = None,
    **columns: Any,
) -> pd.DataFrame:
    """One row a person: `probability`, `predicted_case`, a `note`, and the features that drove the score.

    Where the file's items or covariates have other names, give them in the model's order, or as MODEL=FILE.
    """
    model = _loaded(model, prevalence)
    path = None if out is None else new_table_file(out)
    diary = diary_for(model.description, diary, columns, needs_outcome=False)
    check_ranges(model.description, diary)
    table = prediction_table(model, diary, score(model, diary), prevalence)
    if path:
        write_table(table, path, private=True)
    return table


def validate(
    model: Model | str | Path, diary: Any, *, out: str | Path, prevalence: float | None = None, **columns: Any
) -> Results:
    """Test a frozen model, cut-off included, on another labelled study, and write a report."""
    model, folder = _loaded(model, prevalence), Folder(user_path(out))
    refuse_used(folder)
    diary = diary_for(model.description, diary, columns, needs_outcome=True)
    check_ranges(model.description, diary)
    summary, predictions = validate_model(model, diary, prevalence)
    with claimed_once(folder):
        make_folder(folder.draft.private, private=True)
        with replacing(folder.draft.predictions, private=True) as draft:
            predictions.to_parquet(draft, index=False)
        write_csv(pd.DataFrame(summary["featured"]), folder.draft.leaderboard)
        write_json(folder.draft.summary, summary)
        refuse_other_result(folder)
        return publish(folder)


def _loaded(model: Model | str | Path, prevalence: float | None) -> Model:
    if prevalence is not None and not 0 < prevalence < 1:
        raise PlanError(f"--prevalence is {prevalence}. Give a share between 0 and 1, such as 0.03.")
    return model if isinstance(model, Model) else load_model(model)
