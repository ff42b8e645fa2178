"""The command that watches each person's own routine."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import beepwise as bw
from beepwise.cli.app import UNNAMED, ColumnOptions, app
from beepwise.cli.wording import FLAGS


@app.command(sort_key=11)
def monitor(
    file: Path,
    /,
    *,
    out: Annotated[Path, Parameter(help="A private folder. One that monitor wrote before is replaced.")],
    baseline_days: int = 28,
    smoothing: float = 0.1,
    limit: float | None = None,
    false_alarm_rate: float | None = None,
    window: int | None = None,
    sensors: str | None = None,
    budget: float | None = None,
    burst_days: int | None = None,
    rest_days: int | None = None,
    model: Path | None = None,
    shifts: str | None = None,
    columns: ColumnOptions = UNNAMED,
) -> None:
    """Watch each person's own routine, and ask only when it shifts. Needs no outcome.

    Args:
        file: The diary or daily sensor file. Name the signals to chart with --items.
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
    from beepwise.reporting.monitoring import monitoring_text

    monitoring = bw.monitor(
        file,
        out=out,
        baseline_days=baseline_days,
        smoothing=smoothing,
        limit=limit,
        false_alarm_rate=false_alarm_rate,
        window=window,
        sensors=sensors,
        budget=budget,
        burst_days=burst_days,
        rest_days=rest_days,
        model=model,
        shifts=shifts,
        **vars(columns),
    )
    print(f"{monitoring_text(monitoring, FLAGS)}\n\nReport (confidential): {out / 'report.html'}")
