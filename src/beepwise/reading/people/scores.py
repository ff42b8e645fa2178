"""A column of scores, for the outcome or its baseline: one number a person."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from beepwise.arrays import Floats
from beepwise.diary.diary import SMALLEST_GROUP
from beepwise.problems import DiaryError, Fix, Place
from beepwise.reading.cells.codes import codes_in_score
from beepwise.reading.cells.doubts import checked_numbers, find_doubt
from beepwise.reading.cells.ratings import codes_for
from beepwise.reading.cells.values import Coded, as_ratings, coded, first, meaning
from beepwise.reading.options import Scale
from beepwise.reading.people.person_values import Places, person_values
from beepwise.reading.roles import LIKE_AN_ID
from beepwise.reading.table import RawTable
from beepwise.words import as_text, counted

DATE = re.compile(r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d{2,4})([ T].*)?")
DATE_AS_NUMBER = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d|1\d{9}(\d{3})?")
"""20240131, or seconds or milliseconds since 1970."""
NAME_OF_A_DATE = re.compile(r"(.*[\W_])?(date|datum|dob|timestamp)([\W_].*)?", re.I)
DAYS_SINCE_AN_EPOCH = 10_000
ENOUGH_IDS = 12
NEARLY_ALL = 0.8


def read_scores(
    places: Places, name: str, missing: Sequence[str], scale: Scale | None, option: str
) -> Floats:
    """Each person's number, or NaN. Value labels only say which numbers are no answers."""
    table, codes = places[0].table, _missing_codes(places, name, missing)
    refuse_dates(table, name, option, scale)
    cells = checked_numbers(table, name, codes)
    unlabelled = [replace(rows, table=replace(rows.table, value_labels={})) for rows in places]
    scores = as_ratings(person_values(unlabelled, name, codes, is_score=True), codes).numbers()
    if not scale:
        _refuse_ids(scores, places[0].ids, table.place(column=name), option)
    if doubt := find_doubt(table, name, cells, scale, codes_in_score(scores)):
        raise doubt.question([f"{name}={as_text(code)}" for code in doubt.codes])
    return scores


def _missing_codes(places: Places, name: str, missing: Sequence[str]) -> list[str]:
    """Each may be given by its value label."""
    codes, labels = codes_for(name, missing), places[0].table.value_labels.get(name, {})
    return codes + [code for code, label in labels.items() if meaning(label) in map(meaning, codes)]


def missing_code_notes(places: Places, name: str, missing: Sequence[str]) -> list[str]:
    """A code that was meant for the items can be a real score, so each use of one is on record."""
    rows = places[0]
    has_code = coded(rows.table, name).among(_missing_codes(places, name, missing))
    people = len(np.unique(rows.ids.codes[has_code]))
    return [f'"{name}" holds a missing code for {counted(people, "person", "people")}.'] if people else []


def refuse_dates(table: RawTable, name: str, option: str, scale: Scale | None) -> None:
    column = coded(table, name)
    if scale or not column.levels:
        return
    are_day_numbers = (
        NAME_OF_A_DATE.fullmatch(name) and (column.numbers()[~column.gaps] > DAYS_SINCE_AN_EPOCH).all()
    )
    dates = [level for level in column.levels if DATE.fullmatch(level) or DATE_AS_NUMBER.fullmatch(level)]
    if are_day_numbers or len(dates) >= NEARLY_ALL * len(column.levels):
        row = first(column.among(dates) if dates else ~column.gaps)
        fix = Fix(option, when="To name the right column")
        raise table.error("unfit-column", row, [name], "so the column holds dates, not scores.", fix)


def _refuse_ids(scores: Floats, ids: Coded, place: Place, option: str) -> None:
    """Whole numbers that no two people share, and that count the people, repeat their ids or are named like ids."""
    is_known = ~np.isnan(scores)
    known = scores[is_known]
    if len(known) < ENOUGH_IDS or len(np.unique(known)) < len(known) or (known % 1).any():
        return
    in_ids = np.array([float(re.sub(r"[^0-9]", "", id) or "nan") for id in ids.levels])[is_known]
    is_count = len(known) >= NEARLY_ALL * (np.ptp(known) + 1)
    if is_count or (known == in_ids).all() or LIKE_AN_ID.fullmatch(place.column or ""):
        text = f'"{place.column}" looks like ids, not scores: each person has a whole number of their own.'
        fixes = (
            Fix(option, when="To name the right column"),
            Fix("scale", example=[f"{place.column}=LO:HI"], when="If it is a score"),
        )
        raise DiaryError("unfit-column", text, *fixes, place=place)


def refuse_constant(scores: Floats, place: Place, consequence: str, fix: Fix) -> None:
    """Or all but constant: most folds would then hold nobody who differs."""
    values, counts = np.unique(scores, return_counts=True)
    differing, value = len(scores) - counts.max(), as_text(float(values[counts.argmax()]))
    if len(scores) > 1 and differing < SMALLEST_GROUP and counts.max() >= NEARLY_ALL * len(scores):
        whom = f"all but {differing} of the" if differing else "all"
        text = f'"{place.column}" is {value} for {whom} {len(scores):,} people, {consequence}.'
        raise DiaryError("constant-score", text, fix, place=place, value=value)
