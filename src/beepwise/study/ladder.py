"""What each kind of information adds, from the covariates alone up to the headline."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, get_args

import numpy as np

from beepwise.arrays import Ints
from beepwise.measures.feature import Aspect, Feature
from beepwise.measures.feature_sets import table_named
from beepwise.outcomes.outcome import MetricAccumulator, Outcome
from beepwise.plans.pipeline import Pipeline
from beepwise.plans.plan import Plan
from beepwise.records import UNKNOWN, Estimate
from beepwise.results.parts import BeyondCovariates, LadderStep, Step
from beepwise.study.cross_validation import CrossValidator
from beepwise.study.study import Round
from beepwise.validation.predictions import Predictions

REPEATS_WITHOUT_LADDER = 10
ASPECTS: tuple[Aspect, ...] = get_args(Aspect)
STEP_OF: dict[Aspect, Step] = {
    "covariate": "covariates",
    "level": "levels",
    "spread": "spread",
    "dynamics": "dynamics",
}


class Ladder(NamedTuple):
    steps: list[LadderStep] | None = None
    beyond_covariates: BeyondCovariates | None = None


def climb(validator: CrossValidator, headline: MetricAccumulator) -> Ladder:
    """The headline is the top step. The others are the first pipeline with less to go on, on the same folds."""
    plan, diary = validator.study.plan, validator.study.diary
    pipeline = plan.candidates[0] if plan.chooses else plan.all_pipelines[0]
    if not (declare := table_named(pipeline.table).declare) or not headline.repeats:
        return Ladder()
    aspects = aspects_of(declare(diary.items))
    *lower, top = aspects
    is_whole = plan.ladder and not plan.chooses
    rungs = {aspect: replace(pipeline, aspects=up_to(aspect)) for aspect in lower if is_whole}
    alone = replace(pipeline, aspects=tuple(aspects))
    of_covariates = _of_covariates(plan)
    has_covariates = bool(diary.covariates.shape[1])

    rounds = [Round(repeat, ranks_only=True) for repeat in compared_repeats(plan, headline)]
    found = validator.metrics(
        "Climbing the ladder", rounds, [*rungs.values(), *([alone, *of_covariates] if has_covariates else [])]
    )
    steps = {aspect: found[rung] for aspect, rung in rungs.items()} | {top: headline}
    if has_covariates:
        steps = {"covariate": best([found[each] for each in of_covariates]), **steps}
    ladder = ladder_of(steps, found.get(alone) if has_covariates else None)
    if ladder.steps and not is_whole:
        # Its gain is that of the steps that were skipped too.
        ladder.steps[-1] = ladder.steps[-1].changed(step="diaries")
    return ladder


def compared_repeats(plan: Plan, headline: MetricAccumulator) -> list[int]:
    """The paper's plans have a hundred repeats and no ladder. Covariates should not double their time."""
    return headline.repeats if plan.ladder else headline.repeats[:REPEATS_WITHOUT_LADDER]


def _of_covariates(plan: Plan) -> list[Pipeline]:
    """A curved or a straight effect of age must never be credited to the diaries, so both get their chance."""
    models = [
        "ridge",
        *(each.model for each in (plan.candidates if plan.chooses else plan.all_pipelines[:1])),
    ]
    return [Pipeline("covariates", None, None, model) for model in dict.fromkeys(models)]


def predictions_of_covariates(validator: CrossValidator, repeats: list[int]) -> list[Predictions]:
    """From the fits of a ladder that was climbed: of each model that failed in none of these repeats."""
    pipelines = _of_covariates(validator.study.plan)
    by_repeat = [validator.trials(Round(repeat, ranks_only=True), pipelines) for repeat in repeats]
    return [
        Predictions.stacked([trial.predictions for trial in trials])
        for trials in zip(*by_repeat, strict=True)
        if all(trial.is_whole for trial in trials)
    ]


def gain_within_sites(
    outcome: Outcome, site: Ints, headline: Predictions, of_covariates: list[Predictions]
) -> Estimate | None:
    """Diaries that only give the site away add to age when all are pooled, and age alone holds within sites."""
    own = outcome.within(headline, site)
    rivals = [found for each in of_covariates if (found := outcome.within(each, site))]
    if not (own and rivals):
        return None
    return outcome.difference(own - max(rivals, key=lambda each: each.value))


def aspects_of(features: Iterable[Feature]) -> list[Aspect]:
    """What the features describe, from the lowest step to the highest."""
    return sorted({feature.aspect for feature in features}, key=ASPECTS.index)


def up_to(aspect: Aspect) -> tuple[Aspect, ...]:
    return ASPECTS[: ASPECTS.index(aspect) + 1]


def best(rivals: list[MetricAccumulator]) -> MetricAccumulator:
    return max(rivals, key=lambda each: each.statistic().value if each.repeats else -np.inf)


def ladder_of(
    steps: dict[Aspect, MetricAccumulator], diaries_alone: MetricAccumulator | None = None
) -> Ladder:
    """Each step's gain is over the one below it, and the first's over chance."""
    rows, below = [], None
    for aspect, metrics in steps.items():
        found, chance = metrics.estimate(), metrics.outcome.metric.chance
        gain = (
            UNKNOWN
            if chance is None
            else Estimate(found.value - chance, found.low - chance, found.high - chance)
        )
        rows.append(
            LadderStep(step=STEP_OF[aspect], **vars(found), gain=metrics.lead_over(below) if below else gain)
        )
        below = metrics
    if not (below and diaries_alone):
        return Ladder(rows)
    return Ladder(
        rows,
        BeyondCovariates(gain=below.lead_over(steps["covariate"]), diaries_alone=diaries_alone.estimate()),
    )
