"""The groups side by side: their compliance, their ratings and their leading features."""

from collections.abc import Mapping
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from beepwise.diary.audit.parts import ItemAudit
from beepwise.measures.feature_sets import feature_named
from beepwise.reporting.figures.column import add_legend, add_note, column, styled
from beepwise.reporting.figures.looks import bar_look, group_name, line_looks
from beepwise.reporting.figures.style import (
    ASIDE,
    INNER_WIDTH,
    Look,
    round_ticks,
)
from beepwise.reporting.figures.text import SMALL, height_of, number, wrap
from beepwise.reporting.vocabulary import vocabulary_of
from beepwise.results.summary import Evaluation, StudySummary, Summary

MOST_ITEMS = 40
MOST_BARS = 2
"""More groups than this get lines, as their bars would be too thin."""


def _add_bar_legend(figure: Figure, summary: Summary) -> None:
    looks = line_looks(summary).items()
    add_legend(figure, [Patch(label=group_name(summary, group), **bar_look(look)) for group, look in looks])


def _add_line_legend(figure: Figure, summary: Summary) -> None:
    looks = line_looks(summary).items()
    add_legend(figure, [Line2D([], [], label=group_name(summary, group), **look) for group, look in looks])


@styled
def compliance(summary: Summary) -> Figure | None:
    by_day, groups, first = summary.audit.by_day, line_looks(summary), summary.first_day
    if not (days := max(len(by_day.get(group, [])) for group in groups)):
        return None
    axes = (figure := column(150)).subplots()
    size = 4 if days <= 14 else 3 if days <= 31 else 0
    for group, look in groups.items():
        shares, name = by_day.get(group, []), group_name(summary, group)
        axes.plot(np.arange(len(shares)) + first, shares, clip_on=False, markersize=size, label=name, **look)
    axes.set(
        xlim=(first - 0.5, first + days - 0.5),
        ylim=(0, 1),
        xlabel="Day of the diary",
        ylabel="Beeps answered",
    )
    axes.xaxis.set_major_locator(round_ticks(10, integer=True))
    axes.yaxis.set_major_locator(round_ticks())
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _add_line_legend(figure, summary)
    return figure


@styled
def items(summary: Summary) -> Figure | None:
    """A small histogram for each item, all on one vertical scale."""
    if not (rated := [item for item in summary.audit.items if item.shares]):
        return None
    note = f"Share of {vocabulary_of(summary).people.each_group} answers. Each end includes any answers beyond it."
    if len(rated) > MOST_ITEMS:
        note += f" The first {MOST_ITEMS} of {len(rated):,} items."
        rated = rated[:MOST_ITEMS]
    shares = [item.shares or {} for item in rated]
    groups = line_looks(summary)
    has_bars = len(groups) <= MOST_BARS
    tallest = max(max(each.get(group) or [0]) for each in shares for group in groups)
    reach = ceil(10 * tallest - 1e-9) / 10
    of_few, of_many = (3, 4) if has_bars else (2, 3)
    columns = min(len(rated), 2 if len(rated) == 4 else of_few if len(rated) <= 12 else of_many)
    titles = [wrap(item.item, (INNER_WIDTH - 22) / columns - 12, SMALL, bold=True, most=2) for item in rated]
    title_heights = [
        max(map(height_of, titles[first : first + columns])) for first in range(0, len(rated), columns)
    ]
    row_height = {1: 112, 2: 78, 3: 54, 4: 50}[columns]
    figure = column(sum(title_heights) + row_height * len(title_heights))
    grid = figure.add_gridspec(len(title_heights), columns)
    for index, (item, title) in enumerate(zip(rated, titles, strict=True)):
        axes = figure.add_subplot(grid[index], ylim=(0, reach))
        (_draw_bars if has_bars else _draw_lines)(axes, item, groups)
        _mark_scale(axes, item)
        axes.set_title(title, loc="left", weight="bold", y=1, pad=3)
        axes.set_yticks([0, reach], ["0%", f"{reach:.0%}"])
        axes.tick_params(length=0, labelleft=index % columns == 0)
    (_add_bar_legend if has_bars else _add_line_legend)(figure, summary)
    add_note(figure, note)
    return figure


def _draw_lines(axes: Axes, item: ItemAudit, groups: Mapping[str, Look]) -> None:
    assert item.edges and item.shares
    middles = np.add(item.edges[:-1], item.edges[1:]) / 2
    for group, look in groups.items():
        if shares := item.shares.get(group):
            axes.plot(
                middles, shares, markersize=2, markeredgewidth=0.5, linewidth=0.7, clip_on=False, **look
            )


def _draw_bars(axes: Axes, item: ItemAudit, groups: Mapping[str, Look]) -> None:
    assert item.edges and item.shares
    edges, slot = np.array(item.edges), 0.8 / len(groups)
    for index, group in enumerate(groups):
        if shares := item.shares.get(group):
            # One outline with gaps draws many times faster than a rectangle for each bar.
            sides = edges[:-1, None] + np.outer(np.diff(edges), 0.1 + slot * (index + np.array([0.08, 0.92])))
            heights = [height for share in shares for height in (share or np.nan, np.nan)]
            axes.stairs(heights[:-1], sides.ravel(), fill=True, **bar_look(groups[group]))


def _mark_scale(axes: Axes, item: ItemAudit) -> None:
    assert item.edges and item.low is not None and item.high is not None
    axes.set_xlim(item.edges[0], item.edges[-1])
    ends = sorted({item.low, item.high})
    axes.set_xticks(ends, [number(end, ".4g") for end in ends])
    if item.low == item.edges[0]:
        for label, side in zip(axes.get_xticklabels(), ("left", "right"), strict=False):
            label.set(horizontalalignment=side)


@styled
def leading_features(summary: Evaluation) -> Figure | None:
    """Each feature on a scale of its own, as their units differ."""
    if not isinstance(summary, StudySummary) or not summary.rankings or not summary.rankings.leading:
        return None
    leading = summary.rankings.leading
    figure = column(46 * len(leading) + 10)
    for axes, feature in zip(figure.subplots(len(leading), squeeze=False).flat, leading, strict=True):
        named = feature_named(feature.feature, summary.items)
        lines: list[tuple[str, Look]] = [
            (wrap(named.item_label, 94, bold=True, most=2), {"weight": "bold"}),
            (wrap(named.measure_label, 94, SMALL, most=2), {"size": SMALL}),
            (f"{summary.metrics[0].label} {number(feature.auc)}", ASIDE),
        ]
        top = 0.0
        for words, look in lines:
            axes.annotate(words, (0, 1), (-102, -top), "axes fraction", "offset points", va="top", **look)
            top += height_of(words)
        for y, (group, own) in zip((7, 18), line_looks(summary).items(), strict=True):
            # A withheld percentile is NaN, which Matplotlib leaves out.
            least, lower, median, upper, most = getattr(feature, group) or [np.nan] * 5
            colour, marker = own["color"], own["marker"]
            axes.plot([least, most], [y, y], color=colour, linewidth=0.8, zorder=1)
            axes.barh(y, upper - lower, 6.5, lower, zorder=2, **bar_look(own))
            axes.plot(
                median,
                y,
                marker,
                color=colour,
                mfc="white" if group == "cases" else colour,
                ms=3.8,
                label=group,
            )
        axes.use_sticky_edges = False
        axes.set(ylim=(26, 0), yticks=[])
        axes.xaxis.set_major_locator(round_ticks(5))
    _add_bar_legend(figure, summary)
    add_note(
        figure,
        "Symbol: median. Box: quartiles. Line: 10th to 90th percentile. Small groups lack the outer ones.",
    )
    return figure
