"""Whether the answers on scores and on several groups can be trusted: a seeded study of simulated cohorts.

Usage: score_honesty.py [scores] [follow-ups] [groups]. The truth is how the pipeline, fitted on everyone in a cohort,
does on fresh people under the same protocol.
The intervals' constants were chosen on other seeds.
"""

import sys
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pandas as pd
from cohorts import DESIGNS, drawn, fresh_people, results, scores_of_fresh, thinned
from honesty import EFFECTS, show
from joblib import Parallel, delayed
from sklearn.metrics import mean_absolute_error, r2_score, roc_auc_score, root_mean_squared_error

from beepwise.outcomes.kinds import outcome_of
from beepwise.plans.file import load_plan
from beepwise.plans.fitting import plan_for
from beepwise.plans.pipeline import Pipeline
from beepwise.results.summary import StudySummary
from beepwise.study.ladder import up_to
from beepwise.study.study import Study

PLAN = {"headline": "default", "pipelines": ["baseline-mean-sd"], "repeats": 5, "rankings": "none"}
SIZES, SHAPES = (60, 150, 472), {"normal": False, "skewed": True}
COHORTS = {"scores": 100, "follow-ups": 60, "groups": 60}
DEFAULT, SIMPLE, ALONE = map(Pipeline.parse, ["default", "baseline-mean-sd", "baseline-covariates"])


def one_cohort(design, people, effect, skewed, seed):
    """In percent."""
    diary, fresh = drawn(design, people, effect, skewed, seed), fresh_people(design, effect, skewed)
    study = Study.of(diary, plan_for(diary, load_plan(PLAN, seed=seed)))
    summary, observed = StudySummary.model_validate(results(study)[1]), outcome_of(fresh).values
    if most := study.common_protocol and study.common_protocol.most_answers:
        fresh = thinned(fresh, most)
    rungs = [replace(DEFAULT, aspects=up_to(aspect)) for aspect in ("level", "spread")]
    pipelines = [*rungs, DEFAULT, SIMPLE, *([ALONE] if diary.baseline else [])]
    scores = scores_of_fresh(study, pipelines, fresh)
    found = (of_groups if design == "groups" else of_score)(summary, observed, scores)
    return {name: 100.0 * value for name, value in ({"yes": summary.answers.diaries_tell} | found).items()}


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


def of_score(summary, observed, scores):
    true, estimates = [r2_score(observed, each) for each in scores], summary.headline.estimates
    found = {"true R²": true[2], "R²": holds(estimates["r2"], true[2])}
    if summary.baseline_score:
        gain = true[2] - true[4]
        return found | {
            "true gain": gain,
            "gain over the baseline": holds(summary.beyond_covariates.gain, gain),
        }
    gains = {
        f"gain of {step.step}": holds(step.gain, after - before)
        for step, (before, after) in zip(summary.ladder[1:], pairwise(true), strict=False)
    }
    return (
        found
        | gains
        | {
            "lead over means and SDs": holds(summary.differences[0].difference, true[2] - true[3]),
            "MAE": holds(estimates["mae"], mean_absolute_error(observed, scores[2])),
            "RMSE": holds(estimates["rmse"], root_mean_squared_error(observed, scores[2])),
            "correlation": holds(estimates["r"], np.corrcoef(observed, scores[2])[0, 1]),
        }
    )


def of_groups(summary, observed, scores):
    def of_pair(first, second):
        among, probabilities = np.isin(observed, [first, second]), scores[2]
        return np.mean(
            [roc_auc_score(observed[among] == own, probabilities[among, own]) for own in (first, second)]
        )

    true = [of_pair(*map(summary.labels.index, (pair.first, pair.second))) for pair in summary.pairs]
    return {
        "in order": summary.answers.groups_in_order,
        "true AUC": np.mean(true),
        "mean AUC": holds(summary.headline.main, np.mean(true)),
        "pairs": np.mean([holds(pair.auc, each) for pair, each in zip(summary.pairs, true, strict=True)]),
    }


def cell(design, people, effect, skewed, cohorts, jobs=-1):
    first = 3_000_000 + 1000 * people + round(100_000_000 * effect) + 500 * skewed
    return pd.DataFrame(
        Parallel(jobs)(
            delayed(one_cohort)(design, people, effect, skewed, first + each) for each in range(cohorts)
        )
    )


if __name__ == "__main__":
    for design in sys.argv[1:] or DESIGNS:
        shapes = {"": False} if design == "groups" else SHAPES
        show(
            {
                f"{people}, {signal}, {shape}".strip(", "): cell(
                    design, people, EFFECTS[signal], shapes[shape], COHORTS[design]
                )
                for shape, signal, people in product(shapes, EFFECTS, SIZES)
            }
        )
