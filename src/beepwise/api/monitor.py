"""The verb that watches each person's own routine."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from beepwise.api.diaries import as_diary
from beepwise.diary.diary import Diary
from beepwise.model.file import load_model
from beepwise.model.model import Model
from beepwise.model.reading import file_names
from beepwise.monitoring.daily import daily_means
from beepwise.monitoring.folder import check_folder, write_folder
from beepwise.monitoring.judge import ModelJudge
from beepwise.monitoring.result import Monitoring, monitor_days
from beepwise.monitoring.settings import Settings
from beepwise.output.files import user_path
from beepwise.problems import PlanError, unknown_name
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
    **columns: Any,
) -> Monitoring:
    """Chart each person's signals against their own baseline. With `out`, also write a private folder.

    `sensors` names passive signals that open bursts of the `items`, which the person's baseline or a `model`
    then judges. `shifts` names a column that is 1 during known shifts, for a replay.
    """
    passive = as_list(sensors)
    _refuse_idle_options(
        passive, budget=budget, burst_days=burst_days, rest_days=rest_days, model=model, shifts=shifts
    )
    if limit is not None and false_alarm_rate is not None:
        raise PlanError("TODO", "--limit and --false-alarm-rate both set the limits. Keep one.")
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
    read = _read(diary, passive + ([shifts] if shifts else []), columns)
    daily = daily_means(
        read,
        tuple(_own_name(read, name) for name in passive),
        shifts and _own_name(read, shifts),
        baseline_days,
    )
    if window is None and (passive or read.beeps_per_day > 1):
        settings = replace(settings, window=WINDOW)
    monitoring = monitor_days(daily, settings, judge)
    if out is not None:
        from beepwise.reporting.monitoring import monitoring_page  # It loads Matplotlib, which is slow.

        write_folder(user_path(out), monitoring, monitoring_page(monitoring))
    return monitoring


def _refuse_idle_options(sensors: list[str], **options: Any) -> None:
    given = [name for name, value in options.items() if value is not None]
    if given and not sensors:
        option = f"--{given[0].replace('_', '-')}"
        raise PlanError(
            "TODO", f"{option} concerns the trigger. Name its signals with --sensors, or drop {option}."
        )


def _read(source: Any, others: list[str], columns: dict[str, Any]) -> Diary:
    """The diary, with the sensors and the column of shifts among its items."""
    if isinstance(source, Diary) or not others:
        return as_diary(source, columns, **READING)
    given = Columns.from_keywords(columns)
    if given.items is None and not given.composites:
        raise PlanError(
            "TODO",
            "--sensors open bursts of questions. Name those with --items, such as --items down,anxious.",
        )
    items = given.listed("items")
    names = [name.casefold() for name in items + others]
    if twice := [name for name in others if names.count(name.casefold()) > 1]:
        raise PlanError(
            "TODO", f'"{twice[0]}" is named twice among --items, --sensors and --shifts. Give it one role.'
        )
    # A scale for all items is not meant for steps or hours of sleep.
    rated = [name for name in items if name not in given.composites] + given.parts
    scale = given.scales(rated, others + given.listed("covariates"))
    return as_diary(source, columns | {"items": items + others, "scale": scale or None}, **READING)


def _own_name(diary: Diary, name: str) -> str:
    own = (
        name if name in diary.items else {item.casefold(): item for item in diary.items}.get(name.casefold())
    )
    if own is None:
        raise PlanError(
            "TODO", f"{unknown_name('signal', name, diary.items)} Give it to beepwise.read as an item."
        )
    return own
