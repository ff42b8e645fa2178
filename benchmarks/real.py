"""`default` beside means and SDs on real cohorts. It takes the data's folder from BEEPWISE_REAL_DATA.

Each row is the standard plan's 20 repeats, on every item and context column. Name parts to run only those:
real.py [scores] [follow-ups] [groups].
"""

import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from cohorts import results
from joblib import Parallel, delayed
from measuring import row

from beepwise.api.studies import study_of
from beepwise.events import Listener
from beepwise.plans.file import load_plan
from beepwise.results.summary import StudySummary

SCORES = {
    "openplay": ["promis_depression_pre", "wemwbs_pre", "promis_depression_post", "wemwbs_post"],
    "swinging_moods": ["cesd_pre", "cesd_post"],
    "stefan2025": ["bdi_pre", "lsas_pre", "bdi_post"],
    "fried2021": ["dass_total_pre", "dass_total_post"],
    "grommisch2020": ["dass_depression", "dass_anxiety", "life_satisfaction"],
    "wright_pd_daily": ["neuroticism", "extraversion"],
}
GROUPS = [
    ("kullar", {"outcome": "status", "case": "clinical"}),
    ("kullar", {"outcome": "group", "kind": "groups"}),
    ("openplay", {"outcome": "adhd", "case": 1}),
    ("openplay", {"outcome": "group", "kind": "groups"}),
]
SIMPLE = "baseline-mean-sd"


def summary_of(cohort, options, **plan):
    data = Path(os.environ["BEEPWISE_REAL_DATA"])
    if cohort == "kullar":
        folder, files = data / cohort, {"person": "moniker", "people_file": data / cohort / "groups.csv"}
    else:
        folder = data / "cohorts" / cohort
        files = {"people_file": folder / "people.csv"}
    items = pd.read_csv(folder / "diary.csv", nrows=0).columns[3:].drop("status", errors="ignore").tolist()
    plan = load_plan("standard", pipelines=[SIMPLE], rankings="none", **plan)
    study = study_of(folder / "diary.csv", plan, {"items": items} | files | options, Listener())
    return StudySummary.model_validate(results(study)[1])


def run_all(studies):
    summaries = Parallel(-1)(delayed(summary_of)(*study) for study in studies)
    for (cohort, options), summary in zip(studies, summaries, strict=True):
        yield [f"`{cohort}`", f"`{options['outcome']}`", summary.people], summary


def short(value, sign=""):
    return f"{value:{sign}z.3f}".replace("0.", ".")


def with_interval(estimate, sign=""):
    return f"{short(estimate.value, sign)} ({short(estimate.low, sign)} to {short(estimate.high, sign)})"


def yes(answer):
    return "Yes" if answer else "Not shown"


def heading(*names):
    print()
    row("Cohort", "Outcome", "People", *names)
    row(*["---"] * (3 + len(names)))


def against_simple(metric, studies):
    """Gives the values of `default`, and its leads."""
    heading(f"{metric} of `default`", "Means and SDs", "Lead", "Dynamics add")
    found = []
    for names, summary in run_all(studies):
        top, [lead] = summary.headline.main, (each.difference for each in summary.differences)
        found.append((top.value, lead.value))
        cells = with_interval(top), short(top.value - lead.value), with_interval(lead, "+")
        row(*names, *cells, yes(summary.answers.dynamics_add))
        for pair in summary.pairs or []:
            row("", f"{pair.first} and {pair.second}", "", with_interval(pair.auc), "", "", "")
    return np.transpose(found)


def scores():
    values, leads = against_simple(
        "R²", [(cohort, {"outcome": name}) for cohort in SCORES for name in SCORES[cohort]]
    )
    row("Mean", "", "", short(values.mean()), short((values - leads).mean()), short(leads.mean(), "+"), "")
    print(
        f"\nThe lead's target is a mean of +.01 and nowhere under -.03. Its lowest is {short(leads.min(), '+')}."
    )


def follow_ups():
    studies = [
        (cohort, {"outcome": name, "baseline_score": name.replace("_post", "_pre")})
        for cohort in SCORES
        for name in SCORES[cohort]
        if name.endswith("_post")
    ]
    heading("R² of the baseline alone", "With the diary", "Gain", "The diary adds")
    for names, summary in run_all(studies):
        values = short(summary.ladder[0].value), short(summary.headline.main.value)
        row(
            *names,
            *values,
            with_interval(summary.beyond_covariates.gain, "+"),
            yes(summary.answers.diaries_tell),
        )
    print("\nThe gain's target is nowhere under -.02.")


if __name__ == "__main__":
    parts = {"scores": scores, "follow-ups": follow_ups, "groups": lambda: against_simple("AUC", GROUPS)}
    for name in sys.argv[1:] or parts:
        parts[name]()
