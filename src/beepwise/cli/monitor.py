"""The command that watches each person's own routine."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import beepwise as bw
from beepwise.cli.app import app, call
from beepwise.cli.options import NAMES, NUMBER, UNNAMED, ColumnOptions, File, N, OutFolder
from beepwise.cli.wording import FLAGS


@app.command(sort_key=11)
def monitor(
    diary: File,
    /,
    *,
    out: Annotated[OutFolder, Parameter(help="A private folder. One that monitor wrote before is replaced.")],
    baseline_days: Annotated[int, N] = 28,
    smoothing: Annotated[float, NUMBER] = 0.1,
    limit: Annotated[float | None, NUMBER] = None,
    false_alarm_rate: Annotated[float | None, NUMBER] = None,
    window: Annotated[int | None, N] = None,
    sensors: Annotated[str | None, NAMES] = None,
    budget: Annotated[float | None, NUMBER] = None,
    burst_days: Annotated[int | None, N] = None,
    rest_days: Annotated[int | None, N] = None,
    model: Annotated[Path | None, Parameter(metavar="FILE")] = None,
    shifts: Annotated[str | None, Parameter(metavar="COL")] = None,
    columns: ColumnOptions = UNNAMED,
) -> None:
    """Watch each person's own routine, and ask only when it shifts. Needs no outcome.

    Args:
        diary: The diary or daily sensor file. Name the signals to chart with --items.
        baseline_days: Each person's first calendar days, which set their routine.
        smoothing: The weight of the newest day in the EWMA.
        limit: Use the textbook chart, with limits at this many SDs. Default: limits for --false-alarm-rate.
        false_alarm_rate: False alarms a day over all of a person's signals. Default: 0.01.
        window: Days for the items' rolling autocorrelation and variance. Default: 28, but none for a daily file
            without --sensors.
        sensors: Passive signals, as A,B,C, that open bursts in which the --items are asked.
        budget: The share of a steady person's days that bursts may take. Default: 0.1.
        burst_days: The length of a burst. Default: 3, or the days that --model was trained on.
        rest_days: Days without an alarm after a burst. Default: 5.
        model: A file from export, to judge the bursts. Default: the person's own baseline.
        shifts: A column that is 1 during known shifts; compares the trigger with other ways of asking.
    """
    monitoring = call(bw.monitor, locals())
    from beepwise.reporting.monitoring import monitoring_text

    print(f"{monitoring_text(monitoring, FLAGS)}\n\nReport (confidential): {out / 'report.html'}")
