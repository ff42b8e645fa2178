"""What a closer look at the probabilities of two groups gives."""

from beepwise.records import Estimate, Record


class CalibrationBin(Record):
    predicted: float
    people: int
    observed: Estimate


class Calibration(Record):
    slope: Estimate
    intercept: Estimate
    brier: Estimate
    brier_without_predictors: float
    curve: list[CalibrationBin]


class RiskDistributions(Record):
    """The share of each class's probabilities in each bin."""

    edges: list[float]
    cases: list[float]
    controls: list[float]


class NetBenefit(Record):
    threshold: float
    net_benefit: Estimate
    flag_everyone: float


class Usefulness(Record):
    prevalence: float
    ppv: Estimate
    npv: Estimate
    net_benefit: list[NetBenefit]


class OtherGroup(Record):
    """A group that took no part, as the folds' models score it."""

    group: str
    people: int
    above_controls: Estimate
    below_cases: Estimate
    """Both are AUCs: how often one of them scores above a control, and below a case."""
    probability: Estimate
    called_case: Estimate
    probability_of_cases: float
    probability_of_controls: float
    """The means to compare its own mean `probability` with."""


class TwoGroupAssessment(Record):
    """Each part is None where the headline has no predictions, or where it was not asked for."""

    calibration: Calibration | None = None
    risk: RiskDistributions | None = None
    at_prevalence: Usefulness | None = None
