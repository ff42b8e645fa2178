"""summary.json: everything that the report shows, as plain data about groups."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from beepwise.diary.audit import audit
from beepwise.diary.diary import Diary
from beepwise.study.choice import headline_name
from beepwise.study.design_choices import by_design_choice
from beepwise.study.disclosure import shared_summary
from beepwise.study.folder import FORMAT
from beepwise.study.record import Record
from beepwise.study.study import Round, Study
from beepwise.study.task import FoldTask
from beepwise.study.versions import versions

MOST_NAMED = 10
TOP = 3


def summary_of_sample(kind: str, diary: Diary) -> dict[str, Any]:
    """How every kind of results folder starts its summary."""
    cases = int(diary.people["is_case"].sum())
    return {
        "format": FORMAT,
        "kind": kind,
        "simulated": diary.simulated,
        "people": len(diary),
        "cases": cases,
        "controls": len(diary) - cases,
        "labels": diary.labels,
        "items": diary.items,
        "covariates": list(diary.covariates),
        "by_family": "family" in diary.people,
        "versions": versions(),
        "audit": audit(diary),
    }


def summarise(
    study: Study, records: dict[str, Record], board: pd.DataFrame, found: dict[str, Any]
) -> dict[str, Any]:
    plan, diary, headline = study.plan, study.diary, headline_name(study.plan)
    compared = list(dict.fromkeys([headline, *(each.name for each in plan.named[:MOST_NAMED])]))
    featured = list(dict.fromkeys([*compared, *board["pipeline"].head(TOP)]))
    top = board[board["pipeline"] == headline].iloc[0].to_dict()
    top |= {key: value for key, value in found.get("sites", {}).items() if key.startswith("within_site")}
    site_failures = found.get("sites", {}).pop("failures", [])
    summary = summary_of_sample("study", diary) | {
        "headline": top,
        "featured": board[board["pipeline"].isin(featured)].to_dict("records"),
        "plan": plan.model_dump() | {"settings": plan.full_settings()},
        "pipelines": len(plan.all_pipelines),
        "candidates": len(plan.candidates),
        "recipes": {each.name: each.recipe for each in plan.all_pipelines if each.name in featured},
        "folds": _fold_sizes(study),
        "details": {name: records[name].details() for name in featured if records[name].tally.repeats},
        "failures": [
            {"pipeline": name, "reason": reason, "fits": count}
            for name, record in records.items()
            for reason, count in record.failures.items()
        ]
        + site_failures,
        "differences": [
            {"pipeline": first, "against": second}
            | records[first].tally.lead_over(records[second].tally).named("difference")
            for first, second in combinations(compared, 2)
        ],
        "design_choices": by_design_choice(board, "first_repeat_auc" if plan.screens else "auc"),
        **found,
    }
    return shared_summary(summary, diary)


def _fold_sizes(study: Study) -> dict[str, int]:
    """Where classes are small, there are fewer inner folds and the halves of a held-out fold are noisy."""
    splits = [FoldTask(Round(0), fold, ()).tree(study) for fold in range(study.plan.outer_folds)]
    return {
        "fewest_inner": min(int(tree.inner_folds.max()) + 1 for tree, _ in splits),
        "smallest_half": min(int(np.bincount(study.is_case[held_out]).min()) // 2 for _, held_out in splits),
    }
