"""What a model keeps of its training diary, as far as that may be shared."""

from typing import Any

import numpy as np
import pandas as pd

from beepwise.diary.audit.describe import audit
from beepwise.diary.audit.parts import SampleAudit
from beepwise.diary.diary import Diary
from beepwise.diary.rarity import gives_away_a_few, is_rare
from beepwise.diary.subgroups import MOST_CODES
from beepwise.measures.covariates import levels_of
from beepwise.measures.pooled import item_scales
from beepwise.model.parts import Covariate, Item, Schedule
from beepwise.model.ranges import tail_beyond
from beepwise.model.roster import people_digest_of
from beepwise.model.score_scale import ScoreScale, declared_scale
from beepwise.reading.people.groups import IN_ANOTHER_GROUP
from beepwise.results.disclosure.options import shared_options
from beepwise.results.disclosure.summaries import shared_audit
from beepwise.results.disclosure.values import item_ends
from beepwise.study.study import Study


def described(diary: Diary, study: Study, *, with_covariates: bool) -> dict[str, Any]:
    """Fields of a `Description`. The study is of this diary without its rare values."""
    options = shared_options(diary.options, [*diary.items, *diary.covariates.columns], diary.reading)
    covariates = {name: _covariate(values) for name, values in diary.covariates.items() if with_covariates}
    baseline = None
    if with_covariates and diary.baseline and study.outcome.baseline is not None:
        baseline = ScoreScale.of(study.outcome.baseline, declared_scale(diary.options, diary.baseline))
        covariates[diary.baseline] = Covariate(mean=baseline.mean, sd=baseline.sd)
    return {
        "simulated": diary.simulated,
        "outcome": diary.outcome_name,
        "labels": diary.labels or (),
        "ordered": diary.ordered,
        "has_other_groups": IN_ANOTHER_GROUP in diary.reading.people_left_out,
        **study.outcome.counts(),
        "simulated_people": people_digest_of(diary) if diary.simulated else None,
        "items": _items(diary),
        "covariates": covariates,
        "baseline_scale": baseline,
        "schedule": schedule_of(study),
        "common_protocol": study.common_protocol,
        "columns": {name: value for name, value in options.items() if name != "sheet"},
        "training": shared_audit(audit(diary), diary).model_dump(include=set(SampleAudit.model_fields)),
    }


def schedule_of(study: Study) -> Schedule:
    diary, protocol = study.diary, study.common_protocol
    # The study's minimum was asked of whole diaries, and a cut one may be unable to reach it.
    fewest = None if protocol else diary.min_beeps
    return Schedule(
        first_day=diary.first_day,
        days=(protocol.days if protocol else None) or diary.days or "all",
        usual_days=float(np.median(diary.last_day)),
        beeps_per_day=diary.beeps_per_day,
        fewest_answers=fewest or int(np.ceil(np.median(np.diff(diary.starts)) / 4)),
    )


def _items(diary: Diary) -> dict[str, Item]:
    scales, seen = item_ends(diary) | diary.scales, item_scales(diary)
    found = {}
    for item, ratings in zip(diary.items, diary.ratings.T, strict=True):
        low, high = scales[item]
        if item not in diary.scales:
            # A rarely endorsed item never shows the top of the scale that it shares with the others.
            alike = [
                ends for ends in scales.values() if ends[0] <= low and high <= ends[1] <= 2 * max(high, 5)
            ]
            low, high = min([low, *(ends[0] for ends in alike)]), max([high, *(ends[1] for ends in alike)])
        found[item] = Item(
            low=low,
            high=high,
            is_declared=item in diary.scales,
            mean=float(np.nanmean(ratings.clip(*scales[item]))),
            tails=(
                tail_beyond(low - seen[item][0], high - low),
                tail_beyond(seen[item][1] - high, high - low),
            ),
        )
    return found


def _covariate(values: pd.Series) -> Covariate:
    if not pd.api.types.is_numeric_dtype(values):
        return Covariate(levels=levels_of(values))
    rare = is_rare(values)
    if gives_away_a_few(values) or (values.nunique() <= MOST_CODES and not rare.any()):
        return Covariate(codes=np.unique(values[~rare].dropna()).tolist(), has_rare_codes=bool(rare.any()))
    return Covariate(mean=values.mean(), sd=values.std())
