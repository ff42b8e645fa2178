"""The short card that travels inside a model file."""

import re

from beepwise.model.model import Description
from beepwise.outcomes.two_groups.metrics import METRICS
from beepwise.problems import Wording
from beepwise.reporting.words import interval


def model_card(about: Description, wording: Wording) -> str:
    schedule, performance = about.schedule, about.development
    items = ", ".join(
        f"{_literal(name)} ({item.low:g} to {item.high:g})" for name, item in about.items.items()
    )
    metrics = [
        f"- {metric.label}: {interval(performance.estimates[metric.name], first=metric is METRICS[0])}"
        for metric in METRICS[:3]
    ]
    warnings = [
        (about.simulated, "It was fitted on **simulated** data, and says nothing about real people."),
        (
            not METRICS[0].beats_chance(performance.estimates[METRICS[0].name]),
            "It was **not shown to do better than chance**.",
        ),
        (
            performance.was_picked,
            "It was not the study's headline. If you picked it for its score, that score is optimistic.",
        ),
        (
            about.learner.holds_rows,
            "**This file holds participants' rows of features.** Treat it as health data.",
        ),
    ]
    lines = [
        f"# beepwise model: {about.pipeline}",
        "",
        f"It tells {_literal(about.labels[0])} from {_literal(about.labels[1])} by their experience-sampling "
        f"diaries, with {about.learner.words}. It is a research tool and gives no diagnosis.",
        *(text for applies, text in warnings if applies),
        "",
        "## What it needs",
        "",
        f"- Items: {items}",
        f"- Covariates: {', '.join(map(_literal, about.covariates)) or 'none'}",
        f"- Diaries like its training diaries, {schedule.usual_days:g} days of {schedule.beeps_per_day} beeps, with at "
        f"least {schedule.fewest_answers} answered. Days used: {schedule.days}",
        "",
        "## How it did",
        "",
        f"On {about.cases:,} cases and {about.controls:,} controls, in {performance.repeats} repeats of "
        "cross-validation with each cut-off set in the training fold:",
        "",
        *metrics,
        "",
        f"A person is called a case from a probability of {about.cutoff:.3f}. Probabilities assume the training "
        f"sample's share of cases, {about.cases / (about.cases + about.controls):.0%}, unless you give a prevalence. "
        f"Test it on your own population with {wording.function('validate')} before you rely on it.",
        "",
        f"Made with beepwise {about.versions['beepwise']}; file format {about.format}.",
    ]
    return "\n".join(lines) + "\n"


def _literal(text: str) -> str:
    """As a Markdown code span, in which nothing is markup. Its fence outnumbers the text's own backticks."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{' '.join(text.split())}{padding}{fence}"
