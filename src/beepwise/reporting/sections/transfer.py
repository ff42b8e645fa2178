"""How a frozen model, and its new sample, compare with where it was made."""

from beepwise.records import UNKNOWN
from beepwise.reporting.section import SAMPLE, Finding, Section, Table
from beepwise.reporting.words import interval
from beepwise.results.parts import Change, SampleDifference
from beepwise.results.summary import ValidationSummary
from beepwise.words import counted, listed

LARGE_SHIFT = 0.5
AUC_THAT_MATTERS, RATE_THAT_MATTERS = 0.05, 0.10


def transfer(summary: ValidationSummary) -> Section:
    metric = summary.metrics[0]
    answer, evidence = _verdict(summary)
    if (within := summary.headline.estimates.get(f"within_site_{metric.name}", UNKNOWN)).is_known:
        evidence += f" Within this study's sites the {metric.label} is {interval(within)}."
    cautions = [f"{counted(count, 'person', 'people')}: {note}." for note, count in summary.notes.items()]
    if shifted := [row.measure for row in summary.sample_differences if _is_shifted(row, summary)]:
        measures = listed(list(dict.fromkeys(shifted)))
        cautions.append(f"This sample differs from the training sample by over half an SD in {measures}.")
    table = Table(
        "sample-differences",
        summary.sample_differences,
        "How the two samples differ",
        "Means of people's values, class by class. The last column is the difference in SDs.",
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
    change, label = Change.between(summary.development, summary.headline), summary.metrics[0].label
    changes = {
        label: (change.difference, AUC_THAT_MATTERS),
        "sensitivity": (change.sensitivity or UNKNOWN, RATE_THAT_MATTERS),
        "specificity": (change.specificity or UNKNOWN, RATE_THAT_MATTERS),
    }
    figures = [f"{interval(found, signed=True)} in {name}" for name, (found, _) in changes.items()]
    evidence = (
        f"In development its cross-validated {label} was {interval(summary.development.main)}. "
        f"The change is {listed(figures)}. A loss matters from {AUC_THAT_MATTERS:.2f} in {label}, "
        f"or {RATE_THAT_MATTERS:.2f} in the other two."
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
    error: float = (1 / summary.sizes[row.group] + 1 / summary.development.sizes[row.group]) ** 0.5
    return abs(row.standardised_difference) > max(LARGE_SHIFT, 3 * error)
