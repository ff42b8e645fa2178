"""Scoring the people who are in neither of a study's two groups."""

from dataclasses import replace

import numpy as np
import pandas as pd

from beepwise.diary.diary import Diary


def with_others(diary: Diary) -> Diary:
    """The study's people in their order, and then the others in theirs. None of those is a case."""
    if (others := diary.others) is None:
        return diary
    people = others.people.assign(is_case=False)[diary.people.columns]
    covariates = pd.concat([diary.covariates, others.covariates], ignore_index=True)
    listed = None
    if diary.listed is not None and others.listed is not None:
        listed = np.vstack([diary.listed, others.listed + np.array([len(diary), 0, 0])])
    return replace(
        diary,
        people=pd.concat([diary.people, people], ignore_index=True),
        covariates=covariates.infer_objects(),
        person=np.append(diary.person, others.person + len(diary)),
        day=np.append(diary.day, others.day),
        beep=np.append(diary.beep, others.beep),
        ratings=np.vstack([diary.ratings, others.ratings]),
        listed=listed,
        others=None,
    )
