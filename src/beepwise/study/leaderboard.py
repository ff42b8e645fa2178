"""One row for each pipeline of a study."""

from typing import Any

import pandas as pd

from beepwise.study.choice import NESTED_CHOICE
from beepwise.study.pipeline import Pipeline
from beepwise.study.plan import Plan
from beepwise.study.record import Record
from beepwise.validation.metrics import METRICS

FIRST_COLUMNS = ["pipeline", "repeats", "days", "cutoff_rule", "auc", "auc_low", "auc_high", *METRICS[1:]]


def headline_name(plan: Plan) -> str:
    """The headline is never a winner's own score: it is fixed in advance, or it is the nested choice."""
    return NESTED_CHOICE if plan.chooses else plan.all_pipelines[0].name


def leaderboard(plan: Plan, records: dict[str, Record]) -> pd.DataFrame:
    """Best first, with the pipelines that only ran in the screen below all others."""
    designs = {pipeline.name: _design(pipeline) for pipeline in plan.all_pipelines}
    headline = headline_name(plan)
    rows = [
        {
            "pipeline": name,
            "repeats": record.tally.repeats,
            "days": plan.days,
            "cutoff_rule": plan.cutoff_rule,
        }
        | record.scores()
        | designs.get(name, {})
        | {"screened_out": name != headline and record.rounds < plan.repeats}
        for name, record in records.items()
    ]
    board = pd.DataFrame(rows).sort_values(["screened_out", "auc", "pipeline"], ascending=[True, False, True])
    board = board[[*FIRST_COLUMNS, *board.columns.drop(FIRST_COLUMNS)]].reset_index(drop=True)
    board["note"] = ""
    if len(board) > 1 and board["repeats"].iloc[0]:
        board.loc[0, "note"] = f"optimistic: the best of {len(plan.all_pipelines)}"
    board.loc[board["pipeline"] == headline, "note"] = "headline"
    return board


def _design(pipeline: Pipeline) -> dict[str, Any]:
    series, rule = pipeline.table.split("-")
    steps = {"filter": pipeline.filter or "none", "selector": pipeline.selector or "none"}
    return {"series": series, "rule": rule, **steps, "model": pipeline.model}
