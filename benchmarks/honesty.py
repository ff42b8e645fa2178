"""Whether the answers can be trusted: a seeded study of simulated cohorts.

Usage: honesty.py [coverage] [default] [cutoff] [choice] [sites] [named].
"""

import sys
from itertools import product

import numpy as np
import pandas as pd
from cohorts import cohort_study, fresh_cohort, results, truth
from joblib import Parallel, delayed
from measuring import row

import beepwise as bw
from beepwise.plans.file import load_plan
from beepwise.plans.fitting import plan_for
from beepwise.results.answers import sites_at_chance
from beepwise.results.summary import StudySummary
from beepwise.simulation.diaries import Scenario, simulate_diary
from beepwise.study.study import Study

EFFECTS = {"none": 0.0, "weak": 0.6, "strong": 2.5}
# Two ridges, the second with the first's columns and more: alike pipelines are the hard case for a difference.
CHEAP = {
    "headline": "baseline-mean-sd",
    "pipelines": ["base-mean+sd+mssd+inertia/ridge"],
    "inner_folds": 5,
    "repeats": 10,
    "ladder": False,
    "settings": {"ridge": {"penalty": [10, 100, 1000]}},
}
DEFAULT = {
    "headline": "default",
    "pipelines": ["baseline-mean-sd"],
    "dynamics": True,
    "ladder": False,
    "repeats": 5,
}
FIFTY_FOUR = {
    "repeats": 1,
    "ladder": False,
    "inner_folds": 3,
    "settings": {"ridge": {"penalty": [100]}, "svm-linear": {"C": [0.01]}},
    "grid": [
        {
            "tables": ["base-v1", "base-v2", "velo-v2", "acc-v2", "accabs-v2", "base-mean+sd"],
            "filters": ["none", "corr0.8", "corr0.6"],
            "models": ["logistic", "ridge", "svm-linear"],
        }
    ],
}


def one_cohort(plan, people, effect, signal, seed):
    """The headline's results, and whether each interval holds the truth."""
    study = cohort_study(plan, seed, people=people, effect=effect, signal=signal)
    board, summary = results(study)
    found = {"auc": summary["headline"]["auc"], "slope": summary["calibration"]["slope"]}
    if "dynamics" in summary:
        found["dynamics add"] = summary["answers"]["dynamics_add"]
    if len(study.plan.named) == 2:
        true, other = (truth(study, pipeline, fresh_cohort(effect, signal)) for pipeline in study.plan.named)
        top, lead = summary["headline"], summary["differences"][0]
        found |= {f"holds {name}": top[f"{name}_low"] <= true[name] <= top[f"{name}_high"] for name in true}
        found["holds difference"] = (
            lead["difference_low"] <= true["auc"] - other["auc"] <= lead["difference_high"]
        )
    elif study.plan.chooses:
        found["winner's own"] = board["auc"].max()
    return found


def one_cutoff(plan, people, effect, signal, seed):
    """Whether the intervals of sensitivity and specificity hold the truth, and their widths."""
    study = cohort_study(plan, seed, people=people, effect=effect, signal=signal)
    top, true = results(study)[1]["headline"], truth(study, study.plan.named[0], fresh_cohort(effect, signal))
    found = {}
    for name in ("sensitivity", "specificity"):
        low, high = top[f"{name}_low"], top[f"{name}_high"]
        found |= {f"holds {name}": low <= true[name] <= high, f"width of {name}": high - low}
    return found


def cell(plan, people, effect, signal="both", cohorts=200, jobs=-1, measure=one_cohort):
    seeds = [2_000_000 + 1000 * people + round(100_000_000 * effect) + number for number in range(cohorts)]
    return pd.DataFrame(
        Parallel(jobs)(delayed(measure)(plan, people, effect, signal, seed) for seed in seeds)
    )


