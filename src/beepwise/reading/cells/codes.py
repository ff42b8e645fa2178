"""Telling missing codes from answers: by their looks, the gap before them, and the scales of the other items."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from beepwise.arrays import Floats, Ints
from beepwise.diary.outliers import outweighing

LIKERT_TOP, SLIDER_TOP = 11, 100
OFTEN = 5
"""So many cells with one value are no accident."""
_LONG_CODE = re.compile(r"([5-9])\1+|9+[5-8]|99+\.9+")
_NEGATIVE_CODES = {-1, -7, -8, -9}


def is_long_code(value: float) -> bool:
    """Such as 77, 98, -99 and 888."""
    return bool(_LONG_CODE.fullmatch(f"{abs(value):.12g}"))


@dataclass(frozen=True, eq=False)
class _Tally:
    """A column's distinct values, in order, and how often each occurs."""

    values: Floats
    counts: Ints

    def __len__(self) -> int:
        return len(self.values)

    @property
    def low(self) -> float:
        return float(self.values[0])

    @property
    def top(self) -> float:
        return float(self.values[-1])

    def count(self, *values: float) -> int:
        return int(self.counts[np.isin(self.values, values)].sum())

    def fills(self, *points: float) -> bool:
        """Whether some value lies near each, as on a scale that was stretched to 1 to 9."""
        return all((abs(self.values - point) < 0.7).any() for point in points)

    def without(self, values: Sequence[float]) -> "_Tally":
        kept = ~np.isin(self.values, values)
        return _Tally(self.values[kept], self.counts[kept])

    @property
    def is_short(self) -> bool:
        """A Likert scale or a small count."""
        return len(self) > 0 and self.low >= -LIKERT_TOP and self.top <= LIKERT_TOP

    @property
    def is_unbroken(self) -> bool:
        return len(self) > 1 and len(self) > self.top - self.low

    @property
    def ends_firmly(self) -> bool:
        """Counts thin out towards their highest value. A scale stops where more would be expected."""
        return self.is_unbroken and bool(self.counts[-1] * min(1, self.counts[-1] / self.counts[-2]) > OFTEN)

    def long_codes(self, end: int) -> list[float]:
        """The run of them at the top (1) or the bottom (-1), from the outside in."""
        run = []
        for value in self.values[::-1] if end > 0 else self.values:
            if value * end < 0 or not is_long_code(value):
                break
            run.append(float(value))
        return run


class _Scales:
    """What the items together show of the questionnaire's scales."""

    def __init__(self, tallies: Iterable[_Tally]) -> None:
        cores = [tally.without(tally.long_codes(1) + tally.long_codes(-1)) for tally in tallies]
        cores = [core for core in cores if len(core) > 1]
        short = [core for core in cores if core.is_short]
        self.all_short = bool(short) and len(short) == len(cores)
        self.has_slider = any(SLIDER_TOP / 2 < core.top <= SLIDER_TOP for core in cores)
        self.has_six = any(core.count(6) for core in short)
        self.passes_seven = any(core.count(10) or (core.top == 9 and core.fills(6, 7, 8)) for core in short)
        self.mostly_from_one = 2 * sum(core.low >= 1 for core in short) >= len(short)
        self.lowest = min(
            (core.without(list(_NEGATIVE_CODES)).values.min(initial=0) for core in cores), default=0
        )
        at_top: Counter[float] = Counter()
        for core in short:
            at_top[core.top] += core.count(core.top) if core.low >= 1 and core.is_unbroken else 0
        self.tops_from_one = {top for top, count in at_top.items() if count >= 2 * OFTEN}
        self.tops_from_zero = {core.top for core in short if core.low == 0 and core.ends_firmly}

    def hold(self, answers: _Tally) -> bool:
        """Whether another item shows a scale, ending before 8, that these answers fit."""
        if answers.low >= 1:
            return any(answers.top <= top <= 7 for top in self.tops_from_one)
        return answers.low == 0 and any(max(answers.top, 3) <= top <= 7 for top in self.tops_from_zero)


