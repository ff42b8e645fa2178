"""The options of `Columns`, whether typed or given in Python, each in one form."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from numbers import Real
from typing import Any

from beepwise.plain import plain
from beepwise.problems import PlanError, unknown_name
from beepwise.reading.columns import Columns
from beepwise.words import as_text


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


def missing_codes(missing: Any) -> list[str]:
    """Also from a repeated option, as in --missing 88,99 --missing -9."""
    return as_list(",".join(as_list(missing)))


def declared_scales(
    scale: Any, items: Sequence[str], others: Sequence[str] = ()
) -> dict[str, tuple[float, float]]:
    """Each item's declared range. An item's own range overrides the one for all; `others` take only their own."""
    if scale is None:
        return {}
    entries: list[tuple[str, Any]]
    if isinstance(scale, Mapping):
        entries = list(scale.items())
    elif isinstance(scale, Sequence) and scale and all(isinstance(end, Real) for end in scale):
        entries = [("", scale)]
    else:
        entries = [
            (item.strip(), ends) for item, _, ends in (t.rpartition("=") for t in _scale_entries(scale))
        ]
    ranges: dict[str, tuple[float, float]] = {}
    spelling = {item.casefold(): item for item in [*items, *others]}
    for given, ends in entries:
        item = given if given in items else spelling.get(given.casefold(), given)
        if item and item not in [*items, *others]:
            raise PlanError(
                "TODO", f'--scale names "{item}", which is not among the items: {", ".join(items)}.'
            )
        if ranges.setdefault(item, _range(ends)) != _range(ends):
            raise PlanError("TODO", f"--scale gives two ranges for {item or 'all items'}. Keep one.")
    for_all = ranges.pop("", None)
    return (dict.fromkeys(items, for_all) if for_all else {}) | ranges


def _scale_entries(scale: Any) -> list[str]:
    """Only a comma after a range separates, so that an item's name may hold one."""
    return as_list(re.split(r"(?<=\d)\s*,(?=[^:]*:)", scale) if isinstance(scale, str) else scale)


def _range(ends: Any) -> tuple[float, float]:
    try:
        low, high = map(float, ends.split(":") if isinstance(ends, str) else ends)
    except (TypeError, ValueError):
        low = high = math.nan
    if not -math.inf < low < high < math.inf:
        raise PlanError(
            "TODO", f"--scale is {ends!r}. Give LO:HI with LO below HI, such as 1:7 or down=0:100."
        )
    return low, high


def row_conditions(where: Any) -> dict[str, list[str]]:
    """For each column in `where`, the values that a row may have."""
    if isinstance(where, Mapping):
        return {name: [v] if isinstance(v, str) else as_list(v) for name, v in where.items()}
    conditions: dict[str, list[str]] = {}
    for text in [where] if isinstance(where, str) else where or []:
        name, _, value = (part.strip() for part in str(text).partition("="))
        if not (name and value):
            raise PlanError("TODO", f"--where is {text!r}. Give COL=VALUE, such as wave=1.")
        conditions.setdefault(name, []).append(value)
    return conditions


def composite_parts(composite: Any) -> dict[str, list[str]]:
    """Each composite's parts; a reversed one starts with a minus."""
    if isinstance(composite, Mapping):
        found = {name: as_list(parts) for name, parts in composite.items()}
    else:
        texts = [composite] if isinstance(composite, str) else composite or []
        found = {name.strip(): as_list(parts) for name, _, parts in (text.partition("=") for text in texts)}
    for name, parts in found.items():
        if not name or not parts or any(part.removeprefix("-") in found for part in parts):
            raise PlanError(
                "TODO", f'--composite "{name}" needs a new name and columns of the file: NAME=A,B,-C.'
            )
    return found


def parts_of(composites: Mapping[str, Sequence[str]]) -> list[str]:
    """The columns that composites are made of."""
    return [part.removeprefix("-") for parts in composites.values() for part in parts]


def columns_from(keywords: Mapping[str, Any]) -> Columns:
    """The options in plain Python types, whatever NumPy or pandas made of them."""
    known = [field.name for field in fields(Columns)]
    for name in keywords:
        if name not in known:
            raise PlanError("TODO", unknown_name("option", name, known))
    return Columns(
        **{name: value if name == "people_file" else _plain(value) for name, value in keywords.items()}
    )


def _plain(value: Any) -> Any:
    is_list = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
    return plain(list(value) if is_list else value)


def stated_options(columns: Columns) -> dict[str, Any]:
    """The options that were given, as JSON data. The people file stays out: it is a path or a table."""
    return {
        name: _plain(value)
        for name, value in vars(columns).items()
        if value is not None and name != "people_file"
    }
