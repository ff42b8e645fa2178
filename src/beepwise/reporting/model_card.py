"""The short card that travels inside a model file."""

import re

from beepwise.model.model import Description
from beepwise.outcomes.two_groups.metrics import METRICS
from beepwise.problems import Wording
from beepwise.reporting.words import interval
from beepwise.words import counted, listed


def model_card(about: Description, wording: Wording) -> str:
    schedule, performance = about.schedule, about.development
    items = ", ".join(
        f"{_literal(name)} ({item.low:g} to {item.high:g})" for name, item in about.items.items()
    )
    warnings = [
        (about.simulated, "It was fitted on **simulated** data, and says nothing about real people."),
        (
            not METRICS[0].beats_chance(performance.estimates[METRICS[0].name]),
            "It was **not shown to do better than chance**.",
        ),
        (
            about.beyond_covariates and not about.beyond_covariates.gain.low > 0,
            "The diaries were **not shown to add to the covariates**, which may explain all of its performance.",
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
        *_common_protocol(about),
        "",
        "## How it did",
        "",
        f"On {about.cases:,} cases and {about.controls:,} controls, in {counted(performance.repeats, 'repeat')} of "
        "cross-validation with each cut-off set in the training fold:",
        "",
        *_performance(about),
        "",
        *_ladder(about),
        f"A person is called a case from a probability of {about.cutoff:.3f}. Probabilities assume the training "
        f"sample's share of cases, {about.cases / (about.cases + about.controls):.0%}, unless you give a prevalence. "
        f"Test it on your own population with {wording.function('validate')} before you rely on it.",
        "",
        f"Made with beepwise {about.versions['beepwise']}; file format {about.format}.",
    ]
    return "\n".join(lines) + "\n"


def _common_protocol(about: Description) -> list[str]:
    if not (protocol := about.common_protocol):
        return []
    text = (
        "- That is a common protocol: the training groups differed in how much they were asked or answered."
    )
    if protocol.beeps_per_day or protocol.days:
        cuts = [(protocol.beeps_per_day, "beeps a day"), (protocol.days, "days")]
        text += f" New diaries are cut to its {listed([words for count, words in cuts if count])} too."
    if protocol.answers:
        fewest = min(protocol.answers.values())
        text += f" Training diaries were thinned to about {fewest:.0f} answered beeps; new ones are not."
    if protocol.items:
        items = listed([_literal(item) for item in protocol.items])
        text += f" In training, answers to {items} were thinned to those of the group with the fewest."
    return [text]


def _performance(about: Description) -> list[str]:
    estimates, beyond, label = about.development.estimates, about.beyond_covariates, METRICS[0].label
    lines = [
        f"- {metric.label}{', covariates included' if beyond else ''}: "
        + interval(estimates[metric.name], first=metric is METRICS[0] and not beyond)
        for metric in METRICS[:3]
    ]
    if not beyond:
        return lines
    gain = interval(beyond.gain, signed=True, first=True) or "unknown"
    alone = interval(beyond.diaries_alone) or "unknown"
    return [f"- Gain in {label} over the covariates alone: {gain}. The diaries alone give {alone}", *lines]


def _ladder(about: Description) -> list[str]:
    # A single step for the diaries would pass all that they add off as that step's.
    if not about.ladder or sum(row.step != "covariates" for row in about.ladder) == 1:
        return []
    steps = [
        f"- {'Plus ' + row.step if index else row.step.capitalize()}: {interval(row.estimate) or 'unknown'}"
        + (f", a gain of {interval(row.gain, signed=True)}" if index and row.gain.is_known else "")
        for index, row in enumerate(about.ladder)
    ]
    return [f"The {METRICS[0].label} with ever more to go on, in the same folds:", "", *steps, ""]


def _literal(text: str) -> str:
    """As a Markdown code span, in which nothing is markup. Its fence outnumbers the text's own backticks."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{' '.join(text.split())}{padding}{fence}"
