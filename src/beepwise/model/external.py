"""Testing a frozen model on another labelled study."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from beepwise.diary.audit.describe import audit
from beepwise.diary.common_protocol import on_common_protocol
from beepwise.diary.diary import Diary
from beepwise.diary.trimming import leave_out
from beepwise.model.kinds import readout_of
from beepwise.model.ladder import frozen_ladder
from beepwise.model.model import Model
from beepwise.model.roster import digest_of, ids_overlap, overlaps, people_digest_of
from beepwise.model.sample_differences import sample_differences
from beepwise.model.scoring import score
from beepwise.outcomes.kinds import outcome_of
from beepwise.outcomes.outcome import MetricAccumulator, Outcome
from beepwise.problems import DiaryError, Fix
from beepwise.results.answers import answers_of
from beepwise.results.disclosure.summaries import shared_summary
from beepwise.results.disclosure.values import without_rare_names
from beepwise.results.folder import Folder
from beepwise.results.parts import Change, Details, Performance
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
    readout = readout_of(model.description)
    _refuse_training_people(model, diary, ids_coincide)
    readout.check_size(outcome_of(diary))
    compared, protocol = on_common_protocol(diary)
    scores, everyone = score(model, compared), diary.people["person"]
    for whom, reason in scores.reasons:
        diary = leave_out(diary, diary.people["person"].isin(everyone[whom]).to_numpy()[diary.person], reason)
    diary, is_scored = without_rare_names(diary), scores.is_scored
    outcome, values = outcome_of(diary, is_cross_validated=False), scores.values[is_scored]
    readout.check_size(outcome)

    predictions = Predictions.of_one_repeat(values, np.zeros(len(diary), dtype=int), readout.calls(values))
    metrics = outcome.accumulated(predictions)
    ladder = frozen_ladder(model, scores, metrics, diary.group_numbers("site"))
    summary = ValidationSummary.of(
        **_findings(model, diary, metrics, predictions),
        **readout.assess(outcome, predictions, prevalence),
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


def _findings(
    model: Model, diary: Diary, metrics: MetricAccumulator, predictions: Predictions
) -> dict[str, object]:
    """The summary's fields on the sample and on the whole model."""
    about, outcome = model.description, metrics.outcome
    estimates = metrics.estimates()
    subgroups = by_subgroup(diary, outcome, predictions)
    if (site := diary.group_numbers("site")) is not None:
        estimates[f"within_site_{outcome.metric.name}"] = outcome.interval(outcome.within(predictions, site))
        sites = diary.sites_to_show().items()
        subgroups += [
            group_scores(outcome, predictions, among, by="site", group=name) for name, among in sites
        ]
    headline = Performance.of(
        pipeline=about.pipeline,
        repeats=1,
        days=about.schedule.days,
        cutoff_rule=about.development.cutoff_rule,
        estimates=estimates,
    )
    return {
        **sample_fields(diary, outcome),
        "simulated": diary.simulated or about.simulated,
        "subgroups": subgroups,
        "headline": headline,
        "featured": [headline],
        "details": {about.pipeline: Details.of(by_repeat=metrics.by_repeat, **metrics.curves())},
        "development": about.development,
        "change": Change.between(about.development, headline),
        "sample_differences": list(sample_differences(about.training_audit, audit(diary), about.outcome)),
    }
