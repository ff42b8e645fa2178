"""Colours, type and the measuring of text. All lengths are in points."""

from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font

WIDTH = 252.0
MARGIN = 5.0
LEFT, RIGHT = MARGIN, WIDTH - MARGIN
SIZE, SMALL = 7.5, 7.0
LEADING = 9.0

INK = "#1b2733"
MUTED = "#5c6875"
RULE = "#a9b2bb"
GRID = "#e6e9ec"
WASH = "#f1f4f6"
CASE = "#D55E00"
CONTROL = "#0072B2"
GREEN = "#009E73"
PURPLE = "#CC79A7"

# Browsers fall back on Arial or Helvetica, which have the same widths as the first two.
_INSTALLED = {font.name for font in fontManager.ttflist}
FAMILY = next((name for name in ("Arial", "Liberation Sans") if name in _INSTALLED), "DejaVu Sans")
_WIDEST_GLYPH = 1.2

Align = Literal["left", "center", "right"]
Dashes = Literal["-", "--", "-.", ":", ""]


class Look(NamedTuple):
    """How a series is told from the others, with and without colour."""

    colour: str
    marker: str = "o"
    dashes: Dashes = "-"
    hollow: bool = False


HEADLINE = Look(INK)
PLAIN = Look(MUTED, hollow=True)
REFERENCE = Look(MUTED, "", ":")
PIPELINE_LOOKS = (HEADLINE, Look(GREEN, "s", "--"), Look(PURPLE, "^", "-."))
GROUP_LOOKS = {"cases": Look(CASE), "controls": Look(CONTROL, "s", "--", hollow=True)}


@cache
def font(size: float, bold: bool) -> FontProperties:
    return FontProperties(
        family=[FAMILY, "sans-serif"], style="normal", weight="bold" if bold else "normal", size=size
    )


@cache
def _advance(character: str, bold: bool) -> float:
    face = get_font(findfont(font(SIZE, bold)))
    if not face.get_char_index(ord(character)):
        return _WIDEST_GLYPH
    face.set_size(100, 72)
    return face.load_char(ord(character)).linearHoriAdvance / 65536 / 100


def printable(text: str) -> str:
    """Without line breaks and control characters, which XML cannot hold."""
    return "".join(character if character.isprintable() else " " for character in text)


def text_width(text: str, size: float = SIZE, bold: bool = False) -> float:
    return size * sum(_advance(character, bold) for character in text)


def widest(texts: Iterable[str], size: float = SIZE, bold: bool = False) -> float:
    return max((text_width(text, size, bold) for text in texts), default=0.0)


def _fitting(text: str, width: float, size: float, bold: bool) -> int:
    """How many leading characters fit."""
    for count, character in enumerate(text):
        width -= size * _advance(character, bold)
        if width < -1e-6:
            return max(count, 1)
    return len(text)


def shorten(text: str, width: float, size: float = SIZE, bold: bool = False) -> str:
    """Cut from the middle, as long names tend to differ at their ends."""
    if _fitting(text, width, size, bold) == len(text):
        return text
    half = (width - text_width("…", size, bold)) / 2
    return f"{text[: _fitting(text, half, size, bold)]}…{text[-_fitting(text[::-1], half, size, bold) :]}"


def wrap(text: str, width: float, size: float = SIZE, bold: bool = False, most: int = 3) -> list[str]:
    """At most `most` lines, broken after a space, slash or underscore where there is one."""
    lines: list[str] = []
    rest = printable(text).strip()
    while len(lines) < most - 1 and (count := _fitting(rest, width, size, bold)) < len(rest):
        end = max(rest.rfind(" ", 0, count + 1), *(rest.rfind(mark, 1, count) for mark in "/_")) + 1 or count
        lines.append(rest[:end].rstrip())
        rest = rest[end:].lstrip()
    return [*lines, shorten(rest, width, size, bold)]


def number(value: float, pattern: str = ".2f") -> str:
    return format(value, "z" + pattern).replace("-", "\N{MINUS SIGN}")
