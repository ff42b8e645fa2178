"""Where a group that took no part lies between the controls and the cases."""

from functools import partial

from beepwise.outcomes.two_groups.assessment import OtherGroup
from beepwise.reporting.covariates import covariates_in_short
from beepwise.reporting.figures import forests
from beepwise.reporting.section import Chapter, Figure, Finding, Pair, Section, Table
from beepwise.reporting.sections.result import is_shown
from beepwise.reporting.words import interval
from beepwise.results.summary import StudySummary
from beepwise.words import listed

OTHER_GROUPS = Chapter(15, "other-groups", "Other groups")


def other_groups(summary: StudySummary) -> Section:
    groups = summary.other_groups
    figure = Figure(
        "other-groups",
        partial(forests.other_groups, summary),
        "Where the other groups lie",
        "Each group's mean probability of being a case, from models that had not seen its people.",
    )
    table = Table(
        "other-groups",
        groups,
        "Against the controls and the cases",
        "The AUCs are how often one of the group scores above a control, and below a case. 0.5 is no difference.",
        columns=("group", "people", "above_controls", "below_cases", "called_case"),
        headings={
            "above_controls": "AUC above controls",
            "below_cases": "AUC below cases",
            "called_case": "Over the cut-off",
        },
    )
    blocks = [Pair(figure, table)]
    if not groups:
        too_few = "No group in `also_score` has five people who could be scored, so none is shown."
        return Section(blocks=blocks, cautions=[] if groups is None else [too_few])
    names = listed([f"{each.group} ({each.people:,} people)" for each in groups])
    method = (
        f"The {'groups' if len(groups) > 1 else 'group'} {names} took no part in fitting or in the figures for cases "
        "and controls. In each repeat, each of these people was scored by the model of one fold"
        f"{', never one that had seen a relative,' if summary.by_family else ''} and compared with that fold's "
        "held-out cases and controls."
    )
    return Section(OTHER_GROUPS, blocks, [_finding(summary, each) for each in groups], methods=[method])


def _finding(summary: StudySummary, group: OtherGroup) -> Finding:
    question = f"Where does the group {group.group} lie?"
    if not is_shown(summary):
        return Finding(question, "It cannot be said", "That needs models that tell cases from controls.")
    evidence = (
        f"Its {group.people:,} people have a mean probability of being a case of {interval(group.probability)}, "
        f"against {group.probability_of_controls:.2f} for controls and {group.probability_of_cases:.2f} for cases."
    )
    if group.above_controls.is_known and group.below_cases.is_known:
        evidence += (
            f" They score above controls with an AUC of {interval(group.above_controls)}, and below cases with "
            f"one of {interval(group.below_cases)}; 0.5 is no difference."
        )
    if summary.covariates:
        evidence += f" The models use {covariates_in_short(summary)} too."
    return Finding(question, _place(group), evidence)


def _place(group: OtherGroup) -> str:
    above, below = group.above_controls, group.below_cases
    if below.high < 0.5:
        return "Above even the cases"
    if above.high < 0.5:
        return "Below even the controls"
    if above.low > 0.5 and below.low > 0.5:
        return "Between the controls and the cases"
    if above.low > 0.5:
        return "Above the controls, and not shown to differ from the cases"
    return "Below the cases, and not shown to differ from the controls" if below.low > 0.5 else "Not shown"
