"""The cautions that apply to one set of results, and no others."""

from collections.abc import Iterator

from beepwise.reporting.findings import separates
from beepwise.reporting.words import Summary, interval, pipeline_label
from beepwise.words import counted, listed

WIDE_INTERVAL = 0.2
SMALL_CLASS = 50
STEADY_HALF = 10
LARGE_SHIFT = 0.5
WITHOUT_RATINGS = ("baseline-compliance", "baseline-covariates", "baseline-site")


def cautions(summary: Summary) -> list[str]:
    # The order of the ids reaches no model, so it is a remark on the data and no caution about the result.
    of_data = [concern["text"] for concern in summary["audit"]["concerns"] if concern["kind"] != "id order"]
    of_study = _of_study(summary) if summary["kind"] == "study" else _of_transfer(summary)
    return [*of_data, *_left_out(summary), *_of_result(summary), *of_study]


def _left_out(summary: Summary) -> Iterator[str]:
    reading = summary["audit"]["reading"]
    if people := reading["people_left_out"]:
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in people.items())
        yield f"Left out: {sum(people.values()):,} of {reading['people']:,} people ({reasons})."
    for reason, count in reading["rows_left_out"].items():
        if reason.startswith("after day"):
            yield f"{counted(count, 'answered beep')} {reason} went unused. --days all keeps them."
        elif reason in ("no day or beep", "a duplicate"):
            yield f"{counted(count, 'row')} with answers went unused: {reason}."


def _of_result(summary: Summary) -> Iterator[str]:
    top = summary["headline"]
    smaller, name = min((summary["cases"], "cases"), (summary["controls"], "controls"))
    if top["auc"] is not None and top["auc_high"] - top["auc_low"] > WIDE_INTERVAL and smaller < SMALL_CLASS:
        yield f"With only {smaller} {name}, the intervals are wide. Quote them with every figure."
    if not separates(summary):
        return
    if alone := [
        row
        for row in summary["featured"]
        if row["pipeline"] in WITHOUT_RATINGS and (row["auc_low"] or 0) > 0.5
    ]:
        scores = listed(
            [f"{pipeline_label(row['pipeline'])} gives an AUC of {row['auc']:.2f}" for row in alone]
        )
        yield f"The groups differ apart from their ratings: {scores}."
    calibration = summary["calibration"]
    if calibration["slope"] is not None and not calibration["slope_low"] <= 1 <= calibration["slope_high"]:
        fault = "too extreme" if calibration["slope"] < 1 else "too timid"
        yield f"The probabilities are {fault}: the calibration slope is {interval(calibration, 'slope')}, not 1."


def _of_transfer(summary: Summary) -> Iterator[str]:
    for note, count in summary["notes"].items():
        yield f"{counted(count, 'person', 'people')}: {note}."
    shifted = [row["measure"] for row in summary["sample_differences"] if _is_shifted(row, summary)]
    if shifted := list(dict.fromkeys(shifted)):
        yield f"This sample differs from the training sample by over half an SD in {listed(shifted)}."
    calibration = summary["calibration"]
    if not calibration["intercept_low"] <= 0 <= calibration["intercept_high"]:
        yield (
            f"The probabilities are too {'low' if calibration['intercept'] > 0 else 'high'} here: the calibration "
            f"intercept is {interval(calibration, 'intercept')}, not 0. That moves sensitivity and specificity too."
        )


def _is_shifted(row: Summary, summary: Summary) -> bool:
    """By a large amount, and by more than so few people would show by chance."""
    error = (1 / summary[row["group"]] + 1 / summary["development"][row["group"]]) ** 0.5
    return bool(abs(row["standardised_difference"] or 0) > max(LARGE_SHIFT, 3 * error))


def _of_study(summary: Summary) -> Iterator[str]:
    plan, folds, top = summary["plan"], summary["folds"], summary["headline"]
    if failures := summary["failures"]:
        yield (
            f"{counted(sum(each['fits'] for each in failures), 'fit')} failed, the first in {failures[0]['pipeline']} "
            f"({failures[0]['reason']}). All are listed in tables/failures.csv."
        )
    if plan["cutoff_rule"] == "holdout" and folds["smallest_half"] < STEADY_HALF:
        yield (
            f"Cut-offs rest on as few as {counted(folds['smallest_half'], 'person', 'people')} of a class, so "
            "sensitivity, specificity, accuracy and kappa are noisy. The AUC is not affected."
        )
    if folds["fewest_inner"] < plan["inner_folds"]:
        yield f"The smaller class allowed only {folds['fewest_inner']} inner folds, not {plan['inner_folds']}."
    best = summary["featured"][0]
    if plan["grid"] and best["pipeline"] != top["pipeline"] and best["auc"] is not None:
        yield (
            f"The top of the leaderboard (AUC {best['auc']:.2f}) is optimistic, being the best of "
            f"{summary['pipelines']:,}. Quote the headline instead."
        )
