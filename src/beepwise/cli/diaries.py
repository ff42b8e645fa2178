"""The commands on diaries. Each passes its options to the Python function of the same name."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import beepwise as bw
from beepwise.cli.app import app, call
from beepwise.cli.options import NAME, NUMBER, UNNAMED, ColumnOptions, File, N, OutFile
from beepwise.cli.wording import FLAGS
from beepwise.diary.kinds import OutcomeKind
from beepwise.diary.limits import LIMITS
from beepwise.words import counted

ROWS_PER_GB = 2_000_000


@app.command(sort_key=1)
def simulate(
    file: Path,
    /,
    *,
    people: Annotated[int, N] = 472,
    days: Annotated[int | None, N] = None,
    beeps: Annotated[int, N] = 10,
    sites: Annotated[int, N] = 1,
    kind: Annotated[OutcomeKind, NAME] = "two-groups",
    effect: Annotated[float, NUMBER] = 1.0,
    signal: Annotated[Literal["both", "level", "dynamics"], NAME] = "both",
    seed: Annotated[int, N] = 0,
    sensors: bool = False,
) -> None:
    """Write a simulated diary.

    Args:
        file: The file to write: .csv, .tsv, .xlsx, .sav, .dta, .rds or .parquet.
        people: How many people.
        days: Days in each diary. Default: 6, or 120 with --sensors.
        beeps: Beeps a day.
        sites: How many sites.
        kind: The outcome: patients and controls, a score with its baseline, or controls, relatives and patients.
        effect: The size of the group difference, or of the relation with the score; 0 is none and 1 is moderate.
        signal: Whether the groups differ in their ratings, in the order of them, or in both.
        seed: The same seed gives the same diary.
        sensors: Write daily sensor data for monitor instead, with planted shifts of 1.5 SD times --effect.
    """
    _announce_memory(people * (days or 120) if sensors else people * (days or 6) * beeps)
    call(bw.simulate, locals())
    print(f"Wrote a simulated diary of {counted(people, 'person', 'people')} to {file}")


def _announce_memory(rows: int) -> None:
    if ROWS_PER_GB < rows <= LIMITS["rows"]:
        print(f"Simulating {rows:,} rows, in about {rows / ROWS_PER_GB:.0f} GB of memory.", file=sys.stderr)


@app.command(sort_key=2)
def check(diary: File, /, *, columns: ColumnOptions = UNNAMED) -> None:
    """Show how a diary is read, and what in it could mislead. Needs no outcome.

    Args:
        diary: The diary. Give it alone to get a likely command.
    """
    print(call(bw.check, locals()).text(FLAGS))


@app.command(sort_key=3)
def aggregate(
    diary: File,
    /,
    *,
    out: OutFile,
    series: Annotated[str | None, NAME] = None,
    rule: Annotated[str, NAME] = "v2",
    with_outcome: bool = False,
    columns: ColumnOptions = UNNAMED,
) -> None:
    """Write one row of features for each person, as .csv, .tsv, .xlsx, .sav, .dta, .rds or .parquet.

    Args:
        diary: The diary.
        series: base, velo, acc or accabs. Default: acc for v1 and v2, otherwise base.
        rule: v1 or v2; or any of mean,sd,relsd,mssd,pac,inertia,floor,differentiation; or usual for all of those.
        with_outcome: Add is_case (1 or 0), score or group, and the site and family where those are named.
    """
    table = call(bw.aggregate, locals())
    outcome = ["score"] if with_outcome else []
    features = counted(len(table.select_dtypes(float).columns.difference(outcome)), "feature")
    print(f"Wrote {features} of {counted(len(table), 'person', 'people')} to {out}")
    if not with_outcome and (columns.outcome or columns.case or columns.kind or columns.groups):
        print("The outcome is not in it. For that, add --with-outcome.")
