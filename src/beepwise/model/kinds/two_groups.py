"""A model of cases and controls."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Floats
from beepwise.diary.diary import Diary
from beepwise.model.kinds.readout import Readout, log_odds, required
from beepwise.model.model import Description
from beepwise.outcomes.outcome import Outcome
from beepwise.outcomes.two_groups.cutoffs import closest_top_left
from beepwise.outcomes.two_groups.usefulness import at_prevalence
from beepwise.problems import DiaryError, Place
from beepwise.reading.options import Scale, as_list
from beepwise.validation.predictions import Predictions


class TwoGroupsReadout(Readout):
    takes_prevalence = True

    def __init__(self, about: Description) -> None:
        super().__init__(about)
        self.case, self.control = about.labels
        self.cutoff = required(about.cutoff, "cut-off")
        cases = required(about.cases, "number of cases")
        self.case_share = cases / (cases + required(about.controls, "number of controls"))

    @classmethod
    def learn(cls, outcome: Outcome, fitted: Any, out_of_fold: Floats, scale: Scale | None) -> dict[str, Any]:
        return {"cutoff": closest_top_left(fitted.inner_probability_, outcome.values)}

    @classmethod
    def linearised(cls, scores: Floats) -> Floats:
        return log_odds(scores)[:, None]

    def calls(self, scores: Floats) -> Bools:
        return scores >= self.cutoff

    def columns(self, scores: Floats) -> dict[str, Any]:
        called = pd.arrays.BooleanArray(self.calls(scores), np.isnan(scores))
        return {"probability": scores, "predicted_case": called}

    def prevalence_columns(self, scores: Floats, prevalence: float) -> dict[str, Any]:
        return {
            "probability": at_prevalence(scores, self.case_share, prevalence),
            "prevalence": prevalence,
            "probability_in_training_mix": scores,
        }

    @property
    def target(self) -> str:
        return f'two groups, "{self.case}" and "{self.control}"'

    def outcome_options(self, given: Mapping[str, Any], has_column: bool) -> dict[str, Any]:
        name, trained = self.about.outcome, self.about.columns
        if not has_column or as_list(given.get("outcome", name)) != [name]:
            return {}
        # The labels, not the codes that were typed for them: another file may number its groups otherwise.
        labels = {"case": self.case} | ({} if "case" in given else {"control": self.control})
        named = {option: label for option, label in labels.items() if {option, "also_score"} & trained.keys()}
        return {"outcome": name} | named

    def matched(self, diary: Diary, declared: Scale | None) -> Diary:
        if diary.labels and diary.labels[0].casefold() == self.control.casefold():
            text = f'"{diary.labels[0]}" marks the cases here, but the model\'s controls. Check `case`.'
            raise DiaryError("swapped-groups", text, place=Place(option="case"), value=diary.labels[0])
        return diary

    def assess(self, outcome: Outcome, predictions: Predictions, prevalence: float | None) -> dict[str, Any]:
        # Recruitment sets each study's share of cases, so that difference is not held against the calibration.
        moved = at_prevalence(predictions.scores, self.case_share, outcome.values.mean())
        return dict(outcome.assess(replace(predictions, scores=moved), prevalence))
