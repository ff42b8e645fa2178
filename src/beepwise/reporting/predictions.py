"""The table that `predict` gives: one row for everyone in the file."""

import numpy as np
import pandas as pd

from beepwise.arrays import Floats
from beepwise.diary.diary import Diary
from beepwise.measures.feature_sets import feature_label
from beepwise.model.drivers import drivers
from beepwise.model.kinds import readout_of
from beepwise.model.model import Model
from beepwise.model.scoring import Scores
from beepwise.reading.cells.values import natural_key

NOTICEABLE = 0.005


def prediction_table(model: Model, diary: Diary, scores: Scores, prevalence: float | None) -> pd.DataFrame:
    about, readout, is_scored = model.description, readout_of(model.description), scores.is_scored
    notes = np.full(len(diary), "", dtype=object)
    for whom, text in [*scores.reasons, *((whom & is_scored, text) for whom, text in scores.notes)]:
        notes[whom] += f"; {text}"
    table = pd.DataFrame(
        {
            "person": diary.people["person"],
            **readout.columns(scores.values),
            "note": [note.removeprefix("; ") for note in notes],
            "drivers": np.where(is_scored, _drivers(model, scores.features), ""),
        }
    )
    if prevalence is not None:
        table = table.assign(**readout.prevalence_columns(scores.values, prevalence))
    if unread := [(id, reason) for reason, ids in diary.left_out.items() for id in ids]:
        table = pd.concat([table, pd.DataFrame(unread, columns=["person", "note"]).assign(drivers="")])
        table = table.sort_values("person", key=lambda ids: ids.map(natural_key), ignore_index=True)
    return table.assign(simulated=1) if about.simulated or diary.simulated else table


def _drivers(model: Model, features: Floats) -> list[str]:
    """Such as "down: level, high (+0.42)": the feature, which side of typical it is on, and its pull."""
    columns, effects = drivers(model, features)
    is_high = np.take_along_axis(features > model.arrays["typical"], columns, axis=1)
    items = list(model.description.items)
    labels = {
        column: feature_label(model.description.features[column], items)
        for column in np.unique(columns).tolist()
    }
    return [
        "; ".join(
            f"{labels[column]}, {'high' if high else 'low'} ({effect:+.2f})"
            for column, high, effect in zip(*person, strict=True)
            if abs(effect) >= NOTICEABLE
        )
        for person in zip(columns.tolist(), is_high.tolist(), effects.tolist(), strict=True)
    ]