def site_verdict(seed, plan=None):
    """Site shifts both the ratings and the case mix, and nothing else differs."""
    table = simulate_diary(sites=4, effect=0, seed=seed, scenario=Scenario(site_shift=0.8, site_case_mix=1.5))
    diary = bw.read(table, site="site", days="all")
    plan = load_plan(plan or {"headline": "default", "repeats": 2}, rankings="none")
    return results(Study(diary, plan_for(diary, plan)))[1]


def sites_diary(seed, people, sites, effect, *, first_is_noise):
    """With `first_is_noise`, the labels of one site are shuffled. Also gives that site's name."""
    table = simulate_diary(people, sites=sites, effect=effect, seed=seed)
    first = table["site"].min()
    if first_is_noise:
        status = table[table["site"] == first].groupby("person")["status"].first()
        shuffled = dict(zip(status.index, np.random.default_rng(seed).permutation(status), strict=True))
        table["status"] = table["person"].map(shuffled).fillna(table["status"])
    return table, str(first)


def named_sites(seed, people, sites, effect, first_is_noise):
    table, first = sites_diary(seed, people, sites, effect, first_is_noise=first_is_noise)
    diary = bw.read(table, site="site", days="all")
    plan = load_plan(CHEAP | {"pipelines": [], "repeats": 1}, rankings="none")
    summary = StudySummary.model_validate(results(Study(diary, plan_for(diary, plan)))[1])
    named = {row.site for row in sites_at_chance(summary)}
    return {
        "within sites": summary.sites.main.value,
        "first named": first in named,
        "any named": bool(named),
        "holds": summary.answers.holds_within_sites,
    }


def show(cells):
    means = pd.DataFrame({name: found.mean() for name, found in cells.items()}).T
    row("cell", "cohorts", *means.columns)
    for name, values in means.iterrows():
        row(name, len(cells[name]), *map(float, values))
    row("mean", "", *map(float, means.mean()))


if __name__ == "__main__":
    parts = sys.argv[1:] or ["coverage", "default", "cutoff", "choice", "sites", "named"]
    if "coverage" in parts:
        show({f"{n}, {name}": cell(CHEAP, n, EFFECTS[name]) for n, name in product([60, 150, 472], EFFECTS)})
    if "default" in parts:
        cells = {
            "105, none": (105, 0.0, "both", 200),
            "60, level": (60, 1.5, "level", 200),
            "472, none": (472, 0.0, "both", 30),
            "472, level": (472, 1.0, "level", 60),
            "472, dynamics": (472, 1.0, "dynamics", 30),
            "472, both": (472, 1.0, "both", 30),
        }
        show({name: cell(DEFAULT, *arguments) for name, arguments in cells.items()})
    if "cutoff" in parts:
        alone = {"headline": "default", "ladder": False}
        show(
            {
                f"{n}, {name}, {repeats} repeats": cell(
                    alone | {"repeats": repeats}, n, EFFECTS[name], cohorts=60, measure=one_cutoff
                )
                for n, name, repeats in product([60, 472], ["none", "strong"], [1, 5])
            }
        )
    if "choice" in parts:
        show({f"{n}, none": cell(FIFTY_FOUR, n, 0.0, cohorts=count) for n, count in [(105, 80), (472, 25)]})
    if "sites" in parts:
        found = Parallel(-1)(delayed(site_verdict)(seed) for seed in range(20))
        print(pd.Series([summary["sites"]["verdict"] for summary in found]).value_counts())
        print(pd.DataFrame([summary["headline"] for summary in found])[["auc", "within_site_auc"]].mean())
    if "named" in parts:
        for people, sites, effect in [
            (150, 3, 1.5),
            (472, 3, 1.5),
            (472, 4, 1.5),
            (472, 4, 0.8),
            (472, 8, 1.0),
        ]:
            show(
                {
                    f"{people}, {sites} sites, effect {effect}, one is noise: {noise}": pd.DataFrame(
                        Parallel(-1)(
                            delayed(named_sites)(seed, people, sites, effect, noise) for seed in range(100)
                        )
                    )
                    for noise in (False, True)
                }
            )
