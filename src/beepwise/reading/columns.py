"""Which column of a file plays which role, and how its values are to be read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

PAPER_ITEMS = (
    *("cheerful", "relaxed", "satisfied"),
    *("anxious", "down", "guilty", "insecure", "irritated", "lonely", "suspicious"),
)

Value = str | float
Values = Value | Sequence[Value]


@dataclass(frozen=True, kw_only=True)
class Columns:
    """How to read a diary. None means "not named". A list may be given as comma-separated text."""

    person: str | None = None
    """The column of person ids, or none for a file of one person. Default: person."""
    day: str | None = None
    """The column that numbers the days. Default: day."""
    beep: str | None = None
    """The column that numbers the beeps within a day. Default: beep."""
    time: str | Sequence[str] | None = None
    """The column of dates or times from which days and beeps are numbered; DATE,TIME if they are apart."""
    items: str | Sequence[str] | None = None
    """The columns of ratings, as A,B,C. Default: the paper's ten items."""
    outcome: str | None = None
    """The column that tells cases from controls. Default: status."""
    case: Values | None = None
    """The outcome values of cases, as V or V,V. Needed unless the values are patient and control."""
    control: Values | None = None
    """The outcome values of controls. Needed if the outcome has more than two values."""
    covariates: str | Sequence[str] | None = None
    """Columns with one value a person to use as predictors too, such as age,sex."""
    site: str | None = None
    """The column that names each person's site or study."""
    family: str | None = None
    """The column that names each person's family; relatives stay in one fold."""
    people_file: Any = None
    """A second file with one row a person, which holds the outcome, covariates, site or family."""
    days: int | Literal["all"] | None = None
    """Use this many calendar days from each person's first answer, or all. Default: the plan's choice."""
    beeps_per_day: int | None = None
    """The number of beeps scheduled each day. Default: what the fullest days show."""
    min_beeps: int | None = None
    """Leave out people with fewer answered beeps than this."""
    missing: Values | None = None
    """Codes that mean "not answered" in items, covariates and the outcome, such as -99,-9."""
    scale: str | Sequence[str] | Sequence[float] | Mapping[str, Sequence[float]] | None = None
    """The range of the ratings, as LO:HI for all items or ITEM=LO:HI for one. Repeatable."""
    where: str | Sequence[str] | Mapping[str, Values] | None = None
    """Use only the rows with COL=VALUE. Repeatable."""
    composite: str | Sequence[str] | Mapping[str, Sequence[str]] | None = None
    """A further item that is the mean of others, as NAME=A,B,-C, where a minus reverses. Repeatable."""
    duplicates: Literal["first", "last"] | None = None
    """Which to keep where one beep has two different sets of answers."""
    max_gap: float | None = None
    """For files that hold answered beeps only: beeps more minutes apart than this are not consecutive."""
    max_delay: float | None = None
    """An answer given more minutes than this after its beep counts as missed."""
    response_time: str | None = None
    """The column that says when a beep was answered, for --max-delay."""
    timezone: str | None = None
    """Where people lived, for times in UTC: a zone such as Europe/Amsterdam, or a column of zones."""
    day_starts: str | None = None
    """When a day begins, such as 04:00, so that beeps after midnight belong to the evening before."""
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    """The order of day, month and year, where the dates leave it open."""
    question: str | None = None
    """For files with one row an answer: the column that names the item."""
    answer: str | None = None
    """For files with one row an answer: the column that holds the rating."""
    sheet: str | None = None
    """The sheet of a workbook, or the table in an .RData file, where there are several."""
    encoding: str | None = None
    """How a text file's letters are stored, such as cp1250, if not in UTF-8, UTF-16 or Windows-1252."""
