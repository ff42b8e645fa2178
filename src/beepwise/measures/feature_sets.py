"""The tables of features, by name: `acc-v2`, `base-mean+sd`, `default` and so on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from beepwise.diary.diary import Diary
from beepwise.measures import affect_dynamics as usual
from beepwise.measures.covariates import covariate_table
from beepwise.measures.default import default_table, learn_default
from beepwise.measures.multilevel import learn_multilevel, multilevel_table
from beepwise.measures.quantiles import RULES, SERIES_SETS, quantile_table
from beepwise.problems import DiaryError, PlanError, unknown_name

Learned = dict[str, Any]


@dataclass(frozen=True)
class Table:
    measure: Callable[[Diary, Learned], pd.DataFrame]
    learn: Callable[[Diary], Learned] | None = None
    """For measures that pool across people: what they take from the training people, as JSON data."""
    uses_ratings: bool = True
    with_covariates: bool = True

    def features(self, diary: Diary, learned: Learned) -> pd.DataFrame:
        """One row a person."""
        table = self.measure(diary, learned)
        if self.with_covariates:
            table = pd.concat([table, covariate_table(diary)], axis=1)
        if table.columns.has_duplicates:
            twin = table.columns[table.columns.duplicated()][0]
            raise DiaryError("TODO", f'The covariate "{twin}" has the name of a feature. Rename that column.')
        return table

    def learned_from(self, training: Diary) -> Learned:
        return self.learn(training) if self.learn else {}


def _compliance(diary: Diary, _: Learned) -> pd.DataFrame:
    return pd.DataFrame({"answers": np.diff(diary.starts), "days": diary.answered_days}, dtype=float)


def _sites(diary: Diary, _: Learned) -> pd.DataFrame:
    return pd.get_dummies(diary.people["site"], prefix="site", prefix_sep="=", dtype=float)


OWN_NAMES = {
    "default": Table(default_table, learn_default),
    "multilevel": Table(multilevel_table, learn_multilevel),
    "covariates": Table(lambda diary, _: covariate_table(diary), uses_ratings=False, with_covariates=False),
    "compliance": Table(_compliance, uses_ratings=False, with_covariates=False),
    "site": Table(_sites, uses_ratings=False, with_covariates=False),
}


def table_named(name: str) -> Table:
    if name in OWN_NAMES:
        return OWN_NAMES[name]
    series, _, rule = name.partition("-")
    measures = usual.MEASURES if rule == "usual" else tuple(dict.fromkeys(rule.split("+")))
    if series not in SERIES_SETS:
        problem = unknown_name("series set", series, SERIES_SETS)
    elif rule in RULES:
        return Table(lambda diary, _: quantile_table(diary, series, rule))
    elif wrong := [measure for measure in measures if measure not in usual.MEASURES]:
        problem = unknown_name("rule", wrong[0], [*RULES, "usual", *usual.MEASURES])
        problem += " Only the measures from mean on can be joined." * (len(measures) > 1)
    elif series != "base":
        problem = f'The rule "{rule}" works on the ratings themselves, so its series set is base.'
    else:
        learn = usual.learn_usual if set(measures) & set(usual.POOLING) else None
        return Table(lambda diary, learned: usual.usual_table(diary, measures, learned), learn)
    raise PlanError("TODO", f'The table "{name}": {problem}')
