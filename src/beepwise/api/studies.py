"""The verbs that run a study and report on it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from beepwise.api.diaries import as_diary, read, simulate
from beepwise.api.publishing import opened, publish
from beepwise.api.terminal import shown_progress
from beepwise.api.workers import executor_for
from beepwise.diary.trimming import first_days
from beepwise.errors import PlanError
from beepwise.files import intact, user_path, write_json, write_text
from beepwise.measures.covariates import refuse_identifiers
from beepwise.study.claim import claimed
from beepwise.study.disclosure import without_rare_names
from beepwise.study.folder import Folder
from beepwise.study.originals import under_the_rule
from beepwise.study.plan import Plan
from beepwise.study.plan_file import PlanSource, is_toml, load_plan, plan_text
from beepwise.study.results import RESTORE, Results
from beepwise.study.runner import run_study
from beepwise.study.stored import compare_with_original, diary_again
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
    quiet: bool = False,
    **columns: Any,
) -> Results:
    """Cross-validate a plan's pipelines on a diary, and write the results folder with its report.

    `diary` may also be a results folder's study.toml, to repeat that study. `scheduler` is a Dask address
    or `Client`. A run that was cut short carries on when it is called again.
    """
    with shown_progress(quiet) as progress:
        sources = [diary, columns.get("people_file")]
        if is_toml(diary):
            if plan is not None:
                raise PlanError("study.toml holds its own plan, so leave out --plan.")
            plan, diary, sources = diary, diary_again(user_path(diary), progress), []
        chosen = load_plan(
            plan or "standard",
            repeats=repeats,
            seed=seed,
            nested_choice=nested_choice or None,
            permutations=permutations,
            prevalence=prevalence,
            classifiers=classifiers and dict(classifiers),
        )
        study = study_of(diary, chosen, columns)
        # Checked after the reading, so that a first call with no options at all gets help with its columns.
        if out is None:
            raise PlanError("Name a folder for the results, such as --out results.")
        if is_toml(plan):
            compare_with_original(user_path(str(plan)), study, progress)
        folder = Folder(user_path(out))
        with executor_for(study, jobs, scheduler, progress) as executor, claimed(folder, study, sources):
            run_study(study, folder, executor, progress)
            return publish(folder)


def study_of(source: Any, plan: Plan, columns: dict[str, Any]) -> Study:
    diary = as_diary(source, columns, needs_outcome=True)
    refuse_identifiers(diary)
    diary = without_rare_names(first_days(diary, diary.days or plan.days))
    return Study(diary, plan.for_diary(diary))


def plan(name: str = "standard") -> str:
    """A built-in plan as TOML text, to save and edit."""
    return plan_text(name)


def report(folder: str | Path) -> Results:
    """Build the report, figures and tables again from a results folder."""
    place = opened(folder).folder
    with place.drafts.held(), intact(f"summary.json or leaderboard.csv in {place.root}", RESTORE):
        results = Results(place.root)  # Again, now that no run can change it.
        results.leaderboard  # noqa: B018 (a damaged one is named here, not in the draft)
        write_text(place.draft.leaderboard, place.leaderboard.read_text(encoding="utf-8"))
        write_json(place.draft.summary, under_the_rule(results))
        return publish(place)


def demo(*, out: str | Path = "beepwise-demo", jobs: int | None = None, quiet: bool = False) -> Results:
    """Run a study on a simulated diary of 472 people."""
    with shown_progress(quiet) as progress:
        progress.say("Simulating the diaries of 472 people, then running the standard plan on them.")
    return run(read(simulate(), covariates=["age", "sex"]), out=out, jobs=jobs, quiet=quiet)
