"""The command that looks for a shorter diary."""

from typing import Annotated

import beepwise as bw
from beepwise.cli.app import app, call, show
from beepwise.cli.options import NAMES, NUMBER, UNNAMED, ColumnOptions, File, Jobs, N, OutFolder, Quiet


@app.command(sort_key=10)
def shorten(
    diary: File,
    /,
    *,
    out: OutFolder,
    loss: Annotated[float, NUMBER] = 0.02,
    without: Annotated[str | None, NAMES] = None,
    repeats: Annotated[int | None, N] = None,
    seed: Annotated[int | None, N] = None,
    jobs: Jobs = None,
    quiet: Quiet = False,
    columns: ColumnOptions = UNNAMED,
) -> None:
    """Find the fewest items, beeps and days that still predict the outcome.

    Args:
        diary: The diary.
        loss: How much AUC, or R² for a score, the shorter diary may lose.
        without: Also test the diary without these items, as A,B. Default: suspicious, if that is an item.
        repeats: How often to repeat the cross-validation. Default: 3.
        seed: The same seed gives the same results. Default: 0.
    """
    show(call(bw.shorten, locals()))
