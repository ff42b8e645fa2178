"""How well several groups are told apart, and which are taken for which."""

from collections.abc import Iterator
from functools import partial

from beepwise.outcomes.groups.assessment import ConfusionRow, PairOfGroups
from beepwise.reporting.cells import Cell
from beepwise.reporting.covariates import covariates_in_short
from beepwise.reporting.figures import forests
from beepwise.reporting.section import Chapter, Figure, Finding, Pair, Section, Table
from beepwise.reporting.sections.result import is_shown, result
from beepwise.reporting.words import interval
from beepwise.results.summary import Evaluation
from beepwise.words import listed

GROUPS = Chapter(15, "pairs", "Group by group")
MOST_NAMED = 3


def separation(summary: Evaluation) -> Section:
    figure = Figure(
        "figure3-pairs",
        partial(forests.pairs, summary),
        "Figure 3. Each pair of groups",
        "The AUC among the people of two groups alone. Their mean is the headline.",
    )
    found = summary.headline.estimates
    meaning = (
        f"two people of different groups are ranked the right way round {found['auc'].value:.0%} of the time, on "
        f"average over the pairs of groups. On average {found['balanced_accuracy'].value:.0%} of a group's people "
        f"are put in their own group, where guessing gives {1 / len(summary.sizes):.0%}."
    )
    return result(summary, figure, meaning=meaning)


def pairs(summary: Evaluation) -> Section:
    table = Table(
        "pairs",
        summary.pairs,
        "Each pair of groups",
        "The intervals are not corrected for the number of pairs.",
        headings={"auc": "AUC"},
    )
    return Section(
        GROUPS if summary.pairs else None,
        [_confusion(summary.confusion or []), Pair(table)],
        [*_which_pairs(summary)],
        methods=[
            "Each person was put in the group whose probability was highest relative to its share of the training "
            "people."
        ],
    )


def _which_pairs(summary: Evaluation) -> Iterator[Finding]:
    """Among many pairs one is always lucky, so none is named unless their mean beats chance."""
    known = [pair for pair in summary.pairs or [] if pair.auc.is_known]
    if not (known and is_shown(summary)):
        return
    known.sort(key=lambda pair: -pair.auc.value)
    open_pairs = [pair for pair in known if not summary.metrics[0].beats_chance(pair.auc)]
    count = len(known) - len(open_pairs)
    evidence = f"The AUC is highest for {_with_auc(known[0])}"
    if not open_pairs:
        evidence += f", and lowest for {_with_auc(known[-1])}."
    elif len(open_pairs) <= MOST_NAMED:
        evidence += f". No separation was shown for {listed([_with_auc(pair) for pair in open_pairs])}."
    else:
        evidence += f". For {len(open_pairs)} pairs, no separation was shown."
    if summary.covariates:
        evidence += f" The model uses {covariates_in_short(summary)} too."
    answer = (
        "Every pair"
        if not open_pairs
        else f"{count} of the {len(known)} pairs"
        if count
        else "Not shown for any one pair"
    )
    yield Finding("Which groups are told apart?", answer, evidence)


def _with_auc(pair: PairOfGroups) -> str:
    return f"{pair.first} against {pair.second}, at {interval(pair.auc)}"


def _confusion(rows: list[ConfusionRow]) -> Table:
    # In brackets, no group's name can pass for another column's.
    columns = {row.group: f"put in ({row.group})" for row in rows}
    return Table(
        "confusion",
        [
            {"group": row.group, "people": row.people}
            | {columns[name]: share for name, share in row.called.items()}
            for row in rows
        ],
        "Who is put in which group",
        "Each row is a true group, and adds up to 100%. A person is put in the group whose probability is highest "
        "for its share of the training people, so that a small group is not passed over.",
        columns=("group", *columns.values()),
        cell=lambda share: Cell(f"{share:.0%}", number=share),
        headings={"group": "True group"} | {column: f"Put in {name}" for name, column in columns.items()},
    )
