"""The cleaned diary that every later step starts from."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary.compliance import Calendar, calendar_of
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
    """One row a person: `person` (text) and, where named, `is_case` (bool), `site` and `family` (text)."""
    covariates: pd.DataFrame
    """The same rows; each column holds floats or text, and may have gaps."""
    items: tuple[str, ...]
    person: Ints
    """For each beep, the row of `people` that it belongs to."""
    day: Ints
    """Calendar days, from 1 on the day of the person's first answer."""
    beep: Ints
    """The beep's place in its day, from 1."""
    ratings: Floats
    """Beeps by items; NaN where a single answer is missing."""
    beeps_per_day: int
    listed: Ints | None = None
    """If the file has rows for missed beeps: a row of person, day and count for each day that it lists."""
    scales: dict[str, tuple[float, float]] = field(default_factory=dict)
    """The declared scales only: an observed range is learned from data, so it belongs to a fold."""
    labels: tuple[str, str] | None = None
    """What the file calls cases and controls."""
    days: int | Literal["all"] | None = None
    """The day limit that was applied; None leaves the choice to the plan."""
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
        if self.labels:
            cases = int(self.people["is_case"].sum())
            facts |= {
                "Cases": f"{cases:,} ({self.labels[0]})",
                "Controls": f"{len(self) - cases:,} ({self.labels[1]})",
            }
        facts |= {
            "Answered beeps": f"{len(self.day):,} ({len(self.day) / self.scheduled.sum():.0%})",
            "Schedule": f"{np.median(self.last_day):g} days of {self.beeps_per_day} beeps",
            "Items": ", ".join(self.items),
            "Covariates": ", ".join(self.covariates.columns) or "none",
        }
        with pd.option_context("display.max_colwidth", None):
            return pd.Series(facts).to_frame("Simulated diary" if self.simulated else "Diary").to_html()

    @cached_property
    def groups(self) -> dict[str, Bools]:
        """Who is in each group that is described: "all", and then the "cases" and "controls" if there are any."""
        groups = {"all": np.ones(len(self), dtype=bool)}
        if self.labels:
            is_case = self.people["is_case"].to_numpy()
            groups |= {"cases": is_case, "controls": ~is_case}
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
        """The diary with these rows only. People who are left without an answer go too."""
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


def listed_for(listed: Ints | None, stays: Bools) -> Ints | None:
    """The listed days of the people who stay, who are numbered anew."""
    if listed is None:
        return None
    kept = listed[stays[listed[:, 0]]]
    kept[:, 0] = (np.cumsum(stays) - 1)[kept[:, 0]]
    return kept
