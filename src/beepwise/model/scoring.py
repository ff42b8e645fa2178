"""Scoring people with a model. A person's result depends on their own diary alone."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit

from beepwise.arrays import Bools, Floats, Ints
from beepwise.diary.common_protocol import with_fewer_beeps
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.measures.covariates import covariate_table
from beepwise.measures.feature_sets import table_named
from beepwise.model.model import Covariate, Description, Model
from beepwise.model.ranges import MOST_OUTSIDE, outside_training_range
from beepwise.problems import DiaryError, Place
from beepwise.results.disclosure.values import other_among
from beepwise.words import as_text, counted, quoted

UNLIKE_SCHEDULE = 1.3
UNUSUAL, FAR_OUT = 3, 6
CANDIDATES, DRIVERS = 5, 3
PEOPLE_AT_ONCE = 1000

Remarks = list[tuple[Bools, str]]
"""Each says whom it concerns."""


@dataclass(frozen=True)
class Scores:
    features: Floats
    covariates: pd.DataFrame
    """As numbers, with those that the model dropped."""
    probability: Floats
    """NaN for those who get a reason instead."""
    reasons: Remarks
    notes: Remarks


def score(model: Model, diary: Diary) -> Scores:
    """`diary` has the model's items and covariates, in its order, and has passed `check_ranges`."""
    about = model.description
    if about.common_protocol and about.common_protocol.beeps_per_day:
        diary = with_fewer_beeps(diary, diary.latest_beep[diary.person], about.schedule.beeps_per_day)
    reasons, notes = _on_answers(about, diary)
    covariates = {}
    for name, trained in about.covariates.items():
        covariates[name], unlisted = _as_in_training(diary.covariates[name], trained)
        if (other := other_among(trained.levels or [])) or trained.has_rare_codes:
            _check_rare(name, diary.covariates[name], unlisted, trained)
            covariates[name] = covariates[name].mask(unlisted, other or np.nan)
            used = f'it counts as "{other}"' if other else "a typical value was used"
            notes.append((unlisted, f'"{name}" has a value that was rare or absent in training, so {used}'))
        else:
            reasons.append((unlisted, f'"{name}" has a value unlike any in training'))
        notes.append((diary.covariates[name].isna().to_numpy(), f'no "{name}", so a typical value was used'))
        if trained.mean is not None and trained.sd is not None:
            is_unusual = (covariates[name] - trained.mean).abs() > UNUSUAL * trained.sd
            notes.append((is_unusual.to_numpy(), f'"{name}" is far from its training values'))
    # The training schedule says what a pair is, also for someone who never answered twice in a day.
    diary = replace(
        diary,
        covariates=pd.DataFrame(covariates, index=diary.people.index),
        beeps_per_day=about.schedule.beeps_per_day,
    )
    features = table_named(about.table).features(diary, about.learned)[about.features].to_numpy(dtype=float)
    features = np.where(np.isnan(features), model.arrays["typical"], features)
    probability = expit(model.log_odds(features))
    probability[np.any([whom for whom, _ in reasons], axis=0)] = np.nan
    return Scores(features, covariate_table(diary), probability, _that_apply(reasons), _that_apply(notes))


def _that_apply(remarks: Remarks) -> Remarks:
    return [(whom, remark) for whom, remark in remarks if whom.any()]


