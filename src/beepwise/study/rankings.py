"""The paper's Table 2: features ranked three ways, on everyone and apart from any model."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from beepwise.execution.store import TaskStore
from beepwise.outcomes.outcome import SMALLEST_CLASS
from beepwise.results.parts import BOX_SHARES, LeadingFeature, Ranking, Rankings
from beepwise.study.fold_cache import FoldCache
from beepwise.study.fold_task import reason
from beepwise.study.study import Study

METHODS = ("lvq", "rfe", "relieff")
TOP = 20
LEADING = 6


class RankingTask(NamedTuple):
    table: str
    method: str

    @property
    def key(self) -> list[Any]:
        return ["ranking", *self]

    @property
    def size(self) -> int:
        return 1

    def run(self, study: Study) -> object:
        """A `Ranking` as JSON data."""
        cache = FoldCache.of_everyone(study)
        try:
            names, selector = (
                cache.features(self.table).names,
                cache.features(self.table, self.method).last_step,
            )
        except Exception as error:
            return Ranking(features=[], scores=[], failure=reason(error)).as_data()
        order = np.argsort(selector.ranking_)
        return Ranking(features=[names[index] for index in order], scores=selector.scores_[order]).as_data()


def ranking_tasks(study: Study) -> list[RankingTask]:
    return [RankingTask(study.plan.rankings, method) for method in METHODS if study.plan.rankings != "none"]


def side_by_side(study: Study, store: TaskStore) -> Rankings | None:
    if not (
        rankings := {task.method: Ranking.model_validate(store.load(task)) for task in ranking_tasks(study)}
    ):
        return None
    tops, by_own_auc = [ranking.features[:TOP] for ranking in rankings.values()], rankings["lvq"]
    table = study.table(study.plan.rankings, np.arange(len(study.diary)))
    leading = (
        _leading(study, table[feature], auc)
        for feature, auc in zip(by_own_auc.features[:LEADING], by_own_auc.scores, strict=False)
    )
    return Rankings(
        table=study.plan.rankings,
        methods=rankings,
        top=TOP,
        shared=[feature for feature in tops[0] if all(feature in top for top in tops)],
        leading=list(filter(None, leading)),
    )


def _leading(study: Study, values: pd.Series, auc: float) -> LeadingFeature | None:
    by_group = {group: values[members].dropna() for group, members in study.outcome.groups.items()}
    people = {group: len(known) for group, known in by_group.items()}
    if min(people.values()) < SMALLEST_CLASS:
        return None
    boxes = {group: known.quantile(BOX_SHARES).tolist() for group, known in by_group.items()}
    return LeadingFeature.of(feature=values.name, auc=auc, people=people, **boxes)
