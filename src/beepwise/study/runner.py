"""A study from start to finish: cross-validate, check, and sum up."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

import pandas as pd

from beepwise.execution.scheduler import Scheduler
from beepwise.output.table_files import write_table
from beepwise.plain import plain
from beepwise.plans.pipeline import Pipeline
from beepwise.results.answers import answers_of
from beepwise.results.disclosure.summaries import shared_summary
from beepwise.results.folder import Folder
from beepwise.results.parts import Difference, Failure, FoldSizes, Performance
from beepwise.results.prediction_file import prediction_file
from beepwise.results.summary import StudySummary, sample_fields
from beepwise.study.checks import permutation_test, shuffle_test
from beepwise.study.choice import headline_name, headline_trials
from beepwise.study.cross_validation import CrossValidator, Trial
from beepwise.study.design_choices import by_design_choice
from beepwise.study.fold_cache import FoldCache
from beepwise.study.group_order import group_order
from beepwise.study.history import PipelineHistory
from beepwise.study.ladder import climb, compared_repeats, gain_within_sites, predictions_of_covariates
from beepwise.study.leaderboard import leaderboard
from beepwise.study.other_groups import score_others
from beepwise.study.rankings import ranking_tasks, side_by_side
from beepwise.study.runtime import announce_runtime
from beepwise.study.sites import site_checks
from beepwise.study.study import Round, Study
from beepwise.study.subgroups import by_subgroup
from beepwise.validation.predictions import Predictions

MOST_COMPARED = 10
BEST_FEATURED = 3


def run_study(study: Study, scheduler: Scheduler, draft: Folder) -> None:
    """Do what is not saved yet, and write the results to the draft of a folder."""
    announce_runtime(study, scheduler)
    with prediction_file(draft.predictions, study.diary, study.outcome) as write:
        summary, board = analyse(
            CrossValidator(study, scheduler),
            lambda trial: write(trial.pipeline, trial.round.repeat, trial.predictions),
            partial(write_table, path=draft.other_groups, private=True),
        )
    draft.write(summary, board)


def analyse(
    validator: CrossValidator,
    keep: Callable[[Trial], None],
    keep_others: Callable[[pd.DataFrame], None] | None = None,
) -> tuple[StudySummary, pd.DataFrame]:
    """Do all that the plan asks for. Gives the summary and the leaderboard."""
    study = validator.study
    diary, plan, outcome, headline = study.as_read, study.plan, study.outcome, headline_name(study.plan)
    histories: dict[str, PipelineHistory] = defaultdict(lambda: PipelineHistory(outcome))
    repeats = []
    for trial in _cross_validate(validator):
        histories[trial.pipeline].add(trial)
        keep(trial)
        if trial.pipeline == headline and trial.is_whole:
            repeats.append(trial)

    failures = [
        Failure(pipeline=name, reason=reason, fits=count)
        for name, history in histories.items()
        for reason, count in history.failures.items()
    ]
    ladder = climb(validator, histories[headline].metrics)
    order = shuffle_test(validator, histories, "in time") if plan.dynamics else None
    dynamics = shuffle_test(validator, histories, "within days") if plan.dynamics else None
    assessment, subgroups, sites, beyond = {}, None, None, ladder.beyond_covariates
    if repeats:
        predictions = Predictions.stacked([trial.predictions for trial in repeats])
        assessment = dict(outcome.assess(predictions, plan.prevalence))
        subgroups = by_subgroup(diary, outcome, predictions)
        if diary.ordered:
            assessment["group_order"] = group_order(validator, repeats)
        if diary.others:
            assessment["other_groups"], of_others = score_others(validator, repeats)
            if keep_others:
                keep_others(of_others)
        if study.site is not None:
            sites, at_sites = site_checks(validator, predictions, histories[headline].metrics.statistic())
            failures += at_sites
            if beyond:
                shared = compared_repeats(plan, histories[headline].metrics)
                own = Predictions.stacked([trial.predictions for trial in repeats[: len(shared)]])
                rivals = predictions_of_covariates(validator, shared)
                beyond = beyond.changed(within_sites=gain_within_sites(outcome, study.site, own, rivals))

    board = leaderboard(study, histories, sites)
    compared = list(dict.fromkeys([headline, *(each.name for each in plan.named[:MOST_COMPARED])]))
    featured = list(dict.fromkeys([*compared, *board["pipeline"].head(BEST_FEATURED)]))
    rows = {
        row["pipeline"]: Performance.model_validate(plain(row))
        for row in board[board["pipeline"].isin(featured)].to_dict("records")
    }
    summary = StudySummary.of(
        **sample_fields(diary, outcome),
        headline=rows[headline].with_estimates(sites.estimates if sites else {}),
        featured=list(rows.values()),
        plan=plan.changed(settings=plan.full_settings(), classifiers={}),
        pipelines=len(plan.all_pipelines),
        candidates=len(plan.candidates),
        recipes={each.name: each.recipe for each in plan.all_pipelines if each.name in featured},
        folds=_fold_sizes(study),
        details={name: histories[name].details() for name in featured if histories[name].metrics.repeats},
        failures=failures,
        differences=[
            Difference(
                pipeline=one,
                against=other,
                difference=histories[one].metrics.lead_over(histories[other].metrics),
            )
            for one, other in combinations(compared, 2)
        ],
        design_choices=by_design_choice(
            board, ("first_repeat_" if plan.screens else "") + outcome.metric.name, outcome.metric.name
        ),
        rankings=side_by_side(study, validator.scheduler.store),
        common_protocol=study.common_protocol,
        ladder=ladder.steps,
        beyond_covariates=beyond,
        order=order,
        dynamics=dynamics,
        **assessment,
        subgroups=subgroups,
        sites=sites,
        permutation_test=permutation_test(validator, repeats[0].score())
        if repeats and plan.permutations
        else None,
    )
    return _answered(shared_summary(summary, diary)), board


def _answered(summary: StudySummary) -> StudySummary:
    summary = summary.changed(answers=(answers := answers_of(summary)))
    if not summary.dynamics:
        return summary
    return summary.changed(
        dynamics=summary.dynamics.changed(verdict="dynamics add" if answers.dynamics_add else "not shown")
    )


def _cross_validate(validator: CrossValidator) -> Iterator[Trial]:
    plan = validator.study.plan
    rounds = [Round(repeat) for repeat in range(plan.repeats)]
    of_all, of_finalists = rounds[: plan.choice_repeats], rounds[plan.choice_repeats :]
    stage = "Screening" if plan.screens else "Cross-validating"
    yield from validator.run(stage, of_all, plan.all_pipelines, also=ranking_tasks(validator.study))
    if of_finalists:
        yield from validator.run("Repeating the best", of_finalists, _finalists(validator))
    if plan.chooses:
        yield from headline_trials(validator, "Choosing within folds", of_all)


def _finalists(validator: CrossValidator) -> list[Pipeline]:
    plan = validator.study.plan
    scores = validator.scores(Round(0), plan.all_pipelines)
    best = sorted(scores, key=lambda name: (-scores[name], name))[: plan.finalists]
    return [each for each in plan.all_pipelines if each.name in best or each in plan.named]


def _fold_sizes(study: Study) -> FoldSizes:
    folds = [FoldCache.without_fold(study, Round(0), fold) for fold in range(study.plan.outer_folds)]
    sizes = [size for _, held_out in folds for size in study.outcome.among(held_out).sizes().values()]
    return FoldSizes.of(
        fewest_inner=min(int(cache.inner_folds.max()) + 1 for cache, _ in folds),
        smallest_half=min(sizes) // 2 if study.outcome.has_cutoff else None,
    )
