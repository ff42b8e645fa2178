"""Running the headline again in other ways: on shuffled diaries, on shuffled labels and across sites."""

from typing import Any

import numpy as np

from beepwise.study.assessment import stacked
from beepwise.study.choice import headline_predictions
from beepwise.study.record import Record
from beepwise.study.study import Round
from beepwise.study.subgroups import group_scores
from beepwise.study.work import Predictions, Work
from beepwise.validation.intervals import Score
from beepwise.validation.pairs import Predicted, auc_within
from beepwise.validation.tally import Tally


def dynamics_test(work: Work, records: dict[str, Record]) -> dict[str, Any]:
    """The first pipeline against itself on diaries whose order is gone, shuffled anew in each repeat."""
    study, pipeline = work.study, work.study.plan.all_pipelines[0]
    rounds = [Round(repeat, shuffled=True) for repeat in range(records[pipeline.name].rounds)]
    shuffled = Tally(study.sample)
    for found in work.run("Shuffling the beeps", rounds, [pipeline]):
        if found.is_whole:
            shuffled.add(found.probability, found.predicted_case, found.folds, repeat=found.round.repeat)
    gain = records[pipeline.name].tally.lead_over(shuffled)
    return (
        {"pipeline": pipeline.name, "verdict": "dynamics add" if gain.low > 0 else "not shown"}
        | records[pipeline.name].tally.estimates()["auc"].named("auc")
        | shuffled.estimates()["auc"].named("shuffled_auc")
        | gain.named("difference")
    )


def permutation_test(work: Work, observed: float) -> dict[str, Any]:
    """`observed` is the first repeat's AUC, since each permutation gets one repeat too."""
    rounds = [Round(0, permutation=number + 1) for number in range(work.study.plan.permutations)]
    found = headline_predictions(work, "Shuffling the labels", rounds)
    null = np.array([each.auc() if each.is_whole else np.nan for each in found])
    # A permutation that failed counts against the result.
    as_high = int((~(null < round(observed, 12))).sum())
    return {
        "permutations": len(null),
        "within_sites": work.study.site is not None,
        "observed_auc": observed,
        "p_value": (1 + as_high) / (1 + len(null)),
        "shuffled_aucs": null,
    }


def site_checks(work: Work, headline: str, predicted: Predicted, pooled: Score) -> dict[str, Any]:
    study, sample, site = work.study, work.study.sample, work.study.site
    assert site is not None
    rounds = [Round(0, by_site=True)]
    found = headline_predictions(work, "Leaving out sites", rounds)
    others = [each for each in study.plan.named if each.name != headline and each.table != "site"]
    left_out = {each.pipeline: each for each in [*found, *work.run("Leaving out sites", rounds, others)]}

    within = auc_within(sample, predicted, site)
    checks: dict[str, Any] = sample.share(within).named("within_site_auc")
    if within is None:
        checks["verdict"] = "site decides the class"
    else:
        excess = sample.around(pooled - within, limit=1)
        checks |= excess.named("pooled_excess")
        shown = checks["within_site_auc_low"] > 0.5
        if not shown and sample.share(pooled).low > 0.5:
            checks["verdict"] = "site explains it" if excess.low > 0 else "not shown within sites"
        else:
            checks["verdict"] = "site adds to it" if excess.low > 0 else "no site effect shown"
    names = study.diary.people["site"].groupby(site).first()
    return checks | {
        "left_out": {name: sample.share(_across(work, each)).named("auc") for name, each in left_out.items()},
        "by_site": [
            {"site": name} | group_scores(sample, stacked([left_out[headline]]), among)
            for name, among in study.diary.sites_to_show().items()
            if not np.isnan(left_out[headline].probability[among]).any()
        ],
        "failures": [
            {"pipeline": f"{name}, without site {names[number]}", "reason": fit["failure"], "fits": 1}
            for name, each in left_out.items()
            for number, fit in enumerate(each.fits)
            if "failure" in fit
        ],
    }


def _across(work: Work, found: Predictions) -> Score | None:
    """Cases are compared with controls of their own site. No site that has both may be skipped."""
    failed = np.isnan(found.probability)
    if np.intersect1d(found.folds[failed & found.is_case], found.folds[failed & ~found.is_case]).size:
        return None
    return auc_within(work.study.sample, stacked([found]), found.folds)
