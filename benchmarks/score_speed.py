"""The standard plan on a simulated score, beside the same on two groups and beside pandas and scikit-learn.

Ours are whole commands. The peer fits a tuned ridge and a tuned forest of 100 trees on the field's usual measures, and
tuned ridges for three of the baselines. It runs one outer fold on each core at once, and is scaled to 100 folds. It
has no ladder, shuffles, multilevel model or report, and its imports and reading are not timed.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, cpu_count, delayed
from measuring import command, row
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import beepwise as bw
from beepwise.plans.file import load_plan
from beepwise.reading.columns import PAPER_ITEMS
from beepwise.study.fold_cache import FoldCache
from beepwise.study.study import Round, Study

FOLDS = 100
PENALTIES = {"ridge__alpha": 10 ** np.arange(-1, 4.5, 0.5)}


def peer_tables(table):
    items = list(PAPER_ITEMS)
    by_person = table.groupby("person")
    covariates = pd.get_dummies(by_person[["age", "sex"]].first(), dtype=float)
    simple = np.hstack([by_person[items].agg(["mean", "std"]), covariates])
    mssd = (table.groupby(["person", "day"])[items].diff() ** 2).groupby(table["person"]).mean()
    return np.hstack([simple, mssd]), simple, covariates.to_numpy(), by_person[items[:1]].count().to_numpy()


def peer_fold(table, cache, held_out):
    start, (usual, *baselines) = time.perf_counter(), peer_tables(table)
    forest = (
        usual,
        RandomForestRegressor(min_samples_leaf=5),
        {"randomforestregressor__max_features": [2, "sqrt", 1 / 3]},
    )
    for X, model, grid in [forest, *((X, Ridge(), PENALTIES) for X in (usual, *baselines))]:
        steps = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), model)
        search = GridSearchCV(
            steps, grid, scoring="neg_mean_squared_error", cv=PredefinedSplit(cache.inner_folds)
        )
        search.fit(X[cache.training], cache.outcome.values[cache.training]).predict(X[held_out])
    return time.perf_counter() - start


def peer_seconds(table):
    study = Study(bw.read(table, outcome="score"), load_plan("standard"))
    folds = [FoldCache.without_fold(study, Round(fold // 5), fold % 5) for fold in range(cpu_count())]
    return (
        np.mean(Parallel(cpu_count())(delayed(peer_fold)(table, *fold) for fold in folds))
        * FOLDS
        / cpu_count()
    )


def our_seconds(scratch, people, kind, *options):
    file = scratch / f"{kind}-{people}.csv"
    bw.simulate(file, people=people, kind=kind, seed=1)
    run = ["run", file, "--covariates", "age,sex", *options, "--quiet", "--out"]
    command(*run, scratch / f"compiling-{file.stem}", "--repeats", 1)
    return command(*run, scratch / file.stem).seconds


if __name__ == "__main__":
    row(
        "people",
        "score, s",
        "two groups, s",
        "ratio (target 1)",
        "peer (scaled), s",
        "times faster (target 20)",
        "three groups, s",
    )
    with tempfile.TemporaryDirectory() as folder:
        for people in (120, 472):
            score = our_seconds(Path(folder), people, "score", "--outcome", "score")
            two = our_seconds(Path(folder), people, "two-groups")
            three = our_seconds(Path(folder), people, "groups", "--kind", "groups")
            peer = peer_seconds(bw.simulate(people=people, kind="score", seed=1))
            row(people, score, two, score / two, peer, peer / score, three)
