"""The features that moved each person's score most."""

import numpy as np

from beepwise.arrays import Floats, Ints
from beepwise.model.kinds import readout_of
from beepwise.model.model import Model

CANDIDATES, DRIVERS = 5, 3
PEOPLE_AT_ONCE = 1000


def drivers(model: Model, features: Floats) -> tuple[Ints, Floats]:
    """For each person, those features' columns, and their effects in the unit of `Readout.explained`.

    A feature's effect is the score minus the score with that one feature at its training median.
    """
    batches = np.split(features, range(PEOPLE_AT_ONCE, len(features), PEOPLE_AT_ONCE))
    columns, effects = zip(*(_drivers(model, batch) for batch in batches), strict=True)
    return np.concatenate(columns), np.concatenate(effects)


def _drivers(model: Model, features: Floats) -> tuple[Ints, Floats]:
    typical, readout = model.arrays["typical"], readout_of(model.description)
    leanings = readout.contrast(model.scores(features)) @ model.arrays["leanings"].reshape(-1, len(typical))
    likely = np.abs((features - typical) * leanings)
    columns = np.argsort(-likely, axis=1, kind="stable")[:, :CANDIDATES]
    # Each person as they are, and then with each candidate in turn at its median.
    variants = np.repeat(features[:, None], columns.shape[1] + 1, axis=1)
    np.put_along_axis(variants[:, 1:], columns[..., None], typical[columns][..., None], axis=2)
    scores = model.scores(variants.reshape(-1, len(typical)))
    explained = readout.explained(scores.reshape(*variants.shape[:2], *scores.shape[1:]))
    effects = (explained[:, :1] - explained[:, 1:]).round(9)
    largest = np.argsort(-np.abs(effects), axis=1, kind="stable")[:, :DRIVERS]
    return np.take_along_axis(columns, largest, axis=1), np.take_along_axis(effects, largest, axis=1)
