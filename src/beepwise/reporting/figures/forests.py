"""Forest plots: estimates with their intervals, one to a row."""

import re
from collections.abc import Sequence
from itertools import groupby
from math import inf, isnan, nan
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import blended_transform_factory

from beepwise.records import Estimate
from beepwise.reporting.covariates import covariates_in_short
from beepwise.reporting.figures.column import add_note, column, styled
from beepwise.reporting.figures.looks import group_name
from beepwise.reporting.figures.style import (
    ASIDE,
    HEADLINE,
    INK,
    INNER_WIDTH,
    MUTED,
    REFERENCE,
    RULE,
    WASH,
    Look,
    round_ticks,
)
from beepwise.reporting.figures.text import SMALL, height_of, number, widest, wrap
from beepwise.reporting.vocabulary import vocabulary_of
from beepwise.reporting.words import people, pipeline_label
from beepwise.results.parts import Counts
from beepwise.results.summary import Evaluation, StudySummary

LABEL_WIDTH, HEADER = 88, 13
LOWEST_SHOWN = -1.0
"""R² has no lower bound, and one small site far below would squeeze all others."""
PLAIN: Look = {"color": MUTED, "marker": "o", "markerfacecolor": "white", "linewidth": 1}
STRESSED: Look = HEADLINE | {"markersize": 5, "linewidth": 1.6}


class Row(NamedTuple):
    """Without an estimate, it is the title of the rows below it."""

    label: str
    estimate: Estimate | None = None
    remark: str = ""
    stressed: bool = False


@styled
def pipelines(summary: Evaluation) -> Figure | None:
    rows = pipeline_rows(summary, summary.metrics[0].name)
    return _against_chance(summary, rows, "Pipeline") if rows else None


def pipeline_rows(summary: Evaluation, metric: str) -> list[Row]:
    rows = []
    for scores in summary.featured:
        is_headline = scores.pipeline == summary.headline.pipeline
        is_optimistic = (scores.note or "").startswith("optimistic")
        remark = "headline" if is_headline else "optimistic" if is_optimistic else ""
        rows.append(
            Row(pipeline_label(scores.pipeline, summary), scores.estimates[metric], remark, is_headline)
        )
    return rows


@styled
def ladder(summary: Evaluation) -> Figure | None:
    if not (summary.ladder and summary.has_ladder):
        return None
    first, *others = summary.ladder
    name = covariates_in_short(summary, "covariates") if summary.baseline_score else first.step.capitalize()
    rows = [Row(f"{name} alone", first.estimate)]
    rows += [
        Row(f"+ {step.step}", step.estimate, f"gain {_in_words(step.gain, 2, ' to ')}", step is others[-1])
        for step in others
    ]
    if summary.beyond_covariates:
        rows += [Row("For comparison"), Row("Diaries alone", summary.beyond_covariates.diaries_alone)]
    return _against_chance(summary, rows, "Information")


@styled
def sites(summary: Evaluation) -> Figure | None:
    if not isinstance(summary, StudySummary) or not summary.sites:
        return None
    rows = [Row(str(site.site), site.main, _sizes(summary, site)) for site in summary.sites.by_site]
    # Site 2 comes before site 10.
    rows.sort(key=lambda row: re.sub(r"\d+", lambda digits: digits[0].zfill(9), row.label.casefold()))
    if combined := summary.sites.left_out.get(summary.headline.pipeline):
        rows.append(Row("Combined", combined.main, stressed=True))
    if rows:
        rows.insert(0, Row("Each site left out of training"))
    rows += [
        Row("All sites in training"),
        Row("Within sites", summary.sites.main),
        Row("Pooled", summary.headline.main),
    ]
    return _against_chance(summary, rows, "Site")


@styled
def subgroups(summary: Evaluation) -> Figure | None:
    if not summary.subgroups:
        return None
    rows = [Row("Everyone", summary.headline.main, _sizes(summary, summary), stressed=True)]
    for by, groups in groupby(summary.subgroups, lambda group: group.by):
        rows += [
            Row(str(by)),
            *(Row(str(group.group), group.main, _sizes(summary, group)) for group in groups),
        ]
    return _against_chance(summary, rows, "Subgroup")


@styled
def design_choices(summary: Evaluation) -> Figure | None:
    if not isinstance(summary, StudySummary) or not summary.design_choices:
        return None
    rows = []
    for choice, options in groupby(summary.design_choices, lambda option: option.choice):
        rows.append(Row(choice.capitalize()))
        for each in sorted(options, key=lambda option: -option.adjusted):
            spread = Estimate(each.adjusted, each.lower_quartile, each.upper_quartile)
            rows.append(Row(each.option, spread))
    figure = forest(rows, ("Option", "Adjusted mean (quartiles)"), digits=3, padding=1.5)
    figure.axes[0].set_xlabel(summary.metrics[0].label)
    figure.axes[0].xaxis.set_major_locator(round_ticks(3))
    add_note(figure, "Circle: mean with the other choices held constant. Line: raw quartiles.")
    return figure


@styled
def pairs(summary: Evaluation) -> Figure | None:
    if not summary.pairs:
        return None
    rows = []
    for first, own in groupby(summary.pairs, lambda pair: pair.first):
        rows += [Row(first), *(Row(f"against {pair.second}", pair.auc) for pair in own)]
    rows.append(Row("Mean of all pairs", summary.headline.main, stressed=True))
    return _against_chance(summary, rows, "Groups", "AUC")


