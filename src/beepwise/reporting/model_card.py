"""The short card that travels inside a model file."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from beepwise.diary.kinds import OutcomeKind
from beepwise.model.intervals import COVERAGE
from beepwise.model.kinds.score import ScoreReadout
from beepwise.model.kinds.two_groups import TwoGroupsReadout
from beepwise.model.model import Description
from beepwise.outcomes.kinds import OUTCOMES
from beepwise.problems import Wording
from beepwise.reporting.words import decimals_for, in_sentence, interval
from beepwise.words import counted, listed


class KindWords(NamedTuple):
    task: str
    sample: str
    folds: str
    reading: str
    """How to read what it gives."""


def _of_two_groups(about: Description) -> KindWords:
    readout = TwoGroupsReadout(about)
    return KindWords(
        f"tells {_literal(readout.case)} from {_literal(readout.control)} by their",
        f"{about.cases:,} cases and {about.controls:,} controls",
        " with each cut-off set in the training fold",
        f"A person is called a case from a probability of {readout.cutoff:.3f}. Probabilities assume the training "
        f"sample's share of cases, {readout.case_share:.0%}, unless you give a prevalence.",
    )


def _of_groups(about: Description) -> KindWords:
    sizes = [f"{size:,} {_literal(label)}" for label, size in about.development.sizes.items()]
    return KindWords(
        f"tells {listed([_literal(label) for label in about.labels])} apart by their",
        f"{about.people:,} people ({listed(sizes)})",
        "",
        "Probabilities assume the training sample's shares of the groups. A person's predicted group is the one whose "
        "probability is highest for its share, which need not be the most probable one.",
    )


def _of_score(about: Description) -> KindWords:
    readout = ScoreReadout(about)
    scale, (low, high) = readout.scale, readout.interval.around(np.array([readout.scale.mean]))
    return KindWords(
        f"predicts the score {_literal(about.outcome)} from people's",
        f"{about.people:,} people, whose scores had a mean of {scale.mean:.3g} and an SD of {scale.sd:.3g}",
        "",
        f"Each prediction has an interval that should hold the observed score of {COVERAGE:.0%} of people like these. "
        f"For a prediction of {scale.mean:.3g} it runs from {low[0]:.3g} to {high[0]:.3g}.",
    )


WORDS: dict[OutcomeKind, Callable[[Description], KindWords]] = {
    "two-groups": _of_two_groups,
    "score": _of_score,
    "groups": _of_groups,
}


def model_card(about: Description, wording: Wording) -> str:
    schedule, performance, words = about.schedule, about.development, WORDS[about.outcome_kind](about)
    covariates = [_literal(name) for name in about.covariates if name != about.baseline_score]
    gain = about.beyond_covariates.gain if about.beyond_covariates else None
    items = ", ".join(
        f"{_literal(name)} ({item.low:g} to {item.high:g})" for name, item in about.items.items()
    )
    remarks = [
        (about.simulated, "It was fitted on **simulated** data, and says nothing about real people."),
        (
            not OUTCOMES[about.outcome_kind].metrics[0].beats_chance(performance.main),
            "It was **not shown to do better than chance**.",
        ),
        (
            gain and not gain.low > 0,
            f"The diaries were **not shown to add to {_rival(about)}**, which may explain all of its performance.",
        ),
        (gain and gain.low > 0, f"In cross-validation the diaries added to {_rival(about)}."),
        (
            performance.was_picked,
            "It was not the study's headline. If you picked it for its score, that score is optimistic.",
        ),
        (
            about.holds_rows,
            "**This file holds participants' rows, or values from them.** Treat it as health data.",
        ),
    ]
    lines = [
        f"# beepwise model: {about.pipeline}",
        "",
        f"It {words.task} experience-sampling diaries, with {about.learner.words}. It is a research tool and gives "
        "no diagnosis.",
        *(text for applies, text in remarks if applies),
        "",
        "## What it needs",
        "",
        f"- Items: {items}",
        f"- Covariates: {', '.join(covariates) or 'none'}",
        *_baseline(about),
        f"- Diaries like its training diaries, {schedule.usual_days:g} days of {schedule.beeps_per_day} beeps, with at "
        f"least {schedule.fewest_answers} answered. It uses {schedule.stretch}",
        *_common_protocol(about),
        "",
        "## How it did",
        "",
        f"On {words.sample}, in {counted(performance.repeats, 'repeat')} of cross-validation{words.folds}:",
        "",
        *_performance(about),
        "",
        *_ladder(about),
        f"{words.reading} Test it on your own population with {wording.function('validate')} before you rely on it.",
        "",
        f"Made with beepwise {about.versions['beepwise']}; file format {about.format}.",
    ]
    return "\n".join(lines) + "\n"


def _rival(about: Description) -> str:
    """What the diaries have to add to."""
    has_others = about.covariates.keys() - {about.baseline_score}
    return listed(
        [
            words
            for applies, words in [
                (about.baseline_score, "the baseline score"),
                (has_others, "the covariates"),
            ]
            if applies
        ]
    )


def _baseline(about: Description) -> list[str]:
    if not (about.baseline_score and (scale := about.baseline_scale)):
        return []
    return [
        f"- Baseline score: {_literal(about.baseline_score)}, with a mean of {scale.mean:.3g} and an SD of "
        f"{scale.sd:.3g} in training. A person without it gets no prediction"
    ]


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
        text += f" Training diaries were thinned to at most {protocol.most_answers} answered beeps; new ones are not."
    if protocol.items:
        items = listed([_literal(item) for item in protocol.items])
        text += f" In training, answers to {items} were thinned to one limit for everyone."
    return [text]


def _performance(about: Description) -> list[str]:
    estimates, beyond = about.development.estimates, about.beyond_covariates
    metrics = OUTCOMES[about.outcome_kind].metrics
    lines = [
        f"- {metric.label}{f', {_rival(about)} included' if beyond else ''}: "
        + interval(
            estimates[metric.name],
            first=metric is metrics[0] and not beyond,
            decimals=decimals_for(estimates[metric.name].value)
            if metric.chance is None and about.interval
            else 2,
        )
        for metric in metrics[:3]
    ]
    if not beyond:
        return lines
    gain = interval(beyond.gain, signed=True, first=True) or "unknown"
    alone = interval(beyond.diaries_alone) or "unknown"
    return [
        f"- Gain in {in_sentence(metrics[0])} over {_rival(about)} alone: {gain}. The diaries alone give {alone}",
        *lines,
    ]


def _ladder(about: Description) -> list[str]:
    # A single step for the diaries would pass all that they add off as that step's.
    if not about.ladder or sum(row.step != "covariates" for row in about.ladder) == 1:
        return []
    names = [_rival(about) if row.step == "covariates" else row.step for row in about.ladder]
    steps = [
        f"- {'Plus ' + names[index] if index else names[index].capitalize()}: {interval(row.estimate) or 'unknown'}"
        + (f", a gain of {interval(row.gain, signed=True)}" if index and row.gain.is_known else "")
        for index, row in enumerate(about.ladder)
    ]
    return [
        f"{OUTCOMES[about.outcome_kind].metrics[0].label} with ever more to go on, in the same folds:",
        "",
        *steps,
        "",
    ]


def _literal(text: str) -> str:
    """As a Markdown code span, in which nothing is markup. Its fence outnumbers the text's own backticks."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{' '.join(text.split())}{padding}{fence}"
