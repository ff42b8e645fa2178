"""The paper's Table 2: features ranked three ways, on everyone and apart from any model."""

from typing import Any, NamedTuple

import numpy as np

from beepwise.study.study import Study
from beepwise.study.task import reason
from beepwise.study.tree import Tree

METHODS = ("lvq", "rfe", "relieff")
TOP = 20


class RankingTask(NamedTuple):
    table: str
    method: str

    @property
    def key(self) -> list[Any]:
        return ["ranking", *self]

    @property
    def size(self) -> int:
        return 1

    def run(self, study: Study) -> dict[str, Any]:
        tree = Tree(study, np.arange(len(study.diary)), study.is_case, ("everyone",))
        try:
            names, selector = tree.branch(self.table).names, tree.branch(self.table, self.method).last_step
        except Exception as error:
            return {"features": [], "scores": [], "failure": reason(error)}
        order = np.argsort(selector.ranking_)
        return {"features": [names[index] for index in order], "scores": selector.scores_[order].tolist()}


def ranking_tasks(study: Study) -> list[RankingTask]:
    return [RankingTask(study.plan.rankings, method) for method in METHODS if study.plan.rankings != "none"]


def side_by_side(table: str, rankings: dict[str, dict[str, Any]]) -> dict[str, Any]:
    tops = [ranking["features"][:TOP] for ranking in rankings.values()]
    shared = [feature for feature in tops[0] if all(feature in top for top in tops)]
    return {"table": table, "methods": rankings, "top": TOP, "shared": shared}
