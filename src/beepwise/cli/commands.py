"""The commands. Each passes its options to the Python function of the same name."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

import beepwise as bw
from beepwise.diary.columns import Columns

app = App(
    name="beepwise",
    help="How well do experience-sampling diaries separate cases from controls? Start with: beepwise demo",
    help_format="plaintext",
    default_parameter=Parameter(negative=()),
    result_action="return_none",
    suppress_keyboard_interrupt=False,
)
ColumnOptions = Annotated[
    Columns, Parameter(name="*", group="Columns", allow_leading_hyphen=True, metavar="")
]
Out = Annotated[Path, Parameter(help="Where to write. Nothing of yours is overwritten.")]
Jobs = Annotated[int | None, Parameter(help="How many cores to use. Default: all that are allowed.")]
Quiet = Annotated[bool, Parameter(help="Show no progress.")]
UNNAMED = Columns()


@app.command(sort_key=0)
def demo(*, out: Out = Path("beepwise-demo"), jobs: Jobs = None, quiet: Quiet = False) -> None:
    """Run a study on a simulated diary and write its report."""
    _show(bw.demo(out=out, jobs=jobs, quiet=quiet))


@app.command(sort_key=1)
def simulate(
    file: Path,
    /,
    *,
    people: int = 472,
    days: int = 6,
    beeps: int = 10,
    sites: int = 1,
    effect: float = 1.0,
    signal: Literal["both", "level", "dynamics"] = "both",
    seed: int = 0,
) -> None:
    """Write a simulated diary.

    Args:
        file: The CSV file to write.
        people: How many people.
        days: Days in each diary.
        beeps: Beeps a day.
        sites: How many sites.
        effect: The size of the group difference; 0 is none and 1 is moderate.
        signal: Whether the groups differ in their ratings, in the order of them, or in both.
        seed: The same seed gives the same diary.
    """
    bw.simulate(
        file, people=people, days=days, beeps=beeps, sites=sites, effect=effect, signal=signal, seed=seed
    )
    print(f"Wrote a simulated diary of {people} people to {file}")


@app.command(sort_key=2)
def check(file: Path, /, *, columns: ColumnOptions = UNNAMED) -> None:
    """Show how a diary is read, and what in it could mislead. Needs no outcome.

    Args:
        file: The diary. Give it alone to get a likely command.
    """
    print(bw.check(file, **vars(columns)))


@app.command(sort_key=3)
def aggregate(
    file: Path, /, *, out: Out, series: str | None = None, rule: str = "v2", columns: ColumnOptions = UNNAMED
) -> None:
    """Write one row of features for each person.

    Args:
        file: The diary.
        series: base, velo, acc or accabs. Default: acc for v1 and v2, otherwise base.
        rule: v1 or v2; or any of mean,sd,relsd,mssd,pac,inertia,floor,differentiation; or usual for all of those.
    """
    table = bw.aggregate(file, series=series, rule=rule, out=out, **vars(columns))
    print(f"Wrote {table.shape[1] - 1} features of {len(table)} people to {out}")


@app.command(sort_key=4)
def run(
    file: Path,
    /,
    *,
    out: Annotated[Path | None, Parameter(help="The results folder. Required.")] = None,
    plan: str | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    nested_choice: bool = False,
    permutations: int | None = None,
    prevalence: float | None = None,
    jobs: Jobs = None,
    scheduler: str | None = None,
    quiet: Quiet = False,
    columns: ColumnOptions = UNNAMED,
) -> None:
    """Cross-validate classifiers on a diary and write a report.

    Args:
        file: The diary, or a results folder's study.toml to repeat that study.
        scheduler: The address of a Dask scheduler. The participants' data travel to its workers.
        plan: standard (the default), paper-best, paper-top3, paper, or your own PLAN.toml.
        repeats: How often to repeat the cross-validation. Default: the plan's.
        seed: The same seed gives the same results. Default: the plan's, which is 0 unless set.
        nested_choice: Report the score of picking the best pipeline inside each training fold.
        permutations: Test the result against this many reruns on shuffled labels.
        prevalence: The share of cases where the classifier would be used, such as 0.03, for PPV and net benefit.
    """
    _show(
        bw.run(
            file,
            out=out,
            plan=plan,
            repeats=repeats,
            seed=seed,
            nested_choice=nested_choice,
            permutations=permutations,
            prevalence=prevalence,
            jobs=jobs,
            scheduler=scheduler,
            quiet=quiet,
            **vars(columns),
        )
    )


@app.command(sort_key=5)
def report(folder: Path, /) -> None:
    """Build the report, figures and tables again.

    Args:
        folder: A results folder.
    """
    _show(bw.report(folder))


@app.command(sort_key=6)
def plan(name: str = "standard", /) -> None:
    """Print a built-in plan, to save and edit.

    Args:
        name: standard, paper-best, paper-top3 or paper.
    """
    print(bw.plan(name), end="")


def _show(results: "bw.Results") -> None:
    from beepwise.reporting.terminal import summary_text

    print(f"{summary_text(results.summary)}\n\nReport: {results.folder.report}")
