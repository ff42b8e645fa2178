"""The commands that run a study and report on it."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import beepwise as bw
from beepwise.cli.app import app, call, show
from beepwise.cli.options import NAME, NUMBER, UNNAMED, ColumnOptions, File, Folder, Jobs, N, OutFolder, Quiet
from beepwise.problems import Fix, PlanError


@app.command(sort_key=0)
def demo(*, out: OutFolder = Path("beepwise-demo"), jobs: Jobs = None, quiet: Quiet = False) -> None:
    """Run a study on a simulated diary and write its report."""
    show(call(bw.demo, locals()))


@app.command(sort_key=4)
def run(
    diary: File,
    /,
    *,
    out: Annotated[Path | None, Parameter(metavar="DIR", help="The results folder. Required.")] = None,
    plan: Annotated[str | None, NAME] = None,
    repeats: Annotated[int | None, N] = None,
    seed: Annotated[int | None, N] = None,
    nested_choice: bool = False,
    permutations: Annotated[int | None, N] = None,
    prevalence: Annotated[float | None, NUMBER] = None,
    jobs: Jobs = None,
    scheduler: Annotated[str | None, Parameter(metavar="ADDRESS")] = None,
    quiet: Quiet = False,
    columns: ColumnOptions = UNNAMED,
) -> None:
    """Find how well a diary tells groups apart or predicts a score, and write a report.

    Args:
        diary: The diary, or a results folder's study.toml to repeat that study.
        scheduler: The address of a Dask scheduler. The participants' data travel to its workers.
        plan: standard (the default), paper-best, paper-top3, paper, or your own PLAN.toml.
        repeats: How often to repeat the cross-validation. Default: the plan's.
        seed: The same seed gives the same results. Default: the plan's, which is 0 unless set.
        nested_choice: Report the score of picking the best pipeline inside each training fold.
        permutations: Test the result against this many reruns on shuffled labels.
        prevalence: The share of cases where the classifier would be used, such as 0.03, for PPV and net benefit.
    """
    if out is None:
        if diary.suffix.lower() != ".toml":
            from beepwise.reading.as_diary import as_diary

            # A first call with no options gets help with its columns.
            as_diary(diary, vars(columns), needs_outcome=True)
        raise PlanError("missing-option", "The results need a folder.", Fix("out", example="results"))
    show(call(bw.run, locals()))


@app.command(sort_key=5)
def report(folder: Folder, /) -> None:
    """Build the report, figures and tables again."""
    show(call(bw.report, locals()))


@app.command(sort_key=6)
def plan(name: str = "standard", /) -> None:
    """Print a built-in plan, to save and edit.

    Args:
        name: standard, paper-best, paper-top3 or paper.
    """
    print(bw.plan(name), end="")
