"""A study's findings as plain text."""

from collections.abc import Iterable
from textwrap import fill

from beepwise.reporting.cautions import cautions
from beepwise.reporting.findings import findings, sample_sentence
from beepwise.reporting.words import Summary

WIDTH = 100


def summary_text(summary: Summary) -> str:
    parts = ["These data are simulated. " * summary["simulated"] + sample_sentence(summary)]
    for finding in findings(summary):
        evidence = fill(finding.evidence, WIDTH, initial_indent="  ", subsequent_indent="  ")
        parts.append(f"{finding.question} {finding.answer}.\n{evidence}")
    if warnings := cautions(summary):
        parts.append(f"Cautions\n{bullets(warnings)}")
    return "\n\n".join(parts)


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(fill(line, WIDTH, initial_indent="  - ", subsequent_indent="    ") for line in lines)
