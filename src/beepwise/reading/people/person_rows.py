"""Where a person's outcome, covariates, site and family are written: on beeps, other rows or another file."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from beepwise.arrays import Bools
from beepwise.diary.ids import loose_id
from beepwise.problems import (
    DiaryError,
)
from beepwise.reading.cells.values import GAP, Coded, coded, meaning
from beepwise.reading.cells.wording import anchor_number
from beepwise.reading.formats.source import Source
from beepwise.reading.names import has_column, load_columns
from beepwise.reading.roles import Roles
from beepwise.reading.rows import has_answers
from beepwise.reading.table import RawTable
from beepwise.words import quoted


@dataclass(frozen=True)
class PersonRows:
    """Rows of a table, and for each the diary's person that it describes."""

    table: RawTable
    ids: Coded
    is_people_file: bool = False

    def keep(self, rows: Bools) -> "PersonRows":
        return replace(self, table=self.table.keep(rows), ids=self.ids.take(rows))


def in_diary(everything: PersonRows, chosen: Bools, roles: Roles, name: str) -> PersonRows:
    """The chosen rows and, for people who have no value there, their other forms, such as an intake."""
    table, ids = everything.table, everything.ids
    if chosen.all():
        return everything
    is_known = np.bincount(ids.codes[chosen & ~coded(table, name).gaps], minlength=len(ids.levels)) > 0
    return everything.keep(chosen | (~is_known[ids.codes] & ~has_answers(table, roles)))


def values_of_people(diary: RawTable, people_file: Source | None, roles: Roles) -> set[str | float]:
    """Every value in the columns that `missing` reaches besides the items."""
    names = [name for name in (roles.outcome, *roles.covariates) if name]
    tables = [diary]
    if people_file and (listed := {name: "covariates" for name in names if has_column(people_file, name)}):
        tables.append(load_columns(people_file, listed))
    columns = (coded(table, name) for table in tables for name in names if name in table.cells)
    return {meaning(anchor_number(level) or level) for column in columns for level in column.levels}


def in_people_file(source: Source, roles: Roles, diary_ids: list[str]) -> tuple[PersonRows, int]:
    """The file's rows about the diary's people, and how many other people it lists."""
    names = [name for name in (roles.person, "person", "id") if name]
    person = next((name for name in names if has_column(source, name)), names[0])
    wanted = {name: option for name, option in roles.of_people if has_column(source, name)}
    table = load_columns(source, {person: "person"} | wanted)
    listed = coded(table, person)
    place = pd.Index(diary_ids).get_indexer(pd.Index(listed.levels))

    spare = {loose_id(id): id for id, found in zip(listed.levels, place, strict=True) if found < 0}
    unmatched = sorted(set(diary_ids) - set(listed.levels))
    if near := [(id, spare[loose_id(id)]) for id in unmatched if loose_id(id) in spare]:
        pairs = "; ".join(f'"{ours}" and "{theirs}"' for ours, theirs in near[:5])
        text = (
            f"{len(near)} ids nearly match between the diary and this file: {pairs}.\n"
            "Ids are compared as text. Spell them alike in both files."
        )
        raise DiaryError("similar-ids", text, place=table.place(column=person), value=near[0][1])
    if len(unmatched) == len(diary_ids):
        text = (
            f"it lists {quoted(listed.levels, 3)}, but the diary has {quoted(diary_ids, 3)}.\n"
            "No id is in both. Check `person` and `people_file`."
        )
        raise DiaryError("no-shared-ids", text, place=table.place(column=person))
    ids = Coded(diary_ids, np.append(place, GAP)[listed.codes])
    return PersonRows(table, ids, is_people_file=True).keep(~ids.gaps), len(spare)
