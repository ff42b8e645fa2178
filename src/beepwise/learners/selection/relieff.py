"""ReliefF with a permutation test."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.catalogue import SELECTORS, Size, register
from beepwise.learners.selection import _relieff as kernel
from beepwise.learners.selection.selector import SupervisedSelector, ranking
from beepwise.learners.tuning.inputs import count, generator, proportion, switch

RAMP_START, RAMP_WIDTH = 0.04, 0.06
TIE = 1e-11  # scores this close are equal
FLOAT_NOISE = 1e-13  # allowance for a score's float64 rounding

# These set speed and memory, never the result.
DISTANCES_AT_ONCE = 2**21
PERMUTATIONS_AT_ONCE = 2048
LEGS_AT_ONCE = 64
# Every number up to 16 divides this, so differences on a rating scale are whole numbers of such parts.
COMMON_DENOMINATOR = 720_720
INT8_MAX, INT32_MAX = 2**7 - 1, 2**31 - 1


@register(
    SELECTORS,
    "relieff",
    "ReliefF, keeping p < {alpha:g} against {permutations:,} label permutations",
    bytes_per_person=12_000,
    bytes_per_pair=2.5,
    sizes={"permutations": Size(1_000_000, lengthens=True)},
)
@dataclass(eq=False, repr=False)
class ReliefF(SupervisedSelector):
    """Keep the columns whose ReliefF score beats that of shuffled labels.

    The score is CORElearn's `ReliefFequalK`: every row is an anchor, distances are Manhattan, and ties
    go by row order.

    Parameters:
        neighbours: Hits, and misses, for each anchor. A smaller class gives as many as it has.
        permutations: Shuffles of the labels, which `random_state` seeds.
        alpha: A column is kept if its p-value is below this. If none is, the best-ranked column is kept.
        ramp: Pass each range-scaled difference d through `clip((d - .04) / .06, 0, 1)`, as CORElearn does.
            The textbook form uses d itself.

    Attributes:
        scores_: Each column's mean difference from misses, less that from hits.
        p_values_: (1 + shuffles that score at least as high) / (1 + shuffles).
        ranking_: 1 for the highest score; ties go by position.
    """

    neighbours: int = 10
    permutations: int = 2000
    alpha: float = 0.1
    ramp: bool = True
    random_state: Any = None

    def fit(self, X: Any, y: Any) -> Self:
        """Score and test every column."""
        neighbours = count("neighbours", self.neighbours)
        permutations = count("permutations", self.permutations)
        alpha = proportion("alpha", self.alpha)
        ramp = switch("ramp", self.ramp)
        values, second_class = self._training_data(X, y)
        # The score treats both classes alike; this makes the shuffles ignore their names too.
        labels = second_class != second_class[0]

        scorer = _Scorer(values, labels, neighbours, ramp)
        self.scores_ = scorer.exact(labels[None], np.ones((1, values.shape[1]), dtype=bool))[0]
        as_high = sum(
            scorer.count_as_high(labellings, self.scores_)
            for labellings in shuffled_labels(labels, permutations, self.random_state)
        )
        self.p_values_ = np.asarray((1 + as_high) / (1 + permutations))
        self.ranking_ = ranking(np.rint(self.scores_ / TIE))
        self._keep(self.p_values_ < alpha, best=int(self.ranking_.argmin()))
        return self


def shuffled_labels(labels: Bools, permutations: int, random_state: Any) -> Iterator[Ints]:
    """Random permutations of the labels, in batches of rows x permutations."""
    bits = generator(random_state).bit_generator
    for start in range(0, permutations, PERMUTATIONS_AT_ONCE):
        size = len(labels) * min(PERMUTATIONS_AT_ONCE, permutations - start)
        noise = bits.random_raw((size + 1) // 2).view(np.uint32)[:size]
        yield kernel.draw_labellings(noise.reshape(len(labels), -1), int(labels.sum()))


class _Scorer:
    """Scores any labelling with the given class sizes. Neighbours ignore labels, so they are sorted once."""

    def __init__(self, values: Floats, labels: Bools, neighbours: int, ramp: bool) -> None:
        spread = np.ptp(values, axis=0)
        width, self.dead_zone = (RAMP_WIDTH, RAMP_START / RAMP_WIDTH) if ramp else (1.0, 0.0)
        self.scaled = (values - values.min(axis=0)) / np.where(spread > 0, spread, 1) / width
        self.order = _nearest_first(self.scaled, self.dead_zone)

        # For an anchor of each class, how many hits and how many misses count.
        sizes = np.bincount(labels)
        quota = np.minimum(np.column_stack([sizes - 1, sizes[::-1]]), min(neighbours, len(labels)))
        self.quota = quota.astype(np.int8 if quota.max() <= INT8_MAX else np.int32)
        # Scaled so that full quotas weigh exactly -1 and 1.
        self.weight = quota.max() * np.array([-1, 1]) / np.maximum(quota, 1)
        self.divisor = int(quota.max()) * len(labels)

    def exact(self, labels: Bools | Ints, wanted: Bools) -> Floats:
        """Float64 scores for each row of `labels`, in the columns that its row of `wanted` marks."""
        labels = np.ascontiguousarray(labels, dtype=np.int8)
        totals = kernel.exact_totals(
            self.scaled, self.dead_zone, self.order, labels, self.quota, self.weight, wanted
        )
        return totals / self.divisor

    def count_as_high(self, labellings: Ints, scores: Floats) -> Ints:
        """By column, how many labellings reach `scores`. Where rounding could decide, float64 does."""
        rounded, error = self._rounded(labellings)
        lowest = scores - TIE
        as_high = rounded >= lowest + error
        doubtful = (rounded >= lowest - error) & ~as_high
        again = np.flatnonzero(doubtful.any(axis=1))
        wanted = doubtful[again]
        as_high[again] |= wanted & (self.exact(labellings.T[again], wanted) >= lowest)
        return np.asarray(as_high.sum(axis=0))

    def _rounded(self, labellings: Ints) -> tuple[Floats, Floats]:
        """Fixed-point scores by permutation and column, and a bound on each column's error."""
        (rows, columns), permutations = self.scaled.shape, labellings.shape[1]
        room = LEGS_AT_ONCE + rows // kernel.LEG_PLACES  # the last anchor's walk is always finished
        parts = self._parts(room)
        by_class = bool((self.weight[0] != self.weight[1]).any())
        weight = parts * (self.weight if by_class else self.weight[:1])
        legs = np.empty((room, 4), dtype=np.int64)
        codes = np.empty((room, kernel.LEG_GROUPS, permutations), dtype=np.uint8)
        takers = np.empty((room, permutations), dtype=np.uint16)
        table = kernel.tile_rows(kernel.LEG_GROUPS * kernel.GROUP_ROWS, columns)
        sums = kernel.tile_rows(permutations, columns)
        totals, rounding = np.zeros((permutations, columns)), np.zeros(columns)
        anchor = 0
        while anchor < rows:
            anchor, found = kernel.walk(
                self.order, labellings, self.quota, by_class, anchor, LEGS_AT_ONCE, legs, codes, takers
            )
            walked = legs[:found], codes, takers
            kernel.add_legs(
                self.scaled, self.dead_zone, self.order, weight, *walked, table, sums, totals, rounding
            )
        totals /= parts * self.divisor
        # Each anchor has at most two full quotas of terms, and the divisor counts one.
        return totals, 2 * rounding / parts + FLOAT_NOISE

    def _parts(self, legs: int) -> int:
        """Into how many parts a difference of 1 can be cut before one batch of legs overflows int32."""
        by_anchors = LEGS_AT_ONCE * int(self.quota.max())
        by_places = legs * kernel.LEG_PLACES * np.abs(self.weight).max()
        parts = int(INT32_MAX / min(by_anchors, by_places)) - 1  # a term may be rounded up
        return parts if parts < COMMON_DENOMINATOR else parts - parts % COMMON_DENOMINATOR


def _nearest_first(scaled: Floats, dead_zone: float) -> Ints:
    """For each row, all the others by distance and then by row number."""
    rows = len(scaled)
    shift = rows.bit_length()
    step = max(1, DISTANCES_AT_ONCE // rows)
    order = np.empty((rows, rows - 1), dtype=np.uint16 if shift <= 16 else np.uint32)
    for start in range(0, rows, step):
        keys = kernel.distance_keys(scaled, dead_zone, start, min(start + step, rows), shift)
        keys.sort()
        kernel.level_ties(keys, shift)
        keys.sort()
        order[start : start + step] = keys[:, 1:] & (2**shift - 1)
    return order
