"""Studies of simulated cohorts, run in memory, and the truth that their results should hold."""

from functools import cache, lru_cache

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
from beepwise.simulation.diaries import Scenario, simulate_diary
from beepwise.study.cross_validation import CrossValidator
from beepwise.study.fold_cache import FoldCache
from beepwise.study.runner import analyse
from beepwise.study.study import Study

FRESH_PEOPLE = 6000
FRESH_SEED = 10**6
DESIGNS = {
    "scores": {"outcome": "score", "kind": "score"},
    "follow-ups": {"outcome": "score", "kind": "score", "baseline_score": "score_before"},
    "groups": {"groups": "control,relative,patient", "ordered": True},
}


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


def drawn(design, people, effect, skewed, seed):
    kind = "groups" if design == "groups" else "score"
    table = simulate_diary(people, effect=effect, seed=seed, kind=kind, scenario=Scenario(skewed=skewed))
    # A long tail may be taken for a missing code, which a user would answer with the scale.
    scales = {"scale": "score=0:200"} if kind == "score" else {}
    if design == "follow-ups":
        scales["scale"] += ",score_before=0:200"
    return bw.read(table, days="all", **DESIGNS[design], **scales)


@lru_cache(maxsize=1)
def fresh_people(design, effect, skewed):
    return drawn(design, FRESH_PEOPLE, effect, skewed, FRESH_SEED)


@lru_cache(maxsize=16)
def thinned(fresh, most_answers):
    """Everyone keeps at most so many beeps, at random."""
    place = np.empty(len(fresh.day), dtype=int)
    order = np.lexsort((np.random.default_rng(0).random(len(place)), fresh.person))
    place[order] = np.arange(len(place)) - fresh.starts[fresh.person]
    return fresh.keep_beeps(place < most_answers)


@lru_cache(maxsize=16)
def _fixed_features(fresh, table):
    return table_named(table).features(fresh, {})


def _fitted(study, pipelines, fresh):
    """Each pipeline's model, fitted on everyone in the study, with its rows of a fresh cohort."""
    cache, tables = FoldCache.of_everyone(study), {}
    for name in {pipeline.table for pipeline in pipelines}:
        table = table_named(name)
        tables[name] = (
            table.features(fresh, table.learn(study.diary)) if table.learn else _fixed_features(fresh, name)
        )
    for pipeline in pipelines:
        used = cache.features(pipeline.table, *pipeline.steps, aspects=pipeline.aspects)
        model = cache.model(pipeline.model, used, "cut-off")
        values = tables[pipeline.table][list(used.names)].to_numpy()
        yield model, np.where(np.isnan(values), np.median(used.values, axis=0), values)


def scores_of_fresh(study, pipelines, fresh):
    return [study.outcome.scores(*each) for each in _fitted(study, pipelines, fresh)]


def truth(study, pipeline, fresh):
    """How a pipeline for two groups does on a fresh cohort."""
    [(model, rows)] = _fitted(study, [pipeline], fresh)
    probability, is_case = study.outcome.scores(model, rows), fresh.people["is_case"].to_numpy()
    called = probability >= closest_top_left(model.inner_probability_, study.outcome.values)
    return {"auc": roc_auc_score(is_case, probability), **rates(is_case, called)}
