"""The command that looks for a shorter diary."""

from pathlib import Path

import beepwise as bw
from beepwise.cli.app import UNNAMED, ColumnOptions, Jobs, Out, Quiet, app, show


@app.command(sort_key=10)
def shorten(
    file: Path,
    /,
    *,
    out: Out,
    loss: float = 0.02,
    without: str | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    jobs: Jobs = None,
    quiet: Quiet = False,
    columns: ColumnOptions = UNNAMED,
) -> None:
    """Find the fewest items, beeps and days that still tell the groups apart.

    Args:
        file: The diary.
        loss: How much AUC the shorter diary may lose.
        without: Also test the diary without these items, as A,B. Default: suspicious, if that is an item.
        repeats: How often to repeat the cross-validation. Default: 3.
        seed: The same seed gives the same results. Default: 0.
    """
    results = bw.shorten(
        file,
        out=out,
        loss=loss,
        without=without,
        repeats=repeats,
        seed=seed,
        jobs=jobs,
        quiet=quiet,
        **vars(columns),
    )
    show(results)
