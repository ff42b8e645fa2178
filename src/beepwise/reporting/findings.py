"""What a study found, in plain words. The terminal and the report say the same."""

from dataclasses import dataclass

from beepwise.reporting.words import Summary, interval, pipeline_label
from beepwise.words import listed


@dataclass(frozen=True)
class Finding:
    question: str
    answer: str
    evidence: str


def findings(summary: Summary) -> list[Finding]:
    if summary["headline"]["auc"] is None:
        failed = f"{summary['headline']['pipeline']} failed in every repeat, so there is no score."
        return [Finding("Do the diaries tell the groups apart?", "No result", failed)]
    found = [find(summary) for find in (_separation, _transfer, _baselines, _dynamics, _sites, _chance)]
    return [finding for finding in found if finding]


def separates(summary: Summary) -> bool:
    return bool((summary["headline"]["auc_low"] or 0) > 0.5)


def _separation(summary: Summary) -> Finding:
    top = summary["headline"]
    evidence = f"The AUC is {interval(top, 'auc', first=True)}"
    if not separates(summary):
        answer = "Nothing was found"
        evidence += (
            ". That includes 0.5, a coin toss" if top["auc_high"] >= 0.5 else ", no better than a coin toss"
        )
        evidence += ": these data do not show that the groups can be told apart."
        if summary["kind"] == "validation" and top["auc_high"] < 0.5:
            evidence += " The model ranks them the wrong way round, so check --case and the items' direction."
    else:
        degrees = [(0.9, "Very well"), (0.8, "Well"), (0.7, "Moderately well"), (0.0, "Weakly")]
        answer = next(word for floor, word in degrees if round(top["auc"], 2) >= floor)
        evidence += (
            f": in {top['auc']:.0%} of pairs of a case and a control, the case gets the higher score. "
            f"Sensitivity is {top['sensitivity']:.0%} and specificity {top['specificity']:.0%}."
        )
    return Finding("How well are cases and controls told apart?", answer, evidence)


def _transfer(summary: Summary) -> Finding | None:
    if not (change := summary.get("change")):
        return None
    answer = "No, it does worse here" if change["difference_high"] < 0 else "No loss is shown"
    evidence = (
        f"In development its cross-validated AUC was {interval(summary['development'], 'auc')}. "
        f"The change is {interval(change, 'difference', signed=True)}."
    )
    if summary["headline"].get("within_site_auc") is not None:
        evidence += (
            f" Within this study's sites the AUC is {interval(summary['headline'], 'within_site_auc')}."
        )
    return Finding("Does the model do as well as where it was made?", answer, evidence)


def _baselines(summary: Summary) -> Finding | None:
    leads = [
        lead
        for lead in summary.get("differences", [])
        if lead["pipeline"] == summary["headline"]["pipeline"]
        and lead["against"].startswith("baseline-")
        and lead["difference"] is not None
    ]
    if not leads:
        return None
    beaten = [pipeline_label(lead["against"]) for lead in leads if lead["difference_low"] > 0]
    closest = min(leads, key=lambda lead: lead["difference"])
    answer = "Yes" if len(beaten) == len(leads) else "Not shown"
    if any(lead["difference_high"] < 0 for lead in leads):
        answer = "No, a baseline does better"
    evidence = (
        f"Against the best baseline ({pipeline_label(closest['against'])}), the AUC differs by "
        f"{interval(closest, 'difference', signed=True)}."
    )
    if beaten and answer != "Yes":
        evidence += f" It does beat {listed(beaten)}."
    return Finding("Does that beat the simple baselines?", answer, evidence)


def _dynamics(summary: Summary) -> Finding | None:
    test = summary.get("dynamics")
    if not test or test["difference"] is None:
        return None
    adds = test["verdict"] == "dynamics add"
    evidence = (
        f"With each person's beeps shuffled in time, the AUC of {test['pipeline']} is {test['shuffled_auc']:.2f}. "
        f"The real order changes it by {interval(test, 'difference', signed=True)}."
    )
    if not adds and test["difference_high"] > 0:
        evidence += " That is no proof that order plays no part."
    return Finding("Do dynamics add anything?", "Yes, dynamics add" if adds else "Not shown", evidence)


def _sites(summary: Summary) -> Finding | None:
    if not (sites := summary.get("sites")):
        return None
    question = "Does it hold within sites?"
    if sites["within_site_auc"] is None:
        evidence = "Cases and controls come from different sites, so any separation may be one between sites."
        return Finding(question, "It cannot be checked", evidence)
    answer = {
        "site explains it": "Not shown: site can explain the result",
        "not shown within sites": "Not shown",
        "site adds to it": "Site inflates the pooled result",
        "no site effect shown": "Yes" if sites["within_site_auc_low"] > 0.5 else "Not shown",
    }[sites["verdict"]]
    evidence = f"Comparing only people of the same site, the AUC is {interval(sites, 'within_site_auc')}."
    if (left_out := sites["left_out"][summary["headline"]["pipeline"]])["auc"] is not None:
        evidence += f" At sites left out of training it is {interval(left_out, 'auc')}."
    return Finding(question, answer, evidence)


def _chance(summary: Summary) -> Finding | None:
    if not (test := summary.get("permutation_test")):
        return None
    within = " within sites" if test["within_sites"] else ""
    evidence = (
        f"The first repeat's AUC of {test['observed_auc']:.2f} has p = {test['p_value']:.3g} against "
        f"{test['permutations']:,} reruns with the labels shuffled{within}."
    )
    if test["permutations"] < 20:
        evidence += " So few permutations cannot give a p under 0.05."
    return Finding(
        "Does it beat shuffled labels?", "Yes" if test["p_value"] < 0.05 else "Not shown", evidence
    )


def sample_sentence(summary: Summary) -> str:
    cases, controls = summary["labels"]
    return (
        f"{summary['people']:,} people: {summary['cases']:,} cases ({cases}) and {summary['controls']:,} controls "
        f"({controls}), with {summary['audit']['answered_beeps']:,} answered beeps."
    )
