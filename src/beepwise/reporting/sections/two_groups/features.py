"""Which features differ between the groups, and which were selected."""

from functools import partial
from itertools import zip_longest

from beepwise.measures.feature_sets import feature_label
from beepwise.reporting.cells import Cell
from beepwise.reporting.figures import groups, stability
from beepwise.reporting.section import Chapter, Figure, Pair, Row, Section, Table, Text
from beepwise.reporting.sections.result import is_shown
from beepwise.results.parts import LeadingFeature, Rankings
from beepwise.results.summary import StudySummary

FEATURES = Chapter(40, "features", "Features")
NO_RANKINGS = Rankings(table="", methods={}, top=0, shared=[], leading=[])


def features(summary: StudySummary) -> Section:
    rankings = summary.rankings or NO_RANKINGS
    text = Text(
        "These rankings use everyone, apart from any model, so they describe this sample and are not validated."
    )
    if not is_shown(summary):
        warning = "As no separation was shown, they may be noise:"
        text = Text(f"{text.text} {warning} some feature always comes first.", stressed=warning)
    leading = Figure(
        "leading-features",
        partial(groups.leading_features, summary),
        "Leading features by group",
        "Boxes span the quartiles, and whiskers the 10th to 90th percentiles.",
    )
    selected = Figure(
        "selection-stability",
        partial(stability.selection_stability, summary),
        "Selection stability",
        "The share of training folds in which each feature was selected.",
    )
    selections = [
        {"pipeline": name, "feature": feature, "folds": count, "share": count / details.fits}
        for name, details in summary.details.items()
        if details.fits and details.selected
        for feature, count in details.selected.items()
    ]
    tables = [
        _ranked(rankings, summary.items),
        Table("leading-features", [_quartiles(row, summary.items) for row in rankings.leading]),
        Table("selection-frequency", selections),
    ]
    return Section(FEATURES if summary.rankings else None, [text, Pair(leading, selected), *tables])


def _ranked(rankings: Rankings, items: list[str]) -> Table:
    by_rank = zip_longest(*(ranking.features for ranking in rankings.methods.values()), fillvalue="")
    shared = "; ".join(feature_label(name, items) for name in rankings.shared)
    return Table(
        "table2-feature-rankings",
        [
            {"rank": rank, **dict(zip(rankings.methods, names, strict=True))}
            for rank, names in enumerate(by_rank, 1)
        ],
        "Table 2. Features ranked three ways",
        f"Bold features are in the top {rankings.top} of all three. "
        "\"LVQ importance\" is each feature's own AUC, as in the paper's software.",
        most_rows=10,
        cell=lambda name: Cell(feature_label(name, items), hint=name, is_bold=name in rankings.shared),
        footnote=f"In all three top {rankings.top}s: {shared or 'none'}.",
    )


def _quartiles(row: LeadingFeature, items: list[str]) -> Row:
    return {"feature": row.feature, "meaning": feature_label(row.feature, items), "auc_alone": row.auc} | {
        f"{group}_{name}": value
        for group, box in (("cases", row.cases), ("controls", row.controls))
        for name, value in zip(("q1", "median", "q3"), box[1:4], strict=True)
    }
