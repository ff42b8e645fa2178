"""Each model's tuning and each selector on one outer fold of acc-v2, beside its peer. One thread.

Usage: learners.py [PEOPLE ...]
"""

import sys
from functools import partial

from measuring import row, seconds
from peers import PEERS
from threadpoolctl import threadpool_limits

import beepwise as bw
from beepwise.plans.file import load_plan
from beepwise.study.fold_cache import FoldCache
from beepwise.study.study import Round, Study

TARGETS = {"svm-radial": 50, "svm-polynomial": 50, "svm-linear": 15, "forest": 10, "rfe": 10}
TARGETS |= {"gp-radial": 3, "gp-polynomial": 3, "gp-linear": 3, "logistic-stepwise": 10}


def first_fold(people):
    study = Study(bw.read(bw.simulate(people=people, seed=2), covariates="age,sex"), load_plan("paper"))
    return FoldCache.without_fold(study, Round(0), 0)[0]


if __name__ == "__main__":
    threadpool_limits(1)
    row("people", "learner", "beepwise, ms", "peer, ms", "ratio", "target at 472")
    for people in map(int, sys.argv[1:] or [100, 472, 2000]):
        cache = first_fold(people)
        X, y = cache.features("acc-v2").values[cache.training], cache.outcome.values[cache.training]
        for name, peer in PEERS.items():
            ours = seconds(partial(cache.study.plan.build(name, seed=0).fit, X, y), runs=2)
            theirs = peer(X, y, cache.inner_folds)
            row(people, name, 1000 * ours, 1000 * theirs, float(theirs / ours), TARGETS.get(name, 1))
