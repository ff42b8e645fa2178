"""A column-wide figure that is laid out in points from its top left corner.

It has no Axes: their ticks and layout cost several times as much as all that is drawn here.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D, Bbox, BboxTransformTo, ScaledTranslation, TransformedBbox
from numpy.typing import ArrayLike

from beepwise.reporting.figures.style import (
    GRID,
    INK,
    LEADING,
    LEFT,
    MARGIN,
    MUTED,
    RIGHT,
    RULE,
    SIZE,
    SMALL,
    WIDTH,
    Align,
    Dashes,
    Look,
    font,
    number,
    printable,
    text_width,
    wrap,
)

Corners = tuple[float, float, float, float]


@dataclass(frozen=True)
class Scale:
    """Puts the values from `low` to `high` at the points from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def around(cls, values: Iterable[float | None], start: float, end: float, steps: int = 5) -> "Scale":
        """Between round numbers that hold all the known values."""
        known = [value for value in values if value is not None]
        low, high = min(known), max(known)
        slack = 0.01 if high - low < 1e-6 else 0
        ticks = _round_numbers(low - slack, high + slack, steps)
        return cls(ticks[0], ticks[-1], start, end)

    def __call__(self, values: ArrayLike) -> Any:
        share = (np.asarray(values, dtype=float) - self.low) / (self.high - self.low)
        return self.start + share * (self.end - self.start)

    def ticks(self, steps: int = 5, *, percent: bool = False) -> dict[float, str]:
        slack = (self.high - self.low) * 1e-6
        values = _round_numbers(self.low, self.high, steps)
        values = [value for value in values if self.low - slack <= value <= self.high + slack]
        if percent:
            return {value: f"{round(100 * value, 6):g}%" for value in values}
        digits = max(len(f"{value:.8f}".rstrip("0").partition(".")[2]) for value in values)
        return {value: number(value, f".{digits}f") for value in values}


def _round_numbers(low: float, high: float, steps: int) -> list[float]:
    return [float(tick) for tick in MaxNLocator(steps, steps=[1, 2, 5, 10]).tick_values(low, high)]


