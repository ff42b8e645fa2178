"""Whether the loss that `shorten` states holds on real people who took no part in it.

    python benchmarks/shorten_held_out.py DATA_FOLDER [SPLITS]

Each split shortens on two thirds of a cohort, fits the recommended and the full diary there, and compares
them on the other third.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import row
from sklearn.model_selection import train_test_split

import beepwise as bw
from beepwise.events import Listener
from beepwise.execution.executor import InProcess
from beepwise.execution.scheduler import Scheduler
from beepwise.execution.store import MemoryStore
from beepwise.plans.file import load_plan
from beepwise.plans.fitting import plan_for
from beepwise.shortening.protocols import Schedule
from beepwise.shortening.search import PLAN, shortening_summary
from beepwise.shortening.tasks import Trainer
from beepwise.study.cross_validation import CrossValidator
from beepwise.study.study import Study
from beepwise.validation.predictions import Predictions

LOSSES = (0.02, 0.05)
SCORED_COHORTS = {
    # The score, the quantile above which a person is a case, the items and the days.
    "openplay": ("promis_depression_pre", 1 / 2, "valence,life_satisfaction,insecure,excluded", 8),
    "swinging_moods": ("cesd_pre", 2 / 3, "cheerful,anxious,depressed", 3),
    "grommisch2020": ("dass_depression", 1 / 2, "happy,sad,stressed", 3),
}


def real_cohorts(folder):
    columns = {"person": "moniker", "outcome": "status", "case": "clinical"}
    yield "kullar", bw.read(folder / "kullar/diary.csv", items="Happy_e,Nervous,Sad", days=4, **columns)
    for name, (score, quantile, items, days) in SCORED_COHORTS.items():
        people = pd.read_csv(folder / "cohorts" / name / "people.csv").dropna(subset=score)
        people["status"] = np.where(people[score] > people[score].quantile(quantile), "high", "low")
        table = pd.read_csv(folder / "cohorts" / name / "diary.csv").merge(people[["person", "status"]])
        yield name, bw.read(table, outcome="status", case="high", items=items, days=days)


def one_split(diary, seed, losses=LOSSES):
    """A row for each allowed loss."""
    study = Study.of(diary, plan_for(diary, load_plan(PLAN, repeats=1, seed=seed)))
    everyone, is_case = np.arange(len(diary)), study.outcome.values
    training, held_out = map(
        np.sort, train_test_split(everyone, test_size=1 / 3, stratify=is_case, random_state=seed)
    )
    seen = Study(study.diary.keep_people(training), study.plan)
    validator = CrossValidator(seen, Scheduler(MemoryStore(), InProcess(seen), Listener()))

    def on_held_out(protocol, items):
        schedule = Schedule(protocol.beeps_per_day, protocol.days)
        scores = Trainer(study, training).scores(schedule, items, held_out)
        metrics = study.outcome.among(np.isin(everyone, held_out)).accumulator()
        metrics.add(Predictions.of_one_repeat(scores, np.zeros(len(scores), dtype=int)))
        return metrics

    for loss in losses:
        summary = shortening_summary(validator, loss, ())
        best = summary.recommended
        found = {"allowed": loss, "is_shorter": bool(best and best.is_shorter)}
        if found["is_shorter"]:
            lost = on_held_out(summary.full, diary.items).lead_over(on_held_out(summary.headline, best.items))
            found |= summary.headline.estimates["loss"].named("stated") | lost.named("held_out")
            found |= {
                "own": best.uncorrected.estimates["loss"].value,
                "kept": summary.headline.answers / summary.full.answers,
            }
        yield found


def show(name, splits):
    for allowed, rows in splits.groupby("allowed"):
        shorter = rows[rows["is_shorter"]]
        cells = [name, f"{allowed:g}", f"{len(shorter)} of {len(rows)}"]
        if len(shorter):
            stated, found = shorter["stated"], shorter["held_out"]
            # The held-out loss is itself an estimate, from half as many people.
            leeway = np.hypot(shorter["stated_high"] - stated, shorter["held_out_high"] - found)
            cells += [
                f"{shorter['kept'].mean():.0%}",
                *(f"{shorter[column].mean():+.3f}" for column in ("own", "stated", "held_out")),
                found.between(shorter["stated_low"], shorter["stated_high"]).sum(),
                ((found - stated).abs() <= leeway).sum(),
            ]
        row(*cells)


def main(folder, count=5):
    names = ["Cohort", "Allowed", "Shorter", "Answers kept", "Own loss", "Stated loss", "Held-out loss"]
    row(*names, "In the interval", "With both errors")
    row(*["---"] * (len(names) + 2))
    cohorts = []
    for name, diary in real_cohorts(Path(folder)):
        cohorts.append(
            pd.DataFrame(found for seed in range(10, 10 + int(count)) for found in one_split(diary, seed))
        )
        show(name, cohorts[-1])
    show("All", pd.concat(cohorts, ignore_index=True))


if __name__ == "__main__":
    main(*sys.argv[1:])
