"""People in bins by their predictions, for a calibration curve. No bin is small enough to show a single person."""

import numpy as np

from beepwise.arrays import Floats, Ints

MOST_BINS = 10
PEOPLE_IN_BIN = 15


def bin_count(people: int) -> int:
    return int(np.clip(people // PEOPLE_IN_BIN, 1, MOST_BINS))


def equal_bins(predicted: Floats, count: int) -> list[Ints]:
    """For each bin, from the lowest, its people in each repeat."""
    # Ties are broken at random, since the order of the ids may follow the outcome.
    lots = np.broadcast_to(np.random.default_rng(0).random(predicted.shape[1]), predicted.shape)
    return np.array_split(np.lexsort((lots, predicted)), count, axis=1)