def stray_codes(columns: Mapping[str, Floats], *, of_people: bool = False) -> dict[str, list[float]]:
    """Each column's likely missing codes. The columns are a file's items, or one covariate."""
    tallies = {
        name: _Tally(*np.unique(numbers[~np.isnan(numbers)], return_counts=True))
        for name, numbers in columns.items()
    }
    scales = _Scales(tallies.values())
    found = {name: _codes_in(tally, scales, columns[name], of_people) for name, tally in tallies.items()}
    if any(found.values()):
        # Without their codes, some items show the scale by which to judge the others.
        scales = _Scales(tally.without(found[name]) for name, tally in tallies.items())
        for name, tally in tallies.items():
            found[name] += _codes_in(tally.without(found[name]), scales, columns[name], of_people)
    return {name: sorted(codes, key=lambda code: (code < 0, abs(code))) for name, codes in found.items()}


def codes_in_score(scores: Floats) -> list[float]:
    """The likely missing codes in a questionnaire's totals, one a person. A long, thin tail holds none."""
    codes = stray_codes({"": scores}, of_people=True)[""]
    tally = _Tally(*np.unique(scores[~np.isnan(scores)], return_counts=True))
    rest = tally.without(codes)
    if (digits := [code for code in codes if 7 <= code <= 9]) and len(rest):
        # With one value a person, a small gap in the tail is no sign of a scale's end.
        is_heap = digits[0] - rest.top > 1 and tally.count(*digits) >= OFTEN
        if not is_heap and (rest.low < 1 or digits[0] - rest.top < 3):
            codes = [code for code in codes if code not in digits]
    if len(rest) <= LIKERT_TOP:
        return codes
    mistyped = outweighing(scores[~np.isnan(scores) & ~np.isin(scores, codes)], spreads=2)
    return codes + [end for end in (rest.low, rest.top) if end == mistyped or _is_code_beyond(end, rest)]


def _is_code_beyond(end: float, tally: _Tally) -> bool:
    """Such as 99 above T-scores, or -9 below z-scores."""
    rest = tally.without([end])
    gap = max(rest.low - end, end - rest.top) / (rest.top - rest.low)
    if end == 99 or (is_long_code(end) and tally.count(end) >= OFTEN):
        return gap > 1 / 4
    return end < 0 and (end == -9 or is_long_code(end)) and gap > 1 / 2


def _codes_in(tally: _Tally, scales: _Scales, numbers: Floats, of_people: bool) -> list[float]:
    codes = _far_below(tally)
    codes += _far_above(tally.without(codes), scales, of_people)
    codes += _off_any_scale(tally.without(codes))
    for find in (_negative, _just_above, _zero):
        codes += find(tally.without(codes), scales, numbers)
    return codes


def _far_below(tally: _Tally) -> list[float]:
    run = tally.long_codes(-1)
    while run:
        rest = tally.without(run)
        if len(rest) and rest.low >= (run[-1] / 2 if run[-1] < -SLIDER_TOP else -LIKERT_TOP):
            break
        run.pop()
    return run


def _far_above(tally: _Tally, scales: _Scales, of_people: bool) -> list[float]:
    run = tally.long_codes(1)
    while run and not _stands_apart(run, tally, scales, of_people):
        run.pop()
    # Past a scale that starts at 1 and clearly ends, a few far values are codes or slips whatever they are.
    far = tally.values[tally.values > 2 * LIKERT_TOP].tolist()
    if len(run) < len(far) <= len(run) + 2:
        rest = tally.without(far)
        if rest.is_short and rest.low == 1 and 4 <= rest.top <= 7 and rest.is_unbroken:
            is_clear = rest.ends_firmly or (rest.counts.sum() >= 10 * OFTEN and not scales.has_slider)
            return far if is_clear else run
    return run


