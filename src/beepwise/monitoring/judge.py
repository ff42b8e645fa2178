"""Judging bursts with an exported model: each burst's answers are scored as a diary of their own."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from beepwise.arrays import Ints
from beepwise.model.kinds import readout_of
from beepwise.model.kinds.two_groups import TwoGroupsReadout
from beepwise.model.model import Model
from beepwise.model.ranges import check_ranges
from beepwise.model.reading import diary_for
from beepwise.model.scoring import score
from beepwise.monitoring.daily import Daily, spans
from beepwise.monitoring.routine import CONFIRMED, NOT_CONFIRMED, NOT_JUDGED
from beepwise.problems import Fix, ModelError


@dataclass(frozen=True)
class ModelJudge:
    model: Model
    names: dict[str, Any]
    """The `items` and `covariates` options, which match the file's names to the model's."""

    def __post_init__(self) -> None:
        if (about := self.model.description).outcome_kind != "two-groups":
            text = f"Bursts are judged by a model of two groups, but this one predicts {readout_of(about).target}."
            raise ModelError(
                "wrong-kind", text, Fix("model", remove=True, when="To judge by each person's own baseline")
            )

    def judge(self, daily: Daily, alarms: Ints, burst_days: int) -> pd.DataFrame:
        """The `verdict`, `probability` and `note` of the bursts that follow these rows, indexed by them."""
        judged = pd.DataFrame({"verdict": NOT_JUDGED, "probability": np.nan, "note": ""}, index=alarms)
        diary, columns = daily.diary, [daily.diary.items.index(item) for item in daily.items]
        firsts, ends = (np.searchsorted(daily.row_of_beep, alarms + days + 1) for days in (0, burst_days))
        burst, beeps = spans(firsts, ends - firsts)
        answered = ~np.isnan(diary.ratings[beeps][:, columns]).all(axis=1)
        # Whether the scale is the model's shows in the whole file. Bursts alone are meant to be unusual.
        check_ranges(
            self.model.description, diary_for(self.model.description, diary, self.names, needs_outcome=False)
        )
        if not answered.any():
            return judged
        beeps = beeps[answered]
        bursts, first_beeps, burst = np.unique(burst[answered], return_index=True, return_inverse=True)
        answers = replace(
            diary,
            people=pd.DataFrame({"person": alarms[bursts].astype(str)}),
            covariates=diary.covariates.iloc[diary.person[beeps[first_beeps]]].reset_index(drop=True),
            items=daily.items,
            person=burst,
            day=diary.day[beeps] - diary.day[beeps[first_beeps]][burst] + 1,
            beep=diary.beep[beeps],
            ratings=diary.ratings[beeps][:, columns],
            days=None,
            min_beeps=None,
        )
        answers = diary_for(self.model.description, answers, self.names, needs_outcome=False)
        scores, rows = score(self.model, answers), answers.people["person"].to_numpy(dtype=np.int64)
        judged.loc[rows, "probability"] = scores.probability
        judged.loc[rows, "verdict"] = np.select(
            [
                np.isnan(scores.probability),
                TwoGroupsReadout(self.model.description).calls(scores.probability),
            ],
            [NOT_JUDGED, CONFIRMED],
            NOT_CONFIRMED,
        )
        for whom, remark in scores.reasons + scores.notes:
            judged.loc[rows[whom], "note"] += f"; {remark}"
        return judged.assign(note=judged["note"].str.removeprefix("; "))
