"""Figures as SVG and PNG files that are the same on every rebuild."""

from collections.abc import Callable, Mapping
from io import StringIO
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from beepwise.output.files import make_folder, replacing, write_text
from beepwise.reporting.figures.column import add_note, own_settings

DPI = 300


def marked(draw: Callable[[], Figure | None], *, simulated: bool) -> Figure | None:
    """The figure, saying so if its data are simulated."""
    if (figure := draw()) and simulated:
        with own_settings():
            add_note(figure, "Simulated data", is_mark=True)
    return figure


def save_figures(
    figures: Mapping[str, Callable[[], Figure | None]], folder: Path, *, simulated: bool
) -> dict[str, str]:
    """Write NAME.svg and NAME.png for each figure that applies, and return each SVG's text by name."""
    make_folder(folder)
    svgs = {}
    for name, draw in figures.items():
        if (figure := marked(draw, simulated=simulated)) is None:
            continue
        # The salt keeps the SVG's ids fixed, and apart between figures on a page.
        with own_settings(), rc_context({"svg.hashsalt": name}):
            with replacing(folder / f"{name}.png") as draft:
                figure.set_dpi(DPI)
                figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
                figure.set_layout_engine(None)  # One layout serves both files.
                # The layout's last digits vary from run to run, and the SVG's ids are hashed from them.
                for axes in figure.axes:
                    axes.set_position(Bbox(axes.get_position(original=True).get_points().round(6)))
                figure.savefig(draft, format="png", dpi=DPI, pil_kwargs={"compress_level": 1})
            blank = dict.fromkeys(["Date", "Creator", "Format", "Type"])
            figure.savefig(svg := StringIO(), format="svg", metadata=blank)
        svgs[name] = svg.getvalue()
        write_text(folder / f"{name}.svg", svgs[name])
    return svgs
