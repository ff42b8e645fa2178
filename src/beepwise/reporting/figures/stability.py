"""How often each feature was selected, as a table of items by measures."""

from collections import defaultdict
from heapq import nlargest

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.transforms import offset_copy

from beepwise.reporting.figures.style import (
    GRID,
    INK,
    INNER_WIDTH,
    RULE,
    add_legend,
    add_note,
    column,
    styled,
    tint,
)
from beepwise.reporting.figures.text import SIZE, SMALL, height_of, widest, wrap
from beepwise.reporting.words import SERIES, STATISTICS, feature_label, pipeline_label
from beepwise.results.summary import Evaluation, StudySummary
from beepwise.words import counted

SELECTORS = {"relieff", "rfe", "lvq"}
MOST_MEASURES = 20
ROW_HEIGHT, WIDEST_COLUMN = 11, 30
CELL, GAP = 0.88, 0.3
"""The width of a cell, and of the gap between two series, in columns."""
RATING, COVARIATE = "rating", ("", "covariate")
Measure = tuple[str, str]


@styled
def selection_stability(summary: Evaluation) -> Figure | None:
    if not isinstance(summary, StudySummary):
        return None
    for name in (row.pipeline for row in [summary.headline, *summary.featured]):
        details = summary.details.get(name)
        if (
            SELECTORS & set(summary.recipes.get(name, "").split("/"))
            and details
            and details.selected
            and details.fits
        ):
            shares = {
                _cell(feature, summary.items): count / details.fits
                for feature, count in details.selected.items()
            }
            return _table(shares, summary.items, f"{pipeline_label(name)}, {counted(details.fits, 'fit')}.")
    return None


def _table(shares: dict[tuple[str, Measure], float], items: list[str], note: str) -> Figure:
    totals: dict[Measure, float] = defaultdict(float)
    for (_, measure), share in shares.items():
        totals[measure] += share
    measures = sorted(nlargest(MOST_MEASURES, totals, key=lambda measure: totals[measure]), key=_place)
    if len(totals) > len(measures):
        note += f" The {len(measures)} most selected of {len(totals)} measures."
    covariates = sorted({row for row, measure in shares if measure == COVARIATE and measure in measures})
    rated = [*items, *sorted({row for row, measure in shares if measure != COVARIATE} - {*items})]
    rows = [*rated, *covariates]

    axes = (figure := column(100)).subplots()
    labels = [wrap(row, 66, most=1) for row in rows]
    starts, head_height = _draw_heads(axes, measures, INNER_WIDTH - widest(labels) - 5)
    y, left, filled = np.transpose(
        [
            (index, start, shares.get((row, measure), 0))
            for index, row in enumerate(rows)
            for start, measure in zip(starts, measures, strict=True)
            if (measure == COVARIATE) == (index >= len(rated))
        ]
    )
    dark = tint(INK, 0.78)
    axes.hlines(y, left, left + CELL, GRID, linewidth=ROW_HEIGHT - 3)
    axes.hlines(y, left, left + CELL * filled, dark, linewidth=ROW_HEIGHT - 3, label="selected")
    axes.set_yticks(range(len(rows)), labels)
    axes.tick_params("y", labelcolor=INK, labelsize=SIZE, grid_linewidth=0)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.spines["bottom"].set_visible(False)
    figure.set_figheight((head_height + ROW_HEIGHT * len(rows) + 12) / 72)
    add_legend(
        figure,
        [Patch(color=dark, label="Share of fits that selected it"), Patch(color=GRID, label="The rest")],
    )
    add_note(figure, note)
    return figure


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


def _draw_heads(axes: Axes, measures: list[Measure], room: float) -> tuple[list[float], float]:
    """Each column's statistic, under its series. Returns where each column starts, and the heads' height."""
    series = list(dict.fromkeys(name for name, _ in measures))
    starts = [index + GAP * series.index(name) for index, (name, _) in enumerate(measures)]
    columns = max(starts[-1] + CELL, room / WIDEST_COLUMN)
    statistics = [wrap(statistic, 70, SMALL, most=1) for _, statistic in measures]
    axes.set_xticks(np.add(starts, CELL / 2), statistics, rotation=90)
    axes.tick_params("x", length=0, labeltop=True, labelbottom=False)
    axes.set_xlim(0, columns)
    above, titles = widest(statistics, SMALL) + 6, [""]
    rule = offset_copy(axes.get_xaxis_transform(), axes.figure, y=above, units="points")  # type: ignore[arg-type]
    for name in filter(None, series):
        own = [start for start, measure in zip(starts, measures, strict=True) if measure[0] == name]
        left, right = own[0], own[-1] + CELL
        titles.append(wrap(name, (right - left + GAP) * room / columns - 1, SMALL, most=2))
        axes.plot([left, right], [1, 1], color=RULE, linewidth=0.6, transform=rule, clip_on=False)
        axes.annotate(
            titles[-1],
            ((left + right) / 2, 1),
            (0, 2),
            rule,
            "offset points",
            ha="center",
            va="bottom",
            size=SMALL,
        )
    return starts, above + max(map(height_of, titles))
