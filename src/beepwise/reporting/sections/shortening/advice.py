"""The protocol that is recommended, and what it costs."""

from collections.abc import Iterator
from functools import partial

from beepwise.records import Estimate
from beepwise.reporting.covariates import covariates_alone_give, covariates_in_short
from beepwise.reporting.figures.burden import all_burdens
from beepwise.reporting.section import FIRST_SCREEN, Figure, Finding, Section, Slot, Stack
from beepwise.reporting.vocabulary import vocabulary_of
from beepwise.reporting.words import interval, main_metric
from beepwise.results.shortening_parts import Burden, Recommendation
from beepwise.results.summary import ShorteningSummary
from beepwise.words import counted, listed

STEADY_SHARE = 0.6
"""An item that fewer of the training folds chose could as well have been another."""


def advice(summary: ShorteningSummary) -> Section:
    summary = summary.as_reported()
    picks = " The square is the training folds' own picks on unseen people, at their mean length."
    figure = Figure(
        f"{summary.metrics[0].name}-by-answers",
        partial(all_burdens, summary),
        f"{summary.metrics[0].label} against burden",
        "One point a protocol, with 95% intervals. Answers are items \N{MULTIPLICATION SIGN} beeps a day "
        "\N{MULTIPLICATION SIGN} days." + (picks if summary.choices else ""),
    )
    blocks = (Stack(Slot.FINDINGS, Slot.CAUTIONS), figure)
    return Section(FIRST_SCREEN, blocks, [*_findings(summary)], [*_cautions(summary)])


def _a_metric(summary: ShorteningSummary) -> str:
    return vocabulary_of(summary).result.a_metric


def _quoted(items: list[str]) -> str:
    return listed([f'"{item}"' for item in items])


def _protocol(row: Burden) -> str:
    return f"{counted(row.items, 'item')}, {counted(row.beeps_per_day, 'beep')} a day, {counted(row.days, 'day')}"


def _findings(summary: ShorteningSummary) -> Iterator[Finding]:
    label = main_metric(summary)
    yield Finding("What is the shortest diary that still works?", *_shortest(summary))
    if (best := summary.recommended) and best.is_shorter:
        yield Finding(
            f"Does it stay within {summary.allowed_loss:g} of the full {label}?", *_cost(summary, best)
        )
    if without := summary.without:
        yield Finding(
            f"How well do the items do without {_quoted(without.items)}?",
            _verdict_without(summary, without.difference),
            f"With all beeps and days, the other items give {_a_metric(summary)} of {interval(without.main)}: "
            f"a change of {interval(without.difference, signed=True)}.",
        )


def _shortest(summary: ShorteningSummary) -> tuple[str, str]:
    full, top, best = summary.full, summary.headline, summary.recommended
    whole = (
        f"The full diary ({_protocol(full)}) has {_a_metric(summary)} of {interval(full.main, first=True)}."
    )
    if not best:
        return (
            "Nothing was found",
            f"{whole} {_obstacle(summary)}, so no protocol and no item is recommended.",
        )
    if not best.is_shorter:
        return "The full one", f"{whole} {_why_not_shorter(summary)}"
    items = _quoted(best.items) if top.items < full.items else "every item"
    beeps = "every beep"
    if top.beeps_per_day < full.beeps_per_day:
        numbers = listed([str(beep) for beep in best.beeps])
        beeps = f"{'beeps' if len(best.beeps) > 1 else 'beep'} {numbers} of the {full.beeps_per_day}"
    saving = f"{counted(top.answers, 'answer')} a person instead of {full.answers:,}"
    return _protocol(top), f"Ask {items} at {beeps}: {saving}. {whole}"


def _why_not_shorter(summary: ShorteningSummary) -> str:
    if summary.full.answers == 1:
        return "It cannot be shorter."
    if failed := [test for test in summary.margin_tests or [] if not test.passed]:
        return (
            "Shorter ones did not pass: on people whom they had not seen, the training folds' own picks lost "
            f"{interval(failed[0].estimates['loss'], signed=True)}, not safely within {summary.allowed_loss:g}."
        )
    return f"No shorter protocol that was tried stays safely within {summary.allowed_loss:g} of it."


def _obstacle(summary: ShorteningSummary) -> str:
    alone = {name: interval(scores.main) for name, scores in summary.alone.items()}
    guess = vocabulary_of(summary).result.guess
    if summary.obstacle == "covariates suffice":
        return f"{covariates_alone_give(summary)} {alone['covariates']}, which is within the stated loss"
    if summary.obstacle == "compliance suffices":
        return f"How often people answer gives {alone['compliance']} by itself, which is as good"
    if summary.obstacle == "no signal in the ratings":
        return f"Without {covariates_in_short(summary)} it has {alone['ratings']}, which is not shown to beat {guess}"
    return f"That is not shown to beat {guess}"


def _cost(summary: ShorteningSummary, best: Recommendation) -> tuple[str, str]:
    loss, allowed = summary.headline.estimates["loss"], summary.allowed_loss
    label, own = main_metric(summary), best.uncorrected
    evidence = (
        "Quote the figures of the way of choosing: each training fold picked a diary of its own, and on people "
        f"whom they had not seen those picks have {_a_metric(summary)} of {interval(summary.headline.main)} "
        f"and a loss of {interval(loss, signed=True)}. The recommended diary's own {label} of "
        f"{own.main.value:z.2f} and loss of {own.estimates['loss'].value:+z.3f} are optimistic, "
        "since it was picked for them."
    )
    return ("Yes" if loss.high <= allowed else "Too few to tell: it passed, but may lose more"), evidence


def _verdict_without(summary: ShorteningSummary, change: Estimate) -> str:
    may_matter = change.low < -summary.allowed_loss
    if change.high < 0:
        return "Worse" if may_matter else "Slightly worse"
    if may_matter:
        return "Too few to tell"
    if not summary.recommended:
        return "No loss was shown"
    return "Better" if change.low > 0 else "About as well"


def _cautions(summary: ShorteningSummary) -> Iterator[str]:
    usual, longest = summary.audit.by_group[0].median_days, summary.full.days
    if usual is not None and usual < longest:
        yield (
            f"The full diary counts as {longest} days, the longest, but the median is {usual:g}. "
            "If fewer days were asked for, give `days`, or the saving is overstated."
        )
    if not (best := summary.recommended):
        return
    if summary.several_sites:
        yield "These figures pool the sites. `run()` checks whether site explains the result."
    chosen = (summary.item_ranking or [])[: len(best.items)]
    if unsteady := [row.item for row in chosen if row.share < STEADY_SHARE]:
        yield (
            f"Under {STEADY_SHARE:.0%} of the training folds chose {_quoted(unsteady)}. "
            "Other items may serve as well."
        )
    if (picks := summary.choices) and picks[-1].answers >= 2 * picks[0].answers:
        yield (
            f"The choice is unsteady: the training folds picked protocols of {picks[0].answers:,} to "
            f"{picks[-1].answers:,} answers."
        )
    if best.is_shorter:
        yield (
            "A loss that passed its test leans low, and people may answer a shorter diary differently. "
            "Test it in a new sample before relying on it."
        )
