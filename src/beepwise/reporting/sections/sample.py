"""Who was analysed, how they answered, and what in their data could mislead."""

import math
from functools import partial

from beepwise.diary.audit.parts import Audit, MeanAndSd
from beepwise.diary.provenance import AFTER_DAY, BEFORE_DAY, DUPLICATE, UNPLACED
from beepwise.reporting.figures import diagrams, groups
from beepwise.reporting.section import SAMPLE, Block, Bullets, Figure, Pair, Row, Section, Stack, Table
from beepwise.reporting.vocabulary import vocabulary_of
from beepwise.reporting.words import decimals_of, tally
from beepwise.results.summary import Evaluation, Summary, ValidationSummary
from beepwise.words import counted, listed, quoted

MOST_COLUMNS_BESIDE = 3
HARMLESS = "id order"
"""The order of the ids reaches no model, so it is a remark on the data and no caution about the result."""


def concerns(summary: Summary) -> Section:
    return Section(cautions=[concern.text for concern in summary.audit.concerns if concern.kind != HARMLESS])


def left_out(summary: Summary) -> Section:
    reading, cautions = summary.audit.reading, []
    if people := reading.people_left_out:
        cautions.append(f"Left out: {sum(people.values()):,} of {reading.people:,} people ({tally(people)}).")
    if outside := [
        f"{counted(count, 'answered beep')} {reason}"
        for reason, count in reading.rows_left_out.items()
        if reason.startswith((BEFORE_DAY, AFTER_DAY))
    ]:
        is_frozen = isinstance(summary, ValidationSummary)
        why = (
            "The model uses the days that it was trained on."
            if is_frozen
            else 'Set `days` to "all" to keep them.'
        )
        cautions.append(f"{listed(outside)} went unused. Days count from each person's first answer. {why}")
    for reason, count in reading.rows_left_out.items():
        if reason in (UNPLACED, DUPLICATE):
            cautions.append(f"{counted(count, 'row')} with answers went unused: {reason}.")
    return Section(cautions=cautions)


def common_protocol(summary: Summary) -> Section:
    if not (protocol := summary.common_protocol):
        return Section()
    cuts = []
    if protocol.beeps_per_day:
        cuts.append(
            f"at {counted(protocol.beeps_per_day, 'beep')} a day, spread evenly over longer schedules"
        )
    if protocol.days:
        cuts.append(f"over their first {counted(protocol.days, 'day')}")
    if protocol.answers:
        answered = listed([f"{group} {count:.0f}" for group, count in protocol.answers.items()])
        cuts.append(
            f"after thinning every diary at random to at most {protocol.most_answers} answered beeps "
            f"(the means were: {answered})"
        )
    if protocol.items:
        cuts.append(f"with everyone's answers to {quoted(protocol.items)} thinned to one limit")
    sentence = (
        f"{vocabulary_of(summary).people.compared}, or their sites, differed in how much they were asked or answered, "
        "which alone can tell people "
        f"apart. They were therefore compared {listed(cuts)}. That used {protocol.kept:.0%} of the answered beeps; "
        "the description of the sample is of all."
    )
    return Section(cautions=[sentence], methods=[sentence])


