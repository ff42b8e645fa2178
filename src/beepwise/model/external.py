"""Testing a frozen model on another labelled study."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from beepwise.diary.audit.describe import audit
from beepwise.diary.audit.parts import MeanAndSd, SampleAudit
from beepwise.diary.common_protocol import on_common_protocol
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.diary.trimming import leave_out
from beepwise.model.ladder import frozen_ladder
from beepwise.model.model import Model
from beepwise.model.roster import digest_of, ids_overlap, overlaps, people_digest_of
from beepwise.model.scoring import score
from beepwise.outcomes.kinds import outcome_of
from beepwise.outcomes.outcome import MetricAccumulator, Outcome
from beepwise.outcomes.two_groups.usefulness import at_prevalence
from beepwise.problems import DiaryError, Fix
from beepwise.results.answers import answers_of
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


def validate_model(model: Model, diary: Diary, prevalence: float | None, *, ids_coincide: bool) -> Validation:
    _refuse_training_people(model, diary, ids_coincide)
    _check_size(diary)
    compared, protocol = on_common_protocol(diary)
    scores, everyone = score(model, compared), diary.people["person"]
    for whom, reason in scores.reasons:
        diary = leave_out(diary, diary.people["person"].isin(everyone[whom]).to_numpy()[diary.person], reason)
    _check_size(diary)
    diary, is_scored = without_rare_names(diary), ~np.isnan(scores.probability)
    outcome, probability = outcome_of(diary, is_cross_validated=False), scores.probability[is_scored]

    predictions = Predictions.of_one_repeat(
        probability, np.zeros(len(diary), dtype=int), probability >= model.description.cutoff
    )
    metrics = outcome.accumulator()
    metrics.add(predictions)
    ladder = frozen_ladder(
        model, scores.features[is_scored], scores.covariates[is_scored], metrics, diary.group_numbers("site")
    )
    summary = ValidationSummary.of(
        **_findings(model, diary, metrics, predictions, prevalence),
        common_protocol=protocol,
        ladder=ladder.steps,
        beyond_covariates=ladder.beyond_covariates,
        notes={note: int(count) for whom, note in scores.notes if (count := (whom & is_scored).sum())},
    )
    summary = shared_summary(summary, diary)
    return Validation(diary, outcome, predictions, summary.changed(answers=answers_of(summary)))


def _refuse_training_people(model: Model, diary: Diary, ids_coincide: bool) -> None:
    flatters = "A model flatters the people that it was fitted on, so give a study without them."
    if digest_of(diary) == model.description.digest or overlaps(model.arrays["roster"], diary):
        text = f"Some or all of these people are in the model's training data. {flatters}"
        raise DiaryError("training-people", text)
    if not ids_coincide and _has_training_ids(model, diary):
        raise DiaryError(
            "training-ids",
            f"Some or all of these ids are those of the model's training people, as in a second wave. {flatters}",
            Fix("ids_coincide", True, when="If these are other people, whose ids only coincide"),
        )


def _has_training_ids(model: Model, diary: Diary) -> bool:
    if model.description.simulated and diary.simulated:
        return people_digest_of(diary) == model.description.simulated_people
    return "id_roster" in model.arrays and ids_overlap(model.arrays["id_roster"], diary)


def _check_size(diary: Diary) -> None:
    if (smaller := min(outcome_of(diary, is_cross_validated=False).counts().values())) < SMALLEST_GROUP:
        text = f"Too few people: one class has {smaller} who can be scored, and {SMALLEST_GROUP} are needed."
        raise DiaryError("too-few-people", text, value=smaller)


def _findings(
    model: Model, diary: Diary, metrics: MetricAccumulator, predictions: Predictions, prevalence: float | None
) -> dict[str, object]:
    """The summary's fields on the sample and on the whole model."""
    about, outcome = model.description, metrics.outcome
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
    return {
        **sample_fields(diary, outcome),
        **dict(outcome.assess(moved, prevalence)),
        "simulated": diary.simulated or about.simulated,
        "subgroups": subgroups,
        "headline": headline,
        "featured": [headline],
        "details": {about.pipeline: Details.of(by_repeat=metrics.by_repeat, **metrics.curves())},
        "development": about.development,
        "change": Change.between(about.development, headline),
        "sample_differences": list(_sample_differences(about.training_audit, audit(diary))),
    }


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
