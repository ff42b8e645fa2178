"""A score's distribution in bins that may be shared."""

import numpy as np
import pandas as pd

from beepwise.arrays import Floats
from beepwise.diary.audit.parts import ScoreAudit
from beepwise.diary.diary import SMALLEST_GROUP
from beepwise.diary.rarity import gives_away_a_few, is_few

MOST_BINS = 12


def describe_score(name: str, scores: Floats) -> ScoreAudit:
    is_hidden = gives_away_a_few(pd.Series(scores))
    edges, counts = _histogram(np.sort(scores)) if len(scores) >= 2 * SMALLEST_GROUP else ([], [])
    lowest = int((scores == scores.min()).sum())
    # Less the floor, the first bin must not count a few people either.
    shows_floor = counts and lowest >= SMALLEST_GROUP and not is_few(counts[0] - lowest)
    return ScoreAudit(
        name=name,
        mean=np.nan if is_hidden else float(scores.mean()),
        sd=np.nan if is_hidden else float(scores.std(ddof=1)),
        edges=edges,
        counts=counts,
        at_floor=lowest / len(scores) if shows_floor else np.nan,
    )


def _histogram(ordered: Floats) -> tuple[list[float], list[int]]:
    """Round bins, each joined with the next until it holds five people."""
    edges = _round_edges(ordered)
    kept, below = [edges[0]], [0]
    for edge, people in zip(edges[1:-1], np.searchsorted(ordered, edges[1:-1]), strict=True):
        if min(people - below[-1], len(ordered) - people) >= SMALLEST_GROUP:
            kept.append(edge)
            below.append(people)
    return [float(f"{edge:.12g}") for edge in (*kept, edges[-1])], np.diff([*below, len(ordered)]).tolist()


def _round_edges(ordered: Floats) -> Floats:
    """They lie just below round numbers, where no score can, and span only what five people reach."""
    low, high = ordered[SMALLEST_GROUP - 1], ordered[-SMALLEST_GROUP]
    rough = (high - low or abs(high) or 1) / min(MOST_BINS, len(ordered) // SMALLEST_GROUP)
    power = 10 ** np.floor(np.log10(rough))
    step = power * next(factor for factor in (1, 2, 5, 10) if factor * power >= rough)
    is_whole = _are_multiples(ordered, 1)
    step = max(step, 1) if is_whole else step
    unit = (
        1
        if is_whole
        else next((each for each in (power, power / 10) if _are_multiples(ordered, each)), power / 100)
    )
    first, last = np.floor((np.array([low, high]) + unit / 2) / step)
    edges = np.arange(first, last + 2) * step - unit / 2
    if is_whole and low == ordered[0]:
        # Zeros are often a heap, which gets a bin of its own.
        edges = np.unique([low - 0.5, low + 0.5, *edges[1:]])
    if is_whole and high == ordered[-1]:
        edges[-1] = high + 0.5
    in_first, in_last = (np.histogram(ordered, ends)[0][0] for ends in (edges[:2], edges[-2:]))
    inner = edges[int(in_first < SMALLEST_GROUP) : len(edges) - int(in_last < SMALLEST_GROUP)]
    return np.asarray(inner if len(inner) > 1 else edges)


def _are_multiples(values: Floats, unit: float) -> bool:
    return bool(np.allclose(values / unit, np.rint(values / unit), rtol=0, atol=1e-6))
