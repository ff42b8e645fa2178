"""`paper-best` with 100 repeats on 472 simulated people, beside fast-select and GridSearchCV.

The peer runs one outer fold on each core at once, with all 2,000 permutations, and is scaled to 500 folds.
It gets the filtered columns for free, and its imports and compilation are not timed.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
from fast_select import ReliefF
from joblib import Parallel, cpu_count, delayed
from measuring import command, row
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import beepwise as bw
from beepwise.plans.file import load_plan
from beepwise.study.fold_cache import FoldCache
from beepwise.study.study import Round, Study

TARGET = 50


def peer_fold(X, y, inner_folds):
    def relieff(labels):
        return (
            ReliefF(n_neighbors=10, discrete_limit=1, backend="cpu", n_jobs=1)
            .fit(X, labels)
            .feature_importances_
        )

    true_scores, rng = relieff(y), np.random.default_rng(0)
    start = time.perf_counter()
    as_high = sum(relieff(rng.permutation(y)) >= true_scores for _ in range(2000))
    kept = scale(X[:, (1 + as_high) / 2001 < 0.1])
    grid = {"gamma": 2.0 ** np.arange(-4, 1) / kept.shape[1], "C": 2.0 ** np.arange(-3, 5)}
    GridSearchCV(SVC(), grid, scoring="roc_auc", cv=PredefinedSplit(inner_folds)).fit(kept, y)
    return time.perf_counter() - start


def peer_seconds(file):
    study = Study(bw.read(file, covariates="age,sex"), load_plan("paper-best"))
    folds = []
    for fold in range(cpu_count()):
        cache, _ = FoldCache.without_fold(study, Round(fold // 5), fold % 5)
        training = cache.training
        filtered = cache.features("acc-v2", "corr0.9")
        folds.append(
            delayed(peer_fold)(filtered.values[training], study.outcome.values[training], cache.inner_folds)
        )
    return np.mean(Parallel(cpu_count())(folds)) * 500 / cpu_count()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "esm.csv")
        bw.simulate(file, seed=1)
        options = ["run", file, "--covariates", "age,sex", "--plan", "paper-best", "--quiet", "--out"]
        command(*options, Path(scratch, "compiling"), "--repeats", 1)
        ours, peer = command(*options, Path(scratch, "timed")), peer_seconds(file)
    row("beepwise, s", "peer (scaled), s", "ratio", "target", "largest process, MB")
    row(ours.seconds, peer, peer / ours.seconds, TARGET, ours.peak_mb)
