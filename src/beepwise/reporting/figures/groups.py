"""Cases beside controls: their compliance, their ratings and their leading features."""

from collections.abc import Mapping
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from beepwise.diary.audit.parts import ItemAudit
from beepwise.measures.feature_sets import feature_named
from beepwise.reporting.figures.column import add_legend, add_note, column, styled
from beepwise.reporting.figures.style import (
    ASIDE,
    BLUE,
    HEADLINE,
    INK,
    INNER_WIDTH,
    ORANGE,
    Look,
    round_ticks,
    tint,
)
from beepwise.reporting.figures.text import SMALL, height_of, number, wrap
from beepwise.results.summary import Evaluation, StudySummary, Summary

GROUPS = ("cases", "controls")
MOST_ITEMS = 40
LINES: dict[str, Look] = {
    "cases": {"color": ORANGE, "marker": "o"},
    "controls": {"color": BLUE, "marker": "s", "linestyle": "--", "markerfacecolor": "white"},
    "all": HEADLINE,
}
BARS: dict[str, Look] = {
    "cases": {"facecolor": ORANGE, "edgecolor": ORANGE, "linewidth": 0.6},
    "controls": {"facecolor": tint(BLUE), "edgecolor": BLUE, "linewidth": 0.6},
    "all": {"facecolor": INK, "edgecolor": INK, "linewidth": 0.6},
}


def group_name(summary: Summary, group: str) -> str:
    """Such as "Cases (patient)"."""
    if group == "all":
        return "Everyone"
    label = summary.labels[GROUPS.index(group)]
    if label.lower() in (group, group.removesuffix("s")):
        return group.capitalize()
    return f"{group.capitalize()} ({wrap(label, 120, most=1)})"


def _groups_in(by_group: Mapping[str, list[float]]) -> list[str]:
    return [group for group in GROUPS if by_group.get(group)] or ["all"]


def _add_bar_legend(figure: Figure, summary: Summary, groups: list[str]) -> None:
    add_legend(figure, [Patch(label=group_name(summary, group), **BARS[group]) for group in groups])


@styled
def compliance(summary: Summary) -> Figure | None:
    by_day = summary.audit.by_day
    groups = _groups_in(by_day)
    if not (days := max(len(by_day.get(group, [])) for group in groups)):
        return None
    axes = (figure := column(150)).subplots()
    size = 4 if days <= 14 else 3 if days <= 31 else 0
    for group in groups:
        look: Look = LINES[group] | {"markersize": size, "label": group_name(summary, group)}
        axes.plot(np.arange(len(by_day[group])) + 1, by_day[group], clip_on=False, **look)
    axes.set(xlim=(0.5, days + 0.5), ylim=(0, 1), xlabel="Day of the diary", ylabel="Beeps answered")
    axes.xaxis.set_major_locator(round_ticks(10, integer=True))
    axes.yaxis.set_major_locator(round_ticks())
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    add_legend(figure)
    return figure


@styled
def items(summary: Summary) -> Figure | None:
    """A small histogram for each item, all on one vertical scale."""
    if not (rated := [item for item in summary.audit.items if item.shares]):
        return None
    note = "Share of each group's answers. An end bar includes any answers beyond it."
    if len(rated) > MOST_ITEMS:
        note += f" The first {MOST_ITEMS} of {len(rated):,} items."
        rated = rated[:MOST_ITEMS]
    shares = [item.shares or {} for item in rated]
    groups = _groups_in(shares[0])
    tallest = max(max(each.get(group) or [0]) for each in shares for group in groups)
    reach = ceil(10 * tallest - 1e-9) / 10
    columns = min(len(rated), 2 if len(rated) == 4 else 3 if len(rated) <= 12 else 4)
    titles = [wrap(item.item, (INNER_WIDTH - 22) / columns - 12, SMALL, bold=True, most=2) for item in rated]
    title_heights = [
        max(map(height_of, titles[first : first + columns])) for first in range(0, len(rated), columns)
    ]
    row_height = {1: 112, 2: 78, 3: 54, 4: 50}[columns]
    figure = column(sum(title_heights) + row_height * len(title_heights))
    grid = figure.add_gridspec(len(title_heights), columns)
    for index, (item, title) in enumerate(zip(rated, titles, strict=True)):
        axes = figure.add_subplot(grid[index], ylim=(0, reach))
        _histogram(axes, item, groups)
        axes.set_title(title, loc="left", weight="bold", y=1, pad=3)
        axes.set_yticks([0, reach], ["0%", f"{reach:.0%}"])
        axes.tick_params(length=0, labelleft=index % columns == 0)
    _add_bar_legend(figure, summary, groups)
    add_note(figure, note)
    return figure


def _histogram(axes: Axes, item: ItemAudit, groups: list[str]) -> None:
    assert item.edges and item.shares and item.low is not None and item.high is not None
    edges, slot = np.array(item.edges), 0.8 / len(groups)
    for index, group in enumerate(groups):
        if shares := item.shares.get(group):
            # One outline with gaps draws many times faster than a rectangle for each bar.
            sides = edges[:-1, None] + np.outer(np.diff(edges), 0.1 + slot * (index + np.array([0.08, 0.92])))
            heights = [height for share in shares for height in (share or np.nan, np.nan)]
            axes.stairs(heights[:-1], sides.ravel(), fill=True, **BARS[group])
    axes.set_xlim(edges[0], edges[-1])
    ends = sorted({item.low, item.high})
    axes.set_xticks(ends, [number(end, ".4g") for end in ends])
    if item.low == edges[0]:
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
        for y, group in zip((7, 18), GROUPS, strict=True):
            # A withheld percentile is NaN, which Matplotlib leaves out.
            least, lower, median, upper, most = getattr(feature, group) or [np.nan] * 5
            colour, marker = LINES[group]["color"], LINES[group]["marker"]
            axes.plot([least, most], [y, y], color=colour, linewidth=0.8, zorder=1)
            axes.barh(y, upper - lower, 6.5, lower, zorder=2, **BARS[group])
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
    _add_bar_legend(figure, summary, list(GROUPS))
    add_note(
        figure,
        "Symbol: median. Box: quartiles. Line: 10th to 90th percentile. Small groups lack the outer ones.",
    )
    return figure
