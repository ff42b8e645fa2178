"""What monitoring found, in words and as a confidential page."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from beepwise.diary.provenance import UNPLACED
from beepwise.monitoring.result import Monitoring
from beepwise.problems import Wording
from beepwise.reading.rows import ONE_PERSON
from beepwise.reporting.figures.charts import HEIGHT, WIDTH, person_chart
from beepwise.reporting.page import render
from beepwise.reporting.section import Finding, Report, Section
from beepwise.words import counted, listed

MOST_CHARTS = 100
MOST_VALUES = 100_000
"""Keeps the page to a few megabytes."""
UNMONITORED = {
    "baseline": "no day after the baseline yet",
    "baseline too short": "baseline too short, with data on fewer than {fewest} days",
    "constant baseline": "constant baseline",
}


def monitoring_text(monitoring: Monitoring, wording: Wording) -> str:
    report = _report(monitoring)
    lines = [
        *(["Simulated data: not about real people."] if report.simulated else []),
        report.lead,
        *(f"{finding.answer} {finding.evidence}" for finding in report.findings),
        *(f"Caution: {wording.text(caution)}" for caution in report.cautions),
    ]
    return "\n".join(lines)


def monitoring_page(monitoring: Monitoring) -> str:
    daily, signals = monitoring.daily, len(monitoring.daily.signals)
    people = [
        {
            "id": daily.diary.people["person"][person],
            "chart": person_chart(monitoring, person),
            "signals": monitoring.signals[person * signals : (person + 1) * signals].to_dict("records"),
        }
        for person in _people_to_show(monitoring)
    ]
    return render(
        "monitor.html",
        _report(monitoring),
        monitoring=monitoring,
        people=people,
        everyone=len(daily.diary),
        box=f"0 0 {WIDTH} {HEIGHT}",
    )


def _people_to_show(monitoring: Monitoring) -> list[int]:
    """Those whose last alarm is most recent come first."""
    routine = monitoring.daily.routine
    last_alarm = np.maximum.reduceat(routine.day * monitoring.charts.alarm.any(axis=0), routine.starts[:-1])
    order = np.argsort(np.where(last_alarm > 0, routine.lengths - last_alarm, np.inf), kind="stable")
    values = np.cumsum(routine.lengths[order]) * len(routine.values)
    return [int(person) for person in order[: np.clip((values <= MOST_VALUES).sum(), 1, MOST_CHARTS)]]


def _report(monitoring: Monitoring) -> Report:
    daily = monitoring.daily
    lead = (
        f"{counted(len(daily.diary), 'person', 'people')}, up to {counted(daily.routine.lengths.max(), 'day')}, "
        f"of which the first {monitoring.settings.baseline_days} are the baseline. Signals: {listed(daily.signals)}."
    )
    section = Section(findings=[*_findings(monitoring)], cautions=[*_cautions(monitoring)])
    return Report("Has anyone's routine shifted?", lead, [section], simulated=monitoring.simulated)


def _findings(monitoring: Monitoring) -> Iterator[Finding]:
    settings = monitoring.settings
    yield Finding("Did routines shift?", *_on_alarms(monitoring))
    if (bursts := monitoring.bursts) is not None:
        answer = f"{counted(len(bursts), 'burst')} of {counted(settings.burst_days, 'day')}."
        evidence = f"The budget is {settings.budget:.0%} of a steady person's days."
        if verdicts := [
            f"{count:,} {verdict}" for verdict, count in bursts["verdict"].value_counts().items()
        ]:
            evidence = f"Verdicts: {listed(verdicts)}. {evidence}"
        yield Finding("What did the sensors trigger?", answer, evidence)
    if monitoring.replay is not None:
        yield Finding("Does the trigger beat chance?", *_on_replay(monitoring.replay))


def _on_alarms(monitoring: Monitoring) -> tuple[str, str]:
    settings, signals = monitoring.settings, monitoring.signals
    days = int((~np.isnan(monitoring.charts.ewma)).any(axis=0).sum())
    if not days:
        return "Nothing could be monitored.", "The cautions say why."
    alarmed = signals[signals["alarms"] > 0]
    answer = f"{counted(signals['alarms'].sum(), 'alarm')} in {counted(days, 'monitored day')}."
    evidence = ""
    if len(alarmed):
        evidence = (
            f"{counted(alarmed['person'].nunique(), 'person', 'people')} had an alarm; "
            f"the first is on day {alarmed['first_alarm'].min()}. "
        )
    if settings.limit is not None:
        return answer, f"{evidence}This is the textbook chart with a limit of {settings.limit:g} SD."
    return answer, (
        f"{evidence}The limits allow one false alarm in {1 / settings.false_alarm_rate:,.0f} days, "
        f"so up to about {settings.false_alarm_rate * days:,.0f} would come by chance."
    )


def _on_replay(replay: pd.DataFrame) -> tuple[str, str]:
    trigger, _, chance = replay.to_dict("records")
    if not trigger["shifts"]:
        return "No shift to catch.", "None of the marked shifts begins after the baseline."
    spread = ""
    if "caught_low" in chance:
        spread = f" ({chance['caught_low']:,.0f} to {chance['caught_high']:,.0f} in 95% of draws)"
    return (
        f"The trigger caught {trigger['caught']:,.0f} of {counted(int(trigger['shifts']), 'shift')} within a week.",
        f"It asked on {trigger['share']:.0%} of days. Bursts at random caught {chance['caught']:,.1f}{spread}.",
    )


def _cautions(monitoring: Monitoring) -> Iterator[str]:
    settings, signals, diary = monitoring.settings, monitoring.signals, monitoring.daily.diary

    def concerning(rows: pd.Series) -> str:
        some = [f'"{row.signal}" of person {row.person}' for row in signals[rows].head(3).itertuples()]
        return f"{rows.sum():,} of {len(rows):,} charts ({', '.join(some)}{', …' if rows.sum() > 3 else ''})"

    for state, reason in UNMONITORED.items():
        if (rows := signals["state"] == state).any():
            yield f"Not monitored: {reason.format(fewest=settings.smallest_baseline)}, in {concerning(rows)}."
    for note in sorted(set(signals["note"]) - {""}):
        yield f"{note.capitalize()}, in {concerning(signals['note'] == note)}."
    for reason, ids in diary.left_out.items():
        yield f"{counted(len(ids), 'person', 'people')} left out: {reason}."
    if unplaced := diary.reading.rows_left_out.get(UNPLACED):
        yield f"{counted(unplaced, 'row')} with values went unused, having no day or time."
    if ONE_PERSON in diary.reading.notes:
        yield f"{ONE_PERSON} If it holds several people, add `person`."
    if settings.limit is not None:
        yield (
            "The textbook chart takes the baseline as exact and days as independent, so it alarms more often "
            "than its limit suggests. Leave out `limit` for a stated rate of false alarms."
        )
