"""Shuffling labels for a permutation test."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from beepwise.arrays import Ints


def shuffled_labels(
    values: NDArray[Any], rng: np.random.Generator, site: Ints | None, family: Ints | None
) -> NDArray[Any]:
    """Labels move only within a site. A family's labels move together, to a family of the same size."""
    site = np.zeros(len(values), dtype=int) if site is None else site
    family = np.arange(len(values)) if family is None else family
    order = np.lexsort((rng.random(len(values)), site, family))
    alike: dict[bytes, list[Ints]] = {}
    for members in np.split(order, np.flatnonzero(np.diff(family[order])) + 1):
        alike.setdefault(site[members].tobytes(), []).append(members)
    shuffled = values.copy()
    for families in map(np.array, alike.values()):
        shuffled[families] = values[rng.permutation(families)]
    return shuffled
