"""A study from start to finish."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

from beepwise.files import write_json
from beepwise.spreadsheets import write_csv
from beepwise.study import checks, forecast
from beepwise.study.assessment import assess, stacked
from beepwise.study.choice import headline_name, headline_predictions
from beepwise.study.executor import Executor
from beepwise.study.folder import Folder
from beepwise.study.leaderboard import leaderboard
from beepwise.study.pieces import PiecesOnDisk
from beepwise.study.pipeline import Pipeline
from beepwise.study.prediction_file import prediction_file
from beepwise.study.progress import Progress, duration
from beepwise.study.rankings import ranking_tasks, side_by_side
from beepwise.study.record import Record
from beepwise.study.study import Round, Study
from beepwise.study.summary import summarise
from beepwise.study.work import Predictions, Work


def run_study(study: Study, folder: Folder, executor: Executor, progress: Progress) -> None:
    """Do what is not saved in the folder yet, and write the results to its draft."""
    if progress.is_shown and forecast.is_long(study):
        progress.say(forecast.announcement(study))
        seconds = forecast.expected_seconds(study, executor.workers)
        progress.say(
            f"Expected time for the whole plan: about {duration(seconds)}, {executor.workers} at a time."
        )
    with prediction_file(folder.draft.predictions, study) as keep:
        board, summary = analyse(Work(study, PiecesOnDisk(folder.pieces), executor, progress), keep)
    write_csv(board, folder.draft.leaderboard)
    write_json(folder.draft.summary, summary)


def analyse(work: Work, keep: Callable[[Predictions], None]) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Do all that the plan asks for. Gives the leaderboard and the summary."""
    study, plan, headline = work.study, work.study.plan, headline_name(work.study.plan)
    records: dict[str, Record] = defaultdict(lambda: Record(study.sample))
    repeats = []
    for predictions in _cross_validate(work):
        records[predictions.pipeline].add(predictions)
        keep(predictions)
        if predictions.pipeline == headline and predictions.is_whole:
            repeats.append(predictions)

    found: dict[str, Any] = {}
    if rankings := {task.method: work.pieces.load(task) for task in ranking_tasks(study)}:
        found["rankings"] = side_by_side(study, rankings)
    if plan.dynamics:
        found["dynamics"] = checks.dynamics_test(work, records)
    if repeats:
        predicted = stacked(repeats)
        found |= assess(study.diary, study.sample, predicted, float(study.is_case.mean()), plan.prevalence)
        if study.site is not None:
            found["sites"] = checks.site_checks(work, headline, predicted, records[headline].tally.auc())
        if plan.permutations:
            found["permutation_test"] = checks.permutation_test(work, repeats[0].auc())
    board = leaderboard(plan, records, found.get("sites"))
    return board, summarise(study, records, board, found)


def _cross_validate(work: Work) -> Iterator[Predictions]:
    plan = work.study.plan
    rounds = [Round(repeat) for repeat in range(plan.repeats)]
    of_all, of_finalists = rounds[: plan.choice_repeats], rounds[plan.choice_repeats :]
    label = "Screening" if plan.screens else "Cross-validating"
    yield from work.run(label, of_all, plan.all_pipelines, also=ranking_tasks(work.study))
    if of_finalists:
        yield from work.run("Repeating the best", of_finalists, _finalists(work))
    if plan.chooses:
        yield from headline_predictions(work, "Choosing within folds", of_all)


def _finalists(work: Work) -> list[Pipeline]:
    plan = work.study.plan
    aucs = {p.pipeline: p.auc() for p in work.predictions(Round(0), plan.all_pipelines) if p.is_whole}
    best = sorted(aucs, key=lambda name: (-aucs[name], name))[: plan.finalists]
    return [each for each in plan.all_pipelines if each.name in best or each in plan.named]