def _on_answers(about: Description, diary: Diary) -> tuple[Remarks, Remarks]:
    schedule, starts, fewest = about.schedule, diary.starts[:-1], about.schedule.fewest_answers
    outside = np.logical_or.reduceat(outside_training_range(about, diary).any(axis=1), starts)
    skipped = ~np.logical_or.reduceat(np.isfinite(diary.ratings), starts)
    reasons = [
        (
            np.diff(diary.starts) < fewest,
            f"too few answers: the model needs {counted(fewest, 'answered beep')}",
        ),
        (skipped.mean(axis=1) > 0.5, "most items were never answered"),
    ]
    beeps = diary.latest_beep
    days, usual_beeps = f"{schedule.usual_days:g} days", f"{schedule.beeps_per_day} beeps a day"
    notes = [
        (outside, "some ratings lie outside the training range"),
        (diary.last_day > UNLIKE_SCHEDULE * schedule.usual_days, f"longer than the {days} in training"),
        (diary.last_day * UNLIKE_SCHEDULE < schedule.usual_days, f"shorter than the {days} in training"),
        (beeps > schedule.beeps_per_day, f"more than the {usual_beeps} in training"),
        (beeps * UNLIKE_SCHEDULE < schedule.beeps_per_day, f"fewer than the {usual_beeps} in training"),
    ]
    for item, whom in zip(diary.items, skipped.T, strict=True):
        notes.append((whom, f'never answered "{item}", so typical values were used'))
    has_pair = np.logical_or.reduceat(replace(diary, beeps_per_day=schedule.beeps_per_day).follows, starts)
    notes.append((~has_pair, "no two consecutive beeps, so typical dynamics were used"))
    return reasons, notes


def _as_in_training(values: pd.Series, trained: Covariate) -> tuple[pd.Series, Bools]:
    """The covariate in the training file's form, and whose value cannot be put in it."""
    if trained.levels is not None:
        spelling = {level.casefold(): level for level in trained.levels}
        known = values.map(
            {value: spelling.get(as_text(value).casefold()) for value in values.dropna().unique()}
        )
        usable = pd.Series(pd.Categorical(known, trained.levels))
    else:
        usable = pd.to_numeric(values, errors="coerce").astype(float)
        if trained.codes is not None:
            usable = usable.where(usable.isin(trained.codes))
        elif trained.mean is not None and trained.sd is not None:
            usable = usable.where((usable - trained.mean).abs() <= FAR_OUT * trained.sd)
    return usable, (values.notna() & usable.isna()).to_numpy()


def _check_rare(name: str, values: pd.Series, unlisted: Bools, trained: Covariate) -> None:
    """The model cannot tell its rare values from new ones. One that many have here is another way of coding."""
    sizes = values[unlisted].value_counts()
    if len(sizes) and sizes.max() >= max(SMALLEST_GROUP, MOST_OUTSIDE * len(values)):
        listed = quoted([as_text(each) for each in trained.levels or trained.codes or []])
        value = as_text(sizes.idxmax())
        text = (
            f'"{name}" is "{value}" for {sizes.max():,} of {len(values):,} people, but that was rare or absent '
            f"in training. Code it as the model does ({listed}), or leave those cells empty."
        )
        raise DiaryError("unknown-level", text, place=Place(column=name), value=value)


def drivers(model: Model, features: Floats) -> tuple[Ints, Floats]:
    """For each person, the features that moved the score most, and by how much in log-odds.

    A feature's effect is the score minus the score with that one feature at its training median.
    """
    batches = np.split(features, range(PEOPLE_AT_ONCE, len(features), PEOPLE_AT_ONCE))
    columns, effects = zip(*(_drivers(model, batch) for batch in batches), strict=True)
    return np.concatenate(columns), np.concatenate(effects)


def _drivers(model: Model, features: Floats) -> tuple[Ints, Floats]:
    typical = model.arrays["typical"]
    likely = np.abs((features - typical) * model.arrays["leanings"])
    columns = np.argsort(-likely, axis=1, kind="stable")[:, :CANDIDATES]
    # Each person as they are, and then with each candidate in turn at its median.
    variants = np.repeat(features[:, None], columns.shape[1] + 1, axis=1)
    np.put_along_axis(variants[:, 1:], columns[..., None], typical[columns][..., None], axis=2)
    scores = model.log_odds(variants.reshape(-1, features.shape[1])).reshape(len(features), -1)
    effects = (scores[:, :1] - scores[:, 1:]).round(9)
    largest = np.argsort(-np.abs(effects), axis=1, kind="stable")[:, :DRIVERS]
    return np.take_along_axis(columns, largest, axis=1), np.take_along_axis(effects, largest, axis=1)
