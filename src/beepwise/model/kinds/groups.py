"""A model of three or more groups."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from beepwise.arrays import Floats, Ints
from beepwise.diary.diary import Diary
from beepwise.model.kinds.readout import Readout, log_odds, required
from beepwise.model.model import Description
from beepwise.outcomes.groups.outcome import called_groups
from beepwise.outcomes.outcome import Outcome
from beepwise.problems import DiaryError, Fix, Place
from beepwise.reading.cells.values import meaning
from beepwise.reading.options import Scale
from beepwise.validation.predictions import Predictions
from beepwise.words import quoted


class GroupsReadout(Readout):
    def __init__(self, about: Description) -> None:
        super().__init__(about)
        sizes = np.array([required(about.groups, "size of groups")[label] for label in about.labels])
        self.shares = sizes / sizes.sum()

    @classmethod
    def linearised(cls, scores: Floats) -> Floats:
        return np.asarray(np.log(scores.clip(1e-300)))

    def contrast(self, scores: Floats) -> Floats:
        """The predicted group against the others, each as far as it is a rival."""
        own = np.eye(len(self.shares))[self.calls(scores)]
        others = scores.clip(1e-300) * (1 - own)
        return np.asarray(own - others / others.sum(axis=1, keepdims=True))

    def explained(self, variants: Floats) -> Floats:
        return log_odds(variants[np.arange(len(variants)), :, self.calls(variants[:, 0])])

    def calls(self, scores: Floats) -> Ints:
        return called_groups(scores, self.shares)

    def columns(self, scores: Floats) -> dict[str, Any]:
        labels = self.about.labels
        return {
            "predicted": pd.Series(np.array(labels)[self.calls(scores)]).mask(np.isnan(scores[:, 0])),
            **{f"probability_{label}": each for label, each in zip(labels, scores.T, strict=True)},
        }

    @property
    def target(self) -> str:
        return f"the groups {quoted(self.about.labels)}"

    def outcome_options(self, given: Mapping[str, Any], has_column: bool) -> dict[str, Any]:
        """Naming the groups leaves out all others, so that is done only where it was in training."""
        groups = {"groups": list(self.about.labels)} if self.about.has_other_groups else {}
        return {"outcome": self.about.outcome} | groups

    def matched(self, diary: Diary, declared: Scale | None) -> Diary:
        labels, place = self.about.labels, Place(column=diary.outcome_name)
        ours = {meaning(label): label for label in labels}
        renamed = {label: ours.get(meaning(label)) for label in diary.labels or ()}
        if lacking := [label for label in labels if label not in renamed.values()]:
            text = (
                f'"{place.column}" holds {quoted(list(renamed))}, but not {quoted(lacking)}. '
                f"The model predicts {self.target}, and needs each of them under that name."
            )
            raise DiaryError("missing-group", text, place=place, value=lacking[0])
        if unknown := [label for label, own in renamed.items() if own is None]:
            text = f'"{place.column}" also holds {quoted(unknown)}, but the model predicts {self.target}.'
            fix = Fix("groups", ",".join(labels), when="To leave the others out")
            raise DiaryError("unknown-group", text, fix, place=place, value=unknown[0])
        people = diary.people.assign(group=diary.people["group"].map(renamed))
        return replace(diary, people=people, labels=labels, ordered=self.about.ordered)

    def assess(self, outcome: Outcome, predictions: Predictions, prevalence: float | None) -> dict[str, Any]:
        # Recruitment sets each study's shares, so they are not held against the calibration. Moving them also
        # reorders people, and the pairs' AUCs must stay those whose mean is the headline.
        odds = predictions.scores * outcome.as_columns.mean(axis=0) / self.shares
        moved = replace(predictions, scores=odds / odds.sum(axis=2, keepdims=True))
        as_given, at_these_shares = (dict(outcome.assess(each, prevalence)) for each in (predictions, moved))
        return as_given | {"group_calibration": at_these_shares["group_calibration"]}
