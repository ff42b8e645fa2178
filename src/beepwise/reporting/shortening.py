"""The report on shorter protocols, from its summary alone. The terminal and the page say the same."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from beepwise.reporting.figures.burden import BURDENS, all_burdens, best_for_their_length, one_burden
from beepwise.reporting.findings import Finding, sample_sentence
from beepwise.reporting.methods import data_sentences, references, software
from beepwise.reporting.page import write_page
from beepwise.reporting.terminal import findings_text
from beepwise.reporting.words import Summary, interval
from beepwise.results.summary import ShorteningSummary
from beepwise.words import counted, listed

STEADY_SHARE = 0.6
"""An item that fewer of the training folds chose could as well have been another."""


def write_shortening_report(record: ShorteningSummary, folder: Path) -> list[str]:
    summary = record.as_data()
    figures = {"auc-by-answers": partial(all_burdens, record)} | {
        f"auc-by-{burden.replace('_', '-')}": partial(one_burden, record, burden) for burden in BURDENS
    }
    tables = {
        "best-protocols": best_for_their_length(summary["protocols"]) if summary["recommended"] else None,
        "item-shares": summary.get("item_shares"),
        "recommended-items": summary.get("item_ranking"),
        "choices": summary.get("choices"),
    }
    paragraph = _methods(summary)
    return write_page(
        folder,
        "shortening.html",
        figures,
        {name: pd.DataFrame(rows) for name, rows in tables.items()},
        simulated=summary["simulated"],
        summary=summary,
        sample=sample_sentence(summary),
        findings=list(_findings(summary)),
        cautions=list(_cautions(summary)),
        methods=paragraph,
        references=references(paragraph),
    )


def shortening_text(summary: Summary) -> str:
    return findings_text(summary, list(_findings(summary)), list(_cautions(summary)))


def _quoted(items: list[str]) -> str:
    return listed([f'"{item}"' for item in items])


def _protocol(row: Summary) -> str:
    return (
        f"{counted(row['items'], 'item')}, {counted(row['beeps_per_day'], 'beep')} a day, "
        f"{counted(row['days'], 'day')}"
    )


def _findings(summary: Summary) -> Iterator[Finding]:
    yield Finding("What is the shortest diary that still works?", *_shortest(summary))
    if summary["recommended"] and summary["recommended"]["is_shorter"]:
        yield Finding(f"Does it stay within {summary['allowed_loss']:g} of the full AUC?", *_cost(summary))
    if without := summary["without"]:
        names = _quoted(without["items"])
        evidence = (
            f"With all beeps and days, the other items give an AUC of {interval(without, 'auc')}: "
            f"a change of {interval(without, 'difference', signed=True)}."
        )
        yield Finding(f"How well do the items do without {names}?", _verdict_without(summary), evidence)


def _shortest(summary: Summary) -> tuple[str, str]:
    full, top, best = summary["full"], summary["headline"], summary["recommended"]
    whole = f"The full diary ({_protocol(full)}) has an AUC of {interval(full, 'auc', first=True)}."
    if not best:
        return (
            "Nothing was found",
            f"{whole} {_obstacle(summary)}, so no protocol and no item is recommended.",
        )
    if not best["is_shorter"]:
        reason = f"No shorter protocol that was tried stays safely within {summary['allowed_loss']:g} of it."
        return "The full one", f"{whole} {reason if full['answers'] > 1 else 'It cannot be shorter.'}"
    items = _quoted(best["items"]) if top["items"] < full["items"] else "every item"
    beeps = "every beep"
    if top["beeps_per_day"] < full["beeps_per_day"]:
        numbers = [str(beep) for beep in best["beeps"]]
        beeps = f"beep{'s' * (len(numbers) > 1)} {listed(numbers)} of the {full['beeps_per_day']}"
    return _protocol(top), (
        f"Ask {items} at {beeps}: {counted(top['answers'], 'answer')} a person instead of "
        f"{full['answers']:,}. {whole}"
    )


def _obstacle(summary: Summary) -> str:
    alone = summary["alone"]
    if summary["obstacle"] == "covariates suffice":
        return f"The covariates alone give {interval(alone['covariates'], 'auc')}, which is within the stated loss"
    if summary["obstacle"] == "compliance suffices":
        return f"How often people answer gives {interval(alone['compliance'], 'auc')} by itself, which is as good"
    if summary["obstacle"] == "no signal in the ratings":
        ratings = interval(alone["ratings"], "auc")
        return f"Without the covariates it has {ratings}, which is not shown to beat a coin toss"
    return "That is not shown to beat a coin toss"


def _cost(summary: Summary) -> tuple[str, str]:
    top, best, allowed = summary["headline"], summary["recommended"], summary["allowed_loss"]
    evidence = (
        f"Corrected for having been picked, its AUC is {interval(top, 'auc')} and its loss is "
        f"{interval(top, 'loss', signed=True)}. Quote these, and not the uncorrected loss of "
        f"{best['uncorrected']['loss']:+z.3f}."
    )
    if best["exceeds_loss"]:
        return "No, the corrected loss is larger", (
            f"{evidence} The corrected loss exceeds the stated {allowed:g}; a smaller --loss gives a safer protocol."
        )
    return ("Yes" if top["loss_high"] <= allowed else "It seems to, but a larger loss is possible"), evidence


def _verdict_without(summary: Summary) -> str:
    without = summary["without"]
    if without["difference_high"] < 0:
        return "Slightly worse" if without["difference"] >= -summary["allowed_loss"] else "Worse"
    if not summary["recommended"]:
        return "No loss was shown"
    if without["difference_low"] > 0:
        return "Better"
    return "About as well" if without["difference_low"] >= -summary["allowed_loss"] else "No loss was shown"


def _cautions(summary: Summary) -> Iterator[str]:
    yield from (concern["text"] for concern in summary["audit"]["concerns"] if concern["kind"] != "id order")
    usual, longest = summary["audit"]["by_group"][0]["median_days"], summary["full"]["days"]
    if usual < longest:
        yield (
            f"The full diary counts as {longest} days, the longest, but the median is {usual:g}. "
            "If fewer days were asked for, give --days, or the saving is overstated."
        )
    if not (best := summary["recommended"]):
        return
    if summary["several_sites"]:
        yield "These AUCs pool the sites. beepwise run checks whether site explains the result."
    chosen = summary["item_ranking"][: len(best["items"])]
    if unsteady := [row["item"] for row in chosen if row["share"] < STEADY_SHARE]:
        yield (
            f"Under {STEADY_SHARE:.0%} of the training folds chose {_quoted(unsteady)}. "
            "Other items may serve as well."
        )
    picks = summary["choices"]
    if picks and picks[-1]["answers"] >= 2 * picks[0]["answers"]:
        yield (
            f"The choice is unsteady: the training folds picked protocols of {picks[0]['answers']:,} to "
            f"{picks[-1]['answers']:,} answers."
        )
    if best["is_shorter"]:
        yield "People may answer a shorter diary differently. Test it in a new sample before relying on it."


def _methods(summary: Summary) -> str:
    plan, best = summary["plan"], summary["recommended"]
    covariates = f", each with {listed(summary['covariates'])}" if summary["covariates"] else ""
    sentences = [
        # The data are described as they were read, not as the recommended protocol would cut them.
        *data_sentences(summary | {"headline": {"days": plan["days"]}}),
        f"We compared {counted(len(summary['protocols']), 'protocol')}{covariates}, by the AUC of the pipeline "
        f"{summary['headline']['pipeline']} in stratified {plan['outer_folds']}-fold cross-validation with "
        f"{counted(plan['repeats'], 'repeat')} (seed {plan['seed']}), on the same people and folds.",
        "Relatives were kept in one fold, and the family was the unit of inference." * summary["by_family"],
        "Shorter protocols kept the first days and evenly spread beeps, which then counted as consecutive.",
        "Within each training fold, items were ranked by forward selection on their level, spread and "
        "autocorrelation at those beeps, starting with the items on which the groups differed.",
    ]
    if best and best["is_shorter"]:
        sentences.append(
            f"We chose the protocol with the fewest answers whose AUC, less one standard error of the "
            f"paired difference, was within {summary['allowed_loss']:g} of "
            "the full diary's, and named its items from the ranking on everyone. Its reported AUC and loss come "
            "from repeating that whole choice by cross-validation inside each outer training fold."
        )
    sentences += [
        "The 95% intervals derive from each person's contribution to the AUC (DeLong et al., 1988), widened to "
        "allow for cross-validation; losses are paired by person.",
        software(summary),
    ]
    return " ".join(filter(None, sentences))
