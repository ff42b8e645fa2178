"""The paper's Table 2: features ranked three ways, on everyone and apart from any model."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from beepwise.arrays import Bools
from beepwise.study.study import SMALLEST_CLASS, Study
from beepwise.study.task import reason
from beepwise.study.tree import Tree

METHODS = ("lvq", "rfe", "relieff")
TOP = 20
LEADING = 6
BOX_SHARES = (0.1, 0.25, 0.5, 0.75, 0.9)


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


def side_by_side(study: Study, rankings: dict[str, dict[str, Any]]) -> dict[str, Any]:
    tops = [ranking["features"][:TOP] for ranking in rankings.values()]
    shared = [feature for feature in tops[0] if all(feature in top for top in tops)]
    table = study.table(study.plan.rankings, np.arange(len(study.diary)))
    leading = [
        {"feature": feature, "auc": auc} | _boxes(table[feature], study.is_case)
        for feature, auc in zip(
            rankings["lvq"]["features"][:LEADING], rankings["lvq"]["scores"], strict=False
        )
        if min(table[feature].groupby(study.is_case).count()) >= SMALLEST_CLASS
    ]
    return {
        "table": study.plan.rankings,
        "methods": rankings,
        "top": TOP,
        "shared": shared,
        "leading": leading,
    }


def _boxes(values: pd.Series, is_case: Bools) -> dict[str, Any]:
    classes = {"cases": values[is_case], "controls": values[~is_case]}
    boxes = {name: each.quantile(BOX_SHARES).tolist() for name, each in classes.items()}
    return boxes | {"people": {name: int(each.count()) for name, each in classes.items()}}
