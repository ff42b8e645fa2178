"""Shuffling labels for a permutation test."""

import numpy as np

from beepwise.arrays import Bools, Ints


def shuffled_labels(
    is_case: Bools, rng: np.random.Generator, site: Ints | None, family: Ints | None
) -> Bools:
    """Labels move only within a site. A family's labels move together, to a family of the same size."""
    site = np.zeros(len(is_case), dtype=int) if site is None else site
    family = np.arange(len(is_case)) if family is None else family
    order = np.lexsort((rng.random(len(is_case)), site, family))
    alike: dict[bytes, list[Ints]] = {}
    for members in np.split(order, np.flatnonzero(np.diff(family[order])) + 1):
        alike.setdefault(site[members].tobytes(), []).append(members)
    shuffled = is_case.copy()
    for families in map(np.array, alike.values()):
        shuffled[families] = is_case[rng.permutation(families)]
    return shuffled
