"""All that a study keeps of one pipeline, gathered repeat by repeat."""

from collections import Counter

import numpy as np

from beepwise.outcomes.outcome import Outcome
from beepwise.records import flattened
from beepwise.results.parts import Details
from beepwise.study.cross_validation import Trial


class PipelineHistory:
    def __init__(self, outcome: Outcome) -> None:
        self.metrics = outcome.accumulator()
        self.rounds = self.fits = 0
        self.first_score = np.nan
        self.failures: Counter[str] = Counter()
        self.remarks: Counter[str] = Counter()
        self.settings: Counter[str] = Counter()
        self.columns: Counter[str] = Counter()
        self.without_box_cox: Counter[str] = Counter()

    def add(self, trial: Trial) -> None:
        self.rounds += 1
        for fit in trial.fits:
            if "failure" in fit:
                self.failures[fit["failure"]] += 1
                continue
            self.fits += 1
            self.settings[fit["setting"]] += 1
            self.remarks.update(fit["remarks"])
            self.columns.update(fit["columns"])
            self.without_box_cox.update(fit.get("without_box_cox", ()))
        if trial.is_whole:
            self.metrics.add(trial.predictions, trial.round.repeat)
            if trial.round.repeat == 0:
                self.first_score = self.metrics.statistic().value

    def cells(self) -> dict[str, float | str]:
        """The pipeline's part of its row in the leaderboard."""
        remarks = (f"{remark} ({count} of {self.fits})" for remark, count in self.remarks.items())
        return {
            **flattened(self.metrics.estimates()),
            f"first_repeat_{self.metrics.outcome.metric.name}": self.first_score,
            "columns": self.columns.total() / self.fits if self.fits else np.nan,
            "failed_fits": self.failures.total(),
            "remarks": "; ".join(remarks),
        }

    def details(self) -> Details:
        return Details.of(
            by_repeat=self.metrics.by_repeat,
            **{name: curve.round(5) for name, curve in self.metrics.curves().items()},
            fits=self.fits,
            settings=dict(self.settings.most_common()),
            selected=dict(self.columns.most_common()),
            without_box_cox=dict(self.without_box_cox.most_common()),
        )
