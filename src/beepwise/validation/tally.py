"""One pipeline's performance, gathered repeat by repeat without keeping its predictions."""

from dataclasses import replace

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.auc import mean_of_folds, placements
from beepwise.validation.intervals import UNKNOWN, Estimate, Sample, Score
from beepwise.validation.metrics import METRICS, rate_estimates, rates


class Tally:
    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.by_repeat: dict[str, list[float]] = {metric: [] for metric in METRICS}
        self._auc_of_repeat: dict[int, float] = {}
        self._placements, self._calls = np.zeros((2, len(sample.is_case)))

    @property
    def repeats(self) -> int:
        return len(self.by_repeat["auc"])

    def add(self, probability: Floats, predicted_case: Bools, folds: Ints, *, repeat: int) -> None:
        """Count the repeat of that number: its AUC is the mean of its folds', and its rates pool them."""
        is_case = self.sample.is_case
        shares = placements(probability[None], is_case, folds)
        self._placements += shares[0]
        self._calls += predicted_case
        self._auc_of_repeat[repeat] = float(mean_of_folds(shares, is_case, folds)[0])
        self.by_repeat["auc"].append(self._auc_of_repeat[repeat])
        for metric, value in rates(is_case, predicted_case).items():
            self.by_repeat[metric].append(float(value))

    def mean(self, metric: str) -> float:
        return float(np.mean(self.by_repeat[metric]))

    def auc(self) -> Score:
        return self.sample.auc(self.by_repeat["auc"], self._placements / self.repeats)

    def estimates(self) -> dict[str, Estimate]:
        """Each metric's mean over the repeats, with its interval."""
        if not self.repeats:
            return dict.fromkeys(METRICS, UNKNOWN)
        others = rate_estimates(self.sample, self._calls / self.repeats, self.by_repeat)
        return {"auc": self.sample.share(self.auc()), **others}

    def named_estimates(self) -> dict[str, float]:
        """The same as `auc`, `auc_low`, `auc_high` and so on."""
        return {
            key: value for name, each in self.estimates().items() for key, value in each.named(name).items()
        }

    def lead_over(self, other: "Tally") -> Estimate:
        """The difference in AUC, paired by person and by repeat. A repeat that only one has is left out."""
        shared = sorted(self._auc_of_repeat.keys() & other._auc_of_repeat.keys())
        if not shared:
            return UNKNOWN
        return self.sample.around(self._auc_in(shared) - other._auc_in(shared), limit=1)

    def _auc_in(self, repeats: list[int]) -> Score:
        """People's contributions stay those of all repeats, since only their sum is kept."""
        aucs = [self._auc_of_repeat[repeat] for repeat in repeats]
        return replace(self.auc(), value=float(np.mean(aucs)), by_repeat=aucs)
