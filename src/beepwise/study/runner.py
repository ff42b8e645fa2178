"""A study from start to finish."""

from collections import defaultdict
from collections.abc import Iterator

from beepwise.files import write_json
from beepwise.spreadsheets import write_csv
from beepwise.study import forecast
from beepwise.study.choice import choice_rounds, chosen_predictions
from beepwise.study.claim import claim
from beepwise.study.executor import local_executor
from beepwise.study.folder import Folder
from beepwise.study.leaderboard import leaderboard
from beepwise.study.pieces import Pieces
from beepwise.study.pipeline import Pipeline
from beepwise.study.prediction_file import prediction_file
from beepwise.study.progress import Progress, duration
from beepwise.study.rankings import ranking_tasks, side_by_side
from beepwise.study.record import Record
from beepwise.study.study import Round, Study
from beepwise.study.summary import summarise
from beepwise.study.work import Predictions, Work


def run_study(study: Study, folder: Folder, jobs: int, progress: Progress) -> None:
    for pipeline in study.plan.all_pipelines:
        study.table(pipeline.table)  # Once for all workers, and a bad column stops the run before it starts.
    claim(folder, study)
    records: dict[str, Record] = defaultdict(lambda: Record(study.sample))
    with local_executor(study, jobs) as executor, prediction_file(folder.predictions, study) as keep:
        work = Work(study, Pieces(folder.pieces), executor, progress)
        if progress.is_shown and forecast.is_long(study):
            progress.say(f"{len(study.plan.all_pipelines):,} pipelines on {len(study.diary):,} people.")
            seconds = forecast.expected_seconds(study, jobs)
            progress.say(f"Expected time for the whole plan: about {duration(seconds)}, {jobs} at a time.")
        for predictions in _cross_validate(work):
            records[predictions.pipeline].add(predictions)
            keep(predictions)
    board = leaderboard(study.plan, records)
    summary = summarise(study, records, board)
    if rankings := {task.method: work.pieces.load(task) for task in ranking_tasks(study)}:
        summary["rankings"] = side_by_side(study.plan.rankings, rankings)
    write_csv(board, folder.leaderboard)
    write_json(folder.summary, summary)


def _cross_validate(work: Work) -> Iterator[Predictions]:
    plan = work.study.plan
    rounds = [Round(repeat) for repeat in range(plan.repeats)]
    of_all, of_finalists = rounds[: plan.choice_repeats], rounds[plan.choice_repeats :]
    label = "Screening" if plan.screens else "Cross-validating"
    work.complete(label, [*ranking_tasks(work.study), *work.tasks(of_all, plan.all_pipelines)])
    for round in of_all:
        yield from work.predictions(round, plan.all_pipelines)
    if of_finalists:
        finalists = _finalists(work)
        work.complete("Repeating the best", work.tasks(of_finalists, finalists))
        for round in of_finalists:
            yield from work.predictions(round, finalists)
    if plan.chooses:
        inner = [each for round in of_all for each in choice_rounds(work, round)]
        work.complete("Choosing within folds", work.tasks(inner, plan.all_pipelines))
        yield from (chosen_predictions(work, round) for round in of_all)


def _finalists(work: Work) -> list[Pipeline]:
    plan = work.study.plan
    aucs = {p.pipeline: p.auc() for p in work.predictions(Round(0), plan.all_pipelines) if p.is_whole}
    best = sorted(aucs, key=lambda name: (-aucs[name], name))[: plan.finalists]
    return [each for each in plan.all_pipelines if each.name in best or each in plan.named]
