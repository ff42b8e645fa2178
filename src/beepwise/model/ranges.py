"""Whether new ratings are on the scales that a model was trained on."""

import numpy as np

from beepwise.arrays import Bools, Floats
from beepwise.diary.diary import Diary
from beepwise.model.model import Description
from beepwise.model.parts import Item, Tail
from beepwise.problems import DiaryError, Fix, Place
from beepwise.reading.cells.codes import is_long_code, stray_codes
from beepwise.reading.cells.doubts import MOST_CODES, add_missing, missing_entries
from beepwise.words import as_text

MODEST_EXCESS = 0.35
"""Of a range's width."""
ALLOWED_EXCESS = {"none": MODEST_EXCESS, "short": (1 + MODEST_EXCESS) ** 2 - 1, "long": np.inf}
"""A model does not say how far its few most extreme people went, so it allows for the farthest."""
MOST_OUTSIDE = 0.25
NEAR_FLOOR = 0.3
MANY_PEOPLE = 5
GROUP = 10
UPPER_PART = 0.75
SLIDER_WIDTH, LIKERT_TOP = 30, 11
WAY_OUT = "The model needs the scales that it was trained on."


def tail_beyond(excess: float, width: float) -> Tail:
    return "none" if excess <= 0 else "short" if excess <= MODEST_EXCESS * width else "long"


def outside_training_range(about: Description, diary: Diary) -> Bools:
    lows, highs = np.array([(item.low, item.high) for item in about.items.values()]).T
    return np.asarray((diary.ratings < lows) | (diary.ratings > highs))


def check_ranges(about: Description, diary: Diary) -> None:
    """Refuse anything worse than a modest excess over an undeclared range."""
    outside = outside_training_range(about, diary)
    for name, item in about.items.items():
        if name in diary.scales:
            _check_declared(name, item, *diary.scales[name])
    _check_excess(about, diary, outside)
    if len(diary) < MANY_PEOPLE:
        outside &= ~_in_a_tail(about, diary)
    if (share := outside.sum() / np.isfinite(diary.ratings).sum()) > MOST_OUTSIDE:
        name = diary.items[outside.sum(axis=0).argmax()]
        example = f'such as {_range(about.items[name])} for "{name}"'
        raise _other_scale(name, f"{share:.0%} of the ratings lie outside the training range, {example}.")
    _check_narrower(about, diary)
    _check_top_is_used(about, diary)


def _other_scale(item: str, text: str, *fixes: Fix) -> DiaryError:
    return DiaryError("other-scale", f"{text} {WAY_OUT}", *fixes, place=Place(column=item))


def _in_a_tail(about: Description, diary: Diary) -> Bools:
    """Past an end that a few training people passed too. A few new people may be just like them."""
    items = about.items.values()
    has_low, has_high = np.array([item.tails for item in items]).T != "none"
    return np.asarray(np.where(diary.ratings > [item.high for item in items], has_high, has_low))


def _range(item: Item) -> str:
    return f"{item.low:g} to {item.high:g}"


def _has_open_top(item: Item) -> bool:
    """People who stay near the floor never show where a scale ends."""
    return not item.is_declared and item.mean - item.low < NEAR_FLOOR * (item.high - item.low)


def _check_declared(name: str, item: Item, low: float, high: float) -> None:
    width = max(item.high - item.low, 1e-9)
    excesses = ((item.low - low) / width, (high - item.high) / width)
    is_near = all(
        -MODEST_EXCESS <= excess <= ALLOWED_EXCESS[tail]
        for excess, tail in zip(excesses, item.tails, strict=True)
    )
    is_near |= _has_open_top(item) and abs(excesses[0]) < NEAR_FLOOR / 4 and high > item.high
    if (low, high) != (item.low, item.high) and (item.is_declared or not is_near):
        text = f'"{name}" has the scale {low:g} to {high:g} here, but {_range(item)} in training.'
        raise _other_scale(name, text)


