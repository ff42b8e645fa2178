"""How another study's sample differs from a model's training sample."""

from collections.abc import Iterator

import numpy as np

from beepwise.diary.audit.parts import MeanAndSd, SampleAudit
from beepwise.results.parts import SampleDifference


def sample_differences(training: SampleAudit, new: SampleAudit, outcome: str) -> Iterator[SampleDifference]:
    """Group by group, since their mix is a matter of recruitment. A score has one group, and is compared too."""
    now = _moments(new, outcome)
    for (measure, group), before in _moments(training, outcome).items():
        if here := now.get((measure, group)):
            spread = ((before.sd**2 + here.sd**2) / 2) ** 0.5
            yield SampleDifference(
                measure=measure,
                group=group,
                in_training=before.mean,
                here=here.mean,
                standardised_difference=(here.mean - before.mean) / spread if spread > 0 else np.nan,
            )


def _moments(sample: SampleAudit, outcome: str) -> dict[tuple[str, str], MeanAndSd]:
    """By measure and group, where they are known."""
    found: dict[tuple[str, str], MeanAndSd] = {}
    if sample.score:
        found[outcome, "all"] = MeanAndSd(mean=sample.score.mean, sd=sample.score.sd)
    for described in sample.by_group[1:] or sample.by_group:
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
