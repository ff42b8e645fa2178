"""The verbs that run a study and report on it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from beepwise.api.diaries import as_diary, read, simulate
from beepwise.api.terminal import shown_progress
from beepwise.api.workers import executor_for
from beepwise.diary.diary import Diary
from beepwise.diary.small_groups import without_rare_names
from beepwise.diary.storage import fingerprint
from beepwise.diary.trimming import first_days
from beepwise.errors import PlanError
from beepwise.reporting.report import write_report
from beepwise.reporting.shortening import write_shortening_report
from beepwise.study.claim import claimed
from beepwise.study.folder import Folder
from beepwise.study.plan import Plan
from beepwise.study.plan_file import PlanSource, load_plan, plan_text, read_toml
from beepwise.study.progress import Progress
from beepwise.study.results import Results
from beepwise.study.runner import run_study
from beepwise.study.settings import read_settings
from beepwise.study.stored import changed_sources, note_sources, stored_diary
from beepwise.study.study import Study
from beepwise.study.versions import other_versions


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
        if _is_toml(diary):
            if plan is not None:
                raise PlanError("study.toml holds its own plan, so leave out --plan.")
            plan, diary, sources = diary, _diary_again(Path(diary), progress), []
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
        if _is_toml(plan):
            _compare_with_original(Path(str(plan)), study, progress)
        folder = Folder(Path(out))
        with executor_for(study, jobs, scheduler, progress) as executor, claimed(folder, study):
            note_sources(folder, sources)
            run_study(study, folder, executor, progress)
            return report(out)


def study_of(source: Any, plan: Plan, columns: dict[str, Any]) -> Study:
    diary = as_diary(source, columns, needs_outcome=True)
    diary = without_rare_names(first_days(diary, diary.days or plan.days))
    return Study(diary, plan.for_diary(diary))


def _is_toml(source: Any) -> bool:
    return isinstance(source, str | Path) and Path(source).suffix.lower() == ".toml"


def _diary_again(path: Path, progress: Progress) -> Diary:
    folder = Folder(path.parent)
    diary = stored_diary(folder, read_settings(path))
    for name in changed_sources(folder):
        progress.warn(
            f"{name} has changed since this study was run. The study is repeated on the data as they were."
        )
    return diary


def _compare_with_original(path: Path, study: Study, progress: Progress) -> None:
    """Where the plan is an earlier study's, say what keeps this run from being an exact repeat."""
    if "versions" not in read_toml(path):
        return
    original = read_settings(path)
    if original["data"].get("sha256") != fingerprint(study.diary):
        progress.warn(
            "The data have changed, or how they are read: the hash is not the one in that study.toml."
        )
    if found := other_versions(original["versions"]):
        progress.warn(f"That study ran with other versions ({'; '.join(found)}), so results may differ.")


def plan(name: str = "standard") -> str:
    """A built-in plan as TOML text, to save and edit."""
    return plan_text(name)


def report(folder: str | Path) -> Results:
    """Build the report, figures and tables again from a results folder."""
    results = Results(folder)
    (write_shortening_report if results.summary["kind"] == "shortening" else write_report)(results)
    return results


def demo(*, out: str | Path = "beepwise-demo", jobs: int | None = None, quiet: bool = False) -> Results:
    """Run a study on a simulated diary of 472 people."""
    with shown_progress(quiet) as progress:
        progress.say("Simulating the diaries of 472 people, then running the standard plan on them.")
    return run(read(simulate(), covariates=["age", "sex"]), out=out, jobs=jobs, quiet=quiet)
