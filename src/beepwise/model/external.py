"""Testing a frozen model on another labelled study."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from beepwise.diary.audit.describe import audit
from beepwise.diary.audit.parts import MeanAndSd, SampleAudit
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.diary.trimming import leave_out
from beepwise.model.model import Model
from beepwise.model.roster import digest_of, overlaps
from beepwise.model.scoring import score
from beepwise.outcomes.kinds import outcome_of
from beepwise.outcomes.outcome import Outcome
from beepwise.outcomes.two_groups.usefulness import at_prevalence
from beepwise.problems import DiaryError
from beepwise.records import Estimate
from beepwise.results.disclosure.summaries import shared_summary
from beepwise.results.disclosure.values import without_rare_names
from beepwise.results.folder import Folder
from beepwise.results.parts import Change, Details, Performance, SampleDifference
from beepwise.results.prediction_file import prediction_file
from beepwise.results.summary import ValidationSummary, sample_fields
from beepwise.study.subgroups import by_subgroup, group_scores
from beepwise.validation.predictions import Predictions


@dataclass(frozen=True)
class Validation:
    diary: Diary
    """Of the people who could be scored."""
    outcome: Outcome
    predictions: Predictions
    summary: ValidationSummary

    def write(self, draft: Folder) -> None:
        with prediction_file(draft.predictions, self.diary, self.outcome) as write:
            write(self.summary.headline.pipeline, 0, self.predictions)
        draft.write(self.summary, pd.DataFrame([self.summary.headline.as_data()]))


def validate_model(model: Model, diary: Diary, prevalence: float | None) -> Validation:
    about = model.description
    if digest_of(diary) == about.digest or overlaps(model.arrays["roster"], diary):
        raise DiaryError(
            "training-people",
            "Some or all of these people are in the model's training data. A model flatters the people that it "
            "was fitted on, so give a study without them.",
        )
    scores, everyone = score(model, diary), diary.people["person"]
    for whom, reason in scores.reasons:
        diary = leave_out(diary, diary.people["person"].isin(everyone[whom]).to_numpy()[diary.person], reason)
    diary, is_scored = without_rare_names(diary), ~np.isnan(scores.probability)
    outcome, probability = outcome_of(diary, is_cross_validated=False), scores.probability[is_scored]
    if (smaller := min(outcome.counts().values())) < SMALLEST_GROUP:
        text = f"Too few people: one class has {smaller} who can be scored, and {SMALLEST_GROUP} are needed."
        raise DiaryError("too-few-people", text, value=smaller)

    predictions = Predictions.of_one_repeat(
        probability, np.zeros(len(diary), dtype=int), probability >= about.cutoff
    )
    notes = {note: int(count) for whom, note in scores.notes if (count := (whom & is_scored).sum())}
    summary = shared_summary(_summary(model, diary, outcome, predictions, prevalence, notes), diary)
    return Validation(diary, outcome, predictions, summary)


def _summary(
    model: Model,
    diary: Diary,
    outcome: Outcome,
    predictions: Predictions,
    prevalence: float | None,
    notes: dict[str, int],
) -> ValidationSummary:
    about, metrics = model.description, outcome.accumulator()
    metrics.add(predictions)
    estimates = metrics.estimates()
    # Recruitment sets each study's share of cases, so that difference is not held against the calibration.
    moved = replace(
        predictions, scores=at_prevalence(predictions.scores, model.case_share, outcome.values.mean())
    )
    subgroups = by_subgroup(diary, outcome, moved)
    if (site := diary.group_numbers("site")) is not None:
        estimates[f"within_site_{outcome.metric.name}"] = outcome.interval(outcome.within(moved, site))
        sites = diary.sites_to_show().items()
        subgroups += [group_scores(outcome, moved, among, by="site", group=name) for name, among in sites]
    headline = Performance(
        pipeline=about.pipeline,
        repeats=1,
        days=about.schedule.days,
        cutoff_rule="training",
        estimates=estimates,
    )
    development = about.development
    return ValidationSummary.of(
        **sample_fields(diary, outcome) | {"simulated": diary.simulated or about.simulated},
        **dict(outcome.assess(moved, prevalence)),
        subgroups=subgroups,
        headline=headline,
        featured=[headline],
        details={about.pipeline: Details.of(by_repeat=metrics.by_repeat, **metrics.curves())},
        development=development,
        change=Change(difference=_difference(headline.main, development.main)),
        sample_differences=list(_sample_differences(about.training_audit, audit(diary))),
        notes=notes,
    )


def _difference(here: Estimate, there: Estimate) -> Estimate:
    """Of two independent estimates, from the margins of their intervals."""
    value = here.value - there.value
    down = np.hypot(here.value - here.low, there.high - there.value)
    up = np.hypot(here.high - here.value, there.value - there.low)
    return Estimate(value, value - down, value + up)


def _sample_differences(training: SampleAudit, new: SampleAudit) -> Iterator[SampleDifference]:
    """Class by class, since the mix of classes is a matter of recruitment."""
    now = _moments(new)
    for (measure, group), before in _moments(training).items():
        if here := now.get((measure, group)):
            spread = ((before.sd**2 + here.sd**2) / 2) ** 0.5
            yield SampleDifference(
                measure=measure,
                group=group,
                in_training=before.mean,
                here=here.mean,
                standardised_difference=(here.mean - before.mean) / spread if spread > 0 else np.nan,
            )


def _moments(sample: SampleAudit) -> dict[tuple[str, str], MeanAndSd]:
    """By measure and class, where they are known."""
    found: dict[tuple[str, str], MeanAndSd] = {}
    for described in sample.by_group[1:]:
        group = str(described.group)
        found |= {(item.item, group): item.person_means[group] for item in sample.items if item.person_means}
        for row in sample.covariates:
            if row.moments:
                found[row.covariate, group] = row.moments[group]
            elif row.counts:
                share, level = (
                    row.counts[group] / described.people,
                    f"{row.covariate}: {str(row.level).lower()}",
                )
                found[level, group] = MeanAndSd(mean=share, sd=(share * (1 - share)) ** 0.5)
        for measure, value in [("compliance", described.compliance), ("median days", described.median_days)]:
            found[measure, group] = MeanAndSd(mean=value or np.nan, sd=0)
    return {key: each for key, each in found.items() if not np.isnan(each.mean + each.sd)}
