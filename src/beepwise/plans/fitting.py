"""Fitting a plan to a diary: to its days, its covariates and sites, and its kind of outcome."""

from typing import Any

from sklearn.base import is_regressor

from beepwise.diary.diary import Diary
from beepwise.diary.kinds import OutcomeKind
from beepwise.learners.catalogue import LEARNERS, REGRESSORS
from beepwise.plans.pipeline import Pipeline, unknown
from beepwise.plans.plan import Plan
from beepwise.problems import Fix, Place, PlanError
from beepwise.words import listed

IN_WORDS: dict[OutcomeKind, str] = {
    "two-groups": "two groups",
    "score": "a score",
    "groups": "several groups",
}


def plan_for(diary: Diary, plan: Plan) -> Plan:
    """The plan with the diary's day limit and kind, and without the baselines that have nothing to work on."""
    sites = diary.people["site"].nunique() if "site" in diary.people else 0
    lacking = {"covariates": diary.covariates.shape[1] == 0, "site": sites < 2}
    pipelines = [name for name in plan.pipelines if not lacking.get(Pipeline.parse(name).table)]
    fitted = plan.changed(days=diary.days, pipelines=pipelines, kind=diary.kind)
    for pipeline in fitted.all_pipelines or plan.all_pipelines:
        if lacking.get(pipeline.table):
            text = f'"{pipeline.name}" has nothing to work on.'
            raise PlanError("missing-option", text, Fix(pipeline.table), value=pipeline.name)
    _check_own_estimators(fitted)
    return fitted if fitted.kind == "two-groups" else _beyond_two_groups(fitted)


def _check_own_estimators(plan: Plan) -> None:
    needed = "regressor" if plan.kind == "score" else "classifier"
    for name, estimator in plan.classifiers.items():
        if is_regressor(estimator) != (needed == "regressor"):
            text = f'The outcome is {IN_WORDS[plan.kind]}, and "{name}" is no {needed}.'
            raise PlanError("wrong-kind", text, value=name)


def _beyond_two_groups(plan: Plan) -> Plan:
    """Without what only two groups have: the standard plan's comparison with the paper, Table 2 and cut-offs."""
    if plan.prevalence is not None:
        text = f"`prevalence` is a share of cases, and the outcome is {IN_WORDS[plan.kind]}."
        raise PlanError("wrong-kind", text, Fix("prevalence", remove=True), place=Place(option="prevalence"))
    pipelines = [name for name in plan.pipelines if (plan.name, name) != ("standard", "paper-best")]
    plan = plan.changed(pipelines=pipelines, rankings="none", cutoff_rule="training")
    for pipeline in plan.all_pipelines:
        if pipeline.selector or pipeline.model not in {*REGRESSORS, *plan.classifiers}:
            raise PlanError(
                "wrong-kind",
                f"The paper's plans, selectors and models are for two groups only, and the outcome is "
                f'{IN_WORDS[plan.kind]}, so "{pipeline.name}" cannot run. A plan of your own can use '
                f"{listed(list(REGRESSORS))}, without a selector.",
                Fix("plan", "standard"),
                place=Place(option="plan"),
                value=pipeline.name,
            )
    used = {name: settings for name, settings in plan.settings.items() if name in plan.learners}
    return plan.changed(
        settings={
            name: _for_regressor(name, each) if name in REGRESSORS else each for name, each in used.items()
        }
    )


def _for_regressor(name: str, settings: dict[str, Any]) -> dict[str, Any]:
    """A printed plan writes out the two-class defaults, which nobody chose."""
    two_class, known = LEARNERS[name].default_settings(), REGRESSORS[name].default_settings()
    if settings == two_class:
        return {}
    chosen = {key: value for key, value in settings.items() if key in known or value != two_class[key]}
    for key in chosen.keys() - known.keys():
        raise unknown(f"setting of the regression {name}", key, known)
    return chosen
