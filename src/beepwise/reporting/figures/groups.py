"""Cases beside controls: their compliance, their ratings and their leading features."""

import numpy as np
from matplotlib.figure import Figure

from beepwise.reporting.figures.sheet import Corners, Scale, Sheet
from beepwise.reporting.figures.style import (
    GROUP_LOOKS,
    HEADLINE,
    LEADING,
    LEFT,
    MARGIN,
    MUTED,
    RIGHT,
    SMALL,
    Align,
    Look,
    number,
    shorten,
    wrap,
)
from beepwise.reporting.words import Summary, feature_label
from beepwise.results.summary import Evaluation

MOST_MARKED_DAYS = 31


def group_name(summary: Summary, group: str) -> str:
    """Such as "Cases (patient)"."""
    label = dict(zip(GROUP_LOOKS, summary.get("labels") or [], strict=False)).get(group)
    if group == "all":
        return "Everyone"
    is_telling = label is not None and str(label).lower() not in (group, group[:-1])
    return group.capitalize() + f" ({shorten(str(label), 120)})" * is_telling


def group_key(sheet: Sheet, summary: Summary, looks: dict[str, Look] = GROUP_LOOKS, *, bars: bool) -> float:
    shown = {group: look._replace(marker="", dashes="") if bars else look for group, look in looks.items()}
    return sheet.key(MARGIN, [(group_name(summary, group), look) for group, look in shown.items()])


def _looks(by_group: Summary) -> dict[str, Look]:
    return {group: look for group, look in GROUP_LOOKS.items() if len(by_group.get(group, []))} or {
        "all": HEADLINE
    }


def compliance(record: Evaluation) -> Figure | None:
    summary = record.as_data()
    by_day = summary.get("audit", {}).get("by_day", {})
    looks = _looks(by_day)
    if not (days := max(len(by_day.get(group, [])) for group in looks)):
        return None
    sheet = Sheet()
    top = group_key(sheet, summary, looks, bars=False) + 10
    x, y = Scale(0.5, days + 0.5, 38, RIGHT - 3), Scale(0, 1, top + 115, top)
    sheet.y_axis(y, x.start, x.end, y.ticks(percent=True), "Beeps answered")
    for group, look in looks.items():
        across, shares = x(np.arange(len(by_day[group])) + 1), y(by_day[group])
        sheet.curve(across, shares, look)
        if days <= MOST_MARKED_DAYS:
            sheet.markers(across, shares, look, 4 if days <= 14 else 3)
    ticks = {day: f"{day:.0f}" for day in [1.0, *x.ticks(10)] if abs(day - round(day)) < 1e-6}
    return sheet.finish(sheet.x_axis(x, y.start, ticks, "Day of the diary"))


