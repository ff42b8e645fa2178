"""Whether the groups fall in the order that was stated."""

from beepwise.reporting.covariates import covariates_in_short
from beepwise.reporting.section import Finding, Pair, Section, Table
from beepwise.reporting.sections.groups.separation import GROUPS
from beepwise.reporting.words import percent_interval
from beepwise.results.summary import Evaluation
from beepwise.words import listed

ANSWERS = {"in order": "Yes", "out of order": "No, a step runs the other way", "not shown": "Not shown"}


def order(summary: Evaluation) -> Section:
    found, (first, *_, last) = summary.group_order, summary.labels
    table = Table(
        "group-order",
        found.steps if found else [],
        "Each group and the next",
        f"How often someone of the second group lies further from {first} towards {last} than someone of the "
        "first. Above 0.5, the step runs in the stated order.",
        headings={"auc": "AUC"},
    )
    if not found:
        return Section(blocks=[table])
    steps = [
        f"{step.second} lies beyond {step.first} in {percent_interval(step.auc) or 'an unknown share'}"
        for step in found.steps
    ]
    evidence = (
        f"People were placed on a line from {first} to {last}, by a model that learned from those two alone. "
        f"Of pairs of people from neighbouring groups, {listed(steps)}. A yes needs every interval above 50%."
    )
    if summary.covariates:
        evidence += f" The line uses {covariates_in_short(summary)} too."
    method = (
        f"To test the stated order ({', '.join(summary.labels)}), the pipeline was refitted in each training fold on "
        f"the groups {first} and {last} alone. That model placed the held-out people of every group, and each group "
        "was compared with the next by the AUC."
    )
    question = f"Do the groups fall in the order {', '.join(summary.labels)}?"
    return Section(
        GROUPS, [Pair(table)], [Finding(question, ANSWERS[found.verdict], evidence)], methods=[method]
    )
