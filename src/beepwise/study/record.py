"""All that a study keeps of one pipeline, gathered repeat by repeat."""

from collections import Counter
from typing import Any

import numpy as np

from beepwise.study.work import Predictions
from beepwise.validation.intervals import Sample
from beepwise.validation.metrics import FALSE_ALARM_GRID, roc_curve
from beepwise.validation.tally import Tally


class Record:
    def __init__(self, sample: Sample) -> None:
        self.tally = Tally(sample)
        self.rounds = self.fits = 0
        self.first_auc = float("nan")
        self.failures: Counter[str] = Counter()
        self.remarks: Counter[str] = Counter()
        self.settings: Counter[str] = Counter()
        self.columns: Counter[str] = Counter()
        self.without_box_cox: Counter[str] = Counter()
        self._curves = np.zeros(len(FALSE_ALARM_GRID))

    def add(self, predictions: Predictions) -> None:
        """A repeat with a failed fold gets no score: its other folds alone would flatter or wrong it."""
        self.rounds += 1
        for fit in predictions.fits:
            if "failure" in fit:
                self.failures[fit["failure"]] += 1
                continue
            self.fits += 1
            self.settings[fit["setting"]] += 1
            self.remarks.update(fit["remarks"])
            self.columns.update(fit["columns"])
            self.without_box_cox.update(fit.get("without_box_cox", ()))
        if not predictions.is_whole:
            return
        probability, folds, is_case = predictions.probability, predictions.folds, self.tally.sample.is_case
        self.tally.add(probability, predictions.predicted_case, folds, repeat=predictions.round.repeat)
        self._curves += roc_curve(probability, is_case, folds)
        if predictions.round.repeat == 0:
            self.first_auc = self.tally.mean("auc")

    def scores(self) -> dict[str, Any]:
        """The pipeline's numbers in the leaderboard."""
        return self.tally.named_estimates() | {
            "first_repeat_auc": self.first_auc,
            "columns": self.columns.total() / self.fits if self.fits else float("nan"),
            "failed_fits": self.failures.total(),
            "remarks": "; ".join(
                f"{remark} ({count} of {self.fits})" for remark, count in self.remarks.items()
            ),
        }

    def details(self) -> dict[str, Any]:
        """What the report shows of a leading pipeline."""
        return {
            "by_repeat": self.tally.by_repeat,
            "roc": (self._curves / self.tally.repeats).round(5).tolist(),
            "fits": self.fits,
            "settings": dict(self.settings.most_common()),
            "selected": dict(self.columns.most_common()),
            "without_box_cox": dict(self.without_box_cox.most_common()),
        }
