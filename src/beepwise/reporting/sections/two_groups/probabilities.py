"""Whether the probabilities are right, and of what use they are at a given prevalence."""

from functools import partial

from beepwise.reporting.figures import performance
from beepwise.reporting.section import PROBABILITIES, Block, Figure, Pair, Section, Table, Text
from beepwise.reporting.sections.calibration import on_intercept, on_slope
from beepwise.reporting.sections.result import is_shown
from beepwise.results.summary import Evaluation

VICKERS = (
    "Vickers AJ, Elkin EB (2006). Decision curve analysis: a novel method for evaluating prediction models. "
    "Medical Decision Making, 26, 565-574."
)


def calibration(summary: Evaluation) -> Section:
    found, cautions = summary.calibration, []
    blocks: list[Block] = []
    if not is_shown(summary):
        blocks.append(
            Text(
                "No separation was shown, so the probabilities mostly reflect the share of cases, "
                "and their slope means little."
            )
        )
    elif found:
        cautions = [*on_slope("probabilities", found.slope)]
    curve = Figure(
        "calibration",
        partial(performance.calibration, summary),
        "Calibration",
        "On the diagonal, a probability of 0.7 means that 70% of such people in this sample are cases.",
    )
    risks = Figure(
        "risk-distributions",
        partial(performance.risk_distributions, summary),
        "Predicted probability by group",
        "The less the groups overlap, the better they are told apart.",
    )
    numbers = Table(
        "calibration",
        [found.model_dump(exclude={"curve"})] if found else [],
        "Calibration in numbers",
        "The ideal slope is 1 and the ideal intercept 0. A lower Brier score is better.",
    )
    return Section(
        PROBABILITIES if found else None,
        [*blocks, Pair(curve, risks), numbers, Table("calibration-curve", found.curve if found else [])],
        cautions=cautions,
        methods=["Calibration was assessed by its slope, its intercept and the Brier score."],
        tripod={"Model performance": "Table 1 and calibration"} if found else {},
    )


def shift(summary: Evaluation) -> Section:
    shifts = on_intercept("probabilities", summary.calibration.intercept) if summary.calibration else ()
    return Section(cautions=[f"{each} That moves sensitivity and specificity too." for each in shifts])


def usefulness(summary: Evaluation) -> Section:
    found = summary.at_prevalence
    curve = Figure(
        "decision-curve",
        partial(performance.decision_curve, summary),
        "Decision curve",
        "Net benefit at the prevalence you gave. The model helps where it lies above flagging everyone and "
        "above flagging nobody.",
    )
    values = Table(
        "predictive-values",
        [found.model_dump(exclude={"net_benefit"})] if found else [],
        "Predictive values",
        "PPV: the share of flagged people who are cases. NPV: the share of the others who are not.",
    )
    blocks: list[Block] = [Pair(curve, values), Table("decision-curve", found.net_benefit if found else [])]
    if not found:
        hint = (
            "Predictive values and the decision curve depend on how common cases are where the model would be "
            "used. Add `prevalence` to get them."
        )
        return Section(PROBABILITIES if summary.calibration else None, [*blocks, Text(hint, is_aside=True)])
    method = (
        "Predictive values and net benefit (Vickers & Elkin, 2006) assume "
        f"a prevalence of {100 * found.prevalence:g}%."
    )
    return Section(
        PROBABILITIES,
        blocks,
        methods=[method],
        references=[VICKERS],
        tripod={"Clinical utility": "the decision curve"},
    )
