"""Studies of simulated cohorts, run in memory, and the truth that their results should hold."""

from functools import cache

import numpy as np
from sklearn.metrics import roc_auc_score

import beepwise as bw
from beepwise.events import Listener
from beepwise.execution.executor import InProcess
from beepwise.execution.scheduler import Scheduler
from beepwise.execution.store import MemoryStore
from beepwise.measures.feature_sets import table_named
from beepwise.outcomes.two_groups.cutoffs import closest_top_left
from beepwise.outcomes.two_groups.metrics import rates
from beepwise.plans.file import load_plan
from beepwise.plans.fitting import plan_for
from beepwise.study.cross_validation import CrossValidator
from beepwise.study.fold_cache import FoldCache
from beepwise.study.runner import analyse
from beepwise.study.study import Study

FRESH_PEOPLE = 6000
FRESH_SEED = 10**6


def cohort_study(plan, seed, **simulation):
    diary = bw.read(bw.simulate(seed=seed, **simulation), days="all")
    return Study(diary, plan_for(diary, load_plan({"rankings": "none", "seed": seed} | plan)))


def results(study):
    """The leaderboard by pipeline, and the summary."""
    validator = CrossValidator(study, Scheduler(MemoryStore(), InProcess(study), Listener()))
    record, board = analyse(validator, keep=lambda trial: None)
    summary = record.as_data()
    return board.set_index("pipeline"), summary


@cache
def fresh_cohort(effect, signal):
    return bw.read(bw.simulate(people=FRESH_PEOPLE, effect=effect, signal=signal, seed=FRESH_SEED))


@cache
def _fixed_features(fresh, table):
    return table_named(table).features(fresh, {})


def truth(study, pipeline, fresh):
    """How the pipeline, fitted on everyone in the study, does on a fresh cohort."""
    used, model = FoldCache.of_everyone(study).fit(pipeline, for_cutoff=True)
    table = table_named(pipeline.table)
    features = (
        table.features(fresh, table.learn(study.diary))
        if table.learn
        else _fixed_features(fresh, pipeline.table)
    )
    features = features[list(used.names)].fillna(
        dict(zip(used.names, np.median(used.values, axis=0), strict=True))
    )
    probability = model.predict_proba(
        features if getattr(model, "reads_names", False) else features.to_numpy()
    )[:, 1]
    is_case = fresh.people["is_case"].to_numpy()
    called = probability >= closest_top_left(model.inner_probability_, study.outcome.values)
    return {"auc": roc_auc_score(is_case, probability), **rates(is_case, called)}
