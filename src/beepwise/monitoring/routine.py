"""Each person's routine, and the charts and bursts that are run against it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtri, xlogy

from beepwise.arrays import Bools, Floats, Ints
from beepwise.monitoring import _routine as kernels

BLOCK = kernels.BLOCK
UNKNOWN, NOT_CONFIRMED = kernels.UNKNOWN, kernels.NOT_CONFIRMED
CONFIRMED, NOT_JUDGED = kernels.CONFIRMED, kernels.NOT_JUDGED
WEEK = 7
TRIGGER_SMOOTHING = 2 / (WEEK + 1)
"""The usual smoothing for a span of a week, within which the trigger is meant to react."""
FALSE_CONFIRMATIONS = 0.05


def highest_score(size: Ints) -> Floats:
    """The score of a value above all of a baseline, which an EWMA of scores cannot pass."""
    return np.asarray((xlogy(size + 1, size + 1) - xlogy(size, size)) / kernels.LOGISTIC_SD)


@dataclass(frozen=True, eq=False)
class Baselines:
    """Each is signals by people."""

    size: Ints
    mean: Floats
    sd: Floats
    """0 for a constant baseline."""


@dataclass(frozen=True, eq=False)
class Course:
    """What the two levels did, for each row. A burst's verdict and departure are at its alarm."""

    alarm: Bools
    verdict: Ints
    departure: Floats


@dataclass(frozen=True, eq=False)
class Routine:
    values: Floats
    """Signals by rows, with a row for each calendar day up to a person's last; NaN for no data."""
    starts: Ints
    """Person i has the rows `starts[i]:starts[i + 1]`."""
    baseline_days: int

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def person(self) -> Ints:
        return np.repeat(np.arange(len(self.lengths), dtype=np.int32), self.lengths)

    @cached_property
    def day(self) -> Ints:
        return np.arange(1, self.starts[-1] + 1) - np.repeat(self.starts[:-1], self.lengths)

    @cached_property
    def baselines(self) -> Baselines:
        lengths = np.minimum(self.lengths, self.baseline_days)
        starts = np.cumsum(lengths) - lengths
        values = self.values[:, self.day <= self.baseline_days]
        size = np.add.reduceat(~np.isnan(values), starts, axis=1, dtype=np.int64)
        mean = np.add.reduceat(np.nan_to_num(values), starts, axis=1) / np.where(size > 0, size, np.nan)
        squares = np.add.reduceat(np.nan_to_num(values - mean.repeat(lengths, axis=1)) ** 2, starts, axis=1)
        sd = np.sqrt(squares / np.where(size > 1, size - 1, np.nan))
        return Baselines(size, mean, np.where(sd <= 1e-13 * np.abs(mean), 0.0, sd))

    @cached_property
    def _j_log_j(self) -> Floats:
        """j log j for each possible rank j, which the scores look up."""
        ranks = np.arange(self.lengths.max() + 2.0)
        return np.asarray(xlogy(ranks, ranks))

    @cached_property
    def _scores_and_inertia(self) -> tuple[Floats, Floats]:
        scores, inertia = np.empty_like(self.values), np.empty_like(self.values)
        for signal, values in enumerate(self.values):
            scores[signal], inertia[signal] = kernels.rank_scores(
                values, self.starts, self.baseline_days, self._j_log_j
            )
        return scores, inertia

    def chart(
        self, signal: int, sizes: Ints, smoothing: float, limits: Floats, *, is_textbook: bool = False
    ) -> tuple[Floats, Floats]:
        """A signal's EWMA and its limit, in baseline SDs; NaN where it is not charted.

        `sizes` are the baselines' sizes, with 0 for people to skip; `limits` is people by blocks.
        """
        if is_textbook:
            sd = np.where(sizes > 0, self.baselines.sd[signal], np.nan)
            scores = (self.values[signal] - self.baselines.mean[signal][self.person]) / sd[self.person]
            inertia = np.empty(0)
        else:
            scores, inertia = (each[signal] for each in self._scores_and_inertia)
        return kernels.chart(
            scores, inertia, self.starts, self.baseline_days, sizes, smoothing, limits, is_textbook
        )

    def two_levels(
        self,
        sensors: int,
        usable: Bools,
        burst_days: int,
        rest_days: int,
        limits: Floats,
        *,
        schedule: Bools | None = None,
        verdicts: Ints | None = None,
    ) -> Course:
        """Run the trigger on the first `sensors` signals, and judge its bursts on the others.

        A `schedule` of alarms takes the place of the trigger, and `verdicts` that of the judging.
        """
        found = kernels.two_levels(
            self.values,
            *self._scores_and_inertia,
            usable,
            sensors,
            self.starts,
            (self.baseline_days, burst_days, rest_days),
            TRIGGER_SMOOTHING,
            limits,
            float(ndtri(1 - FALSE_CONFIRMATIONS)),
            np.empty(0, dtype=bool) if schedule is None else schedule,
            np.empty(0, dtype=np.int8) if verdicts is None else verdicts,
            self._j_log_j,
        )
        return Course(*found)
