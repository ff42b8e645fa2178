"""The verb that watches each person's own routine."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from beepwise.diary.diary import Diary
from beepwise.events import Flag, Listener, OnEvent
from beepwise.model.file import load_model
from beepwise.model.model import Model
from beepwise.model.reading import file_names
from beepwise.monitoring.daily import daily_means
from beepwise.monitoring.folder import check_folder, write_folder
from beepwise.monitoring.judge import ModelJudge
from beepwise.monitoring.result import Monitoring, monitor_days
from beepwise.monitoring.settings import Settings
from beepwise.output.files import user_path
from beepwise.problems import Fix, Place, PlanError, unknown_name
from beepwise.reading.as_diary import as_diary
from beepwise.reading.columns import Columns
from beepwise.reading.options import as_list

FALSE_ALARM_RATE, WINDOW, BUDGET, BURST_DAYS, REST_DAYS = 0.01, 28, 0.1, 3, 5
# People are watched whether or not they have a diagnosis, and a sensor's day has no beep.
READING: dict[str, Any] = {"outcome": None, "keeps_whole_days": True}


def monitor(
    diary: Any,
    *,
    out: str | Path | None = None,
    baseline_days: int = 28,
    smoothing: float = 0.1,
    limit: float | None = None,
    false_alarm_rate: float | None = None,
    window: int | None = None,
    sensors: str | Sequence[str] | None = None,
    budget: float | None = None,
    burst_days: int | None = None,
    rest_days: int | None = None,
    model: Model | str | Path | None = None,
    shifts: str | None = None,
    on_event: OnEvent | None = None,
    cancel: Flag | None = None,
    **columns: Any,
) -> Monitoring:
    """Chart each person's signals against their own baseline. Needs no outcome.

    Args:
        diary: A file, a table or a `Diary`, whose `items` are the signals to chart.
        out: A private folder for the tables and a report. One that `monitor` wrote before is replaced.
        baseline_days: Each person's first calendar days, which set their routine.
        smoothing: The weight of the newest day in the EWMA.
        limit: Use the textbook chart, with limits at this many SDs.
        false_alarm_rate: False alarms a day over all of a person's signals. Default: 0.01.
        window: Days for rolling autocorrelation and variance. Default: 28; none for a daily file without `sensors`.
        sensors: Passive signals that open bursts in which the `items` are asked.
        budget: The share of a steady person's days that bursts may take. Default: 0.1.
        burst_days: The length of a burst. Default: 3, or the days that `model` was trained on.
        rest_days: Days without an alarm after a burst. Default: 5.
        model: What `export` gave, or its file, to judge the bursts. Default: the person's own baseline.
        shifts: A column that is 1 during known shifts; compares the trigger with other ways of asking.
        on_event, cancel, **columns: As for `read`.

    Example:
        >>> list(bw.monitor(bw.simulate(people=5, sensors=True), items="sleep,steps").tables)
        ['days', 'signals']
    """
    passive, listener = as_list(sensors), Listener(on_event, cancel)
    of_trigger = {
        "budget": budget,
        "burst_days": burst_days,
        "rest_days": rest_days,
        "model": model,
        "shifts": shifts,
    }
    for option, value in of_trigger.items():
        if value is not None and not passive:
            fixes = Fix("sensors", when="To name its signals"), Fix(option, remove=True, when="Otherwise")
            raise PlanError("conflicting-options", f"`{option}` concerns the trigger.", *fixes)
    if limit is not None and false_alarm_rate is not None:
        fixes = (
            Fix("limit", remove=True, when="For that rate"),
            Fix("false_alarm_rate", remove=True, when="Otherwise"),
        )
        raise PlanError("conflicting-options", "`limit` and `false_alarm_rate` both set the limits.", *fixes)
    if model is not None and not isinstance(model, Model):
        model = load_model(model)
    if burst_days is None:
        burst_days = round(model.description.schedule.usual_days) if model else BURST_DAYS
    settings = Settings(
        baseline_days=baseline_days,
        smoothing=smoothing,
        limit=limit,
        false_alarm_rate=FALSE_ALARM_RATE if false_alarm_rate is None else false_alarm_rate,
        window=window,
        budget=BUDGET if budget is None else budget,
        burst_days=burst_days,
        rest_days=REST_DAYS if rest_days is None else rest_days,
    )
    if passive:
        settings.check_trigger()
    if out is not None:
        check_folder(user_path(out), diary)

    judge = None
    if model:
        names = {option: columns.pop(option, None) for option in ("items", "covariates")}
        judge = ModelJudge(model, names)
        if not isinstance(diary, Diary):
            for option, given in names.items():
                columns[option] = file_names(option, list(getattr(model.description, option)), given)
    with listener.stage("Reading"):
        read = _read(diary, passive + ([shifts] if shifts else []), columns)
    if window is None and (passive or read.beeps_per_day > 1):
        settings = replace(settings, window=WINDOW)
    with listener.stage("Charting"):
        own_sensors = tuple(_own_name(read, name) for name in passive)
        daily = daily_means(read, own_sensors, shifts and _own_name(read, shifts), baseline_days)
        monitoring = monitor_days(daily, settings, judge)
    if out is not None:
        from beepwise.reporting.monitoring import monitoring_page  # It loads Matplotlib, which is slow.

        with listener.stage("Writing"):
            write_folder(user_path(out), monitoring, monitoring_page(monitoring))
    return monitoring


def _read(source: Any, others: list[str], columns: dict[str, Any]) -> Diary:
    """The diary, with the sensors and the column of shifts among its items."""
    if isinstance(source, Diary) or not others:
        return as_diary(source, columns, **READING)
    given = Columns.from_keywords(columns)
    if given.items is None and not given.composites:
        fix = Fix("items", example="down,anxious", when="To name those")
        raise PlanError("missing-option", "`sensors` open bursts of questions.", fix)
    items = given.listed("items")
    names = [name.casefold() for name in items + others]
    if twice := [name for name in others if names.count(name.casefold()) > 1]:
        text = f'"{twice[0]}" is named twice among `items`, `sensors` and `shifts`. Give it one role.'
        raise PlanError("conflicting-options", text, place=Place(column=twice[0]))
    # A scale for all items is not meant for steps or hours of sleep.
    rated = [name for name in items if name not in given.composites] + given.parts
    scale = given.scales(rated, others + given.listed("covariates"))
    return as_diary(source, columns | {"items": items + others, "scale": scale or None}, **READING)


def _own_name(diary: Diary, name: str) -> str:
    own = (
        name if name in diary.items else {item.casefold(): item for item in diary.items}.get(name.casefold())
    )
    if own is None:
        text = f"{unknown_name('signal', name, diary.items)} Give it to `read()` as an item."
        raise PlanError("unknown-name", text, value=name)
    return own
