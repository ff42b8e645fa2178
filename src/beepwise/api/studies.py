"""The verbs that run a study and report on it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from beepwise.api.diaries import as_diary, read, simulate
from beepwise.api.terminal import shown_progress
from beepwise.diary.trimming import first_days
from beepwise.errors import PlanError
from beepwise.reporting.report import write_report
from beepwise.study.executor import usable_jobs
from beepwise.study.folder import Folder
from beepwise.study.plan_file import PlanSource, load_plan, plan_text
from beepwise.study.results import Results
from beepwise.study.runner import run_study
from beepwise.study.study import Study


def run(
    diary: Any,
    *,
    out: str | Path | None = None,
    plan: PlanSource = "standard",
    repeats: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    nested_choice: bool = False,
    permutations: int | None = None,
    prevalence: float | None = None,
    classifiers: Mapping[str, Any] | None = None,
    quiet: bool = False,
    **columns: Any,
) -> Results:
    """Cross-validate a plan's pipelines on a diary, and write the results folder with its report."""
    chosen = load_plan(
        plan,
        repeats=repeats,
        seed=seed,
        nested_choice=nested_choice or None,
        permutations=permutations,
        prevalence=prevalence,
        classifiers=classifiers and dict(classifiers),
    )
    jobs = usable_jobs(jobs)
    diary = as_diary(diary, columns, needs_outcome=True)
    diary = first_days(diary, diary.days or chosen.days)
    # Checked after the reading, so that a first call with no options at all gets help with its columns.
    if out is None:
        raise PlanError("Name a folder for the results, such as --out results.")
    study = Study(diary, chosen.for_diary(diary))
    with shown_progress(quiet) as progress:
        run_study(study, Folder(Path(out)), jobs, progress)
    return report(out)


def plan(name: str = "standard") -> str:
    """A built-in plan as TOML text, to save and edit."""
    return plan_text(name)


def report(folder: str | Path) -> Results:
    """Build the report, figures and tables again from a results folder."""
    results = Results(folder)
    write_report(results)
    return results


def demo(*, out: str | Path = "beepwise-demo", jobs: int | None = None, quiet: bool = False) -> Results:
    """Run a study on a simulated diary of 472 people."""
    return run(read(simulate(), covariates=["age", "sex"]), out=out, jobs=jobs, quiet=quiet)
