"""Which column plays which role: what the user named, else what the platform or the defaults say."""

import re
from dataclasses import dataclass

from beepwise.diary.kinds import DEFAULT_OUTCOME
from beepwise.diary.limits import check_limit
from beepwise.problems import (
    DiaryError,
    Fix,
    Place,
    PlanError,
    UnnamedColumns,
    bad_value,
)
from beepwise.reading.columns import PAPER_ITEMS, Columns
from beepwise.reading.formats.source import Source
from beepwise.reading.layouts import IMPOSTORS, Layout, recognise
from beepwise.reading.names import has_column
from beepwise.reading.options import parts_of

LIKE_AN_ID = re.compile(
    r"(.*[\W_])?(p?p?id|pp(n|nr)?)([\W_].*)?|.*(person|subj|participant|moniker|respondent|proband|user|patient).*",
    re.I,
)
MAY_BE_AN_ID = re.compile(
    r"((first|last|full|nick|sur|voor|vor|nach)[\W_]?)?(name|naam|nom|nombre|nome|namn|navn)|alias|pseudon\w*|initials"
    r"|who|code|token|login|account|e?-?mail|key|uuid|guid|record|vpn?|tn|sub|(device|phone|case)[\W_]?(n[or]|code)?"
    r"|(child|student|pupil|client|employee|worker|member|player|teilnehm|deelnem|sujet|sujeto)\w*",
    re.I,
)
"""Names that ids often have, and other things too."""
NOBODY = "none"


@dataclass(frozen=True)
class Roles:
    layout: Layout
    person: str | None
    """None for the diary of one person."""
    day: str | None
    beep: str | None
    time: list[str]
    response_time: str | None
    date_order: str | None
    scheduled: bool | None
    items: list[str]
    """What the diary will hold, composites included."""
    composites: dict[str, list[str]]
    question: str | None
    answer: str | None
    covariates: list[str]
    baseline: str | None
    """The one of the `covariates` that is the baseline score."""
    outcome: str | None
    groups: dict[str, str]
    """The columns of `site` and `family`, where named."""
    where: dict[str, list[str]]
    form: str | None
    keeps_whole_days: bool = False
    """Whether a row with a day but no beep number counts."""
    may_be_daily: bool = True
    """False where several beeps a day are known to be due, however few were answered."""

    @property
    def rated(self) -> list[str]:
        """The items that the file itself must hold."""
        parts = parts_of(self.composites)
        return list(dict.fromkeys([item for item in self.items if item not in self.composites] + parts))

    @property
    def of_beeps(self) -> list[tuple[str, str]]:
        """The columns that describe a beep, each with its option."""
        named = [(self.person, "person"), (self.day, "day"), (self.beep, "beep"), (self.question, "question")]
        named += [(self.answer, "answer"), *((name, "time") for name in self.time)]
        named += [] if self.question else [(name, "items") for name in self.rated]
        return [(name, option) for name, option in named if name]

    @property
    def of_people(self) -> list[tuple[str, str]]:
        """The columns that describe a person, each with its option."""
        named = [(self.outcome, "outcome")]
        named += [
            (name, "baseline_score" if name == self.baseline else "covariates") for name in self.covariates
        ]
        named += [(name, role) for role, name in self.groups.items()]
        return [(name, option) for name, option in named if name]


def assign_roles(source: Source, people: Source | None, columns: Columns, *, needs_outcome: bool) -> Roles:
    def if_present(name: str | None) -> str | None:
        return name if name and has_column(source, name) else None

    layout = recognise(source.header)
    composites = columns.composites
    is_default = columns.items is None and not composites
    items = list(PAPER_ITEMS) if is_default else columns.listed("items", source.header)
    if not items and not composites:
        raise bad_value("items", columns.items, "at least one column of ratings")
    check_limit(source.name, "items", len(items), "Name fewer.")
    if bool(columns.question) != bool(columns.answer):
        text = "`question` and `answer` go together: one names the item, the other holds its rating."
        raise PlanError("missing-option", text, Fix("answer" if columns.question else "question"))

    day, beep = columns.day or if_present("day"), columns.beep or if_present("beep")
    time = columns.listed("time")
    is_platforms_time = [name.casefold() for name in time] in ([], [name.casefold() for name in layout.time])
    if not time and not (columns.day and columns.beep) and (layout.time or not day):
        time = list(layout.time)
    if time:
        # With a time, a column that merely happens to be called "day" (a weekday, say) is no concern of ours.
        day = columns.day
    elif not day:
        day = "day"
    covariates = columns.listed("covariates", source.header + (people.header if people else []))
    if baseline := columns.baseline_score:
        baseline = next((name for name in covariates if name.casefold() == baseline.casefold()), baseline)
        covariates = list(dict.fromkeys([*covariates, baseline]))
    # A column is the outcome by default only if it was given no other role.
    has_status = any(each and has_column(each, DEFAULT_OUTCOME) for each in (source, people))
    status_is_free = has_status and DEFAULT_OUTCOME not in map(str.casefold, items + covariates)
    person = columns.person or if_present("person") or if_present(layout.person)
    is_one_persons = str(person).casefold() == NOBODY and person and not has_column(source, person)
    roles = Roles(
        layout=layout,
        person=None if is_one_persons else person or _nobody(source, needs_outcome),
        day=day,
        beep=beep,
        time=time,
        response_time=columns.response_time or if_present(layout.response_time),
        date_order=columns.date_order or layout.date_order,
        scheduled=layout.scheduled if is_platforms_time and time else None,
        items=list(dict.fromkeys([*items, *composites])),
        composites=composites,
        question=columns.question,
        answer=columns.answer,
        covariates=covariates,
        baseline=baseline,
        outcome=columns.outcome or (DEFAULT_OUTCOME if needs_outcome or status_is_free else None),
        groups={role: name for role, name in [("site", columns.site), ("family", columns.family)] if name},
        where=columns.conditions,
        form=if_present(layout.form),
        may_be_daily=(columns.beeps_per_day or 1) == 1,
    )
    _check_roles(source, roles)
    return roles


def _nobody(source: Source, needs_outcome: bool) -> str | None:
    """A file with no column of ids is one person's. One that seems to have them must name it."""
    likely = [name for name in source.header if LIKE_AN_ID.fullmatch(name) or name.endswith(("Id", "ID"))]
    if likely:
        fix = Fix("person", likely[0], when=f'If "{likely[0]}" holds the ids')
        raise UnnamedColumns(
            "unnamed-ids", 'the header has no column "person".', fix, place=Place(source.name)
        )
    return "person" if needs_outcome else None


def _check_roles(source: Source, roles: Roles) -> None:
    option_of: dict[str, str] = {}
    for name, option in roles.of_beeps + roles.of_people:
        place = Place(source.name, column=name, option=option)
        if why := IMPOSTORS.get((option, name.casefold())):
            raise DiaryError("unfit-column", f'"{name}" {why}.', place=place)
        own = source.spelling(name) or name
        if own in option_of:
            text = f'"{name}" is used for both `{option_of[own]}` and `{option}`. Give a column one role.'
            raise DiaryError("conflicting-options", text, place=place)
        option_of[own] = option
