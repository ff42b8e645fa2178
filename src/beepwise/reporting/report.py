"""The report of a study, from its summary and leaderboard alone."""

from functools import partial
from typing import Any

from beepwise.reporting.cautions import cautions
from beepwise.reporting.figures.study import FIGURES
from beepwise.reporting.findings import findings, sample_sentence, separates
from beepwise.reporting.methods import methods, references
from beepwise.reporting.page import write_page
from beepwise.reporting.tables import study_tables
from beepwise.reporting.tripod import tripod_topics
from beepwise.study.results import Results


def write_report(results: Results) -> list[str]:
    summary = results.summary
    paragraph = methods(summary)
    content: dict[str, Any] = {
        "summary": summary,
        "sample": sample_sentence(summary),
        "findings": findings(summary),
        "separates": separates(summary),
        "cautions": cautions(summary),
        "leaderboard": results.leaderboard,
        "methods": paragraph,
        "references": references(paragraph),
        "tripod": tripod_topics(summary),
    }
    figures = {name: partial(draw, summary) for name, draw in FIGURES.items()}
    return write_page(
        results.folder.root,
        "study.html",
        figures,
        study_tables(summary),
        simulated=summary["simulated"],
        **content,
    )
