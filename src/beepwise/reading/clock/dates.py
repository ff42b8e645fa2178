"""Dates written as text. One format has to fit the whole column."""

import math
import re
from datetime import date
from typing import Protocol

import numpy as np

from beepwise.arrays import Floats
from beepwise.problems import (
    DiaryError,
    Fix,
)
from beepwise.reading.cells.values import first


class Refusal(Protocol):
    def __call__(self, position: int, reason: str, /, *fixes: Fix) -> DiaryError:
        """The error for the value at this position."""


MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
NO_TIME = "not a date or time.\nWrite dates as 2024-01-31 and times as 14:05, or leave the cell empty."

_EPOCH = date(1970, 1, 1).toordinal()
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+")
_PART = re.compile(r"[0-9]+|[a-z]+")
_COMPACT = re.compile(r"^([0-9]{4})([0-9]{2})([0-9]{2})$")


def days_since_1970(year: int, month: int, day: int) -> float:
    try:
        return date(year, month, day).toordinal() - _EPOCH
    except (ValueError, OverflowError):
        return math.nan


def read_dates(texts: list[str], order: str | None, refuse: Refusal) -> Floats:
    """Days since 1970; NaN for an empty text or a placeholder."""
    days = np.full(len(texts), np.nan)
    parts: dict[int, list[str]] = {}
    shapes: dict[int, tuple[str, tuple[str, ...]]] = {}
    for at, text in enumerate(texts):
        text = _COMPACT.sub(r"\1-\2-\3", _WEEKDAY.sub("", text.lower()))
        found = _PART.findall(text)
        if not text or _is_placeholder(found):
            continue
        if len(found) != 3:
            raise refuse(at, NO_TIME)
        parts[at], shapes[at] = found, (_PART.sub("", text).strip(" ,"), _possible_orders(found))
    if not parts:
        return days
    places = list(parts)
    # A spreadsheet converts the dates that fit its own order and leaves the rest, so a mix is never safe.
    if odd := [at for at in places if shapes[at] != shapes[places[0]]]:
        raise refuse(odd[0], f'but other dates look like "{texts[places[0]]}".\nWrite all in one format.')

    orders = shapes[places[0]][1]
    readings = {
        candidate: np.array([_day(found, candidate) for found in parts.values()], dtype=float)
        for candidate in ([order] if order in orders else orders)
        if candidate
    }
    closest = min(readings, key=lambda candidate: np.isnan(readings[candidate]).sum())
    if (wrong := np.isnan(readings[closest])).any():
        raise refuse(
            places[first(wrong)],
            f"not a date in the order {closest}.\nWrite all dates in one format, and check `date_order`.",
        )
    credible = _credible(readings)
    chosen, *others = credible
    for other in others:
        if (differs := credible[other] != credible[chosen]).any():
            at = first(differs)
            one, two = (date.fromordinal(int(credible[name][at]) + _EPOCH) for name in (chosen, other))
            raise refuse(
                places[at], f"which may be {one} or {two}.", Fix("date_order", choices=tuple(credible))
            )
    days[places] = credible[chosen]
    return days


def _is_placeholder(parts: list[str]) -> bool:
    zeros = bool(parts) and not "".join(parts).strip("0")
    years = [part for part in parts if len(parts) == 3 and len(part) == 4 and part.isdigit()]
    return zeros or any(year <= "1970" or year == "9999" for year in years)


def _possible_orders(parts: list[str]) -> tuple[str, ...]:
    if parts[0].isalpha():
        return ("mdy",)
    if len(parts[0]) == 4:
        return ("ymd",)
    year_last = ("dmy",) if parts[1].isalpha() else ("dmy", "mdy")
    return year_last if len(parts[2]) == 4 else (*year_last, "ymd")


def _day(parts: list[str], order: str) -> float:
    year, month, day = (parts[order.index(letter)] for letter in "ymd")
    if month[:3] in MONTHS:
        month = str(MONTHS.index(month[:3]) + 1)
    if not (year + month + day).isdigit() or len(year) not in (2, 4) or len(month + day) > 4:
        return math.nan
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000
    return days_since_1970(century + int(year), int(month), int(day))


def _credible(readings: dict[str, Floats]) -> dict[str, Floats]:
    """Days taken for years scatter a study over decades. Days taken for months leave no such trace."""
    spans = {
        order: np.ptp(days[days > 365]) if (days > 365).any() else 0
        for order, days in readings.items()
        if not np.isnan(days).any()
    }
    longest = max(2 * 365, 4 * min(spans.values()))
    return {order: readings[order] for order, span in spans.items() if span <= longest}
