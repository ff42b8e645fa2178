"""Who was analysed, and on which days."""

from beepwise.reporting.section import Section
from beepwise.reporting.vocabulary import vocabulary_of
from beepwise.reporting.words import tally
from beepwise.results.summary import Evaluation, ShorteningSummary, Summary
from beepwise.words import counted


def lead(summary: Summary) -> str:
    stretch = f" from day {summary.first_day} on" if summary.first_day > 1 else ""
    return f"{vocabulary_of(summary).people.lead}, with {summary.audit.answered_beeps:,} answered beeps{stretch}."


def analysed(summary: Evaluation) -> Section:
    return _analysed(summary, summary.headline.days)


def before_shortening(summary: ShorteningSummary) -> Section:
    return _analysed(summary, summary.plan.days)


def _analysed(summary: Summary, days: int | str) -> Section:
    audit, everyone = summary.audit, summary.audit.by_group[0]
    sentences = [
        f"We analysed {'simulated ' if summary.simulated else ''}experience-sampling diaries of "
        f"{vocabulary_of(summary).people.analysed}, using {_stretch(summary.first_day, days)} "
        f"(median {everyone.median_days:g} days of "
        f"{counted(audit.beeps_per_day, 'beep')}; {everyone.compliance:.0%} answered) and "
        f"{counted(len(summary.items), 'item')} ({', '.join(summary.items)})."
    ]
    if left_out := audit.reading.people_left_out:
        people = counted(sum(left_out.values()), "person was", "people were")
        sentences.append(f"Another {people} left out ({tally(left_out)}).")
    return Section(methods=sentences)


def _stretch(first: int, days: int | str) -> str:
    """`days` is its length."""
    if first == 1:
        return (
            f"the first {counted(days, 'day')} of each diary"
            if isinstance(days, int)
            else "all days of each diary"
        )
    if isinstance(days, str):
        span = f"all days from day {first}"
    else:
        span = f"days {first} to {first + days - 1}" if days > 1 else f"day {first}"
    return f"{span} of each diary, counted from the person's first answer"