class Sheet:
    def __init__(self) -> None:
        self.figure = Figure(figsize=(WIDTH / 72, 1), facecolor="white")
        self.figure.set_layout_engine("none")
        top_left = ScaledTranslation(0, 1, BboxTransformTo(self.figure.bbox))
        self.points = Affine2D().scale(1 / 72, -1 / 72) + self.figure.dpi_scale_trans + top_left

    def finish(self, bottom: float) -> Figure:
        self.figure.set_size_inches(WIDTH / 72, np.ceil(bottom + MARGIN) / 72)
        return self.figure

    def text(
        self,
        x: float,
        y: float,
        words: str,
        align: Align = "left",
        colour: str = INK,
        size: float = SIZE,
        *,
        bold: bool = False,
        upright: bool = False,
    ) -> None:
        """One line with its middle at `y`; or, if `upright`, reading upwards with its middle at `x`."""
        if not words:
            return
        to_baseline = 0.35 * size
        text = Text(
            x + to_baseline * upright,
            y + to_baseline * (not upright),
            printable(words),
            color=colour,
            horizontalalignment=align,
            fontproperties=font(size, bold),
            rotation=90 * upright,
            rotation_mode="anchor",
            usetex=False,
            parse_math=False,
        )
        self._add(text, 4)

    def paragraph(
        self,
        x: float,
        top: float,
        lines: Sequence[str],
        align: Align = "left",
        colour: str = INK,
        size: float = SIZE,
        *,
        bold: bool = False,
    ) -> float:
        """Returns its bottom edge."""
        for index, line in enumerate(lines):
            self.text(x, top + (index + 0.5) * LEADING, line, align, colour, size, bold=bold)
        return top + len(lines) * LEADING

    def note(self, top: float, words: str) -> float:
        return self.paragraph(LEFT, top, wrap(words, RIGHT - LEFT, SMALL), colour=MUTED, size=SMALL)

    def curve(self, x: ArrayLike, y: ArrayLike, look: Look, width: float = 1.2) -> None:
        line = Line2D(np.ravel(x), np.ravel(y), color=look.colour, linestyle=look.dashes, linewidth=width)
        line.set_solid_capstyle("butt")
        self._add(line, 2)

    def rules(
        self, ends: Sequence[Corners], colour: str = RULE, width: float = 0.6, dashes: Dashes = "-"
    ) -> None:
        """Straight lines, each from (x, y) to (x, y)."""
        x = [(x0, x1, np.nan) for x0, _, x1, _ in ends]
        y = [(y0, y1, np.nan) for _, y0, _, y1 in ends]
        self.curve(x, y, Look(colour, dashes=dashes), width)

    def markers(self, x: ArrayLike, y: ArrayLike, look: Look, size: float = 4) -> None:
        marks = Line2D(
            np.ravel(x),
            np.ravel(y),
            linestyle="none",
            marker=look.marker,
            markersize=size if look.marker == "o" else 0.9 * size,
            markeredgewidth=0.8,
            markeredgecolor=look.colour,
            markerfacecolor="white" if look.hollow else look.colour,
        )
        self._add(marks, 3)

    def shapes(self, outlines: ArrayLike, fill: Any, edge: str = "none", layer: float = 2) -> None:
        """Polygons with equally many corners, as one path."""
        if np.size(outlines):
            path = Path.make_compound_path_from_polys(np.asarray(outlines, dtype=float))
            self._add(PathPatch(path, facecolor=fill, edgecolor=edge, linewidth=0.6), layer)

    def boxes(self, corners: Sequence[Corners], fill: Any, edge: str = "none", layer: float = 2) -> None:
        self.shapes([[(a, b), (c, b), (c, d), (a, d)] for a, b, c, d in corners], fill, edge, layer)

    def panel(self, corners: Corners, fill: Any, edge: str = RULE, layer: float = 1) -> None:
        left, top, right, bottom = corners
        box = FancyBboxPatch((left, top), right - left, bottom - top, "round,pad=0,rounding_size=3")
        box.set(facecolor=fill, edgecolor=edge, linewidth=0.7)
        self._add(box, layer)

    def arrow(self, x0: float, y0: float, x1: float, y1: float) -> None:
        tip, along = np.array([x1, y1]), np.array([x1 - x0, y1 - y0]) / np.hypot(x1 - x0, y1 - y0)
        base, across = tip - 4 * along, 2 * along[::-1] * (1, -1)
        self.rules([(x0, y0, base[0], base[1])], MUTED, 0.8)
        self.shapes([[tip, base + across, base - across]], MUTED)

    def x_axis(self, scale: Scale, y: float, ticks: dict[float, str], title: str = "") -> float:
        """Returns its bottom edge."""
        self.rules([(scale.start, y, scale.end, y), *((x, y, x, y + 2.5) for x in scale(list(ticks)))])
        for value, label in ticks.items():
            self.text(scale(value), y + 8, label, "center", MUTED, SMALL)
        centre = min((scale.start + scale.end) / 2, RIGHT - text_width(title) / 2)
        self.text(centre, y + 19, title, "center")
        return y + (24 if title else 12)

    def y_axis(
        self, scale: Scale, left: float, right: float, ticks: dict[float, str], title: str = ""
    ) -> None:
        self.grid([(left, y, right, y) for y in scale(list(ticks))])
        for value, label in ticks.items():
            self.text(left - 4, scale(value), label, "right", MUTED, SMALL)
        self.text(LEFT + 3, (scale.start + scale.end) / 2, title, "center", upright=True)

    def grid(self, ends: Sequence[Corners]) -> None:
        self.boxes([(a - 0.25, b - 0.25, c + 0.25, d + 0.25) for a, b, c, d in ends], GRID, layer=1)

    def key(self, top: float, entries: Sequence[tuple[str, Look]], left: float = LEFT) -> float:
        """Entries side by side for as long as they fit. Returns its bottom edge.

        A look without a marker is a line, and one with neither marker nor dashes is a bar.
        """
        x, bottom = left, top
        for label, look in entries:
            lines = wrap(label, RIGHT - left - 20, most=2)
            if x > left and x + 20 + text_width(label) > RIGHT:
                x, top = left, bottom + 1.5
            y = top + LEADING / 2
            if look.dashes:
                self.curve([x, x + 16], [y, y], look)
            elif not look.marker:
                self.bars([(x + 7, y - 3, x + 16, y + 3)], look)
            if look.marker:
                self.markers(x + (8 if look.dashes else 13), y, look)
            bottom = self.paragraph(x + 20, top, lines)
            x += 30 + text_width(label)
        return bottom

    def bars(self, corners: Sequence[Corners], look: Look) -> None:
        self.boxes(corners, tint(look.colour) if look.hollow else look.colour, look.colour)

    @contextmanager
    def clipped(self, corners: Corners) -> Iterator[None]:
        """Cut what the block draws at a rectangle."""
        before = len(self.figure.artists)
        yield
        window = TransformedBbox(Bbox.from_extents(*corners), self.points)
        for artist in self.figure.artists[before:]:
            artist.set_clip_box(window)

    def _add(self, artist: Text | Line2D | PathPatch | FancyBboxPatch, layer: float) -> None:
        artist.set_transform(self.points)
        artist.set_zorder(layer)
        self.figure.add_artist(artist)


def tint(colour: str, strength: float = 0.18) -> str:
    """Opaque, as some journals refuse transparency."""
    return "#" + "".join(f"{round(255 - strength * (255 - part)):02x}" for part in bytes.fromhex(colour[1:]))
