"""One row for each pipeline of a study."""

from typing import Any

import pandas as pd

from beepwise.study.choice import headline_name
from beepwise.study.pipeline import Pipeline
from beepwise.study.plan import Plan
from beepwise.study.record import Record
from beepwise.validation.intervals import UNKNOWN
from beepwise.validation.metrics import METRICS

FIRST_COLUMNS = ["pipeline", "repeats", "days", "cutoff_rule", "auc", "auc_low", "auc_high", *METRICS[1:]]


def leaderboard(plan: Plan, records: dict[str, Record], sites: dict[str, Any] | None) -> pd.DataFrame:
    """Best first, with the pipelines that only ran in the screen below all others."""
    designs = {each.name: _design(each) for grid in plan.grid for each in grid.pipelines()}
    headline = headline_name(plan)
    left_out = sites["left_out"] if sites else {}
    rows = [
        {
            "pipeline": name,
            "repeats": record.tally.repeats,
            "days": plan.days,
            "cutoff_rule": plan.cutoff_rule,
        }
        | record.scores()
        | (UNKNOWN if name == headline else record.tally.lead_over(records[headline].tally)).named(
            "auc_minus_headline"
        )
        | {f"left_out_site_{key}": value for key, value in left_out.get(name, {}).items()}
        | designs.get(name, {})
        | {"screened_out": name != headline and record.rounds < plan.repeats}
        for name, record in records.items()
    ]
    board = pd.DataFrame(rows).sort_values(["screened_out", "auc", "pipeline"], ascending=[True, False, True])
    board = board[[*FIRST_COLUMNS, *board.columns.drop(FIRST_COLUMNS)]].reset_index(drop=True)
    board["note"] = ""
    board.loc[board["pipeline"] == headline, "note"] = "headline"
    if len(board) > 1 and board["repeats"].iloc[0]:
        if board["pipeline"].iloc[0] == headline:
            board.loc[0, "note"] = "headline: fixed in advance, so not optimistic"
        else:
            board.loc[0, "note"] = f"optimistic: the best of {len(plan.all_pipelines)}"
    return board


def _design(pipeline: Pipeline) -> dict[str, Any]:
    series, _, rule = pipeline.table.partition("-")
    steps = {"filter": pipeline.filter or "none", "selector": pipeline.selector or "none"}
    return {"series": series, "rule": rule or "none", **steps, "model": pipeline.model}
