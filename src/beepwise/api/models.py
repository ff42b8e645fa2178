"""The verbs that save a model and test it on another study."""

from pathlib import Path
from typing import Any

from beepwise.api.predict import loaded_model, read_for
from beepwise.api.progress import listening
from beepwise.api.publishing import folder_for, publish
from beepwise.api.results import Results
from beepwise.api.workers import scheduler_for
from beepwise.diary.diary import Diary
from beepwise.events import Flag, Listener, OnEvent
from beepwise.execution.store import DiskStore, MemoryStore
from beepwise.model.external import validate_model
from beepwise.model.file import save_model
from beepwise.model.fitting import check_exportable, fit_model
from beepwise.model.model import Model
from beepwise.model.sharing import for_folds
from beepwise.output.files import new_file
from beepwise.plans.file import load_plan
from beepwise.plans.fitting import plan_for
from beepwise.plans.pipeline import Pipeline
from beepwise.plans.plan import Plan
from beepwise.problems import Fix, FolderError, ModelError, Wording
from beepwise.reporting.model_card import model_card
from beepwise.results.lock import claimed_once, refuse_other_result, refuse_used
from beepwise.results.rerun import stored_diary
from beepwise.results.settings import read_settings
from beepwise.results.summary import StudySummary
from beepwise.study.choice import NESTED_CHOICE
from beepwise.study.cross_validation import CrossValidator
from beepwise.study.study import Study


def export(
    results: Results | str | Path,
    *,
    out: str | Path | None = None,
    pipeline: str | None = None,
    include_training_rows: bool = False,
    jobs: int | None = None,
    quiet: bool = False,
    on_event: OnEvent | None = None,
    cancel: Flag | None = None,
) -> Model:
    """Fit one of a study's pipelines on everyone.

    Args:
        results: What `run` gave, or its folder.
        out: A new file for the model.
        pipeline: One of the leaderboard's. Default: the headline.
        include_training_rows: Allow a model that must hold participants' features, such as a radial SVM.
        jobs, quiet, on_event, cancel: As for `run`.

    Example:
        >>> bw.export(study, out="model.zip", quiet=True)
        <Model default: 2 items, fitted on 40 people>
    """
    results = results if isinstance(results, Results) else Results(results)
    if not isinstance(summary := results.record, StudySummary):
        text = f"{results.folder.root} was not written by `run()`, so it has no pipeline to export."
        raise FolderError("not-a-study", text)
    chosen = _pipeline_named(pipeline or summary.headline.pipeline, results.leaderboard["pipeline"].tolist())
    check_exportable(chosen, summary.outcome_kind, summary.plan, include_training_rows=include_training_rows)
    path = None if out is None else new_file(out)
    settings = read_settings(results.folder.settings)
    diary = stored_diary(results.folder, settings)
    study = Study.of(for_folds(diary), _plan_for(diary, chosen, summary.plan))
    has_these_folds = summary.plan.cutoff_rule == "training" and settings.would_repeat(study.as_read)
    store = MemoryStore(DiskStore(results.folder.pieces) if has_these_folds else None)
    with (
        listening(quiet, on_event, cancel) as listener,
        scheduler_for(study, store, listener, jobs) as scheduler,
    ):
        model = fit_model(
            CrossValidator(study, scheduler), diary, was_picked=chosen.name != summary.headline.pipeline
        )
    if path:
        save_model(model, model_card(model.description, Wording()), path)
    return model


def _plan_for(diary: Diary, chosen: Pipeline, original: Plan) -> Plan:
    kept = original.model_dump(
        include={"outer_folds", "inner_folds", "repeats", "seed", "ladder", "common_protocol"}
    )
    plan = plan_for(diary, load_plan(kept, headline=chosen.name, rankings="none"))
    # These were fitted to the kind when the study ran. Its saved folds hold only if they stay as they are.
    used = (chosen.selector, chosen.model, "ridge")
    return plan.changed(settings={name: each for name, each in original.settings.items() if name in used})


def _pipeline_named(name: str, leaderboard: list[str]) -> Pipeline:
    names = [each for each in leaderboard if each != NESTED_CHOICE]
    if name in names or ("/" in name and Pipeline.parse(name).name in names):
        return Pipeline.parse(name)
    text = (
        "The headline is a choice among pipelines."
        if name == NESTED_CHOICE
        else f'This study has no "{name}".'
    )
    raise ModelError("unknown-name", text, Fix("pipeline", choices=tuple(names[:12])), value=name)


def validate(
    model: Model | str | Path,
    diary: Any,
    *,
    out: str | Path | None = None,
    prevalence: float | None = None,
    ids_coincide: bool = False,
    on_event: OnEvent | None = None,
    cancel: Flag | None = None,
    **columns: Any,
) -> Results:
    """Test a frozen model, with its cut-off or its prediction intervals, on another labelled study, and write a report.

    Args:
        model, diary, on_event, cancel, **columns: As for `predict`.
        out: A new folder. Default: a private temporary one.
        prevalence: For two groups, the share of cases where the model would be used, for PPV and net benefit.
        ids_coincide: These are other people, although their ids are those of the training people.

    Example:
        >>> bw.validate(model, new_people).headline["auc_low"] > 0.5
        True
    """
    model, listener = loaded_model(model, prevalence), Listener(on_event, cancel)
    refuse_used(folder := folder_for(out))
    diary = read_for(model, diary, columns, listener, needs_outcome=True)
    with listener.stage("Scoring"):
        validation = validate_model(model, diary, prevalence, ids_coincide=ids_coincide)
    with claimed_once(folder):
        validation.write(folder.draft)
        refuse_other_result(folder)
        return publish(folder, listener)
