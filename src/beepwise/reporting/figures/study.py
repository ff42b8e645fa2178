"""The figures of a study's report, by file name. Each is None where it does not apply."""

from collections.abc import Callable

from matplotlib.figure import Figure

from beepwise.reporting.figures import diagrams, forests, groups, performance, stability
from beepwise.results.summary import Evaluation

FIGURES: dict[str, Callable[[Evaluation], Figure | None]] = {
    "aucs": forests.aucs,
    "figure2-box-plots": performance.box_plots,
    "figure3-roc": performance.roc,
    "pipeline": diagrams.pipeline,
    "participant-flow": diagrams.participant_flow,
    "compliance": groups.compliance,
    "items": groups.items,
    "leading-features": groups.leading_features,
    "selection-stability": stability.selection_stability,
    "design-choices": forests.design_choices,
    "calibration": performance.calibration,
    "risk-distributions": performance.risk_distributions,
    "decision-curve": performance.decision_curve,
    "sites": forests.sites,
    "subgroups": forests.subgroups,
}
