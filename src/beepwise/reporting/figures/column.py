"""A figure one journal column wide, with its legend and notes. All lengths are in points."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from io import BytesIO
from typing import ParamSpec

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy

from beepwise.reporting.figures.style import ASIDE, INNER_WIDTH, MARGIN, SETTINGS, WIDTH, Look
from beepwise.reporting.figures.text import SMALL, height_of, widest, wrap

Arguments = ParamSpec("Arguments")


@contextmanager
def own_settings() -> Iterator[None]:
    """Matplotlib's defaults and `SETTINGS`, in place of the user's until the block ends."""
    with matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
        # The SVG keeps such characters, and a browser finds a font for them.
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from|Matplotlib currently does not support")
        yield


def styled(draw: Callable[Arguments, Figure | None]) -> Callable[Arguments, Figure | None]:
    """Give a figure our look, which it keeps wherever it is shown or saved."""

    @wraps(draw)
    def draw_styled(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Figure | None:
        with own_settings():
            figure = draw(*args, **kwargs)
            # Ticks are made on first use, with the settings of that moment.
            for axes in figure.axes if figure else []:
                axes.get_xticklabels()
                axes.get_yticklabels()
        return figure

    return draw_styled


class ColumnFigure(Figure):
    """A figure that a notebook shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        self.savefig(image := BytesIO(), format="png")
        return image.getvalue()


def column(height: float) -> Figure:
    """`height` is that of the axes with their labels. A legend and notes add their own."""
    return ColumnFigure(figsize=(WIDTH / 72, height / 72), dpi=150, layout="constrained")


def add_legend(figure: Figure, handles: Sequence[Artist] = ()) -> None:
    """Above the axes, in as many columns as fit. By default, of all that has a label in the first axes."""
    handles = handles or figure.axes[0].get_legend_handles_labels()[0]
    labels = [wrap(str(handle.get_label()), INNER_WIDTH - 22, most=2) for handle in handles]
    widths = [widest([label]) + 28 for label in labels]
    columns = len(labels) if sum(widths) < WIDTH else max(int(WIDTH // max(widths)), 1)
    # The labels are set afterwards, as Matplotlib drops those that start with an underscore.
    legend = figure.legend(handles, [""] * len(labels), loc="outside upper left", ncols=columns)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)
    figure.set_figheight(
        figure.get_figheight() + legend.get_window_extent().height / figure.dpi + MARGIN / 72
    )


def add_note(figure: Figure, words: str, *, is_mark: bool = False) -> None:
    """On a strip of its own, below the axes and any earlier notes. A mark is bold and at the right."""
    words = wrap(words, INNER_WIDTH, SMALL, most=4)
    room = height_of(words) + 2
    for earlier in figure.texts:
        earlier.set_transform(offset_copy(earlier.get_transform(), figure, y=room, units="points"))
    inset = offset_copy(figure.transFigure, figure, -MARGIN if is_mark else MARGIN, MARGIN, units="points")
    look: Look = {"x": 1, "ha": "right", "weight": "bold"} if is_mark else {"x": 0}
    figure.text(y=0, s=words, va="bottom", transform=inset, **look, **ASIDE)
    figure.set_figheight(figure.get_figheight() + room / 72)
    strip = sum(height_of(note.get_text()) + 2 for note in figure.texts) / 72 / figure.get_figheight()
    figure.get_layout_engine().set(rect=(0, strip, 1, 1 - strip))  # type: ignore[union-attr, call-arg]
