"""The outcome's column as it stands in the file, and what is read from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from beepwise.arrays import Bools
from beepwise.diary.kinds import OutcomeKind
from beepwise.problems import DiaryError, Fix, Place
from beepwise.reading.cells.codes import is_long_code
from beepwise.reading.cells.doubts import add_missing, no_answer_labels
from beepwise.reading.cells.ratings import codes_for
from beepwise.reading.cells.values import Coded, categories, first, meaning
from beepwise.reading.cells.wording import says_no_answer
from beepwise.reading.columns import Columns
from beepwise.reading.people.person_values import Places, person_values
from beepwise.reading.rows import MOST_CHOICES
from beepwise.reading.table import RawTable
from beepwise.words import as_text, quoted

NO_OUTCOME = "no outcome"


@dataclass(frozen=True, eq=False)
class ReadOutcome:
    kind: OutcomeKind
    values: Any
    """One for each id in the file."""
    labels: tuple[str, ...] | None
    excluded: dict[str, Bools]
    """Who is not analysed, by reason."""
    others: pd.Series | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class OutcomeColumn:
    places: Places
    name: str
    columns: Columns
    usable: Bools
    """Who is analysed if their outcome allows."""

    @property
    def table(self) -> RawTable:
        return self.places[0].table

    @property
    def place(self) -> Place:
        return self.table.place(column=self.name)

    @cached_property
    def cells(self) -> Coded:
        return categories(self.table, self.name)

    def named(self, option: str) -> list[str]:
        return self.columns.listed(option, self.cells.levels)

    @cached_property
    def missing(self) -> list[str]:
        """A value that an option names as a group is no missing code."""
        options = ("case", "control", "also_score", "groups")
        named = {meaning(value) for option in options for value in self.named(option)}
        return [
            code for code in codes_for(self.name, self.columns.missing_codes) if meaning(code) not in named
        ]

    @cached_property
    def values(self) -> Coded:
        """Each person's group."""
        return person_values(self.places, self.name, self.missing)

    @property
    def found(self) -> str:
        return f'"{self.name}" holds {quoted(self.values.present()) or "no values"}'

    def members(self, option: str, labels: Sequence[str], when: str) -> Bools:
        """Who has one of the values that an option names. Each must occur."""
        for label in labels:
            if not self.values.among([label]).any():
                text = f'{self.found}, but not "{label}", which `{option}` names.'
                present = self.values.present()
                fix = choose(option, present, when)
                if option == "groups":
                    fix = Fix(option, example=",".join(present[:MOST_CHOICES]) or None, when=when)
                raise DiaryError("unknown-value", text, fix, place=self.place, value=label)
        return self.values.among(labels)

    def refuse_codes(self, unnamed: Coded, if_real: Fix) -> None:
        """Values that no option names become a group, so a code for "unknown" must not be among them."""
        labelled, present = no_answer_labels(self.table, self.name), set(unnamed.present())

        def is_code(level: str, code: str | float) -> bool:
            return (
                says_no_answer(level)
                or code in (-9, *labelled)
                or (isinstance(code, float) and is_long_code(code))
            )

        codes = {
            level: code
            for level, code in zip(unnamed.levels, unnamed.aliases, strict=True)
            if level in present and is_code(level, code)
        }
        if codes:
            row = first(self.cells.among(codes))
            value, place = self.cells.text(row), self.table.place(row, self.name)
            if_missing = add_missing(list(codes), [f"{self.name}={as_text(code)}" for code in codes.values()])
            text = f'"{self.name}" is "{value}", which may be no group.'
            raise DiaryError("missing-code", text, if_missing, if_real, place=place, value=value)


def choose(option: str, among: Sequence[str], when: str) -> Fix:
    return Fix(option, choices=tuple(among[:MOST_CHOICES]), when=when)
