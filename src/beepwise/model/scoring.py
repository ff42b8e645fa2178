"""Scoring people with a model. A person's result depends on their own diary alone."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Floats
from beepwise.diary.common_protocol import with_fewer_beeps
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.diary.kinds import OutcomeKind
from beepwise.measures.feature_sets import table_named
from beepwise.model.model import Description, Model
from beepwise.model.parts import Covariate
from beepwise.model.ranges import MOST_OUTSIDE, outside_training_range
from beepwise.model.score_scale import FAR_OUT, UNUSUAL
from beepwise.plans.fitting import IN_WORDS
from beepwise.problems import DiaryError, ModelError, Place
from beepwise.reading.people.people import NO_BASELINE
from beepwise.results.disclosure.values import other_among
from beepwise.words import as_text, counted, quoted

UNLIKE_SCHEDULE = 1.3

Remarks = list[tuple[Bools, str]]
"""Each says whom it concerns."""


@dataclass(frozen=True)
class Scores:
    kind: OutcomeKind
    table: pd.DataFrame
    """All features of the model's table, with those that it dropped."""
    features: Floats
    """The model's own, without gaps."""
    values: Floats
    """The outcome's scores. NaN for those who get a reason instead."""
    is_scored: Bools
    reasons: Remarks
    notes: Remarks

    @property
    def probability(self) -> Floats:
        """Of being a case."""
        if self.kind != "two-groups":
            text = f"This needs a model of cases and controls, and the model predicts {IN_WORDS[self.kind]}."
            raise ModelError("wrong-kind", text, place=Place(option="model"))
        return self.values


def score(model: Model, diary: Diary) -> Scores:
    """`diary` has the model's items and covariates, in its order, and has passed `check_ranges`."""
    about = model.description
    if about.common_protocol and about.common_protocol.beeps_per_day:
        diary = with_fewer_beeps(diary, diary.latest_beep[diary.person], about.schedule.beeps_per_day)
    reasons, notes = _on_answers(about, diary)
    covariates = {}
    for name, trained in about.covariates.items():
        usable = _usable_baseline if name == about.baseline_score else _usable_covariate
        covariates[name], own_reasons, own_notes = usable(about, name, diary.covariates[name])
        reasons, notes = reasons + own_reasons, notes + own_notes
        if trained.mean is not None and trained.sd is not None:
            is_unusual = (covariates[name] - trained.mean).abs() > UNUSUAL * trained.sd
            notes.append((is_unusual.to_numpy(), f'"{name}" is far from its training values'))
    # The training schedule says what a pair is, also for someone who never answered twice in a day.
    diary = replace(
        diary,
        covariates=pd.DataFrame(covariates, index=diary.people.index),
        beeps_per_day=about.schedule.beeps_per_day,
    )
    table = table_named(about.table).features(diary, about.learned)
    features = table[about.features].to_numpy(dtype=float)
    features = np.where(np.isnan(features), model.arrays["typical"], features)
    values = model.scores(features)
    values[np.any([whom for whom, _ in reasons], axis=0)] = np.nan
    is_scored = np.asarray(~np.isnan(values).reshape(len(diary), -1).any(axis=1))
    return Scores(
        about.outcome_kind, table, features, values, is_scored, _that_apply(reasons), _that_apply(notes)
    )


def _usable_covariate(about: Description, name: str, values: pd.Series) -> tuple[pd.Series, Remarks, Remarks]:
    """As the model takes it, with the reasons for no score and the notes."""
    trained = about.covariates[name]
    usable, unlisted = _as_in_training(values, trained)
    lacking = (values.isna().to_numpy(), f'no "{name}", so a typical value was used')
    if not ((other := other_among(trained.levels or [])) or trained.has_rare_codes):
        return usable, [(unlisted, f'"{name}" has a value unlike any in training')], [lacking]
    _check_rare(name, values, unlisted, trained)
    used = f'it counts as "{other}"' if other else "a typical value was used"
    rare = (unlisted, f'"{name}" has a value that was rare or absent in training, so {used}')
    return usable.mask(unlisted, other or np.nan), [], [rare, lacking]


def _usable_baseline(about: Description, name: str, values: pd.Series) -> tuple[pd.Series, Remarks, Remarks]:
    """It carries too much of the prediction for a typical value to stand in."""
    assert about.baseline_scale
    numbers = pd.to_numeric(values, errors="coerce").astype(float)
    usable = numbers.mask(about.baseline_scale.rules_out(numbers.to_numpy()))
    unlike = (values.notna() & usable.isna()).to_numpy(), f'"{name}" has a value unlike any in training'
    return usable, [(values.isna().to_numpy(), NO_BASELINE), unlike], []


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