def items(record: Evaluation) -> Figure | None:
    """A small histogram for each item, all on one vertical scale."""
    summary = record.as_data()
    if not (rated := [item for item in summary.get("audit", {}).get("items", []) if "shares" in item]):
        return None
    sheet, looks = Sheet(), _looks(rated[0]["shares"])
    bottom = group_key(sheet, summary, looks, bars=True)
    columns = min(len(rated), 2 if len(rated) == 4 else 3 if len(rated) <= 12 else 4)
    left, gap, height = LEFT + 21, 8, {1: 90, 2: 56, 3: 34, 4: 30}[columns]
    width = (RIGHT - left - gap * (columns - 1)) / columns
    tallest = max(share for item in rated for group in looks for share in item["shares"][group])
    reach = np.ceil(10 * tallest - 1e-9) / 10
    bars: dict[str, list[Corners]] = {group: [] for group in looks}
    for first in range(0, len(rated), columns):
        row = rated[first : first + columns]
        titles = [wrap(item["item"], width, SMALL, bold=True, most=2) for item in row]
        top = bottom + 7 + LEADING * max(map(len, titles))
        y = Scale(0, reach, top + height, top + 1)
        starts = [left + column * (width + gap) for column in range(len(row))]
        sheet.grid([(start, y.end, start + width, y.end) for start in starts])
        sheet.rules([(start, y.start, start + width, y.start) for start in starts])
        for share in (0, reach):
            sheet.text(left - 3, y(share), f"{share:.0%}", "right", MUTED, SMALL)
        for item, title, start in zip(row, titles, starts, strict=True):
            sheet.paragraph(start, top - 1 - LEADING * len(title), title, size=SMALL, bold=True)
            step = width / (len(item["edges"]) - 1)
            bar = 0.8 * step / len(looks)
            for index, group in enumerate(looks):
                for place, share in enumerate(item["shares"][group]):
                    if share:
                        x = start + (place + 0.1) * step + index * bar
                        bars[group].append((x + 0.3, y.start, x + bar - 0.3, y(share)))
            _scale_ends(sheet, item, start, start + width, y.start + 6)
        bottom = y.start + 9
    for group, look in looks.items():
        sheet.bars(bars[group], look)
    return sheet.finish(
        sheet.note(bottom + 5, "Share of each group's answers. An end bar includes any answers beyond it.")
    )


def _scale_ends(sheet: Sheet, item: Summary, left: float, right: float, y: float) -> None:
    x = Scale(item["edges"][0], item["edges"][-1], left, right)
    is_binned = item["edges"][0] == item["low"]
    ends: dict[float, Align] = {item["low"]: "left", item["high"]: "right"}
    for value, align in ends.items():
        sheet.text(x(value), y, number(value, ".4g"), align if is_binned else "center", MUTED, SMALL)


def leading_features(record: Evaluation) -> Figure | None:
    """Each feature on a scale of its own, as their units differ."""
    summary = record.as_data()
    if not (leading := (summary.get("rankings") or {}).get("leading")):
        return None
    sheet = Sheet()
    y = group_key(sheet, summary, bars=True) + 7
    left = LEFT + 102
    for feature in leading:
        sheet.grid([(LEFT, y, RIGHT, y)])
        name, colon, measure = feature_label(feature["feature"], summary["items"]).rpartition(": ")
        below = sheet.paragraph(LEFT, y + 4, wrap(name or measure, 94, bold=True, most=2), bold=True)
        below = sheet.paragraph(LEFT, below, wrap(measure, 94, SMALL) if colon else [], size=SMALL)
        if feature.get("auc") is not None:
            below = sheet.paragraph(LEFT, below, [f"AUC {number(feature['auc'])}"], colour=MUTED, size=SMALL)
        known = {
            g: _drawable(feature[g]) for g in GROUP_LOOKS if feature.get(g) and feature[g][2] is not None
        }
        if known:
            x = Scale.around([value for values in known.values() for value in values], left, RIGHT - 9)
            for index, (group, values) in enumerate(known.items()):
                _percentiles(sheet, x(values), y + 8.5 + 9 * index, GROUP_LOOKS[group])
            below = max(below, sheet.x_axis(x, y + 24, x.ticks()))
        y = below + 3
    note = "Symbol: median. Box: quartiles. Line: 10th to 90th percentile. Small groups lack the outer ones."
    return sheet.finish(sheet.note(y + 1, note))


def _drawable(percentiles: list[float | None]) -> list[float]:
    """One that is withheld falls on its inner neighbour."""
    shown = [value for value in percentiles if value is not None]
    return list(np.pad(shown, (len(percentiles) - len(shown)) // 2, mode="edge"))


def _percentiles(sheet: Sheet, places: list[float], y: float, look: Look) -> None:
    least, lower, median, upper, most = places
    sheet.rules([(least, y, most, y)], look.colour, 0.8)
    sheet.bars([(lower, y - 2.8, upper, y + 2.8)], look)
    sheet.markers(median, y, look._replace(hollow=not look.hollow), 3.8)
