"""The report of a results folder."""

import base64
from io import BytesIO

from jinja2 import Environment, PackageLoader
from matplotlib.figure import Figure

from beepwise.files import make_folder, write_text
from beepwise.reporting.findings import findings
from beepwise.reporting.tables import tables
from beepwise.spreadsheets import write_csv
from beepwise.study.results import Results
from beepwise.validation.metrics import FALSE_ALARM_GRID, METRICS


def write_report(results: Results) -> None:
    shown = tables(results.summary)
    make_folder(results.folder.root / "tables")
    for name, table in shown.items():
        write_csv(table, results.folder.root / "tables" / f"{name}.csv")
    figure = Figure(figsize=(9, 4), layout="constrained")
    roc, boxes = figure.subplots(1, 2)
    if details := results.summary["details"].get(results.headline["pipeline"]):
        roc.plot([0, *FALSE_ALARM_GRID], [0, *details["roc"]])
        roc.set(xlabel="1 - specificity", ylabel="Sensitivity")
        boxes.boxplot([details["by_repeat"][metric] for metric in METRICS], tick_labels=METRICS)
    figure.savefig(image := BytesIO(), format="svg")
    template = Environment(loader=PackageLoader(__package__), autoescape=True).get_template("report.html")
    page = template.render(
        simulated=results.summary["simulated"],
        findings=findings(results.summary),
        tables={"leaderboard": results.leaderboard} | shown,
        figure=base64.b64encode(image.getvalue()).decode(),
    )
    write_text(results.folder.report, page)
