"""Checks and conversions of what estimators are handed."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets

from beepwise.arrays import Bools, Floats


def two_classes(labels: Any) -> tuple[Any, Bools]:
    """The two sorted classes, and which rows hold the second."""
    if labels.dtype != bool:
        check_classification_targets(labels)
    classes = np.unique(labels)
    if len(classes) != 2:
        found = "one class" if len(classes) == 1 else f"{len(classes)} classes"
        raise ValueError(f"Only binary classification is supported, and y has {found}.")
    return classes, np.asarray(labels == classes[1])


def standardisation(values: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation; 1 for that of a constant column."""
    return values.mean(axis=0), np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), 1.0)


def generator(random_state: Any) -> np.random.Generator:
    """A NumPy generator from any `random_state` that scikit-learn accepts."""
    if isinstance(random_state, int | np.integer):
        return np.random.default_rng(random_state)
    return np.random.default_rng(check_random_state(random_state).randint(2**31))


def as_list(given: Any) -> list[Any]:
    """A setting's values. An empty list counts as one value, so that it is refused as a wrong one."""
    return list(given) if isinstance(given, list | tuple | np.ndarray) and len(given) else [given]


def positive_values(name: str, given: Any, *, whole: bool = False) -> list[Any]:
    """One number or several, in rising order."""
    values = as_list(given)
    if not all(
        isinstance(value, Real)
        and not isinstance(value, bool)
        and 0 < float(value) < np.inf
        and (not whole or value % 1 == 0)
        for value in values
    ):
        raise ValueError(f"{name} takes positive {'whole ' if whole else ''}numbers, not {given!r}.")
    return sorted({int(value) if whole else float(value) for value in values})


def proportion(name: str, given: Any) -> float:
    """One number above 0 and at most 1."""
    if isinstance(given, bool) or not isinstance(given, Real) or not 0 < float(given) <= 1:
        raise ValueError(f"{name} takes a number above 0 and at most 1, not {given!r}.")
    return float(given)


def count(name: str, given: Any) -> int:
    """One positive whole number."""
    if isinstance(given, bool) or not isinstance(given, Integral) or int(given) < 1:
        raise ValueError(f"{name} takes a positive whole number, not {given!r}.")
    return int(given)


def switch(name: str, given: Any) -> bool:
    if not isinstance(given, bool | np.bool_):
        raise ValueError(f"{name} takes True or False, not {given!r}.")
    return bool(given)
