"""The tables of a study's report, as numbers."""

from typing import Any

import pandas as pd

from beepwise.reporting.words import Summary, feature_label

Row = dict[str, Any]


def study_tables(summary: Summary) -> dict[str, pd.DataFrame]:
    """By file name. A table with nothing to show is empty."""
    audit, useful = summary["audit"], summary.get("at_prevalence", {})
    rows: dict[str, list[Row]] = {
        "table1-performance": [
            _pick(row, "pipeline", "auc", "sensitivity", "specificity", "accuracy", "kappa", "repeats")
            for row in summary["featured"]
        ],
        "table2-feature-rankings": _rankings(summary),
        "differences": summary.get("differences", []),
        "dynamics": [summary["dynamics"]] if "dynamics" in summary else [],
        "participant-flow": _flow(summary),
        "sample": _sample(summary),
        "sample-differences": summary.get("sample_differences", []),
        "compliance": [
            {"group": row.get("group") or row["site"]} | _without(row, "site")
            for row in audit["by_group"] + audit["by_site"]
        ],
        "leading-features": _leading(summary),
        "selection-frequency": _selections(summary),
        "design-choices": summary.get("design_choices", []),
        "calibration": [_without(summary["calibration"], "curve")] if "calibration" in summary else [],
        "calibration-curve": summary.get("calibration", {}).get("curve", []),
        "predictive-values": [_without(useful, "net_benefit")] if useful else [],
        "decision-curve": useful.get("net_benefit", []),
        "sites": summary.get("sites", {}).get("by_site", []),
        "sites-left-out": _left_out(summary),
        "subgroups": summary.get("subgroups", []),
        "failures": summary.get("failures", []),
    }
    return {name: pd.DataFrame(found) for name, found in rows.items()}


def _pick(row: Row, *names: str) -> Row:
    return {
        name + end: row[name + end] for name in names for end in ("", "_low", "_high") if name + end in row
    }


def _without(row: Row, name: str) -> Row:
    return {key: value for key, value in row.items() if key != name}


def _left_out(summary: Summary) -> list[Row]:
    rows = [row for row in summary["featured"] if row.get("left_out_site_auc") is not None]
    return [_pick(row, "pipeline", "auc", "left_out_site_auc") for row in rows]


def _rankings(summary: Summary) -> list[Row]:
    lists = {
        method: each["features"] for method, each in summary.get("rankings", {}).get("methods", {}).items()
    }
    return [
        {"rank": place + 1} | {method: next(iter(names[place:]), "") for method, names in lists.items()}
        for place in range(max(map(len, lists.values()), default=0))
    ]


def _leading(summary: Summary) -> list[Row]:
    return [
        {
            "feature": row["feature"],
            "meaning": feature_label(row["feature"], summary["items"]),
            "auc_alone": row["auc"],
        }
        | {
            f"{group}_{name}": value
            for group in ("cases", "controls")
            for name, value in zip(("q1", "median", "q3"), row[group][1:4], strict=True)
        }
        for row in summary.get("rankings", {}).get("leading", [])
    ]


def _selections(summary: Summary) -> list[Row]:
    return [
        {"pipeline": name, "feature": feature, "folds": count, "share": count / details["fits"]}
        for name, details in summary["details"].items()
        for feature, count in details.get("selected", {}).items()
    ]


def _flow(summary: Summary) -> list[Row]:
    reading = summary["audit"]["reading"]
    counts = {"in the file": reading["people"]}
    counts |= {f"left out: {reason}": count for reason, count in reading["people_left_out"].items()}
    counts |= {"analysed": summary["people"], "cases": summary["cases"], "controls": summary["controls"]}
    return [{"stage": stage, "people": count} for stage, count in counts.items()]


def _sample(summary: Summary) -> list[Row]:
    audit, groups = summary["audit"], ("cases", "controls", "all")
    by_group = {row["group"]: row for row in audit["by_group"]}

    def shown(key: str, pattern: str) -> Row:
        return {
            group: pattern.format(by_group[group][key]) if key in by_group[group] else "" for group in groups
        }

    def moments(found: Row) -> Row:
        return {
            g: "" if found[g]["sd"] is None else "{mean:.2f} ({sd:.2f})".format(**found[g]) for g in groups
        }

    def shares(counts: Row) -> Row:
        return {g: f"{counts[g]:,} ({counts[g] / by_group[g]['people']:.0%})" for g in groups}

    rows = {"People": shown("people", "{:,}")}
    for row in audit["covariates"]:
        if "moments" in row:
            rows[f"{row['covariate']}, mean (SD)"] = moments(row["moments"])
        else:
            rows[f"{row['covariate']}: {row['level']}"] = shares(row["counts"])
    rows["Days, median"] = shown("median_days", "{:g}")
    rows["Answered beeps, median"] = shown("median_answers", "{:g}")
    rows["Beeps answered"] = shown("compliance", "{:.0%}")
    rows |= {
        f"{item['item']}, mean (SD)": moments(item["person_means"])
        for item in audit["items"]
        if item["answers"]
    }
    return [{"characteristic": name} | cells for name, cells in rows.items()]
