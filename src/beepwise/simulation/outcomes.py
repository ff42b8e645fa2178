"""Simulated outcomes. Each comes with a severity, which is 0 for a control and 1 for a case, and drives the diary."""

import numpy as np
import pandas as pd

from beepwise.arrays import Floats

GROUPS = np.array(["control", "relative", "patient"])
STABILITY = 0.7
"""The correlation between severity now and at the baseline."""

SeverityAndColumns = tuple[Floats, dict[str, pd.Series]]


def draw_two_groups(rng: np.random.Generator, people: int, case_share: float) -> SeverityAndColumns:
    is_case = rng.permutation(people) < np.clip(round(people * case_share), 1, people - 1)
    return is_case.astype(float), {"status": pd.Series(np.where(is_case, "patient", "control"))}


def draw_groups(rng: np.random.Generator, people: int) -> SeverityAndColumns:
    """Three groups of one size, with the relatives halfway."""
    group = rng.permutation(people) % len(GROUPS)
    return group / 2, {"status": pd.Series(GROUPS[group])}


def draw_score(rng: np.random.Generator, people: int, *, skewed: bool) -> SeverityAndColumns:
    """Severity is normal, with the mean and SD that it has in two groups of one size."""
    now, change = rng.normal(size=(2, people))
    before = STABILITY * now + np.sqrt(1 - STABILITY**2) * change
    columns = {"score": _questionnaire(now, skewed), "score_before": _questionnaire(before, skewed)}
    return (1 + now) / 2, columns


def _questionnaire(standard: Floats, skewed: bool) -> pd.Series:
    """A symptom sum from 0 to 40 on which over a quarter score 0, or else a T-score."""
    points = np.clip(5 * np.exp(0.6 * standard) - 3, 0, 40) if skewed else 50 + 10 * standard
    return pd.Series(np.rint(points).astype(np.int64))
