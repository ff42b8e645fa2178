"""One person's score that would decide a study alone."""

import numpy as np

from beepwise.arrays import Floats

ENOUGH_PEOPLE = 20


def outweighing(scores: Floats, spreads: float = 1) -> float | None:
    """The score that lies so many times the others' range from them, if it holds over a third of all variance."""
    if len(scores) < ENOUGH_PEOPLE:
        return None
    squares = (scores - scores.mean()) ** 2
    extreme, rest = scores[squares.argmax()], np.delete(scores, squares.argmax())
    is_apart = np.abs(rest - extreme).min() > spreads * np.ptp(rest)
    return float(extreme) if is_apart and 3 * squares.max() > squares.sum() else None
