"""Reading plans, and refusing a wrong key or value before any work starts."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w
from pydantic import ValidationError
from sklearn.base import is_classifier, is_regressor

from beepwise.learners import catalogue
from beepwise.learners.tuning.classifier import TunedClassifier
from beepwise.measures.feature_sets import table_named
from beepwise.output.files import user_path
from beepwise.plans import sizes
from beepwise.plans.pipeline import unknown
from beepwise.plans.plan import PipelineGrid, Plan
from beepwise.problems import Place, PlanError, unknown_name

PlanSource = str | Path | Mapping[str, Any]
BUILT_IN = {path.stem: path for path in sorted((Path(__file__).parent / "built_in").glob("*.toml"))}


def plan_text(name: str) -> str:
    """A built-in plan as a file to start from, with its grids written out."""
    if name not in BUILT_IN:
        raise unknown("built-in plan", name, BUILT_IN)
    settings = tomli_w.dumps({"settings": load_plan(name).full_settings()})
    # tomli_w gives each value of a list a line of its own.
    one_line_lists = re.sub(r",?\s+\]", "]", re.sub(r"\n {4}", " ", settings)).replace("[ ", "[")
    preface = "# The grids. A list is tuned in the inner folds. Leave out whatever you do not change."
    return f"{BUILT_IN[name].read_text(encoding='utf-8')}\n{preface}\n{one_line_lists}"


def is_toml(source: Any) -> bool:
    return isinstance(source, str | Path) and Path(source).suffix.lower() == ".toml"


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise PlanError("cannot-open", f"Cannot open {path}: {error.strerror}.", value=str(path)) from None
    except ValueError as error:
        raise PlanError(
            "unknown-format", f"it is not valid TOML in UTF-8: {error}.", place=Place(str(path))
        ) from None


def load_plan(source: PlanSource, **changes: Any) -> Plan:
    """A built-in plan, a TOML file or the same keys in a dict. Changes that are not None override it."""
    if isinstance(source, Mapping):
        file, keys = None, dict(source)
    else:
        path = BUILT_IN.get(str(source), user_path(source))
        if path.suffix.lower() != ".toml" and not path.is_file():
            raise unknown("plan", source, [*BUILT_IN, "or a .toml file"])
        file, keys = path.name, read_toml(path)
        # A results folder's study.toml holds a plan as one of its sections.
        keys = keys["plan"] if isinstance(keys.get("plan"), dict) else {"name": path.stem} | keys
    changes = {
        key: value.item() if isinstance(value, np.generic) else value
        for key, value in changes.items()
        if value is not None
    }
    try:
        if "kind" in keys:
            raise PlanError(
                "unknown-name", "the kind of outcome is an option of the diary, `kind`, and no key."
            )
        plan = Plan(**keys | changes)
        _check_grids(plan)
        plan = _with_own_classifiers(plan)
        _check(plan)
    except ValidationError as error:
        raise _explain(error, file, changes) from None
    except PlanError as error:
        raise _in_plan(file, error.problem.code, error.problem.text, error.problem.value) from None
    return plan


def _in_plan(file: str | None, code: str, text: str, value: Any) -> PlanError:
    return PlanError(
        code, text if file else f"The plan: {text}", place=Place(file, option="plan"), value=value
    )


def _explain(error: ValidationError, file: str | None, options: Mapping[str, Any]) -> PlanError:
    # A misspelt key also counts as a missing one, and the misspelling is the news.
    problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    path, value = problem["loc"], problem["input"]
    # After "days" comes the member of its union that pydantic tried, which is no key.
    key = "days" if path[0] == "days" else ".".join(part for part in path if isinstance(part, str))
    if problem["type"] == "extra_forbidden":
        fields = (PipelineGrid if len(path) > 1 else Plan).model_fields
        known = [name for name, field in fields.items() if not field.exclude]
        hint = " The plan's own keys go above the first [section]." if path[-1] in Plan.model_fields else ""
        return _in_plan(file, "unknown-name", unknown_name("key", key, known) + hint, key)
    if problem["type"] == "missing":
        return _in_plan(file, "missing-key", f'the key "{key}" is missing.', key)
    wanted = 'Give a whole number from 1, or "all"' if key == "days" else problem["msg"]
    if key in options:
        return PlanError(
            "bad-value", f"`{key}` is {value!r}. {wanted}.", place=Place(option=key), value=value
        )
    return _in_plan(file, "bad-value", f'"{key}" is {value!r}. {wanted}.', value)


def _check_grids(plan: Plan) -> None:
    """Counted before the pipelines are listed."""
    count = sum(prod(map(len, grid.model_dump().values())) for grid in plan.grid)
    if count > sizes.MOST_PIPELINES:
        raise PlanError(
            "too-large",
            f"Its grids hold {count:,} pipelines, and the limit is {sizes.MOST_PIPELINES:,}. Shorten their lists.",
            value=count,
        )


def _with_own_classifiers(plan: Plan) -> Plan:
    """A classifier that no pipeline names takes the model's place in the plan's first pipeline."""
    for name, classifier in plan.classifiers.items():
        if name in catalogue.LEARNERS or not re.fullmatch(r"(?!corr)\w[\w.-]*", name):
            raise PlanError(
                "bad-value",
                f'"{name}" cannot name a classifier. Use letters and digits, and no built-in name.',
                value=name,
            )
        if (
            not hasattr(classifier, "get_params")
            or isinstance(classifier, type)
            or not (is_classifier(classifier) or is_regressor(classifier))
        ):
            raise PlanError(
                "bad-value",
                f'"{name}" is {classifier!r}, which is no scikit-learn classifier or regressor.',
                value=name,
            )
    if not plan.all_pipelines:
        raise PlanError(
            "missing-key", 'It names no pipeline. Give "pipelines" or a [[grid]]; `plan()` prints an example.'
        )
    used = {pipeline.model for pipeline in plan.all_pipelines}
    added = [replace(plan.all_pipelines[0], model=name).name for name in plan.classifiers if name not in used]
    return plan.changed(pipelines=plan.pipelines + added)


def _check(plan: Plan) -> None:
    for pipeline in plan.all_pipelines:
        pipeline.check(plan.classifiers)
    if plan.rankings != "none" and not table_named(plan.rankings).uses_ratings:
        raise PlanError(
            "bad-value",
            f'"rankings" is "{plan.rankings}". Give a table of ratings, such as acc-v2, or none.',
            value=plan.rankings,
        )
    for name, settings in plan.settings.items():
        if name in plan.classifiers:
            defaults, known = {}, plan.classifiers[name].get_params()
        elif name in catalogue.LEARNERS:
            defaults = known = catalogue.LEARNERS[name].default_settings()
        else:
            raise unknown("selector or model", name, [*catalogue.LEARNERS, *plan.classifiers])
        for key in settings:
            if key not in known:
                raise unknown(f"{name} setting", key, known)
        sizes.check_size(name, settings)
        if defaults and defaults | settings != defaults:
            _try_settings(plan, name)


def _try_settings(plan: Plan, name: str) -> None:
    """Each learner knows its own rules, so a tiny fit is the check. Heavy settings are not tuned for it."""
    learner = plan.build(name, seed=0)
    is_heavy = isinstance(learner, TunedClassifier) and sizes.effort(name, plan.settings[name]) >= sizes.HEAVY
    one_fold = {"folds": np.zeros(12)} if is_heavy else {}
    try:
        learner.fit(np.random.default_rng(0).random((12, 3)), np.arange(12) % 2, **one_fold)
    except (ValueError, TypeError) as error:
        raise PlanError("bad-value", f"[settings.{name}] {error}") from None
