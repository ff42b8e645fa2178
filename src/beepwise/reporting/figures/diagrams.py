"""Flow diagrams: what was run, and on whom."""

from itertools import pairwise

from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from beepwise.reporting.design import headline_pools, pipeline_steps, validation
from beepwise.reporting.figures.column import column, styled
from beepwise.reporting.figures.looks import group_name, line_looks
from beepwise.reporting.figures.style import (
    ASIDE,
    INK,
    INNER_WIDTH,
    MARGIN,
    MUTED,
    RULE,
    WASH,
    Look,
    tint,
)
from beepwise.reporting.figures.text import SMALL, height_of, wrap
from beepwise.reporting.words import as_sentence, in_sentence, people
from beepwise.results.summary import Evaluation, StudySummary, Summary
from beepwise.words import counted

PADDING, ARROW = 5.0, 11.0
STEP_LEFT, STEP_RIGHT = 7, INNER_WIDTH - 22
STEP_MIDDLE = (STEP_LEFT + STEP_RIGHT) / 2
BOX_WIDTH = INNER_WIDTH / 2 - 5


class Diagram:
    """Boxes and arrows on axes that count points from the top left."""

    def __init__(self) -> None:
        self.figure = column(100)
        self.axes = self.figure.subplots()
        self.axes.set_axis_off()

    def finish(self, bottom: float) -> Figure:
        self.axes.set(xlim=(0, INNER_WIDTH), ylim=(bottom, 0))
        self.figure.set_figheight((bottom + 2 * MARGIN) / 72)
        return self.figure

    def text(self, x: float, top: float, words: str, **look: object) -> float:
        """Returns its bottom edge."""
        self.axes.text(x, top + height_of(words) / 2, words, dict(look), va="center_baseline")
        return top + height_of(words)

    def panel(self, left: float, top: float, right: float, bottom: float, **look: object) -> None:
        box = FancyBboxPatch((left, top), right - left, bottom - top, "round,pad=0,rounding_size=3")
        box.update({"facecolor": "white", "edgecolor": RULE, "linewidth": 0.7, "clip_on": False} | look)
        self.axes.add_patch(box)

    def arrow(self, *corners: tuple[float, float]) -> None:
        self.axes.plot(
            *zip(*corners[:-1], strict=True), color=MUTED, linewidth=0.8, solid_capstyle="projecting"
        )
        look = {"arrowstyle": "-|>", "color": MUTED, "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}
        self.axes.annotate("", corners[-1], corners[-2], arrowprops=look, annotation_clip=False)

    def box(self, middle: float, top: float, title: str, detail: str, **look: object) -> float:
        """A title above a detail, both centred. Returns its bottom edge."""
        title, detail = wrap(title, BOX_WIDTH - 6, bold=True, most=1), wrap(detail, BOX_WIDTH - 6, SMALL)
        below = self.text(middle, top + PADDING, title, ha="center", weight="bold")
        bottom = self.text(middle, below + 1, detail, ha="center", **ASIDE) + PADDING
        self.panel(middle - BOX_WIDTH / 2, top, middle + BOX_WIDTH / 2, bottom, **look)
        return bottom

    def steps(self, top: float, steps: list[tuple[str, str]], edge: str = RULE) -> list[tuple[float, float]]:
        """Boxes with a title beside a phrase, joined by arrows. Returns the top and bottom of each."""
        spans = []
        for title, phrase in steps:
            self.text(STEP_LEFT + PADDING, top + PADDING, title, weight="bold")
            words = wrap(as_sentence(phrase), STEP_RIGHT - STEP_LEFT - 50 - PADDING, most=8)
            bottom = self.text(STEP_LEFT + 50, top + PADDING, words) + PADDING
            self.panel(STEP_LEFT, top, STEP_RIGHT, bottom, edgecolor=edge)
            spans.append((top, bottom))
            top = bottom + ARROW
        for (_, start), (end, _) in pairwise(spans):
            self.arrow((STEP_MIDDLE, start), (STEP_MIDDLE, end))
        return spans


@styled
def pipeline(summary: Evaluation) -> Figure | None:
    if not isinstance(summary, StudySummary):
        return None
    steps = pipeline_steps(summary)
    before = [] if headline_pools(summary) else [steps.pop(0)]
    after = [steps.pop()] if summary.headline.cutoff_rule == "holdout" else []
    beeps = counted(summary.audit.answered_beeps, "answered beep")
    diaries = ("Diaries", f"{people(summary.people)}, {counted(len(summary.items), 'item')}, {beeps}")
    assess = ("Assess", ", ".join(map(in_sentence, summary.metrics)))

    diagram = Diagram()
    split = diagram.steps(0, [diaries, *before, ("Split", f"people, by {validation(summary)}")])[-1]
    top = split[1] + ARROW
    below = diagram.text(STEP_LEFT, top + PADDING, "Fitted to the training folds only", weight="bold")
    bottom = diagram.steps(below + 3, steps, INK)[-1][1] + 7
    diagram.panel(0, top, STEP_RIGHT + 7, bottom, facecolor=WASH, edgecolor="none", zorder=0)
    tested = diagram.steps(bottom + ARROW, [("Predict", "each person in the held-out fold"), *after, assess])
    diagram.arrow((STEP_MIDDLE, split[1]), (STEP_MIDDLE, top))
    diagram.arrow((STEP_MIDDLE, bottom), (STEP_MIDDLE, bottom + ARROW))

    x, start, stop = INNER_WIDTH - 10, sum(split) / 2, sum(tested[0]) / 2
    diagram.arrow((STEP_RIGHT, start), (x, start), (x, stop), (STEP_RIGHT, stop))
    diagram.axes.text(x + 2.5, (start + stop) / 2, "held-out fold", va="center", rotation=90, **ASIDE)
    return diagram.finish(tested[-1][1])


@styled
def participant_flow(summary: Summary) -> Figure | None:
    audit, reading, diagram = summary.audit, summary.audit.reading, Diagram()
    left_out = {reason: count for reason, count in reading.people_left_out.items() if count}
    missing = sum(left_out.values())
    centres = (BOX_WIDTH / 2, INNER_WIDTH - BOX_WIDTH / 2)
    trunk = centres[0] if left_out else INNER_WIDTH / 2

    in_file = f"{people(reading.people or audit.people + missing)} in the file"
    top = diagram.box(trunk, 0, in_file, counted(reading.rows, "row") if reading.rows else "")
    bottom = top + 16
    if left_out:
        left = trunk + 32
        bottom = diagram.text(left + 7, top + 8 + PADDING, f"{people(missing)} left out", weight="bold")
        for reason, count in left_out.items():
            words = wrap(f"{as_sentence(reason)}: {count:,}", INNER_WIDTH - left - 12, SMALL, most=4)
            bottom = diagram.text(left + 7, bottom + 2, words, size=SMALL)
        diagram.panel(left, top + 8, INNER_WIDTH, bottom + PADDING, facecolor=WASH, edgecolor="none")
        bottom += PADDING + 8
        diagram.arrow((trunk, (top + bottom) / 2), (left, (top + bottom) / 2))
    diagram.arrow((trunk, top), (trunk, bottom))
    beeps = counted(audit.answered_beeps, "answered beep")
    bottom = diagram.box(trunk, bottom, f"{people(audit.people)} analysed", beeps, edgecolor=INK)

    groups, looks = audit.by_group[1:], line_looks(summary)
    fork = bottom + 9
    top, ends = fork + ARROW, [bottom]
    for index, group in enumerate(groups):
        name = str(group.group)
        colour = looks[name]["color"]
        look: Look = {"edgecolor": colour, "facecolor": tint(colour, 0.08)}
        answered = "" if group.compliance is None else f", {group.compliance:.0%} of beeps answered"
        # Two groups stand side by side, and more below each other.
        centre = centres[index if len(groups) == len(centres) else -1]
        ends.append(
            diagram.box(centre, top, group_name(summary, name), f"n = {group.people:,}{answered}", **look)
        )
        if len(groups) == len(centres):
            diagram.arrow((trunk, bottom), (trunk, fork), (centre, fork), (centre, top))
        else:
            spine, middle = centres[0], (top + ends[-1]) / 2
            diagram.arrow(
                (trunk, bottom),
                (trunk, fork),
                (spine, fork),
                (spine, middle),
                (centre - BOX_WIDTH / 2, middle),
            )
            top = ends[-1] + PADDING
    return diagram.finish(max(ends))
