"""Which parts of a whole may be shown, so that subtracting them isolates nobody."""

import numpy as np

from beepwise.arrays import Bools
from beepwise.diary.diary import SMALLEST_GROUP
from beepwise.diary.rarity import is_few


def parts_to_show(sizes: list[int], whole: int) -> list[bool]:
    """The whole less the parts that are shown is the rest. If that is a few people, the smallest part joins them."""
    large = [size for size in sizes if size >= SMALLEST_GROUP]
    sacrificed = sizes.index(min(large)) if large and is_few(whole - sum(large)) else None
    return [size >= SMALLEST_GROUP and index != sacrificed for index, size in enumerate(sizes)]


class Ledger:
    """The groups whose total is known. Groups from different tables can be subtracted from each other too."""

    def __init__(self, whole: Bools, *parts: Bools) -> None:
        self._groups, self._basis = [whole], np.array([whole / np.sqrt(max(whole.sum(), 1))])
        for part in parts:
            self.admits(part)

    def admits(self, group: Bools) -> bool:
        """Enter the group, unless it differs from a known one by a few people, or any sum then isolates a person."""
        differing = (np.array(self._groups) != group).sum(axis=1)
        if is_few(differing).any() or is_few(self._groups[0].sum() - differing).any():
            return False
        new = group - (self._basis @ group) @ self._basis
        if (length := np.linalg.norm(new)) > 1e-6:
            basis = np.vstack([self._basis, new / length])
            # A person's leverage reaches 1 just when some weighted sum of the groups is that person alone.
            if (basis**2).sum(axis=0).max() > 1 - 1e-6:
                return False
            self._basis = basis
        self._groups.append(group)
        return True
