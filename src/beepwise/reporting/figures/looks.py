"""The name and the look of each group, which are the same in every figure."""

from beepwise.reporting.figures.style import BLUE, GREEN, HEADLINE, INK, MUTED, ORANGE, PURPLE, Look, tint
from beepwise.reporting.figures.text import wrap
from beepwise.results.summary import Summary

LOOKS: list[Look] = [
    {"color": ORANGE, "marker": "o"},
    {"color": BLUE, "marker": "s", "linestyle": "--", "markerfacecolor": "white"},
    {"color": GREEN, "marker": "^", "linestyle": "-."},
    {"color": PURPLE, "marker": "D", "linestyle": ":", "markerfacecolor": "white"},
    {"color": INK, "marker": "v", "linestyle": "--"},
    {"color": "#E69F00", "marker": "X", "linestyle": "-."},
    {"color": "#56B4E9", "marker": "P"},
    {"color": MUTED, "marker": "o", "linestyle": ":", "markerfacecolor": "white"},
]
"""As many as a study can have groups."""


def line_looks(summary: Summary) -> dict[str, Look]:
    """By the audit's name for each group. For a score, everyone is one group."""
    groups = [str(row.group) for row in summary.audit.by_group[1:]]
    return dict(zip(groups, LOOKS, strict=False)) if groups else {"all": HEADLINE}


def bar_look(line: Look) -> Look:
    """Pale where the line's symbol is hollow."""
    colour = line["color"]
    return {
        "facecolor": tint(colour) if "markerfacecolor" in line else colour,
        "edgecolor": colour,
        "linewidth": 0.6,
    }


def group_name(summary: Summary, group: str) -> str:
    """Such as "Cases (patient)". Several groups go by the user's own names."""
    if group == "all":
        return "Everyone"
    if summary.groups:
        return group
    label = dict(zip(summary.sizes, summary.labels, strict=True))[group]
    if label.lower() in (group, group.removesuffix("s")):
        return group.capitalize()
    return f"{group.capitalize()} ({wrap(label, 120, most=1)})"
