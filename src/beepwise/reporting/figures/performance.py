"""How well the pipelines do: spread over repeats, ROC curves, and the headline's probabilities."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from beepwise.outcomes.score.assessment import ScoreBin
from beepwise.outcomes.two_groups.assessment import CalibrationBin
from beepwise.records import Estimate
from beepwise.reporting.figures.column import add_legend, add_note, column, styled
from beepwise.reporting.figures.looks import bar_look, group_name, line_looks
from beepwise.reporting.figures.style import (
    ASIDE,
    GREEN,
    HEADLINE,
    INK,
    INNER_WIDTH,
    PURPLE,
    REFERENCE,
    Look,
    set_round_ylim,
    tint,
)
from beepwise.reporting.figures.text import SIZE, SMALL, number, widest, wrap
from beepwise.reporting.words import pipeline_label
from beepwise.results.parts import Performance
from beepwise.results.summary import Evaluation, StudySummary
from beepwise.words import counted

PIPELINE_LOOKS: list[Look] = [
    HEADLINE,
    {"color": GREEN, "marker": "s", "linestyle": "--"},
    {"color": PURPLE, "marker": "^", "linestyle": "-."},
]
IN_POINTS = ("mae", "rmse")
PROBABILITY = "Predicted probability of being a case"


@styled
def box_plots(summary: Evaluation) -> Figure | None:
    """The metrics without a unit, on one scale. A validation has no repeats, and so no spread."""
    if not isinstance(summary, StudySummary) or not (leaders := _leaders(summary)):
        return None
    axes = (figure := column(175)).subplots()
    handles, repeats = [], set()
    metrics = [metric for metric in summary.metrics if metric.name not in IN_POINTS]
    for index, (row, name, look) in enumerate(leaders):
        by_repeat, colour = summary.details[row.pipeline].by_repeat, look["color"]
        scores = [by_repeat[metric.name] for metric in metrics]
        repeats.add(len(scores[0]))
        low, lower, median, upper, high = np.nanpercentile(scores, [0, 25, 50, 75, 100], axis=1)
        x = np.arange(len(scores)) + 0.26 * (index - (len(leaders) - 1) / 2)
        # `Axes.boxplot` would import pyplot and choose the user's backend.
        if len(scores[0]) > 1:
            spread = [median - low, high - median]
            axes.errorbar(x, median, spread, fmt="none", color=colour, lw=0.7, capsize=2, zorder=1)
            axes.bar(x, upper - lower, 0.2, lower, color=tint(colour), edgecolor=colour, zorder=2)
            axes.hlines(median, x - 0.1, x + 0.1, colour, linewidth=0.9)
        axes.plot(x, median, look["marker"], color=colour, ms=3, zorder=3, clip_on=False, label=row.pipeline)
        handles.append(Line2D([], [], color=colour, marker=look["marker"], linestyle="", label=name))
    axes.set_xticks(range(len(metrics)), [metric.label for metric in metrics])
    axes.set_xlim(-0.5, len(metrics) - 0.5)
    axes.tick_params("x", length=0, pad=5, labelcolor=INK, labelsize=SIZE)
    set_round_ylim(axes, axes.dataLim.intervaly, 8)
    add_legend(figure, handles)
    fewest, most = min(repeats), max(repeats)
    over = counted(most, "repeat") if fewest == most else f"{fewest} to {most} repeats"
    add_note(
        figure,
        f"Median (symbol), quartiles and range over {over}." if most > 1 else "One value each, so no spread.",
    )
    return figure


@styled
def roc(summary: Evaluation) -> Figure | None:
    if not (leaders := _leaders(summary)):
        return None
    figure, axes = _unit_square("1 \N{MINUS SIGN} specificity", "Sensitivity")
    axes.text(0.55, 0.49, "chance", **ASIDE)
    for row, name, look in leaders:
        sensitivity = summary.details[row.pipeline].roc or []
        label = f"{name}, {summary.metrics[0].label} {number(row.main.value)}"
        look = (
            look
            | {"marker": "", "label": label}
            | ({"linewidth": 1.6, "zorder": 3} if look is HEADLINE else {})
        )
        axes.plot([0, *np.linspace(0, 1, len(sensitivity))], [0, *sensitivity], clip_on=False, **look)
    # Inside the plot only where the legend stays below the diagonal, and every curve above it.
    labels = [str(line.get_label()) for line in axes.lines[1:]]
    is_plain = all(label.isprintable() and not label.startswith("_") for label in labels)
    if is_plain and widest(labels) < 135 and all(row.main.value > 0.6 for row, _, _ in leaders):
        axes.legend(loc="lower right")
    else:
        add_legend(figure, axes.lines[1:])
    return figure


@styled
def calibration(summary: Evaluation) -> Figure | None:
    if not (found := summary.calibration) or not found.curve:
        return None
    figure, axes = _unit_square(PROBABILITY, "Observed share of cases", diagonal="Perfect calibration")
    draw_bins(axes, found.curve)
    add_legend(figure, axes.lines[::-1])
    add_facts(figure, {"Slope": found.slope, "Intercept": found.intercept, "Brier score": found.brier})
    return figure


@styled
def calibration_by_group(summary: Evaluation) -> Figure | None:
    if not (found := {name: each for name, each in (summary.group_calibration or {}).items() if each.curve}):
        return None
    columns = 2 if len(found) <= 4 else 3
    rows, width = ceil(len(found) / columns), (INNER_WIDTH - 30) / columns
    figure = column(rows * (width + 18) + 14)
    grid = figure.add_gridspec(rows, columns)
    for index, (name, each) in enumerate(found.items()):
        axes = figure.add_subplot(grid[index], xlim=(0, 1), ylim=(0, 1))
        axes.plot([0, 1], [0, 1], **REFERENCE)
        draw_bins(axes, each.curve, markersize=3)
        axes.set_title(
            wrap(name, width - 12, SMALL, bold=True, most=1), loc="left", weight="bold", y=1, pad=5
        )
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks([0, 0.5, 1], ["0", "0.5", "1"])
        axes.tick_params(labelleft=index % columns == 0)
        if index % columns == 0:
            axes.set_ylabel("Observed share")
        if index >= len(found) - columns:
            axes.set_xlabel("Probability")
    add_note(figure, "People with like probabilities, with 95% intervals. Dotted: perfect calibration.")
    return figure


def draw_bins(axes: Axes, bins: Sequence[CalibrationBin | ScoreBin], markersize: float = 4) -> None:
    predicted, observed, low, high = np.transpose(
        [(each.predicted, each.observed.value, each.observed.low, each.observed.high) for each in bins]
    )
    axes.vlines(predicted, low, high, tint(INK, 0.45), linewidth=0.9)
    look: Look = HEADLINE | {"linewidth": 1, "markersize": markersize, "label": "Observed, with 95% interval"}
    axes.plot(predicted, observed, clip_on=False, **look)


def add_facts(figure: Figure, facts: Mapping[str, Estimate], decimals: int = 2) -> None:
    known = [f"{name} {number(fact.value, f'.{decimals}f')}" for name, fact in facts.items() if fact.is_known]
    add_note(figure, "  ·  ".join(known))


@styled
def risk_distributions(summary: Evaluation) -> Figure | None:
    """Cases above the line and controls below it."""
    if not (risk := summary.risk):
        return None
    axes = (figure := column(168)).subplots()
    widths = np.diff(risk.edges)
    middles = risk.edges[:-1] + widths / 2
    for group, heights in {"cases": np.array(risk.cases), "controls": -np.array(risk.controls)}.items():
        heights[heights == 0] = np.nan
        axes.bar(
            middles,
            heights,
            0.9 * widths,
            label=group_name(summary, group),
            **bar_look(line_looks(summary)[group]),
        )
    axes.set(xlim=(0, 1), xlabel=PROBABILITY, ylabel="Share of the group")
    axes.locator_params("x", nbins=5)
    tallest = max(*risk.cases, *risk.controls)
    set_round_ylim(axes, [-tallest, tallest], 8)
    axes.yaxis.set_major_formatter(lambda share, _: f"{abs(share):.0%}")
    add_legend(figure)
    return figure


@styled
def decision_curve(summary: Evaluation) -> Figure | None:
    if not (found := summary.at_prevalence) or not found.net_benefit:
        return None
    axes = (figure := column(175)).subplots()
    thresholds = [point.threshold for point in found.net_benefit]
    gains = [point.net_benefit for point in found.net_benefit]
    benefit, low, high = 100 * np.transpose([(gain.value, gain.low, gain.high) for gain in gains])
    everyone = [100 * point.flag_everyone for point in found.net_benefit]
    axes.fill_between(thresholds, low, high, color=tint(INK, 0.13), linewidth=0, zorder=0)
    axes.plot(thresholds, benefit, color=INK, linewidth=1.6, zorder=3, label="Headline")
    axes.plot(thresholds, everyone, "--", color=GREEN, label="Flag everyone")
    axes.axhline(0, label="Flag no one", **REFERENCE)
    # No rule can gain more than the prevalence, while losses have no bound.
    best = 100 * found.prevalence
    floor = max(np.nanmin([-0.2 * best, *benefit]), -best)
    axes.set(xlim=(0, max(thresholds)), ylim=(floor - 0.05 * best, 1.05 * best))
    axes.set(xlabel="Risk at which a person is flagged", ylabel="Net benefit per 100 people")
    axes.locator_params(nbins=7, steps=[1, 2, 5, 10])
    axes.xaxis.set_major_formatter(lambda risk, _: f"{100 * risk:g}%")
    add_legend(figure)
    add_note(figure, f"At a prevalence of {best:g}%. Band: 95% interval.")
    return figure


def _unit_square(xlabel: str, ylabel: str, diagonal: str = "") -> tuple[Figure, Axes]:
    axes = (figure := column(246)).subplots()
    axes.plot([0, 1], [0, 1], label=diagonal, **REFERENCE)
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel=xlabel, ylabel=ylabel)
    axes.locator_params(nbins=5)
    axes.spines["bottom"].set_position(("outward", 4))
    return figure, axes


def _leaders(summary: Evaluation) -> list[tuple[Performance, str, Look]]:
    """The headline and the best two others, each with its name and look."""
    headline = summary.headline
    named = [(headline, f"{pipeline_label(headline.pipeline, summary, in_full=False)} (headline)")]
    named += [
        (row, pipeline_label(row.pipeline, summary, in_full=False))
        for row in summary.featured
        if row.pipeline != headline.pipeline and row.pipeline in summary.details
    ]
    ranked = zip(named, PIPELINE_LOOKS, strict=False)
    return [(row, name, look) for (row, name), look in ranked if row.pipeline in summary.details]
