"""Whether a result holds within sites, and at sites that were left out of training."""

from dataclasses import replace

import numpy as np

from beepwise.outcomes.outcome import Outcome
from beepwise.records import Estimate, Scored
from beepwise.results.parts import Failure, SiteChecks, SiteVerdict
from beepwise.study.choice import headline_name, headline_trials
from beepwise.study.cross_validation import CrossValidator
from beepwise.study.study import Round
from beepwise.study.subgroups import group_scores
from beepwise.validation.intervals import Statistic
from beepwise.validation.predictions import Predictions

STAGE = "Leaving out sites"


def site_checks(
    validator: CrossValidator, predictions: Predictions, pooled: Statistic
) -> tuple[SiteChecks, list[Failure]]:
    """`predictions` and `pooled` are the headline's."""
    study, outcome, site = validator.study, validator.study.outcome, validator.study.site
    assert site is not None
    headline, metric, rounds = headline_name(study.plan), outcome.metric.name, [Round(0, by_site=True)]
    others = [each for each in study.plan.named if each.name != headline and each.table != "site"]
    trials = [*headline_trials(validator, STAGE, rounds), *validator.run(STAGE, rounds, others)]
    left_out = trials[0].predictions

    within = outcome.within(predictions, site)
    excess = None if within is None else outcome.difference(pooled - within)
    checks = SiteChecks.of(
        estimates={f"within_site_{metric}": outcome.interval(within)},
        pooled_excess=excess,
        verdict=_verdict(outcome, pooled, within, excess),
        left_out={
            trial.pipeline: Scored(
                estimates={metric: outcome.interval(outcome.within(_as_one_fold(trial.predictions), site))}
            )
            for trial in trials
        },
        by_site=[
            group_scores(outcome, left_out, among, site=name)
            for name, among in study.diary.sites_to_show().items()
            if not left_out.failed[:, among].any()
        ],
    )
    names = study.diary.people["site"].groupby(site).first()
    return checks, [
        Failure(pipeline=f"{trial.pipeline}, without site {names[number]}", reason=fit["failure"], fits=1)
        for trial in trials
        for number, fit in enumerate(trial.fits)
        if "failure" in fit
    ]


def _as_one_fold(left_out: Predictions) -> Predictions:
    """Folds weigh alike, but a site should weigh as much as its pairs."""
    return replace(left_out, folds=np.zeros_like(left_out.folds))


def _verdict(
    outcome: Outcome, pooled: Statistic, within: Statistic | None, excess: Estimate | None
) -> SiteVerdict:
    if excess is None:
        return "site decides the class"
    shown_pooled, shown_within = (
        outcome.metric.beats_chance(outcome.interval(each)) for each in (pooled, within)
    )
    if shown_pooled and not shown_within:
        return "site explains it" if excess.low > 0 else "not shown within sites"
    return "site adds to it" if excess.low > 0 else "no site effect shown"
