"""Performance against what a protocol asks of people."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from beepwise.reporting.figures.column import add_legend, column, styled
from beepwise.reporting.figures.style import (
    BLUE,
    HEADLINE,
    MUTED,
    REFERENCE,
    Look,
    round_ticks,
    set_round_ylim,
)
from beepwise.reporting.vocabulary import vocabulary_of
from beepwise.reporting.words import as_sentence
from beepwise.results.shortening_parts import ProtocolScores
from beepwise.results.summary import ShorteningSummary

BURDENS = {"items": "Items", "beeps_per_day": "Beeps a day", "days": "Days"}


@styled
def one_burden(summary: ShorteningSummary, burden: str) -> Figure | None:
    if len(rows := _cut_only_in(summary, burden)) < 2:
        return None
    axes = (figure := column(140)).subplots()
    counts = [getattr(row, burden) for row in rows]
    _plot_estimates(axes, counts, rows, HEADLINE)
    axes.set_xlabel(BURDENS[burden])
    axes.xaxis.set_major_locator(round_ticks(10, integer=True))
    # The three figures share their vertical axis, so that their slopes compare.
    _metric_axis(axes, summary, [row for each in BURDENS for row in _cut_only_in(summary, each)])
    add_legend(figure)
    return figure


@styled
def all_burdens(summary: ShorteningSummary) -> Figure | None:
    """Every protocol against the answers that it asks for. Those that beat all shorter ones get intervals."""
    if len(summary.protocols) < 2:
        return None
    axes = (figure := column(170)).subplots()
    leaders = best_for_their_length(summary.protocols)
    look = HEADLINE | {"linestyle": "", "markersize": 3.2, "label": "Best for its length"}
    _plot_estimates(axes, [row.answers for row in leaders], leaders, look)
    if others := [(row.answers, row.main.value) for row in summary.protocols if row not in leaders]:
        axes.plot(
            *np.transpose(others), "o", color=MUTED, mfc="white", ms=2.6, mew=0.6, label="Other protocols"
        )
    if (best := summary.recommended) and best.is_shorter:
        look = {"color": BLUE, "linestyle": "", "markersize": 5}
        own: Look = look | {"marker": "D", "mfc": "white", "label": "Recommended: its own, optimistic"}
        axes.plot(summary.headline.answers, best.uncorrected.main.value, zorder=4, clip_on=False, **own)
        # The folds picked other diaries than the recommended one, so their figure stands at their own mean length.
        answers = round(sum(pick.share * pick.answers for pick in summary.choices or []))
        picks = look | {"marker": "s", "label": "Way of choosing: the folds' picks"}
        _plot_estimates(axes, [answers], [summary.headline], picks, width=1.3)
    most = summary.full.answers
    steps = (1, 3) if most < 3000 else (1,)
    counts = [step * 10**power for power in range(len(str(most))) for step in steps]
    # The last eighth of the axis is kept for the full protocol's label.
    ticks = [*(count for count in counts if count < most ** (7 / 8)), most]
    axes.set(xscale="log", xlabel="Answers asked of each person (log scale)")
    axes.set_xticks(ticks, [f"{count:,}" for count in ticks])
    axes.minorticks_off()
    _metric_axis(axes, summary, [*summary.protocols, summary.headline])
    add_legend(figure)
    return figure


def best_for_their_length(rows: Sequence[ProtocolScores]) -> list[ProtocolScores]:
    """The protocols that beat every other one of at most their length, with the recommended and the full one."""
    leaders: list[ProtocolScores] = []
    for row in sorted(rows, key=lambda row: (row.answers, -row.main.value)):
        if (
            all(row.main.value > leader.main.value for leader in leaders)
            or row.recommended
            or row is rows[-1]
        ):
            leaders.append(row)
    return leaders


def _cut_only_in(summary: ShorteningSummary, burden: str) -> list[ProtocolScores]:
    """The protocols that are full in every other respect."""
    full = {other: getattr(summary.full, other) for other in BURDENS if other != burden}
    return [row for row in summary.protocols if all(getattr(row, other) == full[other] for other in full)]


def _plot_estimates(
    axes: Axes, x: list[int], rows: Sequence[ProtocolScores], look: Look, width: float = 0.6
) -> None:
    axes.vlines(x, [row.main.low for row in rows], [row.main.high for row in rows], look["color"], lw=width)
    axes.plot(x, [row.main.value for row in rows], zorder=3, clip_on=False, **look)


def _metric_axis(axes: Axes, summary: ShorteningSummary, rows: Sequence[ProtocolScores]) -> None:
    """With room for the intervals of `rows`, and a line to compare with."""
    metric, loss = summary.metrics[0], summary.allowed_loss
    if summary.recommended:
        axes.axhline(
            summary.full.main.value - loss, color=BLUE, ls="--", lw=0.8, label=f"Full diary less {loss:g}"
        )
    elif metric.chance is not None:
        axes.axhline(metric.chance, label=as_sentence(vocabulary_of(summary).result.chance), **REFERENCE)
    ends = [end for row in rows for end in (row.main.low, row.main.high)]
    set_round_ylim(axes, [*ends, *axes.dataLim.intervaly], 6)
    axes.set_ylabel(metric.label)
