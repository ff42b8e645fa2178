"""One row for each pipeline of a study."""

import pandas as pd

from beepwise.plans.pipeline import Pipeline
from beepwise.records import UNKNOWN, flattened
from beepwise.results.parts import SiteChecks
from beepwise.study.choice import headline_name
from beepwise.study.history import PipelineHistory
from beepwise.study.study import Study


def leaderboard(
    study: Study, histories: dict[str, PipelineHistory], sites: SiteChecks | None
) -> pd.DataFrame:
    """Best first, with the pipelines that only ran in the screen below all others."""
    plan, headline = study.plan, headline_name(study.plan)
    metric, *other_metrics = (each.name for each in study.outcome.metrics)
    designs = {each.name: _design(each) for grid in plan.grid for each in grid.pipelines()}
    cutoff = {"cutoff_rule": plan.cutoff_rule} if study.outcome.has_cutoff else {}
    rows = []
    for name, history in histories.items():
        lead = UNKNOWN if name == headline else history.metrics.lead_over(histories[headline].metrics)
        comparisons = {f"{metric}_minus_headline": lead}
        if sites and name in sites.left_out:
            comparisons[f"left_out_site_{metric}"] = sites.left_out[name].main
        rows.append(
            {
                "pipeline": name,
                "repeats": len(history.metrics.repeats),
                "days": plan.days,
                **cutoff,
                **history.cells(),
                **flattened(comparisons),
                **designs.get(name, {}),
                "screened_out": name != headline and history.rounds < plan.repeats,
                "note": "headline" if name == headline else "",
            }
        )
    board = pd.DataFrame(rows).sort_values(
        ["screened_out", metric, "pipeline"], ascending=[True, False, True]
    )
    first = ["pipeline", "repeats", "days", *cutoff, *UNKNOWN.named(metric), *other_metrics]
    board = board[[*first, *board.columns.drop([*first, "note"]), "note"]].reset_index(drop=True)
    if len(board) > 1 and board["repeats"].iloc[0]:
        if board["pipeline"].iloc[0] == headline:
            board.loc[0, "note"] = "headline: fixed in advance, so not optimistic"
        else:
            board.loc[0, "note"] = f"optimistic: the best of {len(plan.all_pipelines)}"
    return board


def _design(pipeline: Pipeline) -> dict[str, str]:
    series, _, rule = pipeline.table.partition("-")
    steps = {"filter": pipeline.filter or "none", "selector": pipeline.selector or "none"}
    return {"series": series, "rule": rule or "none", **steps, "model": pipeline.model}
