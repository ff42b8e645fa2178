"""How well cases and controls are told apart."""

from functools import partial

from beepwise.reporting.figures import performance
from beepwise.reporting.section import Figure, Section
from beepwise.reporting.sections.result import result
from beepwise.results.summary import Evaluation, StudySummary
from beepwise.words import counted

STEADY_HALF = 10


def separation(summary: Evaluation) -> Section:
    roc = Figure(
        "figure3-roc",
        partial(performance.roc, summary),
        "Figure 3. ROC curves",
        "Sensitivity against false alarms at every cut-off. The diagonal is chance.",
    )
    found = summary.headline.estimates
    meaning = (
        f"in {round(found['auc'].value, 2):.0%} of pairs of a case and a control, the case gets the higher score. "
        f"Sensitivity is {found['sensitivity'].value:.0%} and specificity {found['specificity'].value:.0%}."
    )
    return result(summary, roc, meaning=meaning)


def noisy_cutoffs(summary: StudySummary) -> Section:
    half = summary.folds.smallest_half
    if summary.plan.cutoff_rule != "holdout" or half is None or half >= STEADY_HALF:
        return Section()
    caution = (
        f"Cut-offs rest on as few as {counted(half, 'person', 'people')} of a class, so "
        "sensitivity, specificity, accuracy and kappa are noisy. The AUC is not affected."
    )
    return Section(cautions=[caution])
