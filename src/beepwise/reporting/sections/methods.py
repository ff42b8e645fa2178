"""What was run, for the methods paragraph."""

from collections.abc import Iterator
from functools import partial

from beepwise.reporting.design import pipeline_steps, validation
from beepwise.reporting.figures import diagrams
from beepwise.reporting.section import METHODS, Figure, Pair, Section, Slot, Text
from beepwise.reporting.vocabulary import vocabulary_of
from beepwise.results.summary import StudySummary, Summary, ValidationSummary

STAMATE = (
    "Stamate D, Katrinecz A, Stahl D, Verhagen SJW, Delespaul PAEG, van Os J, Guloksuz S (2019). Identifying "
    "psychosis spectrum disorder from experience sampling data using machine learning approaches. "
    "Schizophrenia Research, 209, 156-163."
)
KONONENKO = (
    "Kononenko I (1994). Estimating attributes: analysis and extensions of RELIEF. European Conference on "
    "Machine Learning, 171-182."
)
FAMILIES = "Relatives were kept in one fold, and the family was the unit of inference."
SHARING = Text(
    "This page and all of its folder except private/ describe groups only, and can be shared.", is_aside=True
)
ALWAYS_ANSWERED = {
    "Data preparation": "how the file was read, and the methods paragraph",
    "Predictors": "the items, and the pipeline's features",
    "Missing data": "compliance, and the methods paragraph",
    "Analytical methods": "the methods paragraph and the diagram",
    "Participant flow and characteristics": "the sample",
}
LIBRARIES = ("Python", "NumPy", "SciPy", "scikit-learn", "Numba")


def cross_validation(summary: StudySummary) -> Section:
    words = vocabulary_of(summary).method
    sentences = [
        *_pipeline(summary),
        *baseline_score(summary),
        f"Performance was estimated by {validation(summary)} (seed {summary.plan.seed}), with every "
        "step that learns from data fitted inside the training fold.",
        *([FAMILIES] if summary.by_family else []),
        *filter(None, [words.metrics, words.over_folds]),
        f"{intervals(summary)}, widened to allow for cross-validation.",
    ]
    references = [STAMATE, *words.references]
    if any("Kononenko" in sentence for sentence in sentences):
        references.append(KONONENKO)
    diagram = Figure(
        "pipeline",
        partial(diagrams.pipeline, summary),
        "What was run",
        "The headline pipeline, from the diaries to the result.",
    )
    blocks = (Pair(Slot.METHODS, diagram), Slot.TRIPOD, SHARING)
    return Section(METHODS, blocks, methods=sentences, references=references, tripod=_answered(summary))


def intervals(summary: Summary) -> str:
    source = vocabulary_of(summary).method.intervals
    return f"The 95% intervals derive from each person's contribution to a metric{source}"


def baseline_score(summary: Summary) -> Iterator[str]:
    if name := summary.baseline_score:
        how = vocabulary_of(summary).method.beside_baseline
        yield f"The baseline score, {name}, was never shrunk: in the training data, {how}."


def _answered(summary: Summary) -> dict[str, str]:
    return {**ALWAYS_ANSWERED, **vocabulary_of(summary).method.answered}


def _pipeline(summary: StudySummary) -> Iterator[str]:
    steps, plan, words = dict(pipeline_steps(summary)), summary.plan, vocabulary_of(summary).method
    if summary.audit.beeps_per_day == 1:
        yield "Changes were computed across consecutive days only, building on Stamate et al., 2019."
    else:
        yield "Changes between beeps were computed across consecutive beeps of one day only (Stamate et al., 2019)."
    if "Choice" in steps:
        yield f"Within each training fold we chose {steps['Choice']}, and we report that whole procedure."
    else:
        yield f"The main pipeline, named in the analysis plan, described each person by {steps['Features']}."
        if narrowing := [steps[title] for title in ("Filter", "Selection") if title in steps]:
            cited = "; ".join(narrowing).replace("ReliefF", "ReliefF (Kononenko, 1994)")
            yield f"Missing features were set to the training median, and the features were narrowed ({cited})."
        yield f"As the {words.learner} we used {steps['Model']}."
    if words.calibration:
        yield words.calibration
    if "Cut-off" in steps:
        yield f"The cut-off was {steps['Cut-off']}."
    if plan.grid:
        repeated = f", and the best {plan.finalists} were repeated" if plan.finalists else ""
        yield f"In all, {summary.pipelines:,} pipelines were compared{repeated}."


def frozen_model(summary: ValidationSummary) -> Section:
    words = vocabulary_of(summary)
    sentences = [
        f"We applied a frozen model, the pipeline {summary.headline.pipeline} fitted on "
        f"{words.people.sizes(summary.development.sizes)} of another study{words.method.frozen}. "
        "Nothing was refitted.",
        *baseline_score(summary),
        *filter(None, [words.method.metrics]),
        f"{intervals(summary)}.",
        *(["The family was the unit of inference."] if summary.by_family else []),
        words.method.in_new_sample,
    ]
    blocks = (Pair(Slot.METHODS), Slot.TRIPOD, SHARING)
    return Section(
        METHODS, blocks, methods=sentences, references=words.method.references, tripod=_answered(summary)
    )


def software(summary: Summary) -> Section:
    others = ", ".join(f"{name} {summary.versions[name.lower()]}" for name in LIBRARIES)
    return Section(methods=[f"Analyses used beepwise {summary.versions['beepwise']} ({others})."])
