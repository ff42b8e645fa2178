"""The protocols that were compared, and how."""

from functools import partial

from beepwise.reporting.cells import Cell
from beepwise.reporting.figures.burden import best_for_their_length, one_burden
from beepwise.reporting.section import METHODS, Chapter, Figure, Pair, Section, Slot, Stack, Table, Text
from beepwise.reporting.sections.methods import DELONG, FAMILIES
from beepwise.results.summary import ShorteningSummary
from beepwise.words import counted, listed

SINGLE = Chapter(10, "cuts", "One cut at a time")
COMBINED = Chapter(20, "protocols", "Cuts combined")


def single_cuts(summary: ShorteningSummary) -> Section:
    def figure(burden: str, title: str, caption: str) -> Figure:
        return Figure(
            f"auc-by-{burden.replace('_', '-')}", partial(one_burden, summary, burden), title, caption
        )

    shares = Table(
        "item-shares",
        summary.item_shares,
        "How often each item was chosen",
        "The share of training folds that ranked it so high, with all beeps and days.",
        most_rows=10,
        cell=lambda share: Cell(f"{share:.0%}" if share else "·", number=share, is_bold=share > 1 / 2),
    )
    cuts = Pair(
        figure("items", "Fewer items", "Each training fold chose its own items."),
        shares,
        figure("beeps_per_day", "Fewer beeps a day", "The kept beeps are spread evenly over the day."),
        figure("days", "Fewer days", "Each person's first calendar days are kept."),
    )
    text = Text("Each figure cuts the diary in one way only. The bars are 95% intervals.")
    return Section(SINGLE if len(summary.protocols) > 1 else None, [text, cuts])


def combined_cuts(summary: ShorteningSummary) -> Section:
    metric, kept, burdens = summary.metrics[0], summary.headline.items, ("items", "beeps_per_day", "days")
    leaders = best_for_their_length(summary.protocols) if summary.recommended else []
    best = Table(
        "best-protocols",
        [row.model_dump(exclude={"recommended"}) | {"recommended": row.recommended} for row in leaders],
        "The best protocols for their length",
        f"Loss is the full diary's {metric.label} less the protocol's. These figures are not corrected for being the "
        f"best of {len(summary.protocols)}, which leaderboard.csv lists.",
        columns=(*burdens, metric.name, "loss"),
        decimals=3,
    )
    items = Table(
        "recommended-items",
        summary.item_ranking,
        "The recommended items and the runners-up" if kept < summary.full.items else "",
        "Ranked on everyone, at the recommended beeps and days, with the share of training folds that had each "
        f"in their top {kept}.",
        columns=("item", "rank", "share"),
        most_rows=kept + 2,
    )
    choices = Table(
        "choices",
        summary.choices,
        "How steady is the choice?",
        "The share of training folds that picked each protocol on their own. The corrected figures are those of "
        "these picks, on people whom they had not seen.",
        columns=(*burdens, "answers", "share"),
    )
    is_shown = summary.recommended and len(summary.protocols) > 1
    return Section(COMBINED if is_shown else None, [Pair(best, Stack(items, choices))])


def search(summary: ShorteningSummary) -> Section:
    plan, label = summary.plan, summary.metrics[0].label
    covariates = f", each with {listed(summary.covariates)}" if summary.covariates else ""
    sentences = [
        f"We compared {counted(len(summary.protocols), 'protocol')}{covariates}, by the {label} of the pipeline "
        f"{summary.headline.pipeline} in stratified {plan.outer_folds}-fold cross-validation with "
        f"{counted(plan.repeats, 'repeat')} (seed {plan.seed}), on the same people and folds.",
        *([FAMILIES] if summary.by_family else []),
        "Shorter protocols kept the first days and evenly spread beeps, which then counted as consecutive.",
        "Within each training fold, items were ranked by forward selection on their level, spread and "
        "autocorrelation at those beeps, starting with the items on which the groups differed.",
    ]
    if summary.recommended and summary.recommended.is_shorter:
        sentences.append(
            f"We chose the protocol with the fewest answers whose {label}, less one standard error of the paired "
            f"difference, was within {summary.allowed_loss:g} of the full diary's, and named its items from the "
            f"ranking on everyone. Its reported {label} and loss come from repeating that whole choice by "
            "cross-validation inside each outer training fold."
        )
    sentences.append(
        f"The 95% intervals derive from each person's contribution to the {label} (DeLong et al., 1988), widened to "
        "allow for cross-validation; losses are paired by person."
    )
    sharing = Text("This page and all of its folder describe groups only, and can be shared.", is_aside=True)
    return Section(METHODS, [Slot.METHODS, sharing], methods=sentences, references=[DELONG])
