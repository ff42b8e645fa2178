"""What each kind of information adds to a frozen model in another study."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from beepwise.arrays import Floats, Ints
from beepwise.measures.feature import Aspect
from beepwise.measures.feature_sets import table_named
from beepwise.model.model import Model, Term
from beepwise.outcomes.outcome import MetricAccumulator
from beepwise.study.ladder import ASPECTS, Ladder, aspects_of, best, gain_within_sites, ladder_of, up_to
from beepwise.validation.predictions import Predictions


def frozen_ladder(
    model: Model, features: Floats, covariates: pd.DataFrame, headline: MetricAccumulator, site: Ints | None
) -> Ladder:
    """Nothing is refitted: a step is the model with the later aspects held at their typical values."""
    about, items, outcome = model.description, list(model.description.items), headline.outcome
    table = table_named(about.table)
    if not table.declare:
        return Ladder()
    described = table.describe(about.features, items)

    def using(aspects: Collection[Aspect]) -> Predictions:
        masked = np.where([each.aspect in aspects for each in described], features, model.arrays["typical"])
        return _ranked_by(model.log_odds(masked))

    def scored(predictions: Predictions) -> MetricAccumulator:
        metrics = outcome.accumulator()
        metrics.add(predictions)
        return metrics

    aspects = aspects_of(table.declare(items))
    steps = {aspect: scored(using(up_to(aspect))) for aspect in aspects[:-1]} | {aspects[-1]: headline}
    if not about.covariates:
        return ladder_of(steps)
    rivals = [using(["covariate"])]
    # A model that dropped age for a rating that goes with age must get no credit for that.
    if about.covariates_alone:
        rivals.append(_ranked_by(_weighted_sum(about.covariates_alone, covariates)))
    rows, beyond = ladder_of({"covariate": best(list(map(scored, rivals))), **steps}, scored(using(aspects)))
    if beyond and site is not None:
        beyond = beyond.changed(within_sites=gain_within_sites(outcome, site, using(ASPECTS), rivals))
    return Ladder(rows, beyond)


def _weighted_sum(terms: dict[str, Term], columns: pd.DataFrame) -> Floats:
    return np.asarray(sum(term.weight * columns[name].fillna(term.typical) for name, term in terms.items()))


def _ranked_by(scores: Floats) -> Predictions:
    zeros = np.zeros(len(scores), dtype=int)
    # Rounded, so that people with the same values tie wherever they stand in the table.
    return Predictions.of_one_repeat(scores.round(12), zeros, zeros.astype(bool))
