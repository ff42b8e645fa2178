"""The tables of a report, from the summary."""

from typing import Any

import pandas as pd


def tables(summary: dict[str, Any]) -> dict[str, pd.DataFrame]:
    """By file name. A table with nothing to show is left out."""
    found = {
        "design-choices": pd.DataFrame(summary["design_choices"]),
        "differences": pd.DataFrame(summary["differences"]),
        "subgroups": pd.DataFrame(summary.get("subgroups", [])),
        "sites": pd.DataFrame(summary.get("sites", {}).get("by_site", [])),
        "failures": pd.DataFrame(summary["failures"]),
        "selection-frequency": pd.DataFrame(
            {"pipeline": name, "feature": feature, "folds": count, "share": count / details["fits"]}
            for name, details in summary["details"].items()
            for feature, count in details["selected"].items()
        ),
    }
    if rankings := summary.get("rankings"):
        ranks = pd.DataFrame(
            {name: pd.Series(each["features"]) for name, each in rankings["methods"].items()}
        )
        found["table2-feature-rankings"] = ranks.set_axis(ranks.index + 1).reset_index(names="rank")
    return {name: table for name, table in found.items() if len(table)}
