"""A guess at the options for a file. It is only ever shown, never acted on."""

import re

import numpy as np
import pandas as pd

from beepwise.reading.cells.values import Coded, categories, coded
from beepwise.reading.formats.source import Source
from beepwise.reading.layouts import IMPOSTORS, recognise
from beepwise.reading.people.outcome import is_score
from beepwise.reading.roles import LIKE_AN_ID, MAY_BE_AN_ID
from beepwise.reading.table import RawTable

SAMPLE_ROWS = 3000
MOST_ITEMS = 20
LIKELY_NAMES = {
    "day": r"(study|esm)?[\W_]*(day|dag|tag)[\W_]*(n|no|nr|num|number|var)?",
    "beep": r"(beep|prompt|signal|notification|occasion)[\W_]*(n|no|nr|num|number|var)?",
    "time": r".*(schedul|timestamp|datetime).*|date|datum|time",
    "outcome": r".*(status|group|diagnos|outcome|condition).*|dx|case|class|label|score",
}
LIKE_A_CASE = re.compile(
    r"(?!non|not?\b).*(patient|case|clinical|psycho|depress|disorder|schizo|bipolar).*", re.I
)
LIKE_A_CONTROL = re.compile(r".*(control|healthy).*|hc", re.I)
NO_ITEM = re.compile(
    r".*(time|date|day|beep|week|hour|phase|duration|delay|delta|instance|complete|_index).*", re.I
)


def suggest_options(source: Source) -> dict[str, str]:
    layout = recognise(source.header)
    header = [name for name in source.header if source.header.count(name) == 1]
    found = {role: _named(header, role, re.compile(like, re.I)) for role, like in LIKELY_NAMES.items()}
    person = _named(header, "person", re.compile(layout.person, re.I) if layout.person else LIKE_AN_ID)
    person = person or _named(header, "person", MAY_BE_AN_ID)
    options = {"person": None if layout.person else person}
    if not layout.time:
        # A date is safer than a day number, which may wrap or restart.
        by_time = found["time"] and (
            found["time"].casefold() == "date" or not (found["day"] and found["beep"])
        )
        options |= {"time": found["time"]} if by_time else {"day": found["day"]}
        options["beep"] = found["beep"]
    sample = source.load(header, rows=SAMPLE_ROWS)
    people = coded(sample, person).codes if person else np.zeros(len(sample))
    taken = {person, *found.values()}
    others = [name for name in header if name not in taken]
    options["items"] = ",".join(_items(sample, others, people)) or "A,B,C"
    if outcome := found["outcome"]:
        values = categories(source.load([outcome]), outcome)
        options["outcome"] = outcome
        if not is_score(values):
            options |= _classes(values)
    return {option: value for option, value in options.items() if value}


def _named(header: list[str], role: str, pattern: re.Pattern[str]) -> str | None:
    fit = (name for name in header if (role, name.casefold()) not in IMPOSTORS)
    return next(filter(pattern.fullmatch, fit), None)


def _items(sample: RawTable, names: list[str], people: np.ndarray) -> list[str]:
    """Numbers of a rating's size that change within people and are answered about as often as any."""
    answers = {}
    for name in names:
        if name and not NO_ITEM.fullmatch(name):
            numbers = pd.Series(coded(sample, name).numbers())
            varies = numbers.groupby(people).nunique().median() > 1
            is_bounded = numbers.nunique() < max(102, len(numbers) / 2) or numbers.max() <= 100
            if numbers.abs().median() <= 100 and varies and is_bounded:
                answers[name] = numbers.count()
    return [name for name, count in answers.items() if count > 0.7 * max(answers.values())][:MOST_ITEMS]


def _classes(outcome: Coded) -> dict[str, str]:
    controls = [value for value in outcome.levels if LIKE_A_CONTROL.fullmatch(value)]
    cases = [value for value in outcome.levels if LIKE_A_CASE.fullmatch(value) and value not in controls]
    # Its spaces make every shell's quoting enclose it, so that < and > redirect nothing.
    placeholder = f"<choose {' or '.join(outcome.levels[:6])}>"
    if not cases and controls and len(outcome.levels) == 2:
        cases = [value for value in outcome.levels if value not in controls]
    classes = {"case": ",".join(cases) or placeholder}
    return classes | ({"control": ",".join(controls) or placeholder} if len(outcome.levels) > 2 else {})