def _off_any_scale(tally: _Tally) -> list[float]:
    """One or two values, whatever they look like, in the hundreds around a well-filled Likert scale or slider."""
    below = tally.values[tally.values <= -SLIDER_TOP].tolist()
    above = tally.values[tally.values > SLIDER_TOP].tolist()
    rest = tally.without(below + above)
    if len(below + above) > 2 or rest.counts.sum() < 10 * OFTEN:
        return []
    is_likert = rest.is_short and len(rest) >= max(3, 0.7 * (rest.top - rest.low + 1))
    # Answers pile up at a slider's top. A measure with no ceiling, such as a pulse, thins out there.
    is_heap = rest.count(SLIDER_TOP) >= max(OFTEN, rest.count(SLIDER_TOP - 1))
    if is_likert or (is_heap and rest.low in (0, 1) and len(rest) > SLIDER_TOP / 2):
        return [*below, *above]
    return list(below) if rest.low >= 0 and len(rest) > LIKERT_TOP else []


def _stands_apart(run: list[float], tally: _Tally, scales: _Scales, of_people: bool) -> bool:
    rest, nearest = tally.without(run), run[-1]
    if not len(rest):
        return scales.all_short
    if nearest > SLIDER_TOP:
        return nearest > 2 * rest.top
    is_repeated = tally.count(nearest) >= OFTEN
    if not rest.is_short:
        # A slider may well be at 99 now and then, and a person be 77.
        return nearest > 1.5 * rest.top and (is_repeated or (of_people and nearest >= 88))
    if rest.low != 0 or of_people:
        return of_people or is_repeated or rest.low <= 1 or not scales.has_slider
    # What is left could be a slider that mostly rests at its foot.
    if len(rest) == 1 or len(rest) < 0.7 * (rest.top + 1):
        return scales.all_short and scales.hold(rest)
    return is_repeated or rest.ends_firmly or scales.hold(rest) or not scales.has_slider


def _negative(tally: _Tally, scales: _Scales, numbers: Floats) -> list[float]:
    negative: list[float] = tally.values[tally.values < 0].tolist()
    rest = tally.without(negative)
    if not len(rest) or not 0 < len(negative) <= 8 or any(value % 1 or value < -9 for value in negative):
        return []
    deep = [value for value in negative if value <= -7]
    inner = tally.without(deep)
    if deep and inner.low >= max(-5, deep[-1] + 3) and inner.top <= 5:
        return deep + _negative(inner, scales, numbers)
    if rest.low >= 1 and rest.count(rest.low) >= OFTEN and rest.top <= LIKERT_TOP:
        # Nobody chose 0, so this is no scale around it, unless it is one that leaves 0 out.
        is_symmetric = -tally.low >= rest.top - 1 if rest.top > 2 else -tally.low == rest.top
        may_skip_zero = rest.top <= 5 and is_symmetric
        return [] if may_skip_zero else negative
    skips_minus_one = not tally.count(-1) and min(rest.count(0), tally.count(*negative)) >= OFTEN
    if skips_minus_one and len(negative) <= 2 and all(map(rest.count, (1, 2, 3, 4))):
        return negative
    if not _NEGATIVE_CODES.issuperset(negative) or -2 * scales.lowest >= rest.top:
        return []
    if rest.top > 5 or (rest.top > 3 and (rest.low == 1 or rest.count(0) >= 2 * OFTEN)):
        return negative
    return negative if rest.top >= 3 and _Company(numbers, negative, rest).is_random else []


