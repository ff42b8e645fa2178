"""The AUC of `default`, `paper-best` and `baseline-mean-sd` in every scenario. It takes a few minutes.

Each pipeline is fitted on several separate cohorts of each size, and tested on 2,000 fresh people. The design
of `default` was chosen on other seeds.
"""

import numpy as np
from measuring import row
from scenarios import SCENARIOS
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from beepwise.learners.tuning.sigmoid import fit_sigmoid
from beepwise.plans.file import load_plan
from beepwise.plans.pipeline import Pipeline
from beepwise.study.fold_cache import FoldCache
from beepwise.study.study import Study

PIPELINES = ("default", "paper-best", "baseline-mean-sd")
COHORTS = {60: 16, 150: 8, 472: 4, 1000: 2}
"""How many cohorts of each size."""
POOL, FRESH = 2000, 2000
FIRST_SEED = 7000
NULL = "no signal"


def cohort_figures(study, size, cohort):
    """Each pipeline's AUC among the fresh people, and then the calibration slope of `default`."""
    cache = FoldCache(study, np.arange(size) + cohort * size, study.outcome, (size, cohort))
    fresh, scores = np.arange(POOL, len(study.diary)), []
    for name in PIPELINES:
        features, model = cache.fit(Pipeline.parse(name), for_cutoff=False)
        scores.append(model.decision_function(features.values[fresh]))
    is_case = study.outcome.values[fresh]
    return [*(roc_auc_score(is_case, score) for score in scores), fit_sigmoid(scores[0], is_case)[0]]


def scenario_figures(draw, seed):
    """Sizes by figures, averaged over cohorts."""
    study = Study(draw(POOL + FRESH, seed), load_plan("standard"))
    return np.array(
        [
            np.mean([cohort_figures(study, size, cohort) for cohort in range(cohorts)], axis=0)
            for size, cohorts in COHORTS.items()
        ]
    )


def main():
    at_472, found = list(COHORTS).index(472), {}
    print("AUC of", " / ".join(PIPELINES), end="\n\n")
    row("scenario", *(f"{size} people" for size in COHORTS), "slope at 472")
    row(*["---"] * (len(COHORTS) + 2))
    for seed, (name, draw) in enumerate(SCENARIOS.items(), start=FIRST_SEED):
        figures = found[name] = scenario_figures(draw, seed)
        cells = [" / ".join(f"{auc:.3f}"[1:] for auc in aucs) for aucs in figures[:, :3]]
        row(name, *cells, "" if name == NULL else f"{figures[at_472, 3]:.2f}")

    null = found.pop(NULL)
    default, paper, simple, slope = np.array(list(found.values())).transpose(2, 0, 1)
    lead, names = default - simple, list(found)
    print()
    row("figure", "measured", "target")
    row("---", "---", "---")
    row("1 - AUC below paper-best's, mean", f"{1 - np.mean((1 - default) / (1 - paper)):.1%}", "15% or more")
    row("lead over means and SDs, worst scenario", f"{lead.mean(axis=1).min():+.3f}", "-.015 or more")
    row("the same, worst scenario and size", f"{lead.min():+.3f}", "-.015 or more")
    row("the same, dynamics alone", f"{lead[names.index('simulate: dynamics')].mean():+.3f}", "well above 0")
    row("calibration slope at 472 people, mean", f"{slope[:, at_472].mean():.2f}", ".85 to 1.15")
    row("AUC with no signal", f"{null[:, 0].mean():.3f}", ".5")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
