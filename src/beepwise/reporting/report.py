"""The report of a results folder, from its summary and leaderboard alone."""

from base64 import b64encode
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from beepwise.output.files import make_folder, write_text
from beepwise.output.spreadsheets import write_csv
from beepwise.problems import Wording
from beepwise.reporting.figures.saving import marked, save_figures
from beepwise.reporting.page import render
from beepwise.reporting.sections.contents import report_of
from beepwise.reporting.terminal import report_text
from beepwise.reporting.tripod import topics_left
from beepwise.results.summary import AnySummary


def write_report(summary: AnySummary, leaderboard: pd.DataFrame, folder: Path) -> list[str]:
    """Write report.html, figures/ and tables/. Gives the names of their files, with those that do not apply."""
    report = report_of(summary)
    make_folder(folder / "tables")
    for table in report.tables:
        if table.rows:
            frame = table.frame().assign(simulated=1) if summary.simulated else table.frame()
            write_csv(frame, folder / "tables" / f"{table.name}.csv")
    drawn = save_figures(report.figures, folder / "figures", simulated=summary.simulated)
    page = render(
        "report.html",
        report,
        images={name: b64encode(svg.encode()).decode() for name, svg in drawn.items()},
        topics_left=topics_left(summary, report.tripod),
        leaderboard=leaderboard,
        summary=summary,
    )
    write_text(folder / "report.html", page)
    figures = [f"figures/{name}.{kind}" for name in report.figures for kind in ("svg", "png")]
    return [f"tables/{table.name}.csv" for table in report.tables] + figures


def figures_of(summary: AnySummary) -> dict[str, Figure]:
    figures = report_of(summary).figures
    drawn = {name: marked(draw, simulated=summary.simulated) for name, draw in figures.items()}
    return {name: figure for name, figure in drawn.items() if figure}


def summary_text(summary: AnySummary, wording: Wording) -> str:
    return report_text(report_of(summary), wording)
