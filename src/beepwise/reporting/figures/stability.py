"""How often each feature was selected, as a table of items by measures."""

from collections import Counter
from itertools import groupby

from matplotlib.figure import Figure

from beepwise.reporting.figures.sheet import Sheet, tint
from beepwise.reporting.figures.style import (
    GRID,
    INK,
    LEADING,
    LEFT,
    MARGIN,
    MUTED,
    RIGHT,
    SMALL,
    shorten,
    widest,
    wrap,
)
from beepwise.reporting.words import SERIES, STATISTICS, feature_label, pipeline_label
from beepwise.results.summary import Evaluation
from beepwise.words import counted

SELECTORS = {"relieff", "rfe", "lvq"}
MOST_MEASURES = 20
ROW = 11.0
RATING, COVARIATE = "rating", ("", "covariate")
Measure = tuple[str, str]


def selection_stability(record: Evaluation) -> Figure | None:
    summary = record.as_data()
    selecting = (
        name
        for name in (
            row["pipeline"] for row in [summary.get("headline"), *summary.get("featured", [])] if row
        )
        if SELECTORS & set(summary.get("recipes", {}).get(name, "").split("/"))
        and summary.get("details", {}).get(name, {}).get("selected")
    )
    if (name := next(selecting, None)) is None:
        return None
    details = summary["details"][name]
    counts = {_cell(f, summary["items"]): count for f, count in details["selected"].items()}
    totals: Counter[Measure] = Counter()
    for (_, measure), count in counts.items():
        totals[measure] += count
    measures = sorted((measure for measure, _ in totals.most_common(MOST_MEASURES)), key=_place)
    covariates = sorted({row for row, measure in counts if measure == COVARIATE and measure in measures})
    rows = [*summary["items"], *sorted({row for row, m in counts if m != COVARIATE} - {*summary["items"]})]

    sheet = Sheet()
    labels = [shorten(row, 62) for row in [*rows, *covariates]]
    left = LEFT + widest(labels) + 5
    columns, width, top = _draw_heads(sheet, measures, left)
    empty, filled = [], []
    for index, (row, label) in enumerate(zip([*rows, *covariates], labels, strict=True)):
        y = top + index * ROW
        sheet.text(left - 5, y + ROW / 2, label, "right")
        for x, measure in zip(columns, measures, strict=True):
            if (measure == COVARIATE) == (index >= len(rows)):
                start, share = x - width / 2, counts.get((row, measure), 0) / details["fits"]
                empty.append((start, y + 1.5, start + width, y + ROW - 1.5))
                filled += [(start, y + 1.5, start + share * width, y + ROW - 1.5)] if share else []
    y = top + len(labels) * ROW + 11
    for x, share, words in [
        (LEFT, 0, "never selected"),
        (LEFT + 72, 0.5, "in half the fits"),
        (LEFT + 146, 1, "in every fit"),
    ]:
        empty.append((x, y - 4, x + 12, y + 4))
        filled.append((x, y - 4, x + 12 * share, y + 4))
        sheet.text(x + 15, y, words, size=SMALL)
    sheet.boxes(empty, GRID)
    sheet.boxes(filled, tint(INK, 0.78))
    note = f"{pipeline_label(name)}, {counted(details['fits'], 'fit')}."
    if len(totals) > len(measures):
        note += f" The {len(measures)} most selected of {len(totals)} measures."
    return sheet.finish(sheet.note(y + 8, note))


def _cell(feature: str, items: list[str]) -> tuple[str, Measure]:
    """A feature's row, and its column as a series and a statistic."""
    label = feature_label(feature, items)
    if label == feature:
        return feature, COVARIATE
    row, _, measure = label.rpartition(": ")
    series, _, statistic = measure.rpartition(", ")
    return row, (series or RATING, statistic)


def _place(measure: Measure) -> tuple[int, int, str]:
    series, statistics = [RATING, *SERIES.values(), ""], list(STATISTICS.values())
    known = measure[1] in statistics
    return series.index(measure[0]), statistics.index(measure[1]) if known else len(statistics), measure[1]


def _draw_heads(sheet: Sheet, measures: list[Measure], left: float) -> tuple[list[float], float, float]:
    """Returns the middle of each column, the width of a cell, and the bottom edge."""
    blocks = [
        (series, [statistic for _, statistic in block]) for series, block in groupby(measures, lambda m: m[0])
    ]
    gap = 4
    step = min((RIGHT - left - gap * (len(blocks) - 1)) / len(measures), 30)
    titles = [wrap(series, step * len(block) + gap - 1, SMALL, most=2) for series, block in blocks]
    line = MARGIN + LEADING * max(map(len, titles)) + 1
    bottom = line + 5 + min(widest((statistic for _, statistic in measures), SMALL), 70)
    columns = []
    for (series, block), title in zip(blocks, titles, strict=True):
        right = left + step * len(block)
        if series:
            sheet.paragraph((left + right) / 2, line - 1 - LEADING * len(title), title, "center", size=SMALL)
            sheet.rules([(left + 0.75, line, right - 0.75, line)])
        for index, statistic in enumerate(block):
            columns.append(left + (index + 0.5) * step)
            sheet.text(
                columns[-1], bottom - 2, shorten(statistic, 70, SMALL), "left", MUTED, SMALL, upright=True
            )
        left = right + gap
    return columns, step - 1.5, bottom
