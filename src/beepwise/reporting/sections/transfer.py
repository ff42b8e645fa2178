"""How a frozen model, and its new sample, compare with where it was made."""

from beepwise.records import UNKNOWN
from beepwise.reporting.section import SAMPLE, Finding, Section, Table
from beepwise.reporting.words import interval
from beepwise.results.parts import SampleDifference
from beepwise.results.summary import ValidationSummary
from beepwise.words import counted, listed

LARGE_SHIFT = 0.5


def transfer(summary: ValidationSummary) -> Section:
    metric, change = summary.metrics[0], summary.change.difference
    evidence = (
        f"In development its cross-validated {metric.label} was {interval(summary.development.main)}. "
        f"The change is {interval(change, signed=True)}."
    )
    if (within := summary.headline.estimates.get(f"within_site_{metric.name}", UNKNOWN)).is_known:
        evidence += f" Within this study's sites the {metric.label} is {interval(within)}."
    answer = "No, it does worse here" if change.high < 0 else "No loss is shown"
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


def _is_shifted(row: SampleDifference, summary: ValidationSummary) -> bool:
    """By a large amount, and by more than so few people would show by chance."""
    error: float = (1 / getattr(summary, row.group) + 1 / getattr(summary.development, row.group)) ** 0.5
    return abs(row.standardised_difference) > max(LARGE_SHIFT, 3 * error)
