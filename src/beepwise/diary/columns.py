"""Which column of a file plays which role, and how its values are to be read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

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
    """The column of person ids. Default: person."""
    day: str | None = None
    """The column that numbers the days. Default: day."""
    beep: str | None = None
    """The column that numbers the beeps within a day. Default: beep."""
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
    days: int | Literal["all"] | None = None
    """Use this many calendar days from each person's first answer, or all. Default: the plan's choice."""
    beeps_per_day: int | None = None
    """The number of beeps scheduled each day. Default: the highest beep number."""
    min_beeps: int | None = None
    """Leave out people with fewer answered beeps than this."""
    missing: Values | None = None
    """Codes that mean "not answered" in items, covariates and the outcome, such as -99,-9."""
    scale: str | Sequence[str] | Sequence[float] | Mapping[str, Sequence[float]] | None = None
    """The range of the ratings, as LO:HI for all items or ITEM=LO:HI for one. Repeatable."""
    where: str | Sequence[str] | Mapping[str, Values] | None = None
    """Use only the rows with COL=VALUE. Repeatable."""
