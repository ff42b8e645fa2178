"""A score's distribution, and how its predictions miss. People appear in bins only."""

import numpy as np
from matplotlib.figure import Figure

from beepwise.reporting.figures.column import add_legend, add_note, column, styled
from beepwise.reporting.figures.forests import forest, pipeline_rows
from beepwise.reporting.figures.performance import add_facts, draw_bins
from beepwise.reporting.figures.style import ASIDE, BLUE, REFERENCE, Look, round_ticks, tint
from beepwise.reporting.figures.text import number, wrap
from beepwise.reporting.words import decimals_of
from beepwise.results.summary import Evaluation, Summary

NAME_WIDTH = 140


@styled
def errors(summary: Evaluation) -> Figure | None:
    if not (found := summary.score_calibration):
        return None
    decimals, plain = decimals_of(summary), found.mae_without_predictors
    figure = forest(
        pipeline_rows(summary, "mae"), ("Pipeline", "MAE (95% interval)"), reference=plain, digits=decimals
    )
    figure.axes[0].set(xlabel="MAE in points", xlim=(0, None))
    figure.axes[0].xaxis.set_major_locator(round_ticks(3))
    add_note(figure, f"Dotted: {number(plain, f'.{decimals}f')}, if everyone is given the mean.")
    return figure


@styled
def calibration(summary: Evaluation) -> Figure | None:
    if not (found := summary.score_calibration) or not found.curve:
        return None
    axes = (figure := column(236)).subplots()
    values = [
        value for each in found.curve for value in (each.predicted, each.observed.low, each.observed.high)
    ]
    locator = round_ticks(7)
    ticks = locator.tick_values(*locator.nonsingular(min(values), max(values)))
    ends = (ticks[0], ticks[-1])
    axes.plot(ends, ends, label="Perfect calibration", **REFERENCE)
    draw_bins(axes, found.curve)
    name = _name(summary)
    axes.set(xlim=ends, ylim=ends, xlabel=f"Predicted {name}", ylabel=f"Mean observed {name}")
    axes.xaxis.set_major_locator(locator)
    axes.yaxis.set_major_locator(round_ticks(7))
    add_legend(figure, axes.lines[::-1])
    add_facts(figure, {"Slope": found.slope, "Intercept": found.intercept}, decimals_of(summary))
    return figure


@styled
def distribution(summary: Summary) -> Figure | None:
    """Heights are densities, since the bins differ in width. Each bar bears its count."""
    if not (score := summary.audit.score) or not score.counts:
        return None
    axes = (figure := column(170)).subplots()
    widths = np.diff(score.edges)
    look: Look = {"facecolor": tint(BLUE), "edgecolor": BLUE}
    bars = axes.bar(score.edges[:-1], score.counts / widths, widths, align="edge", label="People", **look)
    axes.bar_label(bars, [f"{count:,}" for count in score.counts], padding=1.5, **ASIDE)
    axes.set(xlabel=_name(summary), ylabel="People per point")
    axes.margins(x=0.02, y=0.1)
    axes.xaxis.set_major_locator(round_ticks(7))
    axes.yaxis.set_major_locator(round_ticks())
    notes = ["Numbers: people. The outer bars include any scores beyond them."]
    if not np.isnan(score.sd):
        pattern = f".{decimals_of(summary)}f"
        notes.append(f"Mean {number(score.mean, pattern)}, SD {number(score.sd, pattern)}.")
    if not np.isnan(score.at_floor):
        notes.append(f"{score.at_floor:.0%} have the lowest score.")
    add_note(figure, " ".join(notes))
    return figure


def _name(summary: Summary) -> str:
    return wrap(str(summary.outcome), NAME_WIDTH, most=1)
