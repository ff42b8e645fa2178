"""The features that moved each person's score most."""

import numpy as np

from beepwise.arrays import Floats, Ints
from beepwise.model.kinds import readout_of
from beepwise.model.model import Model

CANDIDATES, DRIVERS = 5, 3
PEOPLE_AT_ONCE = 1000


def drivers(model: Model, features: Floats) -> tuple[Ints, Floats]:
    """For each person, those features' columns, and their effects in the unit of `Readout.strengths`.

    A feature's effect is the score minus the score with that one feature at its training median.
    """
    batches = np.split(features, range(PEOPLE_AT_ONCE, len(features), PEOPLE_AT_ONCE))
    columns, effects = zip(*(_drivers(model, batch) for batch in batches), strict=True)
    return np.concatenate(columns), np.concatenate(effects)


def _drivers(model: Model, features: Floats) -> tuple[Ints, Floats]:
    typical, readout = model.arrays["typical"], readout_of(model.description)
    output = readout.explained(model.scores(features))
    likely = np.abs((features - typical) * model.arrays["leanings"].reshape(-1, len(typical))[output])
    columns = np.argsort(-likely, axis=1, kind="stable")[:, :CANDIDATES]
    # Each person as they are, and then with each candidate in turn at its median.
    variants = np.repeat(features[:, None], columns.shape[1] + 1, axis=1)
    np.put_along_axis(variants[:, 1:], columns[..., None], typical[columns][..., None], axis=2)
    strengths = readout.strengths(model.scores(variants.reshape(-1, len(typical))))
    own = strengths.reshape(*variants.shape[:2], -1)[np.arange(len(features)), :, output]
    effects = (own[:, :1] - own[:, 1:]).round(9)
    largest = np.argsort(-np.abs(effects), axis=1, kind="stable")[:, :DRIVERS]
    return np.take_along_axis(columns, largest, axis=1), np.take_along_axis(effects, largest, axis=1)
