"""What a report is made of: data and plain text, which names options as `problems.py` describes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Any

import pandas as pd

from beepwise.outcomes.outcome import Metric
from beepwise.records import Record
from beepwise.reporting.cells import Cell, Shown, metric_headings, shown

if TYPE_CHECKING:
    import matplotlib.figure

Row = Mapping[str, object]


@dataclass(frozen=True)
class Finding:
    question: str
    answer: str
    evidence: str


@dataclass(frozen=True)
class Table:
    """Written whole to tables/NAME.csv, unless it has no rows. Without a title, it is a file only."""

    name: str
    rows: Sequence[Record | Row] | None
    title: str = ""
    caption: str = ""
    columns: Sequence[str] = ()
    """Those to show, if not all."""
    most_rows: int | None = None
    decimals: int = 2
    stressed: str | None = None
    """The first cell of the row to shade."""
    cell: Callable[[Any], Cell] | None = None
    """Shows the values after the first column, in place of the usual format."""
    footnote: str = ""
    headings: Mapping[str, str] = field(default_factory=dict)
    """By column, in place of the usual ones."""

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame([row.as_data() if isinstance(row, Record) else row for row in self.rows or []])

    def cells(self, metrics: Sequence[Metric]) -> Shown:
        headings = {**metric_headings(metrics), **self.headings}
        return shown(self.frame()[: self.most_rows], self.columns, self.decimals, self.cell, headings)


@dataclass(frozen=True)
class Figure:
    """Written to figures/NAME.svg and .png, unless `draw` gives None."""

    name: str
    draw: "Callable[[], matplotlib.figure.Figure | None]"
    title: str
    caption: str


@dataclass(frozen=True)
class Text:
    text: str
    is_aside: bool = False
    stressed: str = ""
    """A phrase of the text."""


@dataclass(frozen=True)
class Bullets:
    title: str
    lines: Sequence[str]


class Slot(StrEnum):
    """A place for what is gathered from all sections, or from leaderboard.csv."""

    FINDINGS = auto()
    CAUTIONS = auto()
    METHODS = auto()
    TRIPOD = auto()
    LEADERBOARD = auto()


class Stack:
    """Blocks below each other."""

    def __init__(self, *blocks: "Block") -> None:
        self.blocks = blocks


class Pair(Stack):
    """Blocks in two columns, where there is room."""


Block = Table | Figure | Text | Bullets | Slot | Stack


@dataclass(frozen=True, order=True)
class Chapter:
    position: int
    anchor: str
    heading: str


FIRST_SCREEN = Chapter(0, "findings", "Findings")
PERFORMANCE = Chapter(10, "performance", "Performance")
PROBABILITIES = Chapter(20, "probabilities", "Probabilities")
SAMPLE = Chapter(80, "people", "Sample")
METHODS = Chapter(90, "methods", "Methods")


@dataclass(frozen=True)
class Section:
    """One part of a report. It lists its tables and figures even when empty, so that old files get removed."""

    chapter: Chapter | None = None
    """Where its blocks are shown, if at all."""
    blocks: Sequence[Block] = ()
    findings: Sequence[Finding] = ()
    cautions: Sequence[str] = ()
    methods: Sequence[str] = ()
    references: Sequence[str] = ()
    tripod: Mapping[str, str] = field(default_factory=dict)
    """The topics of the checklist that it answers, and where."""


class Report:
    """What all sections hold, in their order."""

    def __init__(self, title: str, lead: str, sections: Sequence[Section], *, simulated: bool) -> None:
        self.title, self.lead, self.simulated = title, lead, simulated
        self.findings = [finding for each in sections for finding in each.findings]
        self.cautions = [caution for each in sections for caution in each.cautions]
        self.methods = " ".join(sentence for each in sections for sentence in each.methods)
        self.references = sorted({reference for each in sections for reference in each.references})
        self.tripod = {topic: where for each in sections for topic, where in each.tripod.items()}
        self.chapters = {
            chapter: [block for each in sections if each.chapter == chapter for block in each.blocks]
            for chapter in sorted({each.chapter for each in sections if each.chapter})
        }
        blocks = [block for each in sections for block in _unstacked(each.blocks)]
        self.tables = [block for block in blocks if isinstance(block, Table)]
        self.figures = {block.name: block.draw for block in blocks if isinstance(block, Figure)}


def _unstacked(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from _unstacked(block.blocks) if isinstance(block, Stack) else [block]
