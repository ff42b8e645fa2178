"""What each kind of information adds, from the covariates alone up to the headline."""

from dataclasses import replace
from typing import NamedTuple, get_args

import numpy as np

from beepwise.measures.feature import Aspect
from beepwise.measures.feature_sets import table_named
from beepwise.outcomes.outcome import MetricAccumulator
from beepwise.plans.pipeline import Pipeline
from beepwise.records import UNKNOWN, Estimate
from beepwise.results.parts import BeyondCovariates, LadderStep, Step
from beepwise.study.cross_validation import CrossValidator
from beepwise.study.study import Round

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
    aspects = sorted({feature.aspect for feature in declare(diary.items)}, key=ASPECTS.index)
    *lower, top = aspects
    is_whole = plan.ladder and not plan.chooses
    rungs = {aspect: replace(pipeline, aspects=up_to(aspect)) for aspect in lower if is_whole}
    alone = replace(pipeline, aspects=tuple(aspects))
    # A curved or a straight effect of age must never be credited to the diaries, so both get their chance.
    models = ["ridge", *(each.model for each in (plan.candidates if plan.chooses else [pipeline]))]
    of_covariates = [Pipeline("covariates", None, None, model) for model in dict.fromkeys(models)]
    has_covariates = bool(diary.covariates.shape[1])

    rounds = [Round(repeat, ranks_only=True) for repeat in headline.repeats]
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
