"""A methods paragraph from a study's settings, with its references."""

from beepwise.reporting.design import pipeline_steps, validation
from beepwise.reporting.words import Summary, pipeline_label
from beepwise.results.summary import StudySummary
from beepwise.words import counted, listed

REFERENCES = {
    "Stamate et al., 2019": "Stamate D, Katrinecz A, Stahl D, Verhagen SJW, Delespaul PAEG, van Os J, Guloksuz S "
    "(2019). Identifying psychosis spectrum disorder from experience sampling data using machine learning "
    "approaches. Schizophrenia Research, 209, 156-163.",
    "DeLong et al., 1988": "DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Comparing the areas under two or more "
    "correlated receiver operating characteristic curves: a nonparametric approach. Biometrics, 44, 837-845.",
    "Kononenko, 1994": "Kononenko I (1994). Estimating attributes: analysis and extensions of RELIEF. European "
    "Conference on Machine Learning, 171-182.",
    "Vickers & Elkin, 2006": "Vickers AJ, Elkin EB (2006). Decision curve analysis: a novel method for evaluating "
    "prediction models. Medical Decision Making, 26, 565-574.",
}


def methods(summary: Summary) -> str:
    design = (
        _external(summary)
        if summary["kind"] == "validation"
        else [*_pipeline(summary), *_validation(summary)]
    )
    return " ".join([*data_sentences(summary), *design, *assessment_sentences(summary), software(summary)])


def references(paragraph: str) -> list[str]:
    return sorted(reference for citation, reference in REFERENCES.items() if citation in paragraph)


def data_sentences(summary: Summary) -> list[str]:
    audit, days = summary["audit"], summary["headline"]["days"]
    everyone, (cases, controls) = audit["by_group"][0], summary["labels"]
    span = "all days" if days == "all" else f"the first {counted(days, 'day')}"
    sentences = [
        f"We analysed {'simulated ' * summary['simulated']}experience-sampling diaries of {summary['people']:,} people "
        f"({summary['cases']:,} cases, labelled {cases}, and {summary['controls']:,} controls, labelled {controls}), "
        f"using {span} of each diary (median {everyone['median_days']:g} days of "
        f"{counted(audit['beeps_per_day'], 'beep')}; {everyone['compliance']:.0%} answered) and "
        f"{counted(len(summary['items']), 'item')} ({', '.join(summary['items'])})."
    ]
    if left_out := audit["reading"]["people_left_out"]:
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in left_out.items())
        sentences.append(
            f"Another {counted(sum(left_out.values()), 'person was', 'people were')} left out ({reasons})."
        )
    return sentences


def _pipeline(summary: Summary) -> list[str]:
    steps, plan = dict(pipeline_steps(StudySummary.model_validate(summary))), summary["plan"]
    sentences = [
        "Changes between beeps were computed across consecutive beeps of one day only (Stamate et al., 2019)."
    ]
    if summary["audit"]["beeps_per_day"] == 1:
        sentences = ["Changes were computed across consecutive days only, building on Stamate et al., 2019."]
    if "Choice" in steps:
        sentences.append(
            f"Within each training fold we chose {steps['Choice']}, and we report that whole procedure."
        )
    else:
        sentences.append(
            f"The main pipeline, named in the analysis plan, described each person by {steps['Features']}."
        )
        if narrowing := [steps[title] for title in ("Filter", "Selection") if title in steps]:
            cited = "; ".join(narrowing).replace("ReliefF", "ReliefF (Kononenko, 1994)")
            sentences.append(
                f"Missing features were set to the training median, and the features were narrowed ({cited})."
            )
        sentences.append(f"The classifier was {steps['Model']}.")
    sentences.append(f"The cut-off was {steps['Cut-off']}.")
    if plan["grid"]:
        repeated = f", and the best {plan['finalists']} were repeated" if plan["finalists"] else ""
        sentences.append(f"In all, {summary['pipelines']:,} pipelines were compared{repeated}.")
    return sentences


def _validation(summary: Summary) -> list[str]:
    plan = summary["plan"]
    families = (
        " Relatives were kept in one fold, and the family was the unit of inference." * summary["by_family"]
    )
    sentences = [
        f"Performance was estimated by {validation(StudySummary.model_validate(summary))} "
        f"(seed {plan['seed']}), with every step that learns "
        f"from data fitted inside the training fold.{families}",
        "The 95% intervals derive from each person's contribution to a metric (for the AUC, as in DeLong et al., "
        "1988), widened to allow for cross-validation.",
    ]
    if baselines := [pipeline_label(name) for name in plan["pipelines"] if name.startswith("baseline-")]:
        sentences.append(
            f"Ridge logistic baselines ran on the same folds ({listed(baselines)}), with paired differences in AUC."
        )
    if "dynamics" in summary:
        sentences.append(
            "To test whether dynamics add information, the pipeline was rerun "
            "with each person's answered beeps shuffled in time."
        )
    if "sites" in summary:
        sentences.append(
            "We also computed the AUC within sites, and with each site left out of training in turn."
        )
    if test := summary.get("permutation_test"):
        within = " within sites" * test["within_sites"]
        sentences.append(
            f"One repeat was compared with {test['permutations']:,} reruns on labels shuffled{within}."
        )
    return sentences


def _external(summary: Summary) -> list[str]:
    before = summary["development"]
    return [
        f"We applied a frozen model, the pipeline {summary['headline']['pipeline']} "
        f"fitted on {before['cases']:,} cases "
        f"and {before['controls']:,} controls of another study, with its cut-off unchanged. Nothing was refitted.",
        "The 95% intervals derive from each person's contribution to a metric (for the AUC, as in DeLong et al., 1988)."
        + " The family was the unit of inference." * summary["by_family"],
        "Before calibration was assessed, probabilities were moved by Bayes' rule from the development sample's "
        "share of cases to this sample's, since both were set by recruitment.",
    ]


def assessment_sentences(summary: Summary) -> list[str]:
    sentences = ["Calibration was assessed by its slope, its intercept and the Brier score."]
    if found := summary.get("at_prevalence"):
        sentences.append(
            "Predictive values and net benefit (Vickers & Elkin, 2006) assume a prevalence of "
            f"{100 * found['prevalence']:g}%."
        )
    return sentences


def software(summary: Summary) -> str:
    versions = summary["versions"]
    names = {
        "python": "Python",
        "numpy": "NumPy",
        "scipy": "SciPy",
        "scikit-learn": "scikit-learn",
        "numba": "Numba",
    }
    others = ", ".join(f"{name} {versions[key]}" for key, name in names.items())
    return f"Analyses used beepwise {versions['beepwise']} ({others})."
