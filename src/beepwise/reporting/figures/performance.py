"""How well the pipelines classify: spread over repeats, ROC curves, and the headline's probabilities."""

import numpy as np
from matplotlib.figure import Figure

from beepwise.reporting.figures.groups import group_key
from beepwise.reporting.figures.sheet import Scale, Sheet, tint
from beepwise.reporting.figures.style import (
    GREEN,
    GROUP_LOOKS,
    HEADLINE,
    INK,
    LEFT,
    MARGIN,
    MUTED,
    PIPELINE_LOOKS,
    REFERENCE,
    RIGHT,
    SMALL,
    Look,
    number,
    widest,
)
from beepwise.reporting.words import Summary, pipeline_label
from beepwise.results.summary import Evaluation
from beepwise.words import counted

METRICS = {
    "auc": "AUC",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "accuracy": "Accuracy",
    "kappa": "Kappa",
}
PLOT_LEFT, PLOT_RIGHT = 36.0, RIGHT - 5


def box_plots(record: Evaluation) -> Figure | None:
    summary = record.as_data()
    if summary.get("kind") == "validation":
        return None
    """All five measures on one scale."""
    shown = [(name, look, summary["details"][name]["by_repeat"]) for name, look in _leaders(summary)]
    repeats = sorted({len(scores["auc"]) for _, _, scores in shown})
    if not repeats:
        return None
    sheet = Sheet()
    top = (
        sheet.key(MARGIN, [(_name(summary, name), look._replace(dashes="")) for name, look, _ in shown]) + 10
    )
    values = [value for _, _, scores in shown for metric in METRICS for value in scores[metric]]
    y = Scale.around(values, top + 150, top, 8)
    left = LEFT + 20
    sheet.y_axis(y, left, RIGHT, y.ticks(8))
    step = (RIGHT - left) / len(METRICS)
    for column, (metric, title) in enumerate(METRICS.items()):
        centre = left + (column + 0.5) * step
        sheet.text(centre, y.start + 10, title, "center")
        for index, (_, look, scores) in enumerate(shown):
            if known := [value for value in scores[metric] if value is not None]:
                _box(sheet, centre + 11.5 * (index - (len(shown) - 1) / 2), y, known, look)
    over = counted(repeats[0], "repeat") if len(repeats) == 1 else f"{repeats[0]} to {repeats[-1]} repeats"
    note = (
        f"Median (symbol), quartiles and range over {over}."
        if repeats[-1] > 1
        else "One value each, so no spread."
    )
    return sheet.finish(sheet.note(y.start + 19, note))


def _box(sheet: Sheet, x: float, y: Scale, values: list[float], look: Look) -> None:
    if len(values) == 1:
        sheet.markers(x, y(values), look, 4.5)
        return
    least, lower, median, upper, most = y(np.percentile(values, [0, 25, 50, 75, 100]))
    caps = [(x - 2, end, x + 2, end) for end in (least, most)]
    sheet.rules([(x, least, x, most), *caps], look.colour, 0.7)
    sheet.boxes([(x - 4.5, lower, x + 4.5, upper)], tint(look.colour), look.colour)
    sheet.rules([(x - 4.5, median, x + 4.5, median)], look.colour, 0.9)
    sheet.markers(x, median, look, 2.6)


def roc(record: Evaluation) -> Figure | None:
    summary = record.as_data()
    if not (shown := _leaders(summary)):
        return None
    sheet = Sheet()
    x, y, bottom = _unit_square(sheet, "1 \N{MINUS SIGN} specificity", "Sensitivity")
    for name, look in reversed(shown):
        sensitivity = np.array(summary["details"][name]["roc"], dtype=float)
        false_alarms = np.linspace(0, 1, len(sensitivity))
        sheet.curve(x([0, *false_alarms]), y([0, *sensitivity]), look, 1.6 if look == HEADLINE else 1.2)
    sheet.text(x(0.55), y(0.5), "chance", colour=MUTED, size=SMALL)
    auc = {row["pipeline"]: row["auc"] for row in [*summary["featured"], summary["headline"]]}
    entries = [(f"{_name(summary, n)}, AUC {number(auc[n])}", look._replace(marker="")) for n, look in shown]
    left = PLOT_RIGHT - 22 - widest(label for label, _ in entries)
    # Inside the plot only where the key stays below the diagonal, and every curve above it.
    fits_inside = left > x(0.25) and all(auc[name] > 0.6 for name, _ in shown)
    top = y.start - 4 - 10.5 * len(entries) if fits_inside else bottom + 4
    for entry in entries:
        top = sheet.key(top, [entry], left if fits_inside else LEFT) + 1.5
    return sheet.finish(max(top, bottom))


