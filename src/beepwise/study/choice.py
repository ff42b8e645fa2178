"""The headline: a pipeline fixed in advance, or the best one picked anew inside each training fold."""

from collections.abc import Iterator, Sequence

from beepwise.study.plan import Plan
from beepwise.study.study import Round
from beepwise.study.task import Fit
from beepwise.study.work import Predictions, Work

NESTED_CHOICE = "nested-choice"


def headline_name(plan: Plan) -> str:
    return NESTED_CHOICE if plan.chooses else plan.all_pipelines[0].name


def headline_predictions(work: Work, label: str, rounds: Sequence[Round]) -> Iterator[Predictions]:
    plan = work.study.plan
    if not plan.chooses:
        return work.run(label, rounds, plan.all_pipelines[:1])
    inner = [each for round in rounds for each in _inner_rounds(work, round)]
    work.complete(label, work.tasks([*rounds, *inner], plan.candidates))
    return (_chosen(work, round) for round in rounds)


def _inner_rounds(work: Work, round: Round) -> list[Round]:
    return [round._replace(within=fold) for fold in range(work.study.split(round).folds.max() + 1)]


def _winner(work: Work, inner: Round) -> str | None:
    """The pipeline that does best among an outer fold's training people; of equals, the plan's first."""
    pipelines = work.study.plan.candidates
    aucs = {each.pipeline: each.auc() for each in work.predictions(inner, pipelines) if each.is_whole}
    return max((each.name for each in pipelines if each.name in aucs), key=aucs.__getitem__, default=None)


def _chosen(work: Work, round: Round) -> Predictions:
    """Each fold's people, as predicted by the pipeline that was chosen without them."""
    winners = [_winner(work, inner) for inner in _inner_rounds(work, round)]
    everything = work.predictions(round, work.study.plan.candidates)
    found = {each.pipeline: each.fits for each in everything if each.pipeline in winners}
    fits = [
        found[name][fold] | Fit(setting=name) if name else Fit(failure="every pipeline failed")
        for fold, name in enumerate(winners)
    ]
    return Predictions.gather(NESTED_CHOICE, work.study, round, fits)
