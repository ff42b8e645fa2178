"""The cleaned diary that every later step starts from."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary.compliance import Calendar, calendar_of
from beepwise.diary.kinds import DEFAULT_OUTCOME, OUTCOME_COLUMNS, OutcomeKind
from beepwise.diary.provenance import Reading

SMALLEST_GROUP = 5
"""No statistic of fewer people goes into what is meant for sharing."""


@dataclass(frozen=True, eq=False, repr=False)
class Diary:
    """The answered beeps, sorted by person, day and beep, and what is known of each person.

    A missed beep has no row. Everyone has at least one row, and people are in the natural order of their ids.
    Only `read` makes one.

    Example:
        >>> len(diary), diary.items, diary.beeps_per_day
        (40, ('down', 'anxious'), 4)
    """

    people: pd.DataFrame
    """One row a person: `person` and, where named, `site` and `family` (all text) and the outcome.

    That is one of `is_case` (bool), `score` (float) and `group` (text).
    """
    covariates: pd.DataFrame
    """The same rows; each column holds floats or text, and may have gaps."""
    items: tuple[str, ...]
    person: Ints
    """For each beep, the row of `people` that it belongs to."""
    day: Ints
    """Calendar days, from 1 on `first_day`."""
    beep: Ints
    """The beep's place in its day, from 1."""
    ratings: Floats
    """Beeps by items; NaN where a single answer is missing."""
    beeps_per_day: int
    listed: Ints | None = None
    """If the file has rows for missed beeps: a row of person, day and count for each day that it lists."""
    scales: dict[str, tuple[float, float]] = field(default_factory=dict)
    """The declared scales only: an observed range is learned from data, so it belongs to a fold."""
    labels: tuple[str, ...] | None = None
    """What the file calls cases and controls, or each of several groups. A score has none."""
    ordered: bool = False
    """Whether several groups are expected to fall in the order of `labels`."""
    baseline: str | None = None
    """The column of `covariates` that is the baseline score. It holds floats and has no gaps."""
    others: "Diary | None" = None
    """People outside a study's two groups, who are scored but never learned from. Each has a `group`."""
    first_day: int = 1
    """Which calendar day is day 1 here, counted from 1 on the day of the person's first answer."""
    days: int | Literal["all"] | None = None
    """How many days from `first_day` were kept; None leaves the choice to the plan."""
    min_beeps: int | None = None
    """People with fewer answered beeps are left out, again after each cut in days."""
    simulated: bool = False
    options: dict[str, Any] = field(default_factory=dict)
    """The column options that the diary was read with."""
    left_out: dict[str, list[str]] = field(default_factory=dict)
    """The ids of the people who were left out, by reason."""
    reading: Reading = field(default_factory=Reading)

    def __len__(self) -> int:
        return len(self.people)

    def __repr__(self) -> str:
        kind = "Simulated diary" if self.simulated else "Diary"
        return f"<{kind}: {len(self)} people, {len(self.day)} answered beeps, {len(self.items)} items>"

    def _repr_html_(self) -> str:
        facts = {"People": f"{len(self):,}"}
        facts |= self.outcome_facts()
        facts |= {
            "Answered beeps": f"{len(self.day):,} ({len(self.day) / self.scheduled.sum():.0%})",
            "Schedule": f"{np.median(self.last_day):g} days of {self.beeps_per_day} beeps",
            "Items": ", ".join(self.items),
            "Covariates": ", ".join(self.covariates.columns) or "none",
        }
        with pd.option_context("display.max_colwidth", None):
            return pd.Series(facts).to_frame("Simulated diary" if self.simulated else "Diary").to_html()

    def outcome_facts(self) -> dict[str, str]:
        """The outcome in a few words, for the diary's owner: a score's range is that of single people."""
        facts = {}
        if self.kind == "two-groups":
            cases, labels = int(self.people["is_case"].sum()), self.labels or ("case", "control")
            facts["Cases"] = f"{cases:,} ({labels[0]})"
            facts["Controls"] = f"{len(self) - cases:,} ({labels[1]})"
        elif self.kind == "groups":
            facts["Groups, in order" if self.ordered else "Groups"] = _group_sizes(self)
        elif self.kind == "score":
            facts["Score"] = _spread(self.outcome_name, self.people["score"])
        if self.baseline:
            facts["Baseline score"] = _spread(self.baseline, self.covariates[self.baseline])
        if self.others:
            facts["Also scored"] = _group_sizes(self.others)
        return facts

    @property
    def kind(self) -> OutcomeKind | None:
        return next((kind for kind, column in OUTCOME_COLUMNS.items() if column in self.people), None)

    @property
    def outcome_name(self) -> str:
        """The file's column."""
        return str(self.options.get("outcome", DEFAULT_OUTCOME))

    @cached_property
    def groups(self) -> dict[str, Bools]:
        """Who is in each group that is described: "all", then "cases" and "controls", or each of several groups.

        Several groups go by their labels, but one that is itself called "all" by "all (the group)".
        """
        groups = {"all": np.ones(len(self), dtype=bool)}
        if self.kind == "two-groups":
            is_case = self.people["is_case"].to_numpy()
            groups |= {"cases": is_case, "controls": ~is_case}
        elif self.kind == "groups":
            for label in self.labels or ():
                name = f"{label} (the group)" if label in groups else label
                groups[name] = (self.people["group"] == label).to_numpy()
        return {name: among for name, among in groups.items() if among.any()}

    @cached_property
    def starts(self) -> Ints:
        """Person i's beeps are the rows `starts[i]:starts[i + 1]`."""
        return np.searchsorted(self.person, np.arange(len(self) + 1))

    @cached_property
    def follows(self) -> Bools:
        """Whether a row makes a pair with the row above: the next beep of its day, or a daily diary's next day."""
        rising, steady = (self.day, self.beep) if self.beeps_per_day == 1 else (self.beep, self.day)
        is_next = (np.diff(self.person) == 0) & (np.diff(steady) == 0) & (np.diff(rising) == 1)
        return np.concatenate([[False], is_next])

    @cached_property
    def answered_days(self) -> Ints:
        """On how many days each person answered."""
        opens_day = np.concatenate([[True], (np.diff(self.person) != 0) | (np.diff(self.day) != 0)])
        return np.bincount(self.person[opens_day])

    @cached_property
    def last_day(self) -> Ints:
        return self.day[self.starts[1:] - 1]

    @property
    def latest_beep(self) -> Ints:
        """The latest beep of the daily schedule that each person ever answered."""
        return np.asarray(np.minimum(np.maximum.reduceat(self.beep, self.starts[:-1]), self.beeps_per_day))

    @cached_property
    def calendar(self) -> Calendar:
        """Dropping out counts as missing beeps: a diary lasts as long as is usual at its site."""
        site = self.people["site"].to_numpy() if "site" in self.people else np.zeros(len(self))
        usual = pd.Series(self.last_day).groupby(site).transform("median").to_numpy()
        lengths = np.maximum(self.last_day, usual.astype(int))
        beeps, is_fixed = (self.person, self.day, self.beep), "beeps_per_day" in self.options
        return calendar_of(beeps, lengths, self.beeps_per_day, self.listed, is_fixed=is_fixed)

    @cached_property
    def scheduled(self) -> Ints:
        """Each person's beeps, answered or not."""
        return np.bincount(self.calendar.person, self.calendar.due).astype(np.int64)

    def compliance_by_day(self, among: Bools) -> tuple[Floats, Ints]:
        """For day 1, 2 and so on: the share of these people's beeps that were answered, and how many diaries run.

        The share is NaN on a day when none was due.
        """
        days = among[self.calendar.person]
        day = self.calendar.day[days] - 1
        answered, due = (np.bincount(day, each[days]) for each in (self.calendar.answered, self.calendar.due))
        return answered / np.where(due > 0, due, np.nan), np.bincount(day)

    def person_means(self, values: Floats) -> Floats:
        """Each person's mean of one value a beep; NaN for those with none."""
        counts = np.bincount(self.person, ~np.isnan(values))
        return np.bincount(self.person, np.nan_to_num(values)) / np.where(counts > 0, counts, np.nan)

    def group_numbers(self, role: str) -> Ints | None:
        """Each person's site or family as a number from 0, if that was named."""
        return pd.factorize(self.people[role], sort=role == "site")[0] if role in self.people else None

    def sites_to_show(self) -> dict[str, Bools]:
        """Who is at each site that is large enough to be described."""
        sizes = (
            self.people["site"].value_counts().sort_index() if "site" in self.people else pd.Series(dtype=int)
        )
        return {
            name: (self.people["site"] == name).to_numpy() for name in sizes.index[sizes >= SMALLEST_GROUP]
        }

    def keep_beeps(self, kept: Bools) -> Self:
        """The diary with these rows only. People who are left without an answer go too; `others` stay."""
        stays = np.bincount(self.person[kept], minlength=len(self)) > 0
        return replace(
            self,
            people=self.people[stays].reset_index(drop=True),
            covariates=self.covariates[stays].reset_index(drop=True),
            person=(np.cumsum(stays) - 1)[self.person[kept]],
            day=self.day[kept],
            beep=self.beep[kept],
            ratings=self.ratings[kept],
            listed=listed_for(self.listed, stays),
        )

    def keep_people(self, rows: Ints) -> Self:
        """The diary of these rows of `people`, in the diary's order."""
        return self.keep_beeps(np.isin(self.person, rows))


def _group_sizes(diary: Diary) -> str:
    sizes = diary.people["group"].value_counts()
    return ", ".join(f"{label} ({sizes.get(label, 0):,})" for label in diary.labels or ())


def _spread(name: str, values: pd.Series) -> str:
    return (
        f"{name}, mean {values.mean():.4g}, SD {values.std():.3g}, from {values.min():g} to {values.max():g}"
    )


def listed_for(listed: Ints | None, stays: Bools) -> Ints | None:
    """The listed days of the people who stay, who are numbered anew."""
    if listed is None:
        return None
    kept = listed[stays[listed[:, 0]]]
    kept[:, 0] = (np.cumsum(stays) - 1)[kept[:, 0]]
    return kept