def calibration(record: Evaluation) -> Figure | None:
    summary = record.as_data()
    if not (found := summary.get("calibration")) or not found["curve"]:
        return None
    sheet = Sheet()
    x, y, bottom = _unit_square(sheet, "Predicted probability of being a case", "Observed share of cases")
    across, observed, low, high = (
        scale([point[key] for point in found["curve"]])
        for scale, key in [(x, "predicted"), (y, "observed"), (y, "observed_low"), (y, "observed_high")]
    )
    sheet.rules(list(zip(across, low, across, high, strict=True)), tint(INK, 0.45), 0.9)
    sheet.curve(across, observed, HEADLINE, 1)
    sheet.markers(across, observed, HEADLINE)
    entries = [("Observed, with 95% interval", HEADLINE), ("Perfect calibration", REFERENCE)]
    bottom = sheet.key(bottom + 3, entries, LEFT + 14)
    names = {"slope": "Slope", "intercept": "Intercept", "brier": "Brier score"}
    facts = [f"{name} {number(found[key])}" for key, name in names.items() if found.get(key) is not None]
    sheet.text(LEFT + 14, bottom + 7, "  ·  ".join(facts), colour=MUTED, size=SMALL)
    return sheet.finish(bottom + 11)


def risk_distributions(record: Evaluation) -> Figure | None:
    """Cases above the line and controls below it."""
    summary = record.as_data()
    if not (risk := summary.get("risk")):
        return None
    sheet = Sheet()
    top = group_key(sheet, summary, bars=True) + 10
    reach = Scale.around([0, *risk["cases"], *risk["controls"]], 0, 1, 4).high
    x, y = Scale(0, 1, PLOT_LEFT, PLOT_RIGHT), Scale(-reach, reach, top + 130, top)
    shares = Scale(0, reach, 0, 1).ticks(4, percent=True)
    ticks = {sign * share: label for share, label in shares.items() for sign in (1, -1)}
    sheet.y_axis(y, x.start, x.end, ticks, "Share of the group")
    edges = x(risk["edges"])
    for sign, (group, look) in zip((1, -1), GROUP_LOOKS.items(), strict=True):
        bins = zip(edges, edges[1:], risk[group], strict=False)
        sheet.bars(
            [(a + 1, y(0) - sign * 0.5, b - 1, y(sign * h) - sign * 0.5) for a, b, h in bins if h], look
        )
    return sheet.finish(sheet.x_axis(x, y.start + 4, x.ticks(), "Predicted probability of being a case"))


def decision_curve(record: Evaluation) -> Figure | None:
    summary = record.as_data()
    if not (found := summary.get("at_prevalence")) or not found.get("net_benefit"):
        return None
    sheet, prevalence = Sheet(), found["prevalence"]
    threshold, benefit, low, high, everyone = (
        np.array([point[key] for point in found["net_benefit"]], dtype=float)
        for key in ("threshold", "net_benefit", "net_benefit_low", "net_benefit_high", "flag_everyone")
    )
    flag_everyone, flag_no_one = Look(GREEN, "", "--"), REFERENCE
    entries = [("Headline", Look(INK, "")), ("Flag everyone", flag_everyone), ("Flag no one", flag_no_one)]
    top = sheet.key(MARGIN, entries, LEFT + 14) + 8
    # No rule can gain more than the prevalence, while losses have no bound.
    x = Scale(0, threshold.max(), PLOT_LEFT, PLOT_RIGHT)
    floor = max(np.nanmin([-0.2 * prevalence, *benefit]), -prevalence) - 0.05 * prevalence
    y = Scale(100 * floor, 105 * prevalence, top + 140, top)
    sheet.y_axis(y, x.start, x.end, y.ticks(7), "Net benefit per 100 people")
    band = np.column_stack([x([*threshold, *threshold[::-1]]), y(100 * np.concatenate([low, high[::-1]]))])
    with sheet.clipped((x.start, y.end, x.end, y.start)):
        sheet.shapes([band[np.isfinite(band).all(axis=1)]], tint(INK, 0.13), layer=0.5)
        sheet.curve([x.start, x.end], y([0, 0]), flag_no_one)
        sheet.curve(x(threshold), y(100 * everyone), flag_everyone)
        sheet.curve(x(threshold), y(100 * benefit), HEADLINE, 1.6)
    bottom = sheet.x_axis(x, y.start, x.ticks(percent=True), "Risk at which a person is flagged")
    return sheet.finish(
        sheet.note(bottom + 3, f"At a prevalence of {100 * prevalence:g}%. Band: 95% interval.")
    )


def _unit_square(sheet: Sheet, x_title: str, y_title: str) -> tuple[Scale, Scale, float]:
    """Axes from 0 to 1 with their diagonal, and their bottom edge."""
    top = MARGIN + 4
    x, y = Scale(0, 1, PLOT_LEFT, PLOT_RIGHT), Scale(0, 1, top + PLOT_RIGHT - PLOT_LEFT, top)
    sheet.y_axis(y, x.start, x.end, y.ticks(), y_title)
    sheet.curve(x([0, 1]), y([0, 1]), REFERENCE, 0.8)
    return x, y, sheet.x_axis(x, y.start + 4, x.ticks(), x_title)


def _leaders(summary: Summary) -> list[tuple[str, Look]]:
    """The headline and the best two others."""
    if not (details := summary.get("details")):
        return []
    headline = summary["headline"]["pipeline"]
    others = [row["pipeline"] for row in summary["featured"] if row["pipeline"] != headline]
    ranked = [headline, *(name for name in others if name in details)]
    return [(name, look) for name, look in zip(ranked, PIPELINE_LOOKS, strict=False) if name in details]


def _name(summary: Summary, pipeline: str) -> str:
    label = pipeline_label(pipeline)
    return f"{label} (headline)" if pipeline == summary["headline"]["pipeline"] else label
