"""The headline against simple baselines, shuffled beeps and a shuffled outcome."""

from collections.abc import Iterator

from beepwise.reporting.covariates import other_covariates, rival_noun
from beepwise.reporting.section import PERFORMANCE, Finding, Pair, Section, Table
from beepwise.reporting.vocabulary import vocabulary_of
from beepwise.reporting.words import interval, main_metric, pipeline_label, uses_ratings
from beepwise.results.answers import answers_of, leads_over_baselines
from beepwise.results.parts import ShuffleTest
from beepwise.results.summary import StudySummary
from beepwise.words import listed


def baselines_and_dynamics(summary: StudySummary) -> Section:
    metric, methods = summary.metrics[0], []
    if baselines := [
        pipeline_label(name, summary) for name in summary.plan.pipelines if name.startswith("baseline-")
    ]:
        methods.append(
            f"{vocabulary_of(summary).method.ridges} {rival_noun(summary)}s ran on the same folds "
            f"({listed(baselines)}), with paired differences in {main_metric(summary)}."
        )
    if summary.order_test:
        methods.append(
            "To test whether order matters, the pipeline was rerun with each person's answered beeps shuffled in time."
        )
    if summary.dynamics_test:
        methods.append(
            f"To test whether dynamics add, it was rerun with beeps shuffled {_within(summary)}, and with copied and "
            "straight-lined answers kept as such."
        )
    leads = [lead for lead in summary.differences if lead.pipeline == summary.headline.pipeline]
    differences = Table(
        "differences",
        summary.differences,
        "Paired differences",
        f"The first pipeline's {main_metric(summary)} minus the second's, on the same people. "
        "An interval that spans zero shows no winner.",
        most_rows=len(leads) or None,
        decimals=3,
    )
    tests = {
        "in time": summary.order_test,
        "within weeks" if summary.compared_beeps_per_day == 1 else "within days": summary.dynamics_test,
    }
    dynamics = Table(
        "dynamics",
        [{"shuffled": how} | test.as_data() for how, test in tests.items() if test],
        "With and without the order of the beeps",
        "The same pipeline and folds, on diaries that were shuffled.",
        columns=("shuffled", metric.name, f"shuffled_{metric.name}", "difference"),
        decimals=3,
    )
    findings = [*_on_baselines(summary), *_on_order(summary)]
    return Section(PERFORMANCE, [Pair(differences, dynamics)], findings, methods=methods)


def _within(summary: StudySummary) -> str:
    if summary.compared_beeps_per_day == 1:
        return "within weeks, keeping each week's mean and each person's weekly pattern"
    return "within days, keeping each day's mean and each person's pattern over the day"


def _on_baselines(summary: StudySummary) -> Iterator[Finding]:
    leads, label, rival = leads_over_baselines(summary), main_metric(summary), rival_noun(summary)
    if not (over := {pipeline_label(name, summary): lead for name, lead in leads.items()}):
        return
    # The covariates alone may beat a pipeline that lacks them, which says nothing for the diaries.
    fair = [
        name
        for name in leads
        if not summary.covariates or uses_ratings(name) or name == "baseline-covariates"
    ]
    beaten = [pipeline_label(name, summary) for name in fair if leads[name].low > 0]
    closest = min(over, key=lambda name: over[name].value)
    answer = "Yes" if answers_of(summary).beats_baselines else "Not shown"
    if any(lead.high < 0 for lead in over.values()):
        answer = f"No, a {rival} does better"
    evidence = f"Against the best {rival} ({closest}), the {label} differs by {interval(over[closest], signed=True)}."
    if beaten and answer != "Yes":
        evidence += f" It does beat {listed(beaten)}."
    yield Finding(f"Does that beat the simple {rival}s?", answer, evidence)


def _on_order(summary: StudySummary) -> Iterator[Finding]:
    order, dynamics, answers = summary.order_test, summary.dynamics_test, answers_of(summary)
    if not (order and order.difference.is_known and summary.headline.main.is_known):
        return
    evidence = _against_shuffle(summary, order, "in time")
    yield Finding(
        "Does the order of the answers matter?", "Yes" if answers.order_matters else "Not shown", evidence
    )
    if not dynamics:
        return
    evidence = _against_shuffle(summary, dynamics, _within(summary))
    if not answers.dynamics_add:
        evidence += _why_not_shown(summary, dynamics)
    yield Finding(
        "Do beep-to-beep dynamics add anything?",
        "Yes, dynamics add" if answers.dynamics_add else "Not shown",
        evidence,
    )


def _why_not_shown(summary: StudySummary, dynamics: ShuffleTest) -> str:
    answers = answers_of(summary)
    if summary.compared_beeps_per_day == 2:
        return " With two beeps a day, carryover cannot be told from good and bad days."
    if dynamics.difference.low > 0:
        aim = vocabulary_of(summary).result.aim
        lacking = "order matters" if answers.diaries_tell else f"the diaries themselves {aim}"
        return f" A yes also needs it to be shown that {lacking}."
    if answers.order_matters:
        return " So slow changes, the time of day or careless answers can explain why order matters."
    return " That is no proof that dynamics play no part." if dynamics.difference.high > 0 else ""


def _against_shuffle(summary: StudySummary, test: ShuffleTest, how: str) -> str:
    metric = summary.metrics[0]
    return (
        f"With beeps shuffled {how}, the {main_metric(summary)} of {test.pipeline} is "
        f"{test.estimates[f'shuffled_{metric.name}'].value:z.2f}. "
        f"The real order changes it by {interval(test.difference, signed=True)}."
    )


def permutations(summary: StudySummary) -> Section:
    if not (test := summary.permutation_test):
        return Section()
    permuted = vocabulary_of(summary).method.permuted
    shuffled = f"{permuted} shuffled within sites" if test.within_sites else f"{permuted} shuffled"
    evidence = (
        f"The first repeat's {main_metric(summary)} of {test.observed:z.2f} has p = {test.p_value:.3g} against "
        f"{test.permutations:,} reruns with the {shuffled}."
    )
    methods = [f"One repeat was compared with {test.permutations:,} reruns on {shuffled}."]
    if baseline := summary.baseline_score:
        rest = "the diaries and the other covariates" if other_covariates(summary) else "the diaries"
        kept = f"The baseline score {baseline} stayed with the outcome, so that tests what {rest} add to it."
        evidence += f" {kept}"
        methods.append(kept)
    if test.permutations < 20:
        evidence += " So few permutations cannot give a p under 0.05."
    finding = Finding(
        f"Does it beat shuffled {permuted}?", "Yes" if test.p_value < 0.05 else "Not shown", evidence
    )
    return Section(findings=[finding] if summary.headline.main.is_known else [], methods=methods)
