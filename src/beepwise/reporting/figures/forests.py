"""Forest plots: AUCs with their intervals, one to a row."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from matplotlib.figure import Figure

from beepwise.reporting.figures.sheet import Scale, Sheet
from beepwise.reporting.figures.style import (
    HEADLINE,
    INK,
    LEFT,
    MARGIN,
    MUTED,
    PLAIN,
    RIGHT,
    SIZE,
    SMALL,
    WASH,
    number,
    widest,
    wrap,
)
from beepwise.reporting.words import Summary, pipeline_label
from beepwise.results.summary import Evaluation
from beepwise.words import counted

LABEL_WIDTH = 88
CHANCE = 0.5


class Row(NamedTuple):
    label: str
    value: float | None
    low: float | None
    high: float | None
    remark: str = ""
    stressed: bool = False


def auc_row(
    label: str, scores: Summary, remark: str = "", *, key: str = "auc", stressed: bool = False
) -> Row:
    return Row(label, scores.get(key), scores.get(f"{key}_low"), scores.get(f"{key}_high"), remark, stressed)


def aucs(record: Evaluation) -> Figure | None:
    summary = record.as_data()
    rows = []
    for scores in summary.get("featured", []):
        is_headline = scores["pipeline"] == summary["headline"]["pipeline"]
        is_optimistic = (scores.get("note") or "").startswith("optimistic")
        remark = "headline" if is_headline else "optimistic" if is_optimistic else ""
        rows.append(auc_row(pipeline_label(scores["pipeline"]), scores, remark, stressed=is_headline))
    return forest([("", rows)], "Pipeline") if rows else None


def sites(record: Evaluation) -> Figure | None:
    summary = record.as_data()
    if not (found := summary.get("sites")):
        return None
    headline = summary["headline"]
    each = [auc_row(str(site["site"]), site, _sizes(site)) for site in found.get("by_site", [])]
    each.sort(key=lambda row: re.sub(r"\d+", lambda digits: digits[0].zfill(9), row.label.casefold()))
    if across := found.get("left_out", {}).get(headline["pipeline"]):
        each.append(auc_row("Combined", across, stressed=True))
    mixed = [auc_row("Within sites", found, key="within_site_auc"), auc_row("Pooled", headline)]
    return forest([("Each site left out of training", each), ("All sites in training", mixed)], "Site")


def subgroups(record: Evaluation) -> Figure | None:
    summary = record.as_data()
    if not summary.get("subgroups"):
        return None
    sections = [
        (str(by), [auc_row(str(group["group"]), group, _sizes(group)) for group in groups])
        for by, groups in groupby(summary["subgroups"], lambda group: group["by"])
    ]
    everyone = auc_row("Everyone", summary["headline"], _sizes(summary), stressed=True)
    return forest([("", [everyone]), *sections], "Subgroup")


def design_choices(record: Evaluation) -> Figure | None:
    summary = record.as_data()
    if not summary.get("design_choices"):
        return None
    sections = []
    for choice, options in groupby(summary["design_choices"], lambda option: option["choice"]):
        ranked = sorted(options, key=lambda option: -option["adjusted_auc"])
        rows = [Row(o["option"], o["adjusted_auc"], o["lower_quartile"], o["upper_quartile"]) for o in ranked]
        sections.append((choice.capitalize(), rows))
    note = "Circle: mean with the other choices held constant. Line: raw quartiles."
    return forest(sections, "Option", "Adjusted mean (quartiles)", note, from_chance=False)


def forest(
    sections: Sequence[tuple[str, Sequence[Row]]],
    heading: str,
    estimate: str = "AUC (95% interval)",
    note: str = "",
    *,
    from_chance: bool = True,
) -> Figure:
    """Sections of rows, each under its title if it has one."""
    sheet = Sheet()
    rows = [row for _, section in sections for row in section]
    digits = ".2f" if from_chance else ".3f"
    labels = widest(line for row in rows for line in [*_label(row), *_remark(row)])
    left = LEFT + min(labels + 4, LABEL_WIDTH) + 8
    right = RIGHT - widest((_estimate(row, digits) for row in rows), SMALL, bold=True) - 9
    values = [value for row in rows for value in (row.value, row.low, row.high) if value is not None]
    if from_chance:
        scale = Scale(max(min([CHANCE, *values]) - 0.03, 0), 1, left, right)
    else:
        scale = Scale.around(values, left, right, 6)
    ticks = scale.ticks(6 if from_chance else 4)

    sheet.text(LEFT + 2, MARGIN + 4, heading, colour=MUTED, size=SMALL)
    sheet.text(RIGHT - 2, MARGIN + 4, estimate, "right", MUTED, SMALL)
    sheet.rules([(LEFT, MARGIN + 11, RIGHT, MARGIN + 11)])
    y, spans = MARGIN + 13, []
    for title, section in sections:
        if title and section:
            y = (
                sheet.paragraph(LEFT + 2, y + 4, wrap(title, RIGHT - LEFT - 4, bold=True, most=2), bold=True)
                + 1
            )
        top = y
        for row in section:
            y = _draw_row(sheet, scale, y, row, digits, padding=2.5 if from_chance else 1)
        spans.append((top, y))
    sheet.grid([(x, top, x, bottom) for x in scale(list(ticks)) for top, bottom in spans if bottom > top])
    if from_chance:
        sheet.rules([(scale(CHANCE), top, scale(CHANCE), bottom) for top, bottom in spans], MUTED, 0.7, ":")
        sheet.text(scale(CHANCE), y + 17.5, "chance", "center", MUTED, SMALL)
    y = sheet.x_axis(scale, y + 1, ticks)
    sheet.text(right if from_chance else (left + right) / 2, y + 4.5, "AUC", "center")
    return sheet.finish(sheet.note(y + 12, note) if note else y + 8)


def _draw_row(sheet: Sheet, scale: Scale, top: float, row: Row, digits: str, padding: float) -> float:
    below = sheet.paragraph(LEFT + 2, top + padding, _label(row), bold=row.stressed)
    bottom = sheet.paragraph(LEFT + 2, below, _remark(row), colour=MUTED, size=SMALL) + padding
    middle, look = top + (bottom - top) / 2, HEADLINE if row.stressed else PLAIN
    if row.stressed:
        sheet.boxes([(LEFT, top, RIGHT, bottom)], WASH, layer=0)
    if row.low is not None and row.high is not None:
        sheet.curve(scale([row.low, row.high]), [middle, middle], look, 1.6 if row.stressed else 1)
    if row.value is not None:
        sheet.markers(scale(row.value), middle, look, 5 if row.stressed else 4)
    colour = MUTED if row.value is None else INK
    sheet.text(RIGHT - 2, middle, _estimate(row, digits), "right", colour, SMALL, bold=row.stressed)
    return bottom


def _label(row: Row) -> list[str]:
    return wrap(row.label, LABEL_WIDTH, SIZE, row.stressed)


def _remark(row: Row) -> list[str]:
    return wrap(row.remark, LABEL_WIDTH, SMALL) if row.remark else []


def _estimate(row: Row, digits: str) -> str:
    if row.value is None:
        return "not estimable"
    if row.low is None or row.high is None:
        return number(row.value, digits)
    return f"{number(row.value, digits)} ({number(row.low, digits)}\N{EN DASH}{number(row.high, digits)})"


def _sizes(group: Summary) -> str:
    if group.get("cases") is None or group.get("controls") is None:
        return ""
    return f"{counted(group['cases'], 'case')}, {counted(group['controls'], 'control')}"