def _just_above(tally: _Tally, scales: _Scales, numbers: Floats) -> list[float]:
    """7, 8 and 9, which are also ordinary ratings and counts."""
    if not tally.is_short or tally.top not in (7, 8, 9) or tally.low < -5 or (tally.values[-3:] % 1).any():
        return []
    below = tally.without([7, 8, 9])
    if not len(below):
        return []
    ends_at_five = below.top == 5 and (below.ends_firmly or 5 in scales.tops_from_one)
    may_be_seven = not scales.has_six and (ends_at_five or all(map(tally.count, (7, 8, 9))))
    codes = [float(code) for code in ((7, 8, 9) if may_be_seven else (8, 9)) if tally.count(code)]
    rest = tally.without(codes)
    if not codes or rest.top > 7:
        return []
    if codes[0] - rest.top <= 1:
        # No gap: a scale of 1 to 9 looks much the same.
        if rest.low not in (1, 2):
            return []
        company = _Company(numbers, codes, rest)
        is_odd = 9 in codes or OFTEN * tally.count(*codes) <= rest.count(rest.top)
        is_foreign = is_odd and rest.low == 1 and scales.hold(rest) and not company.is_like_them
        dips_at_seven = tally.count(6) > tally.count(7)
        is_bump = dips_at_seven and min(tally.count(8), tally.count(9)) > 2 * tally.count(7) + OFTEN
        return codes if is_foreign or is_bump or company.is_random or _breaks_off(tally, codes, 7, 6) else []
    is_heap = rest.is_unbroken and tally.count(*codes) > max(OFTEN - 1, rest.count(rest.top))
    if rest.ends_firmly or scales.hold(rest) or is_heap:
        return codes
    is_usual = tally.top == 9 and len(rest) > 1 and (rest.low == 1 or rest.low < 0)
    return codes if is_usual and not scales.passes_seven else []


def _zero(tally: _Tally, scales: _Scales, numbers: Floats) -> list[float]:
    """0 below a scale of 1 to 7, or of 1 to 5 if other items have that scale."""
    if len(tally) < 5 or tally.values[:2].tolist() != [0, 1] or tally.top not in (5, 7):
        return []
    is_shared = scales.mostly_from_one and tally.top in scales.tops_from_one
    if tally.counts.sum() < 20 * OFTEN or (not is_shared and tally.top == 5):
        return []
    company = _Company(numbers, [0], tally.without([0]))
    is_rare = tally.count(1) >= OFTEN * max(2, tally.count(0))
    is_foreign = is_shared and (is_rare or tally.count(tally.top) >= OFTEN) and not company.is_like_them
    return [0] if is_foreign or company.is_random or _breaks_off(tally, [0], 1, 2) else []


def _breaks_off(tally: _Tally, codes: Sequence[float], end: float, before: float) -> bool:
    """Whether answers stay common up to `end`, and those beyond it are suddenly rare."""
    at_end = tally.count(end)
    return at_end >= max(6 * OFTEN, tally.count(before) / 2) and at_end > 8 * tally.count(*codes) / len(codes)


class _Company:
    """The answers in the rows around some values. A high rating has high neighbours; a code has any."""

    def __init__(self, numbers: Floats, codes: Sequence[float], answers: _Tally) -> None:
        series, sign = numbers[~np.isnan(numbers)], 1 if codes[0] > answers.top else -1
        cells, beside = np.append(series[:-1], series[1:]), np.append(series[1:], series[:-1])
        is_answer = np.isin(beside, answers.values)
        cells, beside = cells[is_answer], sign * beside[is_answer]
        of_codes = beside[np.isin(cells, codes)]
        of_edge = beside[np.isin(cells, answers.values[-2:] if sign > 0 else answers.values[:2])]
        self.is_random = self.is_like_them = False
        if len(of_codes) and len(of_edge):
            lift, edge_lift = of_codes.mean() - beside.mean(), of_edge.mean() - beside.mean()
            error = beside.std() * np.sqrt(1 / len(of_codes) + 1 / len(of_edge))
            self.is_random = bool(edge_lift - lift > 3.5 * error and lift < edge_lift / 3)
            self.is_like_them = bool(lift > max(3 * error, edge_lift))
