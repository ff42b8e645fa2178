"""The forms that the options of `Columns` may take, and what each form means."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, time, tzinfo
from typing import Any, Literal, NamedTuple, get_args

from beepwise.diary.kinds import OutcomeKind
from beepwise.diary.limits import check_limit
from beepwise.problems import (
    Place,
    bad_value,
    check_count,
)
from beepwise.words import as_text

Scale = tuple[float, float]


class Stretch(NamedTuple):
    """The calendar days to keep."""

    first_day: int | None
    """None to start where the diary does."""
    days: int | Literal["all"] | None

    @property
    def last_day(self) -> int | None:
        return (self.first_day or 1) + self.days - 1 if isinstance(self.days, int) else None


def checked(option: str, given: Any) -> Any:
    """An option's value in plain Python types, if it can be used."""
    value = _plain(given)
    match option:
        case "time" | "items" | "covariates" | "case" | "control" | "also_score" | "groups" | "missing":
            _require(_is_values(value), option, value, "one name or value, or a list of them")
            _require(option != "time" or len(as_list(value)) <= 2, option, value, "one column, or DATE,TIME")
        case "days":
            if isinstance(value, list) and len(value) == 2:
                value = ":".join("" if end is None else str(end) for end in value)
            parse_days(value)
        case "kind":
            _require(value in get_args(OutcomeKind), option, value, "two-groups, score or groups")
        case "ordered":
            _require(isinstance(value, bool), option, value, "True or False")
            return value or None
        case "min_beeps":
            check_count(option, value)
        case "beeps_per_day":
            check_count(option, value)
            check_limit(Place(option=option), "beeps a day", value, "Give fewer.")
        case "max_gap" | "max_delay":
            is_number = type(value) in (int, float)
            _require(is_number and 0 < value < math.inf, option, value, "a number of minutes above 0")
        case "duplicates":
            _require(value in ("first", "last"), option, value, "first or last")
        case "date_order":
            _require(value in ("dmy", "mdy", "ymd"), option, value, "dmy, mdy or ymd")
        case "scale":
            parse_scale(value)
        case "where":
            parse_where(value)
        case "composite":
            parse_composite(value)
        case "day_starts":
            parse_day_start(value)
        case _:
            _require(isinstance(value, str), option, value, "one name, as text")
    return value


def _require(holds: object, option: str, value: Any, wanted: str) -> None:
    if not holds:
        raise bad_value(option, value, wanted)


def _plain(value: Any) -> Any:
    """Whatever NumPy or pandas made of a value, as text, numbers, lists and dicts."""
    if isinstance(value, date | time | tzinfo):
        return str(value)
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [_plain(each) for each in value]
    return value


def _entries(value: Any) -> list[Any]:
    """Of an option that may be repeated."""
    return value if isinstance(value, list) else [value]


def _is_values(value: Any) -> bool:
    return all(isinstance(entry, str | int | float) for entry in _entries(value))


def as_list(option: Any, known: Iterable[str] = ()) -> list[str]:
    """The distinct entries of a list, a single value or comma-separated text.

    A comma does not separate where it is part of a `known` name or label.
    """
    if option is None:
        return []
    if isinstance(option, str):
        option = _split(option, known)
    entries = option if isinstance(option, Iterable) else [option]
    return list(dict.fromkeys(text for text in map(as_text, entries) if text))


def _split(text: str, known: Iterable[str]) -> list[str]:
    def key(pieces: list[str]) -> list[str]:
        return [as_text(piece).casefold() for piece in pieces]

    with_commas = sorted((name for name in known if "," in name), key=lambda name: -name.count(","))
    pieces, entries = text.split(","), []
    while pieces:
        fitting = (name for name in with_commas if key(name.split(",")) == key(pieces[: name.count(",") + 1]))
        entries.append(next(fitting, pieces[0]))
        del pieces[: entries[-1].count(",") + 1]
    return entries


def parse_days(days: Any) -> Stretch:
    if days is None or days == "all" or (type(days) is int and days > 0):
        return Stretch(None, days)
    ends = re.fullmatch(r" *([0-9]{1,9}) *: *([0-9]{0,9}) *", days) if isinstance(days, str) else None
    if not ends or not 1 <= int(ends[1]) <= int(ends[2] or ends[1]):
        raise bad_value("days", days, "a whole number of at least 1, or all, or a stretch such as 8:14 or 8:")
    return Stretch(int(ends[1]), int(ends[2]) - int(ends[1]) + 1 if ends[2] else "all")


def parse_scale(scale: Any) -> list[tuple[str, Scale]]:
    """Each range with its item, which is "" in the one for all items."""
    if isinstance(scale, dict):
        return [(item, _range(ends)) for item, ends in scale.items()]
    if scale and all(isinstance(end, int | float) for end in _entries(scale)):
        return [("", _range(scale))]
    # Only a comma after a range separates, so that an item's name may hold one.
    texts = as_list(re.split(r"(?<=\d)\s*,(?=[^:]*:)", scale) if isinstance(scale, str) else scale)
    return [(item.strip(), _range(ends)) for item, _, ends in (text.rpartition("=") for text in texts)]


def _range(ends: Any) -> Scale:
    try:
        low, high = map(float, ends.split(":") if isinstance(ends, str) else ends)
    except (TypeError, ValueError):
        low = high = math.nan
    if not -math.inf < low < high < math.inf:
        raise bad_value("scale", ends, "LO:HI with LO below HI, such as 1:7 or down=0:100")
    return low, high


def parse_where(where: Any) -> dict[str, list[str]]:
    wanted = "COL=VALUE, such as wave=1"
    if isinstance(where, dict):
        _require(all(map(_is_values, where.values())), "where", where, wanted)
        return {name: [each] if isinstance(each, str) else as_list(each) for name, each in where.items()}
    conditions: dict[str, list[str]] = {}
    for text in _entries(where):
        name, _, value = (part.strip() for part in str(text).partition("="))
        _require(name and value, "where", text, wanted)
        conditions.setdefault(name, []).append(value)
    return conditions


def parse_composite(composite: Any) -> dict[str, list[str]]:
    given = composite
    if not isinstance(composite, dict):
        entries = (str(text).partition("=") for text in _entries(composite))
        given = {name.strip(): parts for name, _, parts in entries}
    composites = {name: as_list(parts) for name, parts in given.items()}
    is_whole = all(name and parts and _is_values(given[name]) for name, parts in composites.items())
    if not is_whole or composites.keys() & parts_of(composites):
        raise bad_value("composite", composite, "a new name and columns of the file: NAME=A,B,-C")
    return composites


def parts_of(composites: Mapping[str, Sequence[str]]) -> list[str]:
    return [part.removeprefix("-") for parts in composites.values() for part in parts]


def parse_day_start(day_starts: Any) -> int:
    match = re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(:00)?", str(day_starts).strip())
    if not match:
        raise bad_value("day_starts", day_starts, "a time of day, such as 04:00")
    return 3600 * int(match[1]) + 60 * int(match[2])