def _check_excess(about: Description, diary: Diary, outside: Bools) -> None:
    columns = dict(zip(about.items, diary.ratings.T, strict=True))
    refused = {
        name: [
            value
            for value in np.unique(columns[name][rows]).tolist()
            if name not in diary.scales and (_is_far(item, value) or _is_code(item, value))
        ]
        for (name, item), rows in zip(about.items.items(), outside.T, strict=True)
    }
    for name, values in refused.items():
        if not values:
            continue
        item = about.items[name]
        kind = "scale" if item.is_declared else "training range"
        worst = max(values, key=lambda value: abs(value - item.mean))
        message = (
            f'"{name}" is {worst:g}, outside its {kind} of {_range(item)} '
            f"({np.isin(columns[name], values).sum()} such values). {WAY_OUT}"
        )
        strays, fixes = stray_codes(columns), []
        if _has_open_top(item) and worst > item.high:
            fixes.append(Fix("scale", when="If the scale is the same, and nobody went so high in training"))
        if all(_are_codes(about.items[each], refused[each], columns[each], strays[each]) for each in refused):
            # A diary does not keep the codes of labelled groups and the outcome, which are small numbers.
            elsewhere = {*diary.covariates.to_numpy().ravel(), *range(-1, 3)}
            entries = missing_entries(refused, columns, elsewhere)
            fixes.append(add_missing(list(map(as_text, values)), entries))
        raise DiaryError("outside-scale", message, *fixes, place=Place(column=name), value=worst)


def _are_codes(item: Item, values: list[float], ratings: Floats, strays: list[float]) -> bool:
    """Otherwise they are real answers or another scale, and calling them missing would hide that."""
    if len(values) > MOST_CODES or (values and _is_shifted(item, ratings)):
        return False
    return all(
        value in strays or value < item.low or (_is_code(item, value) and not _has_open_top(item))
        for value in values
    )


def _is_far(item: Item, value: float) -> bool:
    excess = max(item.low - value, value - item.high)
    return item.is_declared or excess > ALLOWED_EXCESS[_tail(item, value)] * max(item.high - item.low, 3)


def _tail(item: Item, value: float) -> Tail:
    return item.tails[value > item.high]


def _is_code(item: Item, value: float) -> bool:
    """For a value just outside the training range."""
    if value % 1:
        return False
    if _tail(item, value) != "none":
        return is_long_code(value) and abs(value) > 2 * max(-item.low, item.high)
    if item.low == 1 and item.high in (5, 7):
        return True
    if value < 0:
        return item.low >= 0 and item.high > 3
    return (value == 9 and item.high <= 7) or (is_long_code(value) and value > 2 * item.high)


def _is_shifted(item: Item, ratings: Floats) -> bool:
    """Such as 0 to 6 for 1 to 7, where 0 is an answer."""
    return bool(np.nanmin(ratings) == item.low - 1 and np.nanmax(ratings) < item.high)


def _check_narrower(about: Description, diary: Diary) -> None:
    """Likert ratings fit inside a slider's range, so no single value gives them away."""
    sliders = [
        index
        for index, (name, item) in enumerate(about.items.items())
        if item.high - item.low >= SLIDER_WIDTH and item.mean > LIKERT_TOP
    ]
    ratings = diary.ratings[:, sliders]
    if not np.isfinite(ratings).any():
        return
    low, high = np.nanmin(ratings), np.nanmax(ratings)
    # One person may really stay at the foot of a slider, but would then touch its end.
    is_far_from_foot = any(about.items[diary.items[index]].mean > 40 for index in sliders)
    if high <= LIKERT_TOP and (len(diary) >= MANY_PEOPLE or low > 0 or is_far_from_foot):
        name = diary.items[sliders[0]]
        trained = f'"{name}" ran from {_range(about.items[name])} in training'
        raise _other_scale(name, f"The ratings run from {low:g} to {high:g}, but {trained}.")


def _check_top_is_used(about: Description, diary: Diary) -> None:
    """A whole group that never comes near the top, on items that training people rated high, had a shorter scale."""
    reach = {
        name: (np.fmax.reduce(ratings) - item.low) / (item.high - item.low)
        for (name, item), ratings in zip(about.items.items(), diary.ratings.T, strict=True)
        if name not in diary.scales and 2 * item.mean > item.low + item.high
    }
    if len(diary) >= GROUP and reach and all(share < UPPER_PART for share in reach.values()):
        name = next(iter(reach))
        text = (
            f'Nobody comes near the top of "{name}", which ran from {_range(about.items[name])} in training.'
        )
        raise _other_scale(name, text, Fix("scale", when="If the scale is the same"))
