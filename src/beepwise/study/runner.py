"""A study from start to finish."""

import json
from typing import Any

import numpy as np
import pandas as pd

from beepwise.files import write_text
from beepwise.spreadsheets import write_csv
from beepwise.study.claim import claim
from beepwise.study.executor import local_executor
from beepwise.study.folder import FORMAT, Folder
from beepwise.study.pieces import Pieces
from beepwise.study.prediction_file import prediction_file
from beepwise.study.progress import Progress
from beepwise.study.study import Round, Study
from beepwise.study.work import Work
from beepwise.validation.metrics import METRICS, roc_curve
from beepwise.validation.tally import Tally


def run_study(study: Study, folder: Folder, jobs: int, progress: Progress) -> None:
    plan, pipelines = study.plan, study.plan.all_pipelines()
    rounds = [Round(repeat) for repeat in range(plan.repeats)]
    tallies = {pipeline.name: Tally(study.sample) for pipeline in pipelines}
    curves = []
    claim(folder, study)
    with local_executor(study, jobs) as executor, prediction_file(folder.predictions, study) as keep:
        work = Work(study, Pieces(folder.pieces), executor, progress)
        work.complete("Cross-validating", rounds, pipelines)
        for round in rounds:
            for found in work.predictions(round, pipelines):
                keep(found)
                tallies[found.pipeline].add(found.probability, found.predicted_case, found.folds)
                for rows in (found.folds == fold for fold in range(len(found.fits))):
                    curves.append(roc_curve(found.probability[rows], study.is_case[rows]))
    rows_: list[dict[str, Any]] = [
        {"pipeline": name, "repeats": tally.repeats, "days": plan.days, "cutoff_rule": plan.cutoff_rule}
        | {"auc": tally.auc().value, "auc_low": tally.auc().low, "auc_high": tally.auc().high}
        | {metric: tally.mean(metric) for metric in METRICS}
        for name, tally in tallies.items()
    ]
    write_csv(pd.DataFrame(rows_), folder.leaderboard)
    summary = {
        "format": FORMAT,
        "simulated": study.diary.simulated,
        "people": len(study.diary),
        "cases": int(study.is_case.sum()),
        "controls": int((~study.is_case).sum()),
        "reading": study.diary.reading,
        "headline": rows_[0],
        "details": {
            plan.headline: {"roc": np.mean(curves, axis=0).tolist(), **tallies[plan.headline].by_repeat}
        },
    }
    write_text(folder.summary, json.dumps(summary, indent=1))
