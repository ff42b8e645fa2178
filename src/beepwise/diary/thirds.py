"""The thirds of a score, which stand in for groups wherever those are compared."""

import numpy as np

from beepwise.arrays import Bools, Floats
from beepwise.diary.diary import SMALLEST_GROUP, Diary

NAMES = {2: ("low scores", "high scores"), 3: ("low scores", "middle scores", "high scores")}


def compared_groups(diary: Diary) -> dict[str, Bools]:
    """The outcome's groups, or the thirds of its score."""
    if diary.kind == "score":
        return thirds_of(diary.people["score"].to_numpy())
    return {name: among for name, among in diary.groups.items() if name != "all"}


def thirds_of(scores: Floats) -> dict[str, Bools]:
    """The most even parts that keep equal scores together: two, or none, if three cannot have five people each."""
    people, ordered = len(scores), np.sort(scores)
    cuts = np.flatnonzero(np.diff(ordered)) + 1
    cuts = cuts[np.minimum(cuts, people - cuts) >= SMALLEST_GROUP]
    if not len(cuts):
        return {}
    # After each first cut, the best second one lies on either side of the middle of the rest.
    middle = np.searchsorted(cuts, (cuts + people) / 2)
    first, second = np.tile(cuts, 2), cuts[np.append(middle - 1, middle).clip(0, len(cuts) - 1)]
    pairs = np.column_stack([first, second])[second - first >= SMALLEST_GROUP]
    choices = pairs if len(pairs) else cuts[:, None]
    sizes = np.diff(choices, prepend=0, append=people)
    best = choices[(sizes**2).sum(axis=1).argmin()]
    part = np.searchsorted(ordered[best], scores, side="right")
    return {name: part == index for index, name in enumerate(NAMES[len(best) + 1])}
