"""The headline: a pipeline fixed in advance, or the best one picked anew inside each training fold."""

from collections.abc import Iterator, Sequence

from beepwise.plans.pipeline import Pipeline
from beepwise.plans.plan import Plan
from beepwise.study.cross_validation import CrossValidator, Trial
from beepwise.study.fold_task import Fit
from beepwise.study.study import Round, Study

NESTED_CHOICE = "nested-choice"


def headline_name(plan: Plan) -> str:
    return NESTED_CHOICE if plan.chooses else plan.all_pipelines[0].name


def headline_trials(validator: CrossValidator, stage: str, rounds: Sequence[Round]) -> Iterator[Trial]:
    plan = validator.study.plan
    if not plan.chooses:
        return validator.run(stage, rounds, plan.all_pipelines[:1])
    inner = [each for round in rounds for each in _inner_rounds(validator.study, round)]
    validator.scheduler.complete(stage, validator.tasks([*rounds, *inner], plan.candidates))
    return (_chosen(validator, round) for round in rounds)


def pipelines_of(headline: Trial) -> list[Pipeline]:
    """The one that scored each fold of a whole repeat."""
    is_choice = headline.pipeline == NESTED_CHOICE
    return [Pipeline.parse(fit["setting"] if is_choice else headline.pipeline) for fit in headline.fits]


def _inner_rounds(study: Study, round: Round) -> list[Round]:
    return [round._replace(within=fold) for fold in study.split(round).fold_numbers]


def _winner(validator: CrossValidator, inner: Round) -> str | None:
    """The pipeline that does best among an outer fold's training people; of equals, the plan's first."""
    pipelines = validator.study.plan.candidates
    scores = validator.scores(inner, pipelines)
    return max((each.name for each in pipelines if each.name in scores), key=scores.__getitem__, default=None)


def _chosen(validator: CrossValidator, round: Round) -> Trial:
    """Each fold's people, as predicted by the pipeline that was chosen without them."""
    study = validator.study
    winners = [_winner(validator, inner) for inner in _inner_rounds(study, round)]
    trials = validator.trials(round, study.plan.candidates)
    found = {trial.pipeline: trial.fits for trial in trials if trial.pipeline in winners}
    fits = [
        found[name][fold] | Fit(setting=name) if name else Fit(failure="every pipeline failed")
        for fold, name in enumerate(winners)
    ]
    return Trial.of_fits(NESTED_CHOICE, study, round, fits)
