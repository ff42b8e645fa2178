"""Nested choice: picking the best pipeline anew inside each outer training fold."""

from collections.abc import Iterator

from beepwise.study.study import Round
from beepwise.study.task import Fit
from beepwise.study.work import Predictions, Work

NESTED_CHOICE = "nested-choice"


def choice_rounds(work: Work, round: Round) -> list[Round]:
    return [round._replace(within=fold) for fold in range(work.study.plan.outer_folds)]


def winners(work: Work, round: Round) -> Iterator[str | None]:
    """For each outer fold, the pipeline that does best among its training people; of equals, the first."""
    pipelines = work.study.plan.all_pipelines
    for inner in choice_rounds(work, round):
        aucs = {each.pipeline: each.auc() for each in work.predictions(inner, pipelines) if each.is_whole}
        yield max((each.name for each in pipelines if each.name in aucs), key=aucs.__getitem__, default=None)


def chosen_predictions(work: Work, round: Round) -> Predictions:
    """Each fold's people, as predicted by the pipeline that was chosen without them."""
    chosen = list(winners(work, round))
    found = {
        p.pipeline: p.fits
        for p in work.predictions(round, work.study.plan.all_pipelines)
        if p.pipeline in chosen
    }
    fits = [
        found[name][fold] | Fit(setting=name) if name else Fit(failure="every pipeline failed")
        for fold, name in enumerate(chosen)
    ]
    return Predictions.gather(NESTED_CHOICE, work.study, round, fits)
