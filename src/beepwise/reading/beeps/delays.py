"""When beeps were answered: which answers came too late, and which of two came first."""

import numpy as np

from beepwise.arrays import Bools, Floats
from beepwise.problems import (
    DiaryError,
    Fix,
    Place,
    PlanError,
)
from beepwise.reading.cells.values import first, such_values
from beepwise.reading.clock.times import MINUTE, Times
from beepwise.reading.clock.zones import LocalClock
from beepwise.reading.roles import Roles


def late_answers(
    clock: LocalClock, roles: Roles, times: Times | None, answered: Bools, max_delay: float | None
) -> tuple[Bools, list[str]]:
    table = clock.table
    if max_delay is None or times is None:
        return np.zeros(len(table), dtype=bool), []
    if roles.response_time is None or roles.response_time in roles.time:
        text = "`max_delay` needs two columns: the scheduled time as `time`, and `response_time`."
        raise PlanError("missing-option", text, Fix("response_time"), place=Place(option="max_delay"))
    response = clock.read(roles.response_time)
    if not response.has_clock:
        text = f'"{roles.response_time}" has no time of day. Check `response_time`.'
        raise DiaryError("unfit-column", text, place=table.place(column=roles.response_time))
    delay = response.seconds_after(times)
    if (early := answered & (delay < -5 * MINUTE)).sum() > answered.sum() / 10:
        reason = (
            f"an answer before its beep{such_values(early)}.\n"
            "Check that `time` and `response_time` are in one time zone."
        )
        raise table.error("early-answer", first(early), [*roles.time, roles.response_time], reason)
    unknown = int((answered & np.isnan(delay)).sum())
    notes = [f"The delay is unknown for {unknown} answers that lack a time."] if unknown else []
    return delay > max_delay * MINUTE, notes


def answered_at(clock: LocalClock, roles: Roles, times: Times | None, place: Floats) -> Floats:
    """For each row, a number that is lower for the earlier of two answers to one beep."""
    if roles.response_time is None:
        return times.instant if times else place
    response = clock.read(roles.response_time)
    if response.has_date:
        return response.instant
    return times.instant + response.seconds_after(times) if times else response.clock
