"""How many cases and controls were analysed."""

from beepwise.reporting.section import Section
from beepwise.reporting.words import tally
from beepwise.results.summary import Evaluation, ShorteningSummary, Summary
from beepwise.words import counted


def lead(summary: Summary) -> str:
    cases, controls = summary.labels
    return (
        f"{summary.people:,} people: {summary.cases:,} cases ({cases}) and {summary.controls:,} controls "
        f"({controls}), with {summary.audit.answered_beeps:,} answered beeps."
    )


def analysed(summary: Evaluation) -> Section:
    return _analysed(summary, summary.headline.days)


def before_shortening(summary: ShorteningSummary) -> Section:
    return _analysed(summary, summary.plan.days)


def _analysed(summary: Summary, days: int | str) -> Section:
    audit, (cases, controls) = summary.audit, summary.labels
    everyone = audit.by_group[0]
    span = f"the first {counted(days, 'day')}" if isinstance(days, int) else "all days"
    sentences = [
        f"We analysed {'simulated ' if summary.simulated else ''}experience-sampling diaries of "
        f"{summary.people:,} people ({summary.cases:,} cases, labelled {cases}, and {summary.controls:,} controls, "
        f"labelled {controls}), using {span} of each diary (median {everyone.median_days:g} days of "
        f"{counted(audit.beeps_per_day, 'beep')}; {everyone.compliance:.0%} answered) and "
        f"{counted(len(summary.items), 'item')} ({', '.join(summary.items)})."
    ]
    if left_out := audit.reading.people_left_out:
        people = counted(sum(left_out.values()), "person was", "people were")
        sentences.append(f"Another {people} left out ({tally(left_out)}).")
    return Section(methods=sentences)
