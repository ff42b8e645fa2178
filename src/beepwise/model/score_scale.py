"""Whether new scores, of the outcome or its baseline, are on the scale that a model was trained on."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from beepwise.arrays import Bools, Floats
from beepwise.diary.diary import SMALLEST_GROUP
from beepwise.model.parts import Plain
from beepwise.problems import DiaryError, Fix, Place
from beepwise.reading.cells.codes import is_long_code
from beepwise.reading.options import Scale, parse_scale
from beepwise.results.disclosure.values import shared_ends

UNUSUAL, CODE_FROM, FAR_OUT, FAR_OUT_IN_TAIL = 3, 4, 6, 10
"""In SDs from the mean."""
LOPSIDED = 1.5
"""An end that lies so many times as far from the mean as the other has a long tail."""
ENOUGH_TO_COMPARE = 10
MOST_UNUSUAL, MOST_STRETCH = 0.25, 2.5
"""A share of the people, and a ratio of SDs."""


def declared_scale(options: Mapping[str, Any], name: str) -> Scale | None:
    """What the column options say of a score's column."""
    scales = parse_scale(options["scale"]) if options.get("scale") is not None else []
    return next((ends for column, ends in scales if column.casefold() == name.casefold()), None)


class ScoreScale(Plain):
    low: float
    high: float
    """Like `low`, an end that five training people reached."""
    mean: float
    sd: float
    has_negatives: bool
    declared: Scale | None = None

    @classmethod
    def of(cls, scores: Floats, declared: Scale | None) -> Self:
        low, high = shared_ends(scores, scores)
        return cls(
            low=low,
            high=high,
            mean=scores.mean(),
            sd=scores.std(ddof=1),
            has_negatives=bool(scores.min() < 0),
            declared=declared,
        )

    def rules_out(self, scores: Floats) -> Bools:
        """Which cannot be on this scale. Each is judged alone."""
        if self.declared:
            return (scores < self.declared[0]) | (scores > self.declared[1])
        down, up = self.mean - self.low, self.high - self.mean
        lowest = self.mean - self._reach(down, up)
        is_low = scores < (lowest if self.has_negatives else max(lowest, 0))
        return np.asarray(is_low | (scores > self.mean + self._reach(up, down)) | self._are_codes(scores))

    def _reach(self, to_end: float, to_other_end: float) -> float:
        """Most symptom scores have a tail of which a sample's SD says little."""
        if to_end > LOPSIDED * to_other_end:
            return max(FAR_OUT_IN_TAIL * self.sd, FAR_OUT * to_end)
        return FAR_OUT * self.sd

    def _are_codes(self, scores: Floats) -> Bools:
        is_far = np.abs(scores - self.mean) > CODE_FROM * self.sd
        return np.isin(scores, [value for value in np.unique(scores[is_far]) if is_long_code(value)])

    def check(self, name: str, scores: Floats, declared: Scale | None) -> None:
        """Ask about a whole sample that seems to be on another scale, unless the user has `declared` its scale."""
        place, way_out = Place(column=name), "The model needs the scale that it was trained on."
        if declared and self.declared and declared != self.declared:
            here, there = (f"{low:g} to {high:g}" for low, high in (declared, self.declared))
            text = f'"{name}" has the scale {here} here, but {there} in training. {way_out}'
            raise DiaryError("other-scale", text, place=place)
        scores = scores[~np.isnan(scores) & ~self._are_codes(scores)]
        if not declared and self._is_unlike(scores):
            text = (
                f'"{name}" has a mean of {scores.mean():.3g} and an SD of {scores.std(ddof=1):.3g} here, but '
                f"{self.mean:.3g} and {self.sd:.3g} in training, so it may be scored in another way. {way_out}"
            )
            fix = Fix("scale", example=[f"{name}=LO:HI"], when="If the scale is the same")
            raise DiaryError("other-scale", text, fix, place=place)

    def _is_unlike(self, scores: Floats) -> bool:
        is_out = self.rules_out(scores)
        is_unusual = is_out | (np.abs(scores - self.mean) > UNUSUAL * self.sd)
        if is_unusual.sum() >= max(SMALLEST_GROUP, MOST_UNUSUAL * len(scores)):
            return True
        if len(rest := scores[~is_out]) < ENOUGH_TO_COMPARE:
            return False
        # The SD of a few skewed scores is far off by chance alone.
        most = MOST_STRETCH ** (1 + 3 / np.sqrt(len(rest)))
        return not self.sd / most <= rest.std(ddof=1) <= self.sd * most