@styled
def other_groups(summary: Evaluation) -> Figure | None:
    if not isinstance(summary, StudySummary) or not (groups := summary.other_groups):
        return None

    def studied(group: str, mean: float) -> Row:
        return Row(group_name(summary, group), Estimate(mean, nan, nan), people(summary.sizes[group]))

    rows = [
        studied("controls", groups[0].probability_of_controls),
        *(Row(each.group, each.probability, people(each.people), stressed=True) for each in groups),
        studied("cases", groups[0].probability_of_cases),
    ]
    figure = forest(rows, ("Group", "Mean (95% interval)"))
    figure.axes[0].set(xlabel="Probability of being a case", xlim=(0, 1))
    return figure


def _against_chance(summary: Evaluation, rows: Sequence[Row], heading: str, label: str = "") -> Figure:
    metric, chance = summary.metrics[0], vocabulary_of(summary).result.chance
    label = label or metric.label
    figure = forest(rows, (heading, f"{label} (95% interval)"), reference=metric.chance, floor=LOWEST_SHOWN)
    axes = figure.axes[0]
    axes.set(xlabel=f"{label} (dotted: {chance})", xlim=(max(axes.get_xlim()[0], LOWEST_SHOWN), 1))
    return figure


def forest(
    rows: Sequence[Row],
    headings: tuple[str, str],
    *,
    reference: float | None = None,
    digits: int = 2,
    padding: float = 2.5,
    floor: float = -inf,
) -> Figure:
    """A table of labels and numbers, with the axes between them. The vertical axis counts points downwards."""
    axes = (figure := column(100)).subplots()
    rows = [_wrapped(row) for row in rows]
    left = -8 - max(widest([row.label, row.remark], bold=row.stressed) for row in rows if row.estimate)
    # A dash before a minus sign cannot be read.
    has_negatives = any(row.estimate and row.estimate.low < 0 for row in rows)
    to = " to " if has_negatives else "\N{EN DASH}"
    right = 9 + widest(
        (_in_words(row.estimate, digits, to) for row in rows if row.estimate), SMALL, bold=True
    )
    # Shading and rules span the figure, and so must not count in its layout.
    across = blended_transform_factory(figure.transFigure, axes.transData)
    span: Look = {"xmin": 0.01, "xmax": 0.99, "clip_on": False, "in_layout": False}
    _write_beside(axes, headings[0], 4, left, **ASIDE)
    _write_beside(axes, headings[1], 4, right, edge=1, ha="right", **ASIDE)
    axes.axhspan(0, HEADER, color="white", linewidth=0, zorder=1.8)
    axes.axhline(HEADER - 2, color=RULE, linewidth=0.6, **span).set_transform(across)
    top: float = HEADER
    for row in rows:
        bottom = top + height_of(row.label) + height_of(row.remark) + 2 * padding
        weight = "bold" if row.stressed or not row.estimate else "normal"
        _write_beside(axes, row.label, top + padding + height_of(row.label) / 2, left, weight=weight)
        if row.remark:
            _write_beside(axes, row.remark, bottom - padding - height_of(row.remark) / 2, left, **ASIDE)
        if row.stressed:
            axes.axhspan(top, bottom, color=WASH, linewidth=0, zorder=0, **span).set_transform(across)
        if row.estimate:
            middle, words = (top + bottom) / 2, _in_words(row.estimate, digits, to)
            _draw_estimate(axes, row.estimate, middle, floor, row.stressed)
            colour = INK if row.estimate.is_known else MUTED
            _write_beside(
                axes, words, middle, right, edge=1, ha="right", size=SMALL, color=colour, weight=weight
            )
        else:
            # No grid runs through a title.
            axes.axhspan(top, bottom, color="white", linewidth=0, zorder=1.8)
        top = bottom
    if reference is not None:
        axes.axvline(reference, zorder=1.6, **REFERENCE)
    axes.set(ylim=(top + 1, 0), yticks=[])
    axes.grid(axis="x")
    axes.xaxis.set_major_locator(round_ticks(4 if has_negatives else 6))
    figure.set_figheight((top + 34) / 72)
    return figure


def _draw_estimate(axes: Axes, estimate: Estimate, y: float, floor: float, stressed: bool) -> None:
    """A value below the floor is an arrowhead on it."""
    look = STRESSED if stressed else PLAIN
    axes.plot([estimate.low, estimate.high], [y, y], color=look["color"], linewidth=look["linewidth"])
    x, look = (floor, look | {"marker": "<"}) if estimate.value < floor else (estimate.value, look)
    axes.plot(x, y, clip_on=False, in_layout=False, **look)


def _write_beside(axes: Axes, words: str, y: float, offset: float, edge: int = 0, **look: Any) -> None:
    """Text at the height `y`, and `offset` to the right of the axes' left (0) or right (1) edge."""
    place = ("axes fraction", "data")
    axes.annotate(words, (edge, y), (offset, 0), place, "offset points", va="center", **look)


def _wrapped(row: Row) -> Row:
    if not row.estimate:
        return Row(wrap(row.label, INNER_WIDTH - 4, bold=True, most=2))
    label = wrap(row.label, LABEL_WIDTH, bold=row.stressed) or " "
    return row._replace(label=label, remark=wrap(row.remark, LABEL_WIDTH, SMALL))


def _in_words(estimate: Estimate, digits: int, to: str) -> str:
    if not estimate.is_known:
        return "not estimable"
    value, low, high = (number(each, f".{digits}f") for each in (estimate.value, estimate.low, estimate.high))
    return value if isnan(estimate.low + estimate.high) else f"{value} ({low}{to}{high})"


def _sizes(summary: Evaluation, part: Counts) -> str:
    return vocabulary_of(summary).people.sizes(part.sizes).replace(" and ", ", ")
