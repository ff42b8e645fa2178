"""Figures as SVG and PNG files that are the same on every rebuild."""

import warnings
from collections.abc import Callable, Mapping
from io import StringIO
from pathlib import Path

from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from beepwise.output.files import make_folder, replacing, write_text
from beepwise.reporting.figures.style import LEADING, MARGIN, MUTED, SMALL, font

DPI = 300


def save_figures(
    figures: Mapping[str, Callable[[], Figure | None]], folder: Path, *, simulated: bool
) -> dict[str, str]:
    """Write NAME.svg and NAME.png for each figure that applies, and return each SVG's text by name."""
    make_folder(folder)
    svgs = {}
    with warnings.catch_warnings():
        # The SVG keeps such characters, and a browser finds a font for them.
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from|Matplotlib currently does not support")
        for name, draw in figures.items():
            if (figure := marked(draw, simulated=simulated)) is None:
                continue
            svgs[name] = _svg(figure, name)
            write_text(folder / f"{name}.svg", svgs[name])
            _write_png(figure, folder / f"{name}.png")
    return svgs


def marked(draw: Callable[[], Figure | None], *, simulated: bool) -> Figure | None:
    """The figure, saying so if its data are simulated."""
    if (figure := draw()) and simulated:
        _mark_simulated(figure)
    return figure


def _mark_simulated(figure: Figure) -> None:
    """On a strip of its own below the drawing."""
    width, height = figure.get_size_inches() * 72 + (0, LEADING)
    figure.set_size_inches(width / 72, height / 72)
    x, y = 1 - MARGIN / width, MARGIN / height
    figure.text(
        x, y, "Simulated data", ha="right", color=MUTED, fontproperties=font(SMALL, True), usetex=False
    )


def _svg(figure: Figure, name: str) -> str:
    # Matplotlib takes these from rcParams alone. The salt keeps ids fixed, and apart between figures on a page.
    fallbacks = ["Arial", "Helvetica", "DejaVu Sans"]
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": name, "font.sans-serif": fallbacks}):
        blank = dict.fromkeys(["Date", "Creator", "Format", "Type"])
        FigureCanvasSVG(figure).print_svg(text := StringIO(), metadata=blank)  # type: ignore[no-untyped-call]
    return text.getvalue()


def _write_png(figure: Figure, path: Path) -> None:
    figure.set_dpi(DPI)
    with replacing(path) as draft:
        FigureCanvasAgg(figure).print_png(draft, pil_kwargs={"compress_level": 1})  # type: ignore[no-untyped-call]
