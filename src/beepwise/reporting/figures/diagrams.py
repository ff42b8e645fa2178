"""Flow diagrams: what was run, and on whom."""

from matplotlib.figure import Figure

from beepwise.reporting.design import pipeline_steps, validation
from beepwise.reporting.figures.groups import group_name
from beepwise.reporting.figures.sheet import Sheet, tint
from beepwise.reporting.figures.style import (
    GROUP_LOOKS,
    INK,
    LEFT,
    MARGIN,
    MUTED,
    RIGHT,
    RULE,
    SMALL,
    WASH,
    WIDTH,
    Look,
    wrap,
)
from beepwise.results.summary import Evaluation, StudySummary
from beepwise.words import counted

PADDING, ARROW = 5.0, 10.0
STEP_LEFT, STEP_RIGHT = LEFT + 7, RIGHT - 22
# These tables and measures pool across people, so they are fitted to each training fold.
POOLING = {"default", "multilevel", "usual", "relsd", "pac", "floor", "differentiation"}


def pipeline(record: Evaluation) -> Figure | None:
    summary = record.as_data()
    if not isinstance(record, StudySummary):
        return None
    headline, steps = summary["headline"], pipeline_steps(record)
    table = summary["recipes"].get(headline["pipeline"], "").partition("/")[0]
    first = int(steps[0][0] == "Features" and POOLING.isdisjoint(table.rpartition("-")[2].split("+")))
    last = len(steps) - (headline["cutoff_rule"] == "holdout")
    people, items = counted(summary["people"], "person", "people"), counted(len(summary["items"]), "item")
    diaries = f"{people}, {items}, {counted(summary['audit']['answered_beeps'], 'answered beep')}"

    sheet, middle = Sheet(), (STEP_LEFT + STEP_RIGHT) / 2
    split = _steps(
        sheet, MARGIN, [("Diaries", diaries), *steps[:first], ("Split", f"people, by {validation(record)}")]
    )
    frame = split[1] + ARROW + 2
    sheet.arrow(middle, split[1], middle, frame)
    sheet.text(STEP_LEFT, frame + 9, "Fitted to the training folds only", bold=True)
    bottom = _steps(sheet, frame + 17, steps[first:last], INK)[1] + 7
    sheet.panel((LEFT, frame, STEP_RIGHT + 7, bottom), WASH, "none", layer=0)
    sheet.arrow(middle, bottom, middle, bottom + ARROW + 2)
    top = bottom + ARROW + 2
    test = _steps(sheet, top, [("Predict", "each person in the held-out fold")])
    sheet.arrow(middle, test[1], middle, test[1] + ARROW)
    score = ("Score", "AUC, sensitivity, specificity, accuracy, kappa")
    end = _steps(sheet, test[1] + ARROW, [*steps[last:], score])[1]

    x, start, stop = RIGHT - 9, sum(split) / 2, sum(test) / 2
    sheet.curve([STEP_RIGHT, x, x], [start, start, stop], Look(MUTED), 0.8)
    sheet.arrow(x + 0.4, stop, STEP_RIGHT, stop)
    sheet.text(x + 6, (start + stop) / 2, "held-out fold", "center", MUTED, SMALL, upright=True)
    return sheet.finish(end)


def _steps(sheet: Sheet, top: float, steps: list[tuple[str, str]], edge: str = RULE) -> tuple[float, float]:
    """Boxes joined by arrows. Returns the top and bottom of the last."""
    left, middle, bottom = STEP_LEFT + 50, (STEP_LEFT + STEP_RIGHT) / 2, top
    for index, (title, phrase) in enumerate(steps):
        if index:
            top = bottom + ARROW
            sheet.arrow(middle, bottom, middle, top)
        sheet.paragraph(STEP_LEFT + PADDING + 1, top + PADDING, [title], bold=True)
        lines = wrap(phrase[:1].upper() + phrase[1:], STEP_RIGHT - PADDING - left, most=8)
        bottom = sheet.paragraph(left, top + PADDING, lines) + PADDING
        sheet.panel((STEP_LEFT, top, STEP_RIGHT, bottom), "white", edge)
    return top, bottom


def participant_flow(record: Evaluation) -> Figure | None:
    summary = record.as_data()
    if not (audit := summary.get("audit")):
        return None
    reading = audit.get("reading") or {}
    left_out = {reason: count for reason, count in reading.get("people_left_out", {}).items() if count}
    analysed, missing = audit["people"], sum(left_out.values())
    sheet, quarter = Sheet(), (RIGHT - LEFT - 10) / 4
    centres = (LEFT + quarter, RIGHT - quarter)
    trunk, half = (centres[0], quarter) if left_out else (WIDTH / 2, quarter)

    in_file = f"{_people(reading.get('people', analysed + missing))} in the file"
    rows = counted(reading["rows"], "row") if "rows" in reading else ""
    top = _box(sheet, trunk, half, MARGIN, in_file, rows)
    bottom = top + 16
    if left_out:
        left = trunk + 32
        bottom = sheet.paragraph(left + 7, top + 8 + PADDING, [f"{_people(missing)} left out"], bold=True)
        for reason, count in left_out.items():
            lines = wrap(f"{reason[:1].upper()}{reason[1:]}: {count:,}", RIGHT - left - 12, SMALL, most=4)
            bottom = sheet.paragraph(left + 7, bottom + 2, lines, size=SMALL)
        sheet.panel((left, top + 8, RIGHT, bottom + PADDING), WASH, "none")
        branch = (top + 8 + bottom + PADDING) / 2
        sheet.arrow(trunk, branch, left, branch)
        bottom += PADDING + 8
    sheet.arrow(trunk, top, trunk, bottom)
    beeps = counted(audit["answered_beeps"], "answered beep")
    bottom = _box(sheet, trunk, half, bottom, f"{_people(analysed)} analysed", beeps, INK)

    groups = [group for group in audit["by_group"] if group["group"] in GROUP_LOOKS]
    fork, ends = bottom + 9, [bottom]
    for group, centre in zip(groups, centres, strict=False):
        sheet.curve([trunk, trunk, centre], [bottom, fork, fork], Look(MUTED), 0.8)
        sheet.arrow(centre, fork - 0.4, centre, fork + 11)
        answered = f", {group['compliance']:.0%} of beeps answered" if "compliance" in group else ""
        colour, title = GROUP_LOOKS[group["group"]].colour, group_name(summary, group["group"])
        detail = f"n = {group['people']:,}{answered}"
        ends.append(_box(sheet, centre, half, fork + 11, title, detail, colour, tint(colour, 0.08)))
    return sheet.finish(max(ends))


def _people(count: int) -> str:
    return counted(count, "person", "people")


def _box(
    sheet: Sheet,
    x: float,
    half: float,
    top: float,
    title: str,
    detail: str,
    edge: str = RULE,
    fill: str = "white",
) -> float:
    """Centred on `x`, and `half` wide to each side. Returns its bottom edge."""
    width = 2 * half - 6
    y = sheet.paragraph(x, top + PADDING, wrap(title, width, bold=True, most=1), "center", bold=True)
    y = (
        sheet.paragraph(x, y + 1, wrap(detail, width, SMALL) if detail else [], "center", MUTED, SMALL)
        + PADDING
    )
    sheet.panel((x - half, top, x + half, y), fill, edge)
    return y
