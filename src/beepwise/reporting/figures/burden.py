"""AUC against what a protocol asks of people."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from beepwise.reporting.figures.sheet import Scale, Sheet, tint
from beepwise.reporting.figures.style import (
    CONTROL,
    HEADLINE,
    LEFT,
    MARGIN,
    MUTED,
    REFERENCE,
    RIGHT,
    SMALL,
    Look,
    text_width,
)
from beepwise.reporting.words import Summary
from beepwise.results.summary import ShorteningSummary

BURDENS = {"items": "Items", "beeps_per_day": "Beeps a day", "days": "Days"}
PLOT_LEFT, PLOT_RIGHT, INSET = LEFT + 30, RIGHT - 2, 9
OTHER = Look(tint(MUTED, 0.7), dashes="", hollow=True)
RECOMMENDED = Look(CONTROL, "D", "")
ALLOWED = Look(CONTROL, "", "--")

Row = dict[str, Any]


def cut_in(summary: Summary, burden: str) -> list[Row]:
    """The protocols that are full in every other respect."""
    others = [other for other in BURDENS if other != burden]
    return [row for row in summary["protocols"] if all(row[key] == summary["full"][key] for key in others)]


def one_burden(record: ShorteningSummary, burden: str) -> Figure | None:
    summary = record.as_data()
    if len(rows := cut_in(summary, burden)) < 2:
        return None
    sheet, counts = Sheet(), [row[burden] for row in rows]
    # The three figures share their AUC axis, so that their slopes compare.
    y = _auc_axis(sheet, summary, [row for each in BURDENS for row in cut_in(summary, each)], 105)
    x = Scale(counts[0], counts[-1], PLOT_LEFT + INSET, PLOT_RIGHT - INSET)
    sheet.curve(x(counts), y([row["auc"] for row in rows]), HEADLINE)
    _estimates(sheet, x(counts), y, rows, HEADLINE)
    bottom = _burden_axis(sheet, x, y, {count: str(count) for count in counts}, BURDENS[burden])
    return sheet.finish(sheet.key(bottom + 3, _references(sheet, summary, y)))


def all_burdens(record: ShorteningSummary) -> Figure | None:
    """Every protocol against the answers that it asks for. Those that beat all shorter ones get intervals."""
    summary = record.as_data()
    if len(rows := summary["protocols"]) < 2:
        return None
    leaders = best_for_their_length(rows)
    sheet, most = Sheet(), summary["full"]["answers"]
    y = _auc_axis(sheet, summary, [*rows, summary["headline"]], 135)
    x = Scale(0, np.log10(most), PLOT_LEFT + INSET, PLOT_RIGHT - INSET)

    def places(some: Sequence[Row]) -> Any:
        return x(np.log10([row["answers"] for row in some]))

    others = [row for row in rows if row not in leaders]
    sheet.markers(places(others), y([row["auc"] for row in others]), OTHER, 2.6)
    _estimates(sheet, places(leaders), y, leaders, HEADLINE, 3.2)
    entries = [("Best for its length", HEADLINE._replace(dashes="")), ("Other protocols", OTHER)]
    if summary["recommended"] and summary["recommended"]["is_shorter"]:
        _estimates(sheet, places([summary["headline"]]), y, [summary["headline"]], RECOMMENDED, 5.5, 1.3)
        entries.append(("Recommended, corrected", RECOMMENDED))
    counts = [step * 10**power for power in range(len(str(most))) for step in (1, 3)]
    ticks = {float(np.log10(count)): f"{count:,}" for count in [*counts, most] if count <= most}
    bottom = _burden_axis(sheet, x, y, ticks, "Answers asked of each person (log scale)")
    return sheet.finish(sheet.key(bottom + 3, entries + _references(sheet, summary, y)))


def best_for_their_length(rows: Sequence[Row]) -> list[Row]:
    """The protocols that beat every other one of at most their length, with the recommended and the full one."""
    leaders: list[Row] = []
    for row in sorted(rows, key=lambda row: (row["answers"], -row["auc"])):
        if all(row["auc"] > leader["auc"] for leader in leaders) or row["recommended"] or row is rows[-1]:
            leaders.append(row)
    return leaders


def _auc_axis(sheet: Sheet, summary: Summary, rows: Sequence[Row], height: float) -> Scale:
    values = [row[end] for row in rows for end in ("auc_low", "auc_high")]
    y = Scale.around([*values, _reference(summary)], MARGIN + 3 + height, MARGIN + 3, steps=6)
    sheet.y_axis(y, PLOT_LEFT, PLOT_RIGHT, y.ticks(6), "AUC")
    return y


def _reference(summary: Summary) -> float:
    return float(summary["full"]["auc"] - summary["allowed_loss"]) if summary["recommended"] else 0.5


def _references(sheet: Sheet, summary: Summary, y: Scale) -> list[tuple[str, Look]]:
    """Draws the line to compare with, and returns its entry for the key."""
    allowed = f"Full diary less {summary['allowed_loss']:g}", ALLOWED
    label, look = allowed if summary["recommended"] else ("Chance", REFERENCE)
    sheet.curve([PLOT_LEFT, PLOT_RIGHT], y([_reference(summary)] * 2), look, 0.8)
    return [(label, look)]


def _estimates(
    sheet: Sheet, x: Any, y: Scale, rows: Sequence[Row], look: Look, size: float = 4, width: float = 0.6
) -> None:
    ends = [(at, y(row["auc_low"]), at, y(row["auc_high"])) for at, row in zip(x, rows, strict=True)]
    sheet.rules(ends, look.colour, width)
    sheet.markers(x, y([row["auc"] for row in rows]), look, size)


def _burden_axis(sheet: Sheet, x: Scale, y: Scale, ticks: dict[float, str], title: str) -> float:
    """Labels that would touch the next one up are left out."""
    shown, edge = {}, np.inf
    for value in sorted(ticks, reverse=True):
        half = text_width(ticks[value], SMALL) / 2
        if x(value) + half + 3 < edge:
            shown[value], edge = ticks[value], x(value) - half
    sheet.rules([(PLOT_LEFT, y.start, PLOT_RIGHT, y.start)])
    return sheet.x_axis(x, y.start, shown, title)
