"""The report of a study, from its summary and leaderboard alone."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from beepwise.reporting.cautions import cautions
from beepwise.reporting.figures.saving import marked
from beepwise.reporting.figures.study import FIGURES
from beepwise.reporting.findings import findings, sample_sentence, separates
from beepwise.reporting.methods import methods, references
from beepwise.reporting.page import write_page
from beepwise.reporting.shortening import write_shortening_report
from beepwise.reporting.tables import study_tables
from beepwise.reporting.tripod import tripod_topics
from beepwise.results.summary import AnySummary


def write_report(record: AnySummary, leaderboard: pd.DataFrame, folder: Path) -> list[str]:
    summary = record.as_data()
    if record.kind == "shortening":
        return write_shortening_report(record, folder)
    paragraph = methods(summary)
    content: dict[str, Any] = {
        "summary": summary,
        "sample": sample_sentence(summary),
        "findings": findings(summary),
        "separates": separates(summary),
        "cautions": cautions(summary),
        "leaderboard": leaderboard,
        "methods": paragraph,
        "references": references(paragraph),
        "tripod": tripod_topics(summary),
    }
    figures = {name: partial(draw, record) for name, draw in FIGURES.items()}
    return write_page(
        folder,
        "study.html",
        figures,
        study_tables(summary),
        simulated=summary["simulated"],
        **content,
    )


def figures_of(record: AnySummary) -> dict[str, Figure]:
    if record.kind == "shortening":
        return {}
    drawn = {
        name: marked(partial(draw, record), simulated=record.simulated) for name, draw in FIGURES.items()
    }
    return {name: figure for name, figure in drawn.items() if figure}
