"""Testing a frozen model on another labelled study."""

from typing import Any

import numpy as np
import pandas as pd

from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.diary.trimming import leave_out
from beepwise.errors import DiaryError
from beepwise.model.model import Model
from beepwise.model.roster import digest_of, overlaps
from beepwise.model.scoring import score
from beepwise.study.assessment import assess
from beepwise.study.disclosure import shared_summary, without_rare_names
from beepwise.study.subgroups import group_scores
from beepwise.study.summary import summary_of_sample
from beepwise.validation.intervals import Estimate, Sample
from beepwise.validation.metrics import roc_curve
from beepwise.validation.pairs import Predicted, auc_within
from beepwise.validation.prevalence import at_prevalence
from beepwise.validation.tally import Tally


def validate_model(
    model: Model, diary: Diary, prevalence: float | None
) -> tuple[dict[str, Any], pd.DataFrame]:
    """The summary, and each scored person's prediction."""
    about = model.description
    if digest_of(diary) == about.digest or overlaps(model.arrays["roster"], diary):
        raise DiaryError(
            "Some or all of these people are in the model's training data. A model flatters the people that it "
            "was fitted on, so give a study without them."
        )
    scores, everyone = score(model, diary), diary.people["person"]
    for whom, reason in scores.reasons:
        diary = leave_out(diary, diary.people["person"].isin(everyone[whom]).to_numpy()[diary.person], reason)
    diary = without_rare_names(diary)
    is_scored = ~np.isnan(scores.probability)
    probability, is_case = scores.probability[is_scored], np.array(diary.people["is_case"])
    if (smaller := min(is_case.sum(), (~is_case).sum())) < SMALLEST_GROUP:
        raise DiaryError(
            f"Too few people: one class has {smaller} who can be scored, and {SMALLEST_GROUP} are needed."
        )

    sample, one_fold = (
        Sample(is_case, diary.group_numbers("family"), inflation=1),
        np.zeros(len(diary), dtype=int),
    )
    called, share = probability >= about.cutoff, float(is_case.mean())
    tally = Tally(sample)
    tally.add(probability, called, one_fold, repeat=0)
    # Recruitment sets each study's share of cases, so that difference is not held against the calibration.
    predicted = Predicted(
        at_prevalence(probability, model.case_share, share)[None], called[None], one_fold[None]
    )
    top = {"pipeline": about.pipeline, "repeats": 1, "days": about.schedule.days, "cutoff_rule": "training"}
    top |= tally.named_estimates()
    found = assess(diary, sample, predicted, share, prevalence)
    if (site := diary.group_numbers("site")) is not None:
        top |= sample.share(auc_within(sample, predicted, site)).named("within_site_auc")
        found["subgroups"] += [
            {"by": "site", "group": name} | group_scores(sample, predicted, among)
            for name, among in diary.sites_to_show().items()
        ]
    summary = summary_of_sample("validation", diary) | found
    summary |= {
        "simulated": diary.simulated or about.simulated,
        "headline": top,
        "featured": [top],
        "details": {
            about.pipeline: {"by_repeat": tally.by_repeat, "roc": roc_curve(probability, is_case, one_fold)}
        },
        "development": about.performance
        | {"cases": about.cases, "controls": about.controls, "cutoff": about.cutoff},
        "change": _change(top, about.performance),
        "sample_differences": _sample_differences(about.training, summary["audit"]),
        "notes": {note: int(count) for whom, note in scores.notes if (count := (whom & is_scored).sum())},
    }
    predictions = pd.DataFrame(
        {
            "pipeline": about.pipeline,
            "repeat": 1,
            "fold": 1,
            "person": diary.people["person"],
            "is_case": is_case,
            "probability": probability,
            "predicted_case": called,
        }
    )
    return shared_summary(summary, diary), predictions


def _change(here: dict[str, Any], there: dict[str, Any]) -> dict[str, float]:
    """The difference of two independent AUCs, from the margins of their intervals."""
    value = here["auc"] - there["auc"]
    down = np.hypot(here["auc"] - here["auc_low"], there["auc_high"] - there["auc"])
    up = np.hypot(here["auc_high"] - here["auc"], there["auc"] - there["auc_low"])
    return Estimate(value, value - down, value + up).named("difference")


def _sample_differences(training: dict[str, Any], new: dict[str, Any]) -> list[dict[str, Any]]:
    """Class by class, since the mix of classes is a matter of recruitment."""
    before, now = _moments(training), _moments(new)
    rows = []
    for (what, group), (mean, sd) in before.items():
        if (what, group) in now:
            new_mean, new_sd = now[what, group]
            spread = ((sd**2 + new_sd**2) / 2) ** 0.5
            row = {"measure": what, "group": group, "in_training": mean, "here": new_mean}
            rows.append(row | {"standardised_difference": (new_mean - mean) / spread if spread > 0 else None})
    return rows


def _moments(checked: dict[str, Any]) -> dict[tuple[str, str], tuple[float, float]]:
    found: dict[tuple[str, str], tuple[float, float]] = {}
    for described in checked["by_group"][1:]:
        group = described["group"]
        entries = {item["item"]: item["person_means"][group] for item in checked["items"] if item["answers"]}
        for row in checked["covariates"]:
            if "moments" in row:
                entries[row["covariate"]] = row["moments"][group]
            else:
                share = row["counts"][group] / described["people"]
                entries[f"{row['covariate']}: {row['level'].lower()}"] = {
                    "mean": share,
                    "sd": (share * (1 - share)) ** 0.5,
                }
        entries |= {
            key.replace("_", " "): {"mean": described.get(key), "sd": 0.0}
            for key in ("compliance", "median_days")
        }
        found |= {
            (what, group): (each["mean"], each["sd"])
            for what, each in entries.items()
            if None not in each.values()
        }
    return found
