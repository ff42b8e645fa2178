"""Whether the probability of each group is right."""

from functools import partial

from beepwise.reporting.figures import performance
from beepwise.reporting.section import PROBABILITIES, Block, Figure, Pair, Section, Table, Text
from beepwise.reporting.sections.calibration import on_intercept, on_slope
from beepwise.reporting.sections.result import is_shown
from beepwise.results.summary import Evaluation


def calibration(summary: Evaluation) -> Section:
    found, cautions = summary.group_calibration or {}, []
    blocks: list[Block] = []
    if is_shown(summary):
        cautions = [
            caution
            for name, each in found.items()
            for caution in on_slope(f"probabilities of {name}", each.slope)
        ]
    else:
        blocks.append(
            Text(
                "No separation was shown, so the probabilities mostly reflect the groups' sizes, "
                "and their slopes mean little."
            )
        )
    curves = Figure(
        "calibration",
        partial(performance.calibration_by_group, summary),
        "Calibration of each group",
        "On the diagonal, a probability of 0.7 means that 70% of such people in this sample are in that group.",
    )
    numbers = Table(
        "calibration",
        [{"group": name} | each.model_dump(exclude={"curve"}) for name, each in found.items()],
        "Calibration in numbers",
        "Each group against all others. The ideal slope is 1 and the ideal intercept 0. A lower Brier score is better.",
    )
    points = [{"group": name} | point.as_data() for name, each in found.items() for point in each.curve]
    return Section(
        PROBABILITIES if found else None,
        [*blocks, Pair(curves), numbers, Table("calibration-curve", points)],
        cautions=cautions,
        methods=[
            "Each group's probability was assessed by its calibration slope, its intercept and the Brier score."
        ],
        tripod={"Model performance": "Table 1, the pairs and calibration"} if found else {},
    )


def shift(summary: Evaluation) -> Section:
    return Section(
        cautions=[
            caution
            for name, each in (summary.group_calibration or {}).items()
            for caution in on_intercept(f"probabilities of {name}", each.intercept)
        ]
    )
