"""How often each feature was selected, as a table of items by measures."""

from collections import defaultdict
from heapq import nlargest

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.transforms import offset_copy

from beepwise.measures.feature import CHANGES, RATINGS, Feature
from beepwise.measures.feature_sets import table_named
from beepwise.plans.pipeline import Pipeline
from beepwise.reporting.figures.column import add_legend, add_note, column, styled
from beepwise.reporting.figures.style import GRID, INK, INNER_WIDTH, RULE, tint
from beepwise.reporting.figures.text import SIZE, SMALL, height_of, widest, wrap
from beepwise.reporting.words import pipeline_label
from beepwise.results.summary import Evaluation, StudySummary
from beepwise.words import counted

SELECTORS = {"relieff", "rfe", "lvq"}
MOST_ROWS, MOST_MEASURES = 40, 20
ROW_HEIGHT, WIDEST_COLUMN = 11, 30
CELL, GAP = 0.88, 0.3
"""The width of a cell, and of the gap between two series, in columns."""
Measure = tuple[str, str]
"""A column: the words for a series and for a statistic."""
COVARIATE: Measure = ("", "covariate")
SERIES = {RATINGS: "rating", **CHANGES}


@styled
def selection_stability(summary: Evaluation) -> Figure | None:
    """Of the first leading pipeline that selects features."""
    if not isinstance(summary, StudySummary):
        return None
    for name in (row.pipeline for row in [summary.headline, *summary.featured]):
        if name not in summary.recipes or not (details := summary.details.get(name)):
            continue
        recipe = Pipeline.parse(summary.recipes[name])
        if recipe.selector in SELECTORS and details.selected and details.fits:
            table = table_named(recipe.table)
            counts = zip(
                table.describe(details.selected, summary.items), details.selected.values(), strict=True
            )
            shares = {(each.item_label, _measure(each)): count / details.fits for each, count in counts}
            declared = table.declare(summary.items) if table.declare else []
            order = [*dict.fromkeys(map(_measure, declared)), COVARIATE]
            return _table(
                shares,
                summary.items,
                order,
                f"{pipeline_label(name, summary, in_full=False)}, {counted(details.fits, 'fit')}.",
            )
    return None


def _measure(feature: Feature) -> Measure:
    return (SERIES[feature.series], feature.statistic.words) if feature.statistic else COVARIATE


def _table(
    shares: dict[tuple[str, Measure], float], items: list[str], order: list[Measure], note: str
) -> Figure:
    totals: dict[Measure, float] = defaultdict(float)
    row_totals: dict[str, float] = defaultdict(float)
    for (row, measure), share in shares.items():
        totals[measure] += share
        row_totals[row] += share
    measures = sorted(nlargest(MOST_MEASURES, totals, key=lambda measure: totals[measure]), key=order.index)
    if len(totals) > len(measures):
        note += f" The {len(measures)} most selected of {len(totals)} measures."
    covariates = sorted({row for row, measure in shares if measure == COVARIATE and measure in measures})
    rated = [*items, *sorted({row for row, measure in shares if measure != COVARIATE} - {*items})]
    if (count := len(rated) + len(covariates)) > MOST_ROWS:
        note += f" The {MOST_ROWS} most selected of {count:,} rows."
        kept = nlargest(MOST_ROWS, [*rated, *covariates], key=lambda row: row_totals[row])
        rated, covariates = [row for row in rated if row in kept], [row for row in covariates if row in kept]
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
    key = {"Share of fits that selected it": dark, "The rest": GRID}
    add_legend(figure, [Patch(color=colour, label=label) for label, colour in key.items()])
    add_note(figure, note)
    return figure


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
