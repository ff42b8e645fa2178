"""Which column of a file plays which role, and how its values are to be read.

The command line imports this for its help, so it must not import NumPy or pandas.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self

from beepwise.diary.kinds import OutcomeKind
from beepwise.plain import plain
from beepwise.problems import Fix, Place, PlanError, unknown_name
from beepwise.reading import options
from beepwise.reading.options import Scale, Stretch, as_list

PAPER_ITEMS = (
    *("cheerful", "relaxed", "satisfied"),
    *("anxious", "down", "guilty", "insecure", "irritated", "lonely", "suspicious"),
)

Names = str | Sequence[str]
Value = str | float
Values = Value | Sequence[Value]

_KINDS = {"two-groups": "cases and controls", "score": "a score", "groups": "three or more groups"}
_KIND_OF_OPTION: dict[str, OutcomeKind] = {
    "case": "two-groups",
    "control": "two-groups",
    "also_score": "two-groups",
    "groups": "groups",
    "ordered": "groups",
}


# ruff: noqa: RUF009 - `_option` makes a field, not a shared default.
def _option(metavar: str, help: str) -> Any:
    return field(default=None, metadata={"metavar": metavar, "help": help})


@dataclass(frozen=True, kw_only=True)
class Columns:
    """How to read a diary. A wrong type or value is refused when this is made.

    The fields keep the form they were given in, which is the one that is stored: None means "not named", and a
    list may be comma-separated text. Properties and methods give them parsed. Each field's `metadata` holds its
    "metavar" and its "help".
    """

    person: str | None = _option(
        "COL", "The column of person ids, or none for a file of one person. Default: person."
    )
    day: str | None = _option("COL", "The column that numbers the days. Default: day.")
    beep: str | None = _option("COL", "The column that numbers the beeps within a day. Default: beep.")
    time: Names | None = _option(
        "COL",
        "The column of dates or times from which days and beeps are numbered; DATE,TIME if they are apart.",
    )
    items: Names | None = _option("A,B", "The columns of ratings, as A,B,C. Default: the paper's ten items.")
    outcome: str | None = _option(
        "COL", "The column to predict: each person's group or score. Default: status."
    )
    kind: OutcomeKind | None = _option(
        "KIND", "What the outcome is. Needed unless `case` or `groups` says so, or it has over ten numbers."
    )
    case: Values | None = _option(
        "VALUE", "The outcome values of cases, as V or V,V. Needed unless the values are patient and control."
    )
    control: Values | None = _option(
        "VALUE", "The outcome values of controls. Needed if the outcome has more than two values."
    )
    also_score: Values | None = _option(
        "VALUE",
        "Outcome values beside cases and controls, such as relatives: scored, but never learned from.",
    )
    groups: Values | None = _option(
        "A,B,C", "Three or more outcome values to tell apart, in the order to show. Others are left out."
    )
    ordered: bool | None = _option("", "Also test whether the `groups` fall in the order given.")
    baseline_score: str | None = _option(
        "COL", "The column of an earlier score, such as the outcome at intake. The diary must add to it."
    )
    covariates: Names | None = _option(
        "A,B", "Columns with one value a person to use as predictors too, such as age,sex."
    )
    site: str | None = _option("COL", "The column that names each person's site or study.")
    family: str | None = _option(
        "COL", "The column that names each person's family; relatives stay in one fold."
    )
    people_file: Any = _option(
        "FILE",
        "A second file with one row a person, which holds the outcome, baseline, covariates, site or family.",
    )
    days: int | str | Sequence[int | None] | None = _option(
        "N|all|FROM:TO",
        "Use this many calendar days from each person's first answer, all, or a stretch such as 8:14. "
        "Default: the plan's choice.",
    )
    beeps_per_day: int | None = _option(
        "N", "The number of beeps scheduled each day. Default: what the fullest days show."
    )
    min_beeps: int | None = _option("N", "Leave out people with fewer answered beeps than this.")
    missing: Values | None = _option(
        "CODES",
        'Codes that mean "not answered" in items, covariates, the outcome and the baseline, such as -99,-9.',
    )
    scale: Names | Sequence[float] | Mapping[str, Sequence[float]] | None = _option(
        "LO:HI",
        "The range of the ratings, as LO:HI for all items or COL=LO:HI for an item or a score. Repeatable.",
    )
    where: Names | Mapping[str, Values] | None = _option(
        "COL=VALUE", "Use only the rows with COL=VALUE. Repeatable."
    )
    composite: Names | Mapping[str, Sequence[str]] | None = _option(
        "NAME=A,B",
        "A further item that is the mean of others, as NAME=A,B,-C, where a minus reverses. Repeatable.",
    )
    duplicates: Literal["first", "last"] | None = _option(
        "WHICH", "Which to keep where one beep has two different sets of answers."
    )
    max_gap: float | None = _option(
        "MINUTES",
        "For files that hold answered beeps only: beeps more minutes apart than this are not consecutive.",
    )
    max_delay: float | None = _option(
        "MINUTES", "An answer given more minutes than this after its beep counts as missed."
    )
    response_time: str | None = _option(
        "COL", "The column that says when a beep was answered, for `max_delay`."
    )
    timezone: str | None = _option(
        "ZONE|COL",
        "Where people lived, for times in UTC: a zone such as Europe/Amsterdam, or a column of zones.",
    )
    day_starts: str | None = _option(
        "HH:MM",
        "When a day begins, such as 04:00, so that beeps after midnight belong to the evening before.",
    )
    date_order: Literal["dmy", "mdy", "ymd"] | None = _option(
        "ORDER", "The order of day, month and year, where the dates leave it open."
    )
    question: str | None = _option("COL", "For files with one row an answer: the column that names the item.")
    answer: str | None = _option("COL", "For files with one row an answer: the column that holds the rating.")
    sheet: str | None = _option(
        "NAME", "The sheet of a workbook, or the table in an .RData file, where there are several."
    )
    encoding: str | None = _option(
        "NAME",
        "How a text file's letters are stored, such as cp1250, if not in UTF-8, UTF-16 or Windows-1252.",
    )

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None and name != "people_file":
                object.__setattr__(self, name, options.checked(name, value))
        self._check_one_kind()

    def _check_one_kind(self) -> None:
        kinds = self._kinds_implied()
        for name, kind in kinds.items():
            first = next(iter(kinds))
            if kind != kinds[first]:
                said = (
                    f"`kind` is {self.kind}"
                    if first == "kind"
                    else f"`{first}` is for {_KINDS[kinds[first]]}"
                )
                fixes = Fix(name, remove=True), Fix(first, remove=True, when=f"For {_KINDS[kind]}")
                text = f"`{name}` is for {_KINDS[kind]}, but {said}."
                raise PlanError("conflicting-options", text, *fixes, place=Place(option=name))
        if self.ordered and self.groups is None:
            fix = Fix(
                "groups", example="healthy,remitted,depressed", when="To name them from lowest to highest"
            )
            text = "`ordered` needs the order of the groups."
            raise PlanError("missing-option", text, fix, place=Place(option="ordered"))

    def _kinds_implied(self) -> dict[str, OutcomeKind]:
        """By each option that was given and suits one kind of outcome only."""
        implied = {name: kind for name, kind in _KIND_OF_OPTION.items() if getattr(self, name) is not None}
        return ({"kind": self.kind} if self.kind else {}) | implied

    @property
    def stated_kind(self) -> OutcomeKind | None:
        return next(iter(self._kinds_implied().values()), None)

    @property
    def stretch(self) -> Stretch:
        return options.parse_days(self.days)

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Self:
        known = [option.name for option in fields(cls)]
        for name in keywords:
            if name not in known:
                raise PlanError("unknown-name", unknown_name("option", name, known), value=name)
        return cls(**keywords)

    @property
    def stated(self) -> dict[str, Any]:
        """The options that were given, as JSON data. The people file stays out: it is a path or a table."""
        given = {name: value for name, value in vars(self).items() if value is not None}
        return {name: plain(value) for name, value in given.items() if name != "people_file"}

    def listed(self, option: str, known: Iterable[str] = ()) -> list[str]:
        """The entries of an option such as `items` or `case`. A comma in a `known` name does not separate."""
        return as_list(getattr(self, option), known)

    @property
    def missing_codes(self) -> list[str]:
        """Each is CODE or COLUMN=CODE. An entry of a list may itself hold several, as in ["88,99", -9]."""
        return as_list(",".join(as_list(self.missing)))

    @property
    def conditions(self) -> dict[str, list[str]]:
        """For each column in `where`, the values that a row may have."""
        return {} if self.where is None else options.parse_where(self.where)

    @property
    def composites(self) -> dict[str, list[str]]:
        """Each composite's parts; a reversed one starts with a minus."""
        return {} if self.composite is None else options.parse_composite(self.composite)

    @property
    def parts(self) -> list[str]:
        """The columns that the composites are made of."""
        return options.parts_of(self.composites)

    @property
    def day_start(self) -> int | None:
        """`day_starts` in seconds after midnight."""
        return None if self.day_starts is None else options.parse_day_start(self.day_starts)

    def scales(self, items: Sequence[str], others: Sequence[str] = ()) -> dict[str, Scale]:
        """Each item's declared range. Its own overrides the one for all; `others` take only their own.

        So do the outcome and the baseline score.
        """
        others = [*filter(None, [self.outcome, self.baseline_score]), *others]
        ranges: dict[str, Scale] = {}
        spelling = {name.casefold(): name for name in [*items, *others]}
        place = Place(option="scale")
        for given, ends in [] if self.scale is None else options.parse_scale(self.scale):
            item = given if given in items else spelling.get(given.casefold(), given)
            if item and item not in [*items, *others]:
                text = f'`scale` names "{item}", which is not among the items: {", ".join(items)}.'
                raise PlanError("unknown-name", text, place=place, value=item)
            if ranges.setdefault(item, ends) != ends:
                text = f"`scale` gives two ranges for {item or 'all items'}. Keep one."
                raise PlanError("conflicting-options", text, place=place, value=self.scale)
        for_all = ranges.pop("", None)
        return (dict.fromkeys(items, for_all) if for_all else {}) | ranges
