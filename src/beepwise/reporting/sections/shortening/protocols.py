"""The protocols that were compared, and how."""

from collections.abc import Iterator
from functools import partial

from beepwise.reporting.cells import Cell
from beepwise.reporting.covariates import covariates_by_name
from beepwise.reporting.design import outer_folds
from beepwise.reporting.figures.burden import best_for_their_length, one_burden
from beepwise.reporting.section import METHODS, Chapter, Figure, Pair, Section, Slot, Stack, Table, Text
from beepwise.reporting.sections.methods import FAMILIES, SHARING, baseline_score, intervals
from beepwise.reporting.vocabulary import vocabulary_of
from beepwise.reporting.words import main_metric
from beepwise.results.summary import ShorteningSummary
from beepwise.words import counted, listed

SINGLE = Chapter(10, "cuts", "One cut at a time")
COMBINED = Chapter(20, "protocols", "Cuts combined")


def single_cuts(summary: ShorteningSummary) -> Section:
    def figure(burden: str, title: str, caption: str) -> Figure:
        return Figure(
            f"{summary.metrics[0].name}-by-{burden.replace('_', '-')}",
            partial(one_burden, summary, burden),
            title,
            caption,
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
    summary = summary.as_reported()
    metric, kept, burdens = summary.metrics[0], summary.headline.items, ("items", "beeps_per_day", "days")
    leaders = best_for_their_length(summary.protocols) if summary.recommended else []
    best = Table(
        "best-protocols",
        [row.model_dump(exclude={"recommended"}) | {"recommended": row.recommended} for row in leaders],
        "The best protocols for their length",
        f"Loss is the full diary's {main_metric(summary)} less the protocol's. These are each protocol's own figures, "
        f"which are optimistic for the best of {len(summary.protocols)}, which leaderboard.csv lists.",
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
        "The share of training folds that picked each protocol on their own. The figures of the way of "
        "choosing are those of these picks, on people whom they had not seen.",
        columns=(*burdens, "answers", "share"),
    )
    tests = Table(
        "margin-tests",
        [
            {"margin": test.margin, "answers": test.answers}
            | test.estimates["loss"].named("loss")
            | {"passed": "yes" if test.passed else "no"}
            for test in summary.margin_tests or []
        ],
        "Does the way of choosing pass?",
        "The margin is in standard errors, and the answers are those of its pick on everyone. The loss is that of "
        f"the training folds' own picks, and passes if it is a standard error below {summary.allowed_loss:g}.",
        columns=("margin", "answers", "loss", "passed"),
        decimals=3,
    )
    is_shown = summary.recommended and len(summary.protocols) > 1
    return Section(COMBINED if is_shown else None, [Pair(Stack(best, tests), Stack(items, choices))])


def search(summary: ShorteningSummary) -> Section:
    plan, label, words = summary.plan, main_metric(summary), vocabulary_of(summary).method
    covariates = f", each with {covariates_by_name(summary)}" if summary.covariates else ""
    sentences = [
        f"We compared {counted(len(summary.protocols), 'protocol')}{covariates}, by the {label} of the pipeline "
        f"{summary.headline.pipeline} in {outer_folds(summary, plan.outer_folds)} with "
        f"{counted(plan.repeats, 'repeat')} (seed {plan.seed}), on the same people and folds.",
        *baseline_score(summary),
        *filter(None, [words.metrics, words.over_folds]),
        *([FAMILIES] if summary.by_family else []),
        "Shorter protocols kept the first days and evenly spread beeps, which then counted as consecutive.",
        "Within each training fold, items were ranked by forward selection on their level, spread and "
        f"autocorrelation at those beeps, starting with the items {words.leading_items}.",
    ]
    sentences += _choosing(summary.as_reported())
    sentences.append(
        f"{intervals(summary)}, widened to allow for cross-validation; losses are paired by person."
    )
    return Section(METHODS, [Slot.METHODS, SHARING], methods=sentences, references=words.references)


def _choosing(summary: ShorteningSummary) -> Iterator[str]:
    if not (tests := summary.margin_tests):
        return
    label, allowed = main_metric(summary), summary.allowed_loss
    yield (
        f"The rule picked the protocol with the fewest answers whose {label}, less a margin, was within {allowed:g} "
        "of the full diary's. To test a margin, that whole choice was repeated by cross-validation inside each "
        "outer training fold, and the folds' own picks were scored on the held-out people; it passed if they lost "
        f"at most {allowed:g}, with a standard error to spare."
    )
    outcomes = [f"{test.margin} ({'passed' if test.passed else 'failed'})" for test in tests]
    yield (
        "In standard errors of the paired difference, from the strictest to the first failure, we tested "
        f"{listed(outcomes)}."
    )
    if summary.recommended and summary.recommended.is_shorter:
        yield (
            "We applied the last margin that passed to everyone, and named the items from the ranking on everyone. "
            f"The reported {label} and loss are those of the folds' picks at that margin, so they describe the way "
            "of choosing; the recommended protocol's own are optimistic."
        )
    else:
        yield "No margin that passed gave a shorter protocol, so we kept the full diary."
