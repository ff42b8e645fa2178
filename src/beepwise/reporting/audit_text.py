"""The audit of a diary as text for its owner. Unlike the report, it names people."""

import math
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from itertools import pairwise
from typing import Any

import pandas as pd

from beepwise.diary.audit.parts import Audit, ScoreAudit
from beepwise.problems import Wording
from beepwise.records import Record
from beepwise.reporting.terminal import SIMULATED, bullets
from beepwise.words import counted, quoted

DAYS_SHOWN = 28


@dataclass(frozen=True, repr=False)
class AuditReport:
    """What `check` found. Print it to read it."""

    audit: Audit
    outcome: dict[str, str]
    """Its groups or its score, and any baseline, by heading."""
    left_out: dict[str, list[str]]
    """People's ids, by reason."""
    identical: list[str]
    """The ids of those whose answers never vary."""
    simulated: bool

    @cached_property
    def data(self) -> dict[str, Any]:
        return self.audit.as_data()

    @property
    def concerns(self) -> list[str]:
        return [Wording().text(concern.text) for concern in self.audit.concerns]

    @property
    def compliance(self) -> pd.DataFrame:
        return _frame(self.audit.by_group)

    @property
    def items(self) -> pd.DataFrame:
        return _frame(self.audit.items).reindex(
            columns=["item", "answers", "velocities", "low", "high", "at_floor"]
        )

    def text(self, wording: Wording) -> str:
        audit, reading = self.audit, self.audit.reading
        read = [
            *([SIMULATED] if self.simulated else []),
            f"{reading.rows:,} rows gave {audit.answered_beeps:,} answered beeps of "
            f"{counted(audit.people, 'person', 'people')}, at {audit.beeps_per_day} beeps a day.",
            *reading.notes,
        ]
        left_out = [f"{count:,} rows: {reason}." for reason, count in reading.rows_left_out.items()]
        for reason, count in reading.people_left_out.items():
            people = counted(count, "person", "people")
            left_out.append(f"{people}: {reason}. {quoted(self.left_out.get(reason, []))}")
        concerns = [concern.text for concern in audit.concerns]
        if self.identical:
            concerns.append(f"Those with identical answers: {quoted(self.identical)}.")
        sections = {
            "Read": bullets(read, wording),
            "Outcome": bullets([f"{name}: {fact}." for name, fact in self.outcome.items()], wording),
            "People by score": _table(_by_score(audit.score)) if audit.score else "",
            "Left out": bullets(left_out or ["Nothing."], wording),
            "Compliance, and usable pairs and triples of consecutive beeps": _table(self.compliance),
            "By site": _table(_frame(audit.by_site)),
            "Compliance by day": _table(_by_day(audit), shares=audit.by_day),
            "Items": _table(self.items),
            "Concerns": bullets(concerns or ["None."], wording),
        }
        return "\n\n".join(f"{title}\n{text}" for title, text in sections.items() if text)

    def __repr__(self) -> str:
        return self.text(Wording())

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


def _frame(rows: Sequence[Record]) -> pd.DataFrame:
    return pd.DataFrame([row.as_data() for row in rows])


def _by_score(score: ScoreAudit) -> pd.DataFrame:
    """The outer bins are open."""
    inner = [f"{edge:g}" for edge in score.edges[1:-1]]
    if not inner:
        return pd.DataFrame()
    ranges = [f"under {inner[0]}", *map(" to ".join, pairwise(inner)), f"over {inner[-1]}"]
    return pd.DataFrame({"score": ranges, "people": score.counts})


def _by_day(audit: Audit) -> pd.DataFrame:
    """A long diary's days are averaged in blocks."""
    days = pd.DataFrame({group: pd.Series(shares) for group, shares in audit.by_day.items()})
    block = max(1, math.ceil(len(days) / DAYS_SHOWN))
    first_day = days.index // block * block + 1
    return days.groupby(first_day).mean().reset_index(names="from day" if block > 1 else "day")


def _table(
    table: pd.DataFrame, shares: Container[str] = ("compliance", "copied", "straight_lined", "at_floor")
) -> str:
    if table.empty:
        return ""
    shown = table.drop(columns="under_a_third", errors="ignore").astype(object)
    for name in shown.columns:
        pattern = "{:.0%}" if name in shares else "{:,.7g}"
        shown[name] = [
            cell if isinstance(cell, str) else "" if pd.isna(cell) else pattern.format(cell)
            for cell in shown[name]
        ]
    lines = shown.rename(columns=lambda name: name.replace("_", " ")).to_string(index=False).splitlines()
    return "\n".join(f"  {line}" for line in lines)
