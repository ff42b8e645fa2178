"""The verbs that run a study and report on it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from beepwise.api.progress import listening
from beepwise.api.publishing import folder_for, publish
from beepwise.api.read import read
from beepwise.api.results import Results
from beepwise.api.simulate import simulate
from beepwise.api.workers import scheduler_for
from beepwise.diary.trimming import first_days
from beepwise.events import Flag, Listener, Notice, OnEvent
from beepwise.execution.store import DiskStore
from beepwise.measures.covariates import refuse_identifiers
from beepwise.output.files import user_path, write_json, write_text
from beepwise.plans.file import PlanSource, is_toml, load_plan, plan_text
from beepwise.plans.fitting import plan_for
from beepwise.plans.plan import Plan
from beepwise.problems import Fix, PlanError
from beepwise.reading.as_diary import as_diary
from beepwise.results.disclosure.values import without_rare_names
from beepwise.results.lock import claimed
from beepwise.results.originals import under_the_rule
from beepwise.results.rerun import compare_with_original, diary_again
from beepwise.study.runner import run_study
from beepwise.study.study import Study


def run(
    diary: Any,
    *,
    out: str | Path | None = None,
    plan: PlanSource | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    nested_choice: bool = False,
    permutations: int | None = None,
    prevalence: float | None = None,
    classifiers: Mapping[str, Any] | None = None,
    regressors: Mapping[str, Any] | None = None,
    quiet: bool = False,
    on_event: OnEvent | None = None,
    cancel: Flag | None = None,
    **columns: Any,
) -> Results:
    """Cross-validate a plan's pipelines on a diary, and write the results folder with its report.

    A run that was cut short carries on when it is called again.

    Args:
        diary: A file, a table or a `Diary`; or a results folder's study.toml, to repeat that study.
        out: The results folder. Default: a private temporary one, which goes when Python ends.
        plan: "standard" (the default), "paper-best", "paper-top3", "paper", a TOML file, or its keys in a dict.
        repeats: How often to repeat the cross-validation. Default: the plan's.
        seed: The same seed gives the same results. Default: the plan's.
        jobs: How many cores to use. Default: all that are allowed.
        scheduler: A Dask address or `Client`. The participants' data travel to its workers.
        nested_choice: Report the score of picking the best pipeline inside each training fold.
        permutations: Test the result against this many reruns on shuffled labels.
        prevalence: The share of cases where the classifier would be used, for PPV and net benefit.
        classifiers: Your own scikit-learn classifiers, by the names that pipelines give them.
        regressors: The same for a score.
        quiet: Show no progress.
        on_event: Gets each of `beepwise.events`, in place of the progress on screen.
        cancel: A `threading.Event`. Once it is set, the function stops with `Cancelled`.
        **columns: As for `read`.

    Example:
        >>> results = bw.run(diary, plan="paper-best", repeats=1, quiet=True)
        >>> results.headline["auc"] > 0.8
        True
    """
    with listening(quiet, on_event, cancel) as listener:
        sources = [diary, columns.get("people_file")]
        if is_toml(diary):
            if plan is not None:
                raise PlanError(
                    "conflicting-options", "study.toml holds its own plan.", Fix("plan", remove=True)
                )
            plan, diary, sources = diary, diary_again(user_path(diary), listener), []
        chosen = load_plan(
            plan or "standard",
            repeats=repeats,
            seed=seed,
            nested_choice=nested_choice or None,
            permutations=permutations,
            prevalence=prevalence,
            classifiers={**(classifiers or {}), **(regressors or {})} or None,
        )
        study = study_of(diary, chosen, columns, listener)
        if is_toml(plan):
            compare_with_original(user_path(str(plan)), study.as_read, listener)
        folder = folder_for(out)
        with (
            scheduler_for(study, DiskStore(folder.pieces), listener, jobs, scheduler) as workers,
            claimed(folder, study.as_read, study.plan, sources),
        ):
            run_study(study, workers, folder.draft)
            return publish(folder, listener)


def study_of(source: Any, plan: Plan, columns: Mapping[str, Any], listener: Listener) -> Study:
    with listener.stage("Reading"):
        diary = as_diary(source, dict(columns), needs_outcome=True)
    refuse_identifiers(diary)
    diary = without_rare_names(first_days(diary, diary.days or plan.days))
    return Study.of(diary, plan_for(diary, plan))


def plan(name: str = "standard") -> str:
    """A built-in plan as TOML text, to save and edit.

    Args:
        name: "standard", "paper-best", "paper-top3" or "paper".

    Example:
        >>> "repeats = 100" in bw.plan("paper")
        True
    """
    return plan_text(name)


def report(folder: str | Path, *, on_event: OnEvent | None = None, cancel: Flag | None = None) -> Results:
    """Build the report, figures and tables of a results folder again.

    Args:
        folder: One that `run`, `validate` or `shorten` wrote.
        on_event, cancel: As for `run`.

    Example:
        >>> bw.report(study.folder.root).folder.report.name
        'report.html'
    """
    place = Results(folder).folder
    with place.drafts.held():
        summary = place.read_summary()  # Again, now that no run can change it.
        place.read_leaderboard(summary)  # So that a damaged one is named here, and not in the draft.
        write_text(place.draft.leaderboard, place.leaderboard.read_text(encoding="utf-8"))
        write_json(place.draft.summary, under_the_rule(place, summary).as_data())
        return publish(place, Listener(on_event, cancel))


def demo(
    *,
    out: str | Path = "beepwise-demo",
    jobs: int | None = None,
    quiet: bool = False,
    on_event: OnEvent | None = None,
    cancel: Flag | None = None,
) -> Results:
    """Run the standard plan on a simulated diary of 472 people.

    Args:
        out: The results folder.
        jobs, quiet, on_event, cancel: As for `run`.

    Example:
        >>> bw.demo(quiet=True).summary["simulated"]
        True
    """
    with listening(quiet, on_event, cancel) as listener:
        listener.tell(Notice("Simulating the diaries of 472 people, then running the standard plan on them."))
        diary = read(simulate(), covariates=["age", "sex"])
        return run(diary, out=out, jobs=jobs, quiet=quiet, on_event=listener.on_event, cancel=cancel)
