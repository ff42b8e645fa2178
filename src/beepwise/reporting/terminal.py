"""A study's findings as plain text."""

from collections.abc import Iterable
from textwrap import fill

from beepwise.reporting.cautions import cautions
from beepwise.reporting.findings import Finding, findings, sample_sentence
from beepwise.reporting.words import Summary

WIDTH = 100


def summary_text(summary: Summary) -> str:
    return findings_text(summary, findings(summary), cautions(summary))


def findings_text(summary: Summary, found: list[Finding], warnings: list[str]) -> str:
    parts = [fill("These data are simulated. " * summary["simulated"] + sample_sentence(summary), WIDTH)]
    for finding in found:
        evidence = fill(finding.evidence, WIDTH, initial_indent="  ", subsequent_indent="  ")
        parts.append(f"{finding.question} {finding.answer}.\n{evidence}")
    if warnings:
        parts.append(f"Cautions\n{bullets(warnings)}")
    return "\n\n".join(parts)


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(fill(line, WIDTH, initial_indent="  - ", subsequent_indent="    ") for line in lines)