def description(summary: Evaluation) -> Section:
    audit, words = summary.audit, vocabulary_of(summary).people
    columns = _columns(summary)
    flow = Figure(
        "participant-flow",
        partial(diagrams.participant_flow, summary),
        "Participant flow",
        "Everyone in the file is accounted for.",
    )
    by_day = Figure(
        "compliance",
        partial(groups.compliance, summary),
        "Compliance by day",
        "The share of scheduled beeps that were answered.",
    )
    by_group = Table(
        "sample",
        [
            {"characteristic": name} | {columns[group]: cell for group, cell in cells.items()}
            for name, cells in _characteristics(summary).items()
        ],
        f"The sample{words.by_group}",
        "For items: the mean and SD of the people's own means. A cell is left blank where it would give away "
        "the values of fewer than five people.",
        headings={column: column for group, column in columns.items() if column != group},
    )
    items = Figure(
        "items",
        partial(groups.items, summary),
        "Item distributions",
        f"The share of {words.each_group} answers at each point of the scale. An undeclared scale ends where fewer "
        "than five people go further. An item whose means are left blank is not drawn.",
    )
    notes = [
        *audit.reading.notes,
        *(f"{counted(count, 'row')} left out: {why}." for why, count in audit.reading.rows_left_out.items()),
        *(concern.text for concern in audit.concerns if concern.kind == HARMLESS),
    ]
    usable = Table(
        "compliance",
        [
            {"group": row.group or row.site} | row.model_dump(exclude={"group", "site"})
            for row in audit.by_group + audit.by_site
        ],
        "Usable pairs and triples",
        "Velocity needs two consecutive beeps, and acceleration three.",
        columns=("group", "people", "compliance", "pairs", "triples"),
        most_rows=20,
    )
    reading = Stack(Bullets("How the file was read", notes), usable)
    is_wide = len(columns) > MOST_COLUMNS_BESIDE
    first: list[Block] = [Pair(flow, by_day), by_group] if is_wide else [Pair(Stack(flow, by_day), by_group)]
    return Section(SAMPLE, [*first, Pair(items, reading), _flow(audit)])


def _columns(summary: Summary) -> dict[str, str]:
    """By group. Names that the user gave get their size, so that none can pass for another column's."""
    everyone, *groups = summary.audit.by_group
    sized = {str(row.group): f"{row.group} (n = {row.people:,})" for row in groups if summary.groups}
    return {str(row.group): str(row.group) for row in [*groups, everyone]} | sized


def _flow(audit: Audit) -> Table:
    stages = [
        ("in the file", audit.reading.people),
        *((f"left out: {reason}", count) for reason, count in audit.reading.people_left_out.items()),
        ("analysed", audit.people),
        *((row.group, row.people) for row in audit.by_group[1:]),
    ]
    return Table("participant-flow", [{"stage": stage, "people": count} for stage, count in stages])


def _characteristics(summary: Summary) -> dict[str, Row]:
    """Each one's cells, by group."""
    audit = summary.audit
    everyone, *others = audit.by_group
    columns = {str(row.group): row for row in [*others, everyone]}

    def of_compliance(field: str, pattern: str) -> Row:
        values = {group: getattr(row, field) for group, row in columns.items()}
        return {group: "" if value is None else format(value, pattern) for group, value in values.items()}

    def moments(found: dict[str, MeanAndSd], decimals: int = 2) -> Row:
        return {
            group: "" if math.isnan(each.sd) else f"{each.mean:z.{decimals}f} ({each.sd:.{decimals}f})"
            for group, each in found.items()
        }

    rows = {"People": of_compliance("people", ",")}
    if score := audit.score:
        rows[f"{score.name} (the outcome), mean (SD)"] = moments(
            {"all": MeanAndSd(mean=score.mean, sd=score.sd)}, decimals_of(summary)
        )
    for row in audit.covariates:
        if row.moments:
            rows[f"{row.covariate}, mean (SD)"] = moments(row.moments)
        elif row.counts:
            rows[f"{row.covariate}: {row.level}"] = {
                group: f"{count:,} ({count / columns[group].people:.0%})"
                for group, count in row.counts.items()
            }
    rows["Days, median"] = of_compliance("median_days", "g")
    rows["Answered beeps, median"] = of_compliance("median_answers", "g")
    rows["Beeps answered"] = of_compliance("compliance", ".0%")
    if everyone.copied is not None:
        rows["Beeps that copy the one before"] = of_compliance("copied", ".0%")
        rows["Beeps with one answer to all items"] = of_compliance("straight_lined", ".0%")
    rows |= {f"{row.item}, mean (SD)": moments(row.person_means) for row in audit.items if row.person_means}
    return rows
