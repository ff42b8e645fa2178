"""How often a score's 95% prediction intervals hold new people's observed scores.

python benchmarks/prediction_intervals.py [--cohorts 20] [--real FOLDER]
"""

import argparse
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import beepwise as bw
from beepwise.api.studies import study_of
from beepwise.events import Listener
from beepwise.execution.executor import InProcess
from beepwise.execution.scheduler import Scheduler
from beepwise.execution.store import MemoryStore
from beepwise.model.fitting import fit_model
from beepwise.plans.file import load_plan
from beepwise.simulation.diaries import Scenario, simulate_diary
from beepwise.study.cross_validation import CrossValidator

PLAN = {"headline": "default", "repeats": 2, "rankings": "none", "ladder": False}
FRESH_PEOPLE, EFFECT, SPLITS = 500, 1.5, 5
FIRST_SEED = 100
"""Lower ones served to choose the method."""
REAL = [
    ("openplay", "promis_depression_pre", None),
    ("openplay", "wemwbs_post", "wemwbs_pre"),
    ("swinging_moods", "cesd_pre", None),
    ("swinging_moods", "cesd_post", "cesd_pre"),
    ("stefan2025", "bdi_post", "bdi_pre"),
    ("fried2021", "dass_total_post", "dass_total_pre"),
    ("grommisch2020", "dass_anxiety", None),
    ("wright_pd_daily", "neuroticism", None),
]


def tested(training, new):
    """One row for each new person who got an interval."""
    study = study_of(training, load_plan(PLAN), {}, Listener())
    validator = CrossValidator(study, Scheduler(MemoryStore(), InProcess(study), Listener()))
    found = bw.predict(fit_model(validator, study.as_read, was_picked=False), new)
    found = found.merge(new.people[["person", "score"]]).dropna(subset="predicted")
    return pd.DataFrame(
        {
            "inside": found["score"].between(found["low"], found["high"]) * 100.0,
            "third": pd.qcut(found["predicted"].rank(method="first"), 3, ["low", "middle", "high"]),
            "width": (found["high"] - found["low"]) / found["score"].std(),
        }
    )


def summed_up(tests):
    """Percentages inside, and the mean width in SDs of the score."""
    everyone, each = pd.concat(tests), [test["inside"].mean() for test in tests]
    return {
        "all": everyone["inside"].mean(),
        **everyone.groupby("third")["inside"].mean(),
        "worst tenth of models": np.quantile(each, 0.1),
        "width": everyone["width"].mean(),
    }


def simulated(cohorts: int) -> Iterator[dict]:
    seeds = range(FIRST_SEED, FIRST_SEED + cohorts)
    for skewed, baseline, people in product([True, False], [None, "score_before"], [60, 150, 472]):

        def cohort(size, seed, skewed=skewed, baseline=baseline):
            scenario = Scenario(skewed=skewed)
            table = simulate_diary(size, effect=EFFECT, seed=seed, kind="score", scenario=scenario)
            scale = ["score=0:40", "score_before=0:40"][: 1 + bool(baseline)] if skewed else None
            return bw.read(table, outcome="score", kind="score", baseline_score=baseline, scale=scale)

        tests = [tested(cohort(people, seed), cohort(FRESH_PEOPLE, 10**6 + seed)) for seed in seeds]
        yield {"skewed": skewed, "baseline": bool(baseline), "people": people, **summed_up(tests)}


def real(folder: Path) -> Iterator[dict]:
    """Each half of a random split trains once and is tested once."""
    for cohort, outcome, baseline in REAL:
        table, people = (
            pd.read_csv(folder / "cohorts" / cohort / name) for name in ("diary.csv", "people.csv")
        )
        items = [name for name in table.columns[3:] if not name.startswith(("ctx_", "sens_"))]
        diary = bw.read(table, people_file=people, items=items, outcome=outcome, baseline_score=baseline)
        tests = []
        for seed in range(FIRST_SEED, FIRST_SEED + SPLITS):
            order = np.random.default_rng(seed).permutation(len(diary))
            first, second = map(diary.keep_people, np.array_split(order, 2))
            tests += [tested(first, second), tested(second, first)]
        names = {"cohort": cohort, "outcome": outcome, "baseline": bool(baseline)}
        yield {**names, "people": len(diary) // 2, **summed_up(tests)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cohorts", type=int, default=20, help="simulated training cohorts in each row")
    parser.add_argument("--real", type=Path, help="the folder of real data, in place of simulating")
    arguments = parser.parse_args()
    with threadpool_limits(1):
        rows = real(arguments.real) if arguments.real else simulated(arguments.cohorts)
        print(pd.DataFrame(rows).round(1).to_string(index=False))
