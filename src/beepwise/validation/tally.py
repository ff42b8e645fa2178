"""One pipeline's performance, gathered repeat by repeat without keeping its predictions."""

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.auc import mean_of_folds, placements
from beepwise.validation.intervals import Estimate, Sample
from beepwise.validation.metrics import METRICS, rates


class Tally:
    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.by_repeat: dict[str, list[float]] = {metric: [] for metric in METRICS}
        self._placements = np.zeros(len(sample.is_case))

    @property
    def repeats(self) -> int:
        return len(self.by_repeat["auc"])

    @property
    def placements(self) -> Floats:
        """Each person's share of correctly ordered pairs, averaged over the repeats."""
        return self._placements / self.repeats

    def add(self, probability: Floats, predicted_case: Bools, folds: Ints) -> None:
        """Count one repeat: its AUC is the mean of its folds', and its rates pool them."""
        is_case = self.sample.is_case
        shares = placements(probability[None], is_case, folds)
        self._placements += shares[0]
        self.by_repeat["auc"].append(float(mean_of_folds(shares, is_case, folds)[0]))
        for metric, value in rates(is_case, predicted_case).items():
            self.by_repeat[metric].append(float(value))

    def mean(self, metric: str) -> float:
        return float(np.mean(self.by_repeat[metric]))

    def estimates(self) -> dict[str, Estimate]:
        """Each metric's mean over the repeats, with its interval."""
        if not self.repeats:
            return dict.fromkeys(METRICS, Estimate(np.nan, np.nan, np.nan))
        return {"auc": self.sample.auc(self.mean("auc"), self.placements)} | {
            metric: Estimate(self.mean(metric), np.nan, np.nan) for metric in METRICS[1:]
        }
