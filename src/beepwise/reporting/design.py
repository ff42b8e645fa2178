"""The pipeline and the validation that a study really ran, in words."""

from beepwise.learners.catalogue import SELECTORS
from beepwise.measures.feature_sets import table_named
from beepwise.plans.pipeline import Pipeline
from beepwise.reporting.covariates import other_covariates
from beepwise.reporting.vocabulary import vocabulary_of
from beepwise.results.summary import StudySummary, Summary
from beepwise.words import counted, listed

CUTOFFS = {
    "training": "the ROC point closest to the top left in the inner folds",
    "holdout": "the ROC point closest to the top left in the other half of each held-out fold",
}


def pipeline_steps(summary: StudySummary) -> list[tuple[str, str]]:
    """The headline's steps, from features to any cut-off, each as a title and a phrase."""
    plan, name = summary.plan, summary.headline.pipeline
    rule = summary.headline.cutoff_rule
    cutoff = [("Cut-off", CUTOFFS[rule])] if rule else []
    if name not in summary.recipes:
        further = f"a further {plan.outer_folds}-fold cross-validation"
        return [("Choice", f"the best of {summary.candidates:,} pipelines in {further}"), *cutoff]
    pipeline = Pipeline.parse(summary.recipes[name])
    table = table_named(pipeline.table)
    others = other_covariates(summary)
    covariates = f", with {listed(others)}" if others and table.uses_ratings else ""
    steps = [("Features", table.words + covariates)]
    filters = ["near-constant features removed"] if table.uses_ratings else []
    if pipeline.filter:
        filters.append(f"Spearman correlations above {pipeline.filter.removeprefix('corr')} removed")
    if filters:
        steps.append(("Filter", listed(filters)))
    if selector := pipeline.selector:
        steps.append(("Selection", SELECTORS[selector].words.format_map(plan.settings.get(selector, {}))))
    words = vocabulary_of(summary).method
    if summary.baseline_score and table.uses_ratings:
        steps.append(("Baseline", f"the score {summary.baseline_score}, which is never shrunk"))
    known = words.models.get(pipeline.model)
    steps.append(("Model", known.words if known else f'the {words.learner} "{pipeline.model}"'))
    if words.calibration:
        steps.append(("Calibrate", "multinomial, fitted out of fold"))
    return [*steps, *cutoff]


def headline_pools(summary: StudySummary) -> bool:
    """Whether the first of `pipeline_steps` learns from other people, and so lies inside the training fold."""
    recipe = summary.recipes.get(summary.headline.pipeline)
    return recipe is None or table_named(Pipeline.parse(recipe).table).pools


def outer_folds(summary: Summary, count: int) -> str:
    return vocabulary_of(summary).method.folds.format(count)


def validation(summary: StudySummary) -> str:
    plan, fewest = summary.plan, summary.folds.fewest_inner
    inner = plan.inner_folds if fewest == plan.inner_folds else f"{fewest} or more"
    return (
        f"{outer_folds(summary, plan.outer_folds)} with {inner} inner folds and "
        f"{counted(summary.headline.repeats, 'repeat')}"
    )
