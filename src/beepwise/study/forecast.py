"""How long a plan will take, from timing a sample of its steps on this machine."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import perf_counter

import numpy as np

from beepwise.study.pipeline import Pipeline
from beepwise.study.study import Round, Study
from beepwise.study.task import FoldTask
from beepwise.study.tree import Tree

# Pipelines x folds x people. Below this, a forecast would cost a fair part of the run.
LONG_PLAN = 500_000
WARM_UP_PEOPLE = 6


def is_long(study: Study) -> bool:
    plan = study.plan
    return sum(_passes(study)) * len(plan.all_pipelines) * plan.outer_folds * len(study.diary) > LONG_PLAN


def expected_seconds(study: Study, workers: int) -> float:
    """Each selector and model is timed once, on the table of middle width that it meets."""
    plan = study.plan
    tree, _ = FoldTask(Round(0), 0, ()).tree(study)
    few = [np.flatnonzero(members)[:WARM_UP_PEOPLE] for members in (study.is_case, ~study.is_case)]
    warm_up = Tree(study, np.sort(np.concatenate(few)), study.is_case, ("warm-up",))

    # Filters that leave the same columns share all that follows.
    kinds: dict[tuple[str | None, str], dict[tuple[str, tuple[str, ...]], Pipeline]] = {}
    for each in plan.all_pipelines:
        columns = tree.branch(each.table, *filter(None, [each.filter])).names
        kinds.setdefault((each.selector, each.model), {})[each.table, columns] = each
    selecting: dict[str | None, float] = {}
    selections: dict[str | None, set[object]] = {}
    compiled: set[str | None] = set()
    one_fold = 0.0
    for (selector, model), distinct in kinds.items():
        typical = sorted(distinct.items(), key=lambda item: len(item[0][1]))[len(distinct) // 2][1]
        fit = partial(Tree.fit, pipeline=typical, for_cutoff=plan.cutoff_rule == "training")
        if not {selector, model} <= compiled:
            _seconds(partial(fit, warm_up))
            compiled |= {selector, model}
        selecting.setdefault(selector, _seconds(partial(tree.branch, typical.table, *typical.steps)))
        selections.setdefault(selector, set()).update(distinct)
        one_fold += len(distinct) * _seconds(partial(fit, tree))
    one_fold += sum(selecting[selector] * len(sources) for selector, sources in selections.items())
    return one_fold * plan.outer_folds * sum(_passes(study)) / workers


def _passes(study: Study) -> tuple[float, float]:
    """How often all pipelines are cross-validated, and what the finalists' repeats add in the same unit."""
    plan = study.plan
    whole = plan.choice_repeats * (1 + plan.chooses * (plan.outer_folds - 1))
    # Finalists share less than the whole grid does, and are often its slower models.
    return whole, 2 * (plan.repeats - 1) * (plan.finalists or 0) / len(plan.all_pipelines) * plan.screens


def _seconds(action: Callable[[], object]) -> float:
    start = perf_counter()
    with suppress(Exception):  # The study itself will meet the failure and record it.
        action()
    return perf_counter() - start
