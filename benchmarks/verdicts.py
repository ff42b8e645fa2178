"""Whether a yes can be trusted: real diaries with random labels, and one planted difference between the groups.

Usage: verdicts.py [COHORTS [DIFFERENCE ...]], with BEEPWISE_REAL_DATA set. 40 cohorts a cell take about 10 minutes.
"""

import sys

import pandas as pd
from cohorts import results
from confounds import Cohort
from joblib import Parallel, delayed
from measuring import row

import beepwise as bw
from beepwise.plans.file import load_plan
from beepwise.plans.fitting import plan_for
from beepwise.study.study import Study

PLAN = {"headline": "default", "repeats": 5, "rankings": "none", "ladder": False}
FALSE_YES = {
    "diaries_tell": ["nothing", "age", "fewer_beeps", "fewer_days", "lower_compliance"],
    "dynamics_add": [
        *("drift", "first_day_elevation", "time_of_day", "midday_peak", "drift_with_time_of_day"),
        *("day_level_variance", "copying", "straight_lining"),
    ],
}
TRUE_YES = {"diaries_tell": ["level"], "dynamics_add": ["autocorrelation"]}
QUESTIONS = {name: answer for kind in (FALSE_YES, TRUE_YES) for answer in kind for name in kind[answer]}


def summary_of(difference, seed, diary=None, **plan):
    cohort = Cohort(seed, diary)
    getattr(cohort, difference)()
    read = bw.read(cohort.table, days="all", **cohort.options)
    keys = PLAN | {"seed": seed, "dynamics": QUESTIONS[difference] == "dynamics_add"} | plan
    return results(Study.of(read, plan_for(read, load_plan(keys))))[1]


def verdicts(difference, seed):
    """`unguarded` is the answer without the covariates' step, the common protocol or the second shuffle."""
    summary = summary_of(difference, seed)
    found = {"yes": summary["answers"][QUESTIONS[difference]], "auc": summary["headline"]["auc"]}
    if "order" in summary:
        return found | {"unguarded": summary["order"]["difference_low"] > 0}
    if "common_protocol" in summary:
        summary = summary_of(difference, seed, common_protocol=False)
    return found | {"unguarded": summary["headline"]["auc_low"] > 0.5}


if __name__ == "__main__":
    cohorts = int(sys.argv[1]) if sys.argv[1:] else 40
    row("difference", "answer", "cohorts", "yes", "auc", "unguarded")
    with Parallel(-1) as parallel:
        for name in sys.argv[2:] or QUESTIONS:
            found = pd.DataFrame(parallel(delayed(verdicts)(name, 1000 + seed) for seed in range(cohorts)))
            row(name, QUESTIONS[name], cohorts, *map(float, found.mean()))
