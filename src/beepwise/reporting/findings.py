"""What a study found, in plain sentences."""

from typing import Any


def findings(summary: dict[str, Any]) -> list[str]:
    top = summary["headline"]
    sentences = ["These data are simulated: the results say nothing about real people."] * summary[
        "simulated"
    ]
    sentences.append(
        f"{summary['people']} people: {summary['cases']} cases and {summary['controls']} controls."
    )
    sentences += [
        f"{count} rows left out: {why}." for why, count in summary["reading"]["rows_left_out"].items()
    ]
    sentences += [
        f"{f['pipeline']}: {f['fits']} fits failed ({f['reason']})." for f in summary["failures"][:5]
    ]
    if top["auc"] is None:
        return sentences
    sentences.append(
        f"{top['pipeline']}: AUC {top['auc']:.3f} "
        f"(95% interval {top['auc_low']:.3f} to {top['auc_high']:.3f}), "
        f"sensitivity {top['sensitivity']:.0%}, specificity {top['specificity']:.0%}, "
        f"over {top['repeats']} repeats."
    )
    return sentences
