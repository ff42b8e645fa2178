"""The layout of plain text."""

from collections.abc import Iterable
from textwrap import fill

from beepwise.problems import Wording
from beepwise.reporting.section import Report

WIDTH = 100
SIMULATED = "These data are simulated."


def report_text(report: Report, wording: Wording) -> str:
    parts = [fill(f"{SIMULATED} {report.lead}" if report.simulated else report.lead, WIDTH)]
    for finding in report.findings:
        evidence = fill(wording.text(finding.evidence), WIDTH, initial_indent="  ", subsequent_indent="  ")
        parts.append(f"{finding.question} {finding.answer}.\n{evidence}")
    if report.cautions:
        parts.append(f"Cautions\n{bullets(report.cautions, wording)}")
    return "\n\n".join(parts)


def bullets(lines: Iterable[str], wording: Wording) -> str:
    return "\n".join(
        fill(wording.text(line), WIDTH, initial_indent="  - ", subsequent_indent="    ") for line in lines
    )
