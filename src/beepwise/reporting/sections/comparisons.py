"""The headline against simple baselines, shuffled beeps and shuffled labels."""

from collections.abc import Iterator

from beepwise.reporting.section import PERFORMANCE, Finding, Pair, Section, Table
from beepwise.reporting.words import interval, pipeline_label
from beepwise.results.parts import Difference
from beepwise.results.summary import StudySummary
from beepwise.words import listed


def baselines_and_dynamics(summary: StudySummary) -> Section:
    metric, methods = summary.metrics[0], []
    if baselines := [pipeline_label(name) for name in summary.plan.pipelines if name.startswith("baseline-")]:
        methods.append(
            f"Ridge logistic baselines ran on the same folds ({listed(baselines)}), "
            f"with paired differences in {metric.label}."
        )
    if summary.dynamics:
        methods.append(
            "To test whether dynamics add information, the pipeline was rerun "
            "with each person's answered beeps shuffled in time."
        )
    leads = [lead for lead in summary.differences if lead.pipeline == summary.headline.pipeline]
    differences = Table(
        "differences",
        summary.differences,
        "Paired differences",
        f"The first pipeline's {metric.label} minus the second's, on the same people. "
        "An interval that spans zero shows no winner.",
        most_rows=len(leads) or None,
        decimals=3,
    )
    dynamics = Table(
        "dynamics",
        [summary.dynamics] if summary.dynamics else [],
        "With and without the order of the beeps",
        "The same pipeline and folds, on diaries shuffled in time.",
        columns=(metric.name, f"shuffled_{metric.name}", "difference"),
        decimals=3,
    )
    findings = [*_on_baselines(leads, metric.label), *_on_dynamics(summary)]
    return Section(PERFORMANCE, [Pair(differences, dynamics)], findings, methods=methods)


def _on_baselines(leads: list[Difference], label: str) -> Iterator[Finding]:
    over = {
        pipeline_label(lead.against): lead.difference
        for lead in leads
        if lead.against.startswith("baseline-") and lead.difference.is_known
    }
    if not over:
        return
    beaten = [name for name, lead in over.items() if lead.low > 0]
    closest = min(over, key=lambda name: over[name].value)
    answer = "Yes" if len(beaten) == len(over) else "Not shown"
    if any(lead.high < 0 for lead in over.values()):
        answer = "No, a baseline does better"
    evidence = f"Against the best baseline ({closest}), the {label} differs by {interval(over[closest], signed=True)}."
    if beaten and answer != "Yes":
        evidence += f" It does beat {listed(beaten)}."
    yield Finding("Does that beat the simple baselines?", answer, evidence)


def _on_dynamics(summary: StudySummary) -> Iterator[Finding]:
    test, metric = summary.dynamics, summary.metrics[0]
    if not (test and test.difference.is_known and summary.headline.main.is_known):
        return
    adds, shuffled = test.verdict == "dynamics add", test.estimates[f"shuffled_{metric.name}"]
    evidence = (
        f"With each person's beeps shuffled in time, the {metric.label} of {test.pipeline} is {shuffled.value:.2f}. "
        f"The real order changes it by {interval(test.difference, signed=True)}."
    )
    if not adds and test.difference.high > 0:
        evidence += " That is no proof that order plays no part."
    yield Finding("Do dynamics add anything?", "Yes, dynamics add" if adds else "Not shown", evidence)


def shuffled_labels(summary: StudySummary) -> Section:
    if not (test := summary.permutation_test):
        return Section()
    shuffled = "shuffled within sites" if test.within_sites else "shuffled"
    evidence = (
        f"The first repeat's {summary.metrics[0].label} of {test.observed_auc:.2f} has p = {test.p_value:.3g} against "
        f"{test.permutations:,} reruns with the labels {shuffled}."
    )
    if test.permutations < 20:
        evidence += " So few permutations cannot give a p under 0.05."
    finding = Finding(
        "Does it beat shuffled labels?", "Yes" if test.p_value < 0.05 else "Not shown", evidence
    )
    return Section(
        findings=[finding] if summary.headline.main.is_known else [],
        methods=[f"One repeat was compared with {test.permutations:,} reruns on labels {shuffled}."],
    )
