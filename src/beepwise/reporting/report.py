"""The report of a results folder."""

import base64
from io import BytesIO

from jinja2 import Environment, PackageLoader
from matplotlib.figure import Figure

from beepwise.files import write_text
from beepwise.reporting.findings import findings
from beepwise.study.results import Results
from beepwise.validation.metrics import FALSE_ALARM_GRID, METRICS


def write_report(results: Results) -> None:
    details = results.summary["details"][results.headline["pipeline"]]
    figure = Figure(figsize=(9, 4), layout="constrained")
    roc, boxes = figure.subplots(1, 2)
    roc.plot([0, *FALSE_ALARM_GRID], [0, *details["roc"]])
    roc.set(xlabel="1 - specificity", ylabel="Sensitivity")
    boxes.boxplot([details[metric] for metric in METRICS], tick_labels=METRICS)
    figure.savefig(image := BytesIO(), format="svg")
    template = Environment(loader=PackageLoader(__package__), autoescape=True).get_template("report.html")
    page = template.render(
        findings=findings(results.summary),
        leaderboard=results.leaderboard.round(3),
        figure=base64.b64encode(image.getvalue()).decode(),
    )
    write_text(results.folder.report, page)
