"""The look that all figures share. All lengths are in points."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from beepwise.reporting.figures.text import FAMILY, SIZE, SMALL

WIDTH, MARGIN = 252.0, 5.0
INNER_WIDTH = WIDTH - 2 * MARGIN

INK, MUTED, RULE, GRID, WASH = "#1b2733", "#5c6875", "#a9b2bb", "#e6e9ec", "#f1f4f6"
ORANGE, BLUE, GREEN, PURPLE = "#D55E00", "#0072B2", "#009E73", "#CC79A7"

Look = dict[str, Any]
"""Matplotlib's keywords for a series. Series differ in more than colour."""
HEADLINE: Look = {"color": INK, "marker": "o", "linestyle": "-"}
REFERENCE: Look = {"color": MUTED, "linestyle": ":", "linewidth": 0.8}
ASIDE: Look = {"color": MUTED, "size": SMALL}

SETTINGS: dict[Any, Any] = {
    "font.family": [FAMILY, "sans-serif"],
    "font.sans-serif": ["Arial", "Helvetica", "DejaVu Sans"],
    "font.size": SIZE,
    "text.parse_math": False,
    **dict.fromkeys(["text.color", "axes.labelcolor"], INK),
    **dict.fromkeys(["axes.edgecolor", "xtick.color"], RULE),
    **dict.fromkeys(["xtick.labelcolor", "ytick.labelcolor"], MUTED),
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "axes.titlesize"], SMALL),
    **dict.fromkeys(["axes.linewidth", "xtick.major.width", "grid.linewidth", "patch.linewidth"], 0.6),
    **dict.fromkeys(["axes.spines.left", "axes.spines.right", "axes.spines.top", "legend.frameon"], False),
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": GRID,
    "xtick.major.size": 2.5,
    "xtick.major.pad": 2.5,
    "ytick.major.size": 0,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "lines.markeredgewidth": 0.8,
    "lines.solid_capstyle": "butt",
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.2,
    "legend.labelspacing": 0.35,
    "legend.borderpad": 0.1,
    "figure.constrained_layout.w_pad": MARGIN / 72,
    "figure.constrained_layout.h_pad": MARGIN / 72,
    "figure.constrained_layout.hspace": 0,
    "figure.constrained_layout.wspace": 0,
    "svg.fonttype": "none",
}


def round_ticks(most: int = 6, *, integer: bool = False) -> MaxNLocator:
    return MaxNLocator(most, steps=[1, 2, 5, 10], integer=integer, min_n_ticks=1 if integer else 2)


def set_round_ylim(axes: Axes, values: ArrayLike, most_ticks: int) -> None:
    """From grid line to grid line, around all the known values."""
    axes.yaxis.set_major_locator(locator := round_ticks(most_ticks))
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    ticks = locator.tick_values(*locator.nonsingular(low, high))
    axes.set_ylim(ticks[0], ticks[-1])


def tint(colour: str, strength: float = 0.18) -> str:
    """Opaque, as some journals refuse transparency."""
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return to_hex((red, green, blue))
