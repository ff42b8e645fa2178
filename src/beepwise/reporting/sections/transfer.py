"""How a frozen model, and its new sample, compare with where it was made."""

from beepwise.records import UNKNOWN
from beepwise.reporting.section import SAMPLE, Finding, Section, Table
from beepwise.reporting.vocabulary import vocabulary_of
from beepwise.reporting.words import interval, main_metric
from beepwise.results.parts import Change, SampleDifference
from beepwise.results.summary import ValidationSummary
from beepwise.words import counted, listed

LARGE_SHIFT = 0.5
LOSS_THAT_MATTERS, RATE_THAT_MATTERS = 0.05, 0.10


def title(summary: ValidationSummary) -> str:
    if summary.baseline_score:
        return f"Do the diaries add to {summary.baseline_score} in another study?"
    return "How well does the model do on another study?"


def transfer(summary: ValidationSummary) -> Section:
    metric = summary.metrics[0]
    answer, evidence = _verdict(summary)
    if (within := summary.headline.estimates.get(f"within_site_{metric.name}", UNKNOWN)).is_known:
        evidence += f" Within this study's sites the {main_metric(summary)} is {interval(within)}."
    cautions = [f"{counted(count, 'person', 'people')}: {note}." for note, count in summary.notes.items()]
    if shifted := [row.measure for row in summary.sample_differences if _is_shifted(row, summary)]:
        measures = listed(list(dict.fromkeys(shifted)))
        cautions.append(f"This sample differs from the training sample by over half an SD in {measures}.")
    table = Table(
        "sample-differences",
        summary.sample_differences,
        "How the two samples differ",
        f"Means of people's values{vocabulary_of(summary).people.by_group}. The last column is the difference in SDs.",
        most_rows=60,
    )
    return Section(
        SAMPLE,
        [table],
        [Finding("Does the model do as well as where it was made?", answer, evidence)],
        cautions,
        tripod={"Evaluation on other data": "this report", "Model specification": "the model file"},
    )


def _verdict(summary: ValidationSummary) -> tuple[str, str]:
    """A loss that matters is ruled out only where it lies outside the interval."""
    # Not the stored change, which in an older folder is of the AUC alone.
    change, label = Change.between(summary.development, summary.headline), main_metric(summary)
    rates = {"sensitivity": change.sensitivity, "specificity": change.specificity}
    changes = {label: (change.difference, LOSS_THAT_MATTERS)}
    changes |= {name: (found, RATE_THAT_MATTERS) for name, found in rates.items() if found}
    of_rates = f", or {RATE_THAT_MATTERS:.2f} in the other two" if len(changes) > 1 else ""
    figures = [f"{interval(found, signed=True)} in {name}" for name, (found, _) in changes.items()]
    evidence = (
        f"In development its cross-validated {label} was {interval(summary.development.main)}. "
        f"The change is {listed(figures)}. A loss matters from {LOSS_THAT_MATTERS:.2f} in {label}{of_rates}."
    )
    in_doubt = {name: found for name, (found, matters) in changes.items() if not found.low > -matters}
    if worse := [name for name, found in in_doubt.items() if found.high < 0]:
        return f"No, it does worse here in {listed(worse)}", evidence
    if in_doubt:
        return (
            "Too few to tell",
            f"{evidence} The two samples cannot rule that out for {listed(list(in_doubt))}.",
        )
    return "Yes, there is no loss that matters", evidence


def _is_shifted(row: SampleDifference, summary: ValidationSummary) -> bool:
    """By a large amount, and by more than so few people would show by chance."""
    # The audit renames a group that is itself called "all".
    described = [each.group for each in summary.audit.by_group[-len(summary.sizes) :]]
    group = list(summary.sizes)[described.index(row.group)]
    error: float = (1 / summary.sizes[group] + 1 / summary.development.sizes[group]) ** 0.5
    return abs(row.standardised_difference) > max(LARGE_SHIFT, 3 * error)
