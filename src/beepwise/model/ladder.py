"""What each kind of information adds to a frozen model in another study."""

from collections.abc import Collection

import numpy as np

from beepwise.arrays import Floats, Ints
from beepwise.measures.feature import Aspect
from beepwise.measures.feature_sets import table_named
from beepwise.model.model import COVARIATES_ALONE, DIARIES_ALONE, Model
from beepwise.model.scoring import Scores
from beepwise.outcomes.outcome import MetricAccumulator
from beepwise.study.ladder import ASPECTS, Ladder, aspects_of, best, gain_within_sites, ladder_of, up_to
from beepwise.validation.predictions import Predictions


def frozen_ladder(model: Model, scores: Scores, headline: MetricAccumulator, site: Ints | None) -> Ladder:
    """Nothing is refitted. A step that the file lacks is the model with the other aspects at their typical values."""
    about, items, outcome = model.description, list(model.description.items), headline.outcome
    table = table_named(about.table)
    if not table.declare:
        return Ladder()
    described = table.describe(about.features, items)

    def using(aspects: Collection[Aspect], step: str | None = None) -> Predictions:
        if step in about.steps:
            return _of_one_fold(model.step_scores(step, scores.table[scores.is_scored]))
        is_used = [each.aspect in aspects for each in described]
        return _of_one_fold(model.scores(np.where(is_used, scores.features[scores.is_scored], np.nan)))

    *lower, top = aspects = aspects_of(table.declare(items))
    steps = {aspect: outcome.accumulated(using(up_to(aspect), aspect)) for aspect in lower} | {top: headline}
    if not about.covariates:
        return ladder_of(steps)
    # A model that dropped age for a rating that goes with age must get no credit for that.
    own_fits = [name for name in about.steps if name.startswith(COVARIATES_ALONE)]
    rivals = [using(["covariate"], step) for step in (None, *own_fits)]
    rows, beyond = ladder_of(
        {"covariate": best(list(map(outcome.accumulated, rivals))), **steps},
        outcome.accumulated(using(aspects, DIARIES_ALONE)),
    )
    if beyond and site is not None:
        beyond = beyond.changed(within_sites=gain_within_sites(outcome, site, using(ASPECTS), rivals))
    return Ladder(rows, beyond)


def _of_one_fold(scores: Floats) -> Predictions:
    # Rounded, so that people with the same values tie wherever they stand in the table.
    return Predictions.of_one_repeat(scores.round(12), np.zeros(len(scores), dtype=int))
