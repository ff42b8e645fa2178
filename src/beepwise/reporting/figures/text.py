"""Fitting text to a width, which Matplotlib cannot do. All lengths are in points."""

from collections.abc import Iterable
from functools import cache

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font

SIZE, SMALL, LEADING = 7.5, 7.0, 9.0

# Browsers fall back on Arial or Helvetica, which have the same widths as the first two.
_INSTALLED = {font.name for font in fontManager.ttflist}
FAMILY = next((name for name in ("Arial", "Liberation Sans") if name in _INSTALLED), "DejaVu Sans")
_WIDEST_GLYPH = 1.2


@cache
def _advance(character: str, bold: bool) -> float:
    """A character's width as a share of the font size."""
    face = get_font(findfont(FontProperties(family=[FAMILY], weight="bold" if bold else "normal")))
    if not face.get_char_index(ord(character)):
        return _WIDEST_GLYPH
    face.set_size(100, 72)
    return face.load_char(ord(character)).linearHoriAdvance / 65536 / 100


def widest(texts: Iterable[str], size: float = SIZE, bold: bool = False) -> float:
    lines = [line for text in texts for line in text.splitlines()]
    return size * max((sum(_advance(character, bold) for character in line) for line in lines), default=0)


def height_of(text: str) -> float:
    return LEADING * len(text.splitlines())


def wrap(text: str, width: float, size: float = SIZE, bold: bool = False, most: int = 3) -> str:
    """At most `most` lines, broken after a space, slash or underscore where there is one."""

    def fitting(part: str, room: float) -> int:
        """How many leading characters fit."""
        for count, character in enumerate(part):
            room -= size * _advance(character, bold)
            if room < -1e-6:
                return max(count, 1)
        return len(part)

    # XML cannot hold control characters.
    rest = "".join(character if character.isprintable() else " " for character in text).strip()
    lines: list[str] = []
    while len(lines) < most - 1 and (count := fitting(rest, width)) < len(rest):
        space = rest.rfind(" ", 0, count + 1)
        # A name such as bdi_pre stays whole if a space is near.
        marks = [] if space > count / 2 else [rest.rfind(mark, 1, count) for mark in "/_"]
        end = max([space, *marks]) + 1 or count
        lines.append(rest[:end].rstrip())
        rest = rest[end:].lstrip()
    if fitting(rest, width) < len(rest):
        # Cut from the middle, as long names tend to differ at their ends.
        half = (width - widest(["…"], size, bold)) / 2
        rest = f"{rest[: fitting(rest, half)]}…{rest[-fitting(rest[::-1], half) :]}"
    return "\n".join([*lines, rest])


def number(value: float, pattern: str = ".2f") -> str:
    return format(value, "z" + pattern).replace("-", "\N{MINUS SIGN}")
