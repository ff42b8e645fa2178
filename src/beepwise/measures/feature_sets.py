"""The tables of features, by name: `acc-v2`, `base-mean+sd`, `default` and so on."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
import pandas as pd

from beepwise.diary.diary import Diary
from beepwise.measures.affect_dynamics import MEASURES, learn_usual, usual_features, usual_table
from beepwise.measures.covariates import covariate_table
from beepwise.measures.default import default_features, default_table, learn_default
from beepwise.measures.feature import RATINGS, Feature, Learned
from beepwise.measures.multilevel import learn_multilevel, multilevel_features, multilevel_table
from beepwise.measures.quantiles import RULES, SERIES_SETS, quantile_features, quantile_table
from beepwise.problems import DiaryError, Place, PlanError, unknown_name
from beepwise.words import listed


@dataclass(frozen=True)
class FeatureSet:
    """One kind of table. Those that use the ratings are joined by the covariates."""

    words: str
    measure: Callable[[Diary, Learned], pd.DataFrame]
    declare: Callable[[Sequence[str]], list[Feature]] | None = None
    """Every feature that it can make from the ratings of these items."""
    learn: Callable[[Diary], Learned] | None = None

    @property
    def uses_ratings(self) -> bool:
        return self.declare is not None

    @property
    def pools(self) -> bool:
        """Whether a person's features depend on other people, and so must be learned in each training fold."""
        return self.learn is not None

    def learned_from(self, training: Diary) -> Learned:
        return self.learn(training) if self.learn else {}

    def features(self, diary: Diary, learned: Learned) -> pd.DataFrame:
        """One row a person."""
        table = self.measure(diary, learned)
        if self.uses_ratings:
            table = pd.concat([table, covariate_table(diary)], axis=1)
        if table.columns.has_duplicates:
            twin = table.columns[table.columns.duplicated()][0]
            text = f'The covariate "{twin}" has the name of a feature. Rename that column.'
            raise DiaryError("duplicate-name", text, place=Place(column=twin))
        return table

    def describe(self, columns: Iterable[str], items: Sequence[str]) -> list[Feature]:
        """What each of these columns of its table is, for a diary with these items."""
        declared = {feature.name: feature for feature in self.declare(items)} if self.declare else {}
        return [declared.get(name, Feature(name)) for name in columns]


def _compliance(diary: Diary, _: Learned) -> pd.DataFrame:
    return pd.DataFrame({"answers": np.diff(diary.starts), "days": diary.answered_days}, dtype=float)


def _sites(diary: Diary, _: Learned) -> pd.DataFrame:
    return pd.get_dummies(diary.people["site"], prefix="site", prefix_sep="=", dtype=float)


OWN_NAMES = {
    "default": FeatureSet(
        "the level, spread and lag-1 autocorrelation of each item and of sets of items that move together",
        default_table,
        default_features,
        learn_default,
    ),
    "multilevel": FeatureSet(
        "each item's level from a multilevel model of beeps within days within people",
        multilevel_table,
        multilevel_features,
        learn_multilevel,
    ),
    "covariates": FeatureSet("the covariates alone", lambda diary, _: covariate_table(diary)),
    "compliance": FeatureSet("the numbers of answered beeps and days", _compliance),
    "site": FeatureSet("the site alone", _sites),
}
WORDS_OF_JOINED = {
    "usual": "the usual measures of level, variability, instability, inertia and differentiation",
    "mean+sd": "the mean and standard deviation",
}


def table_named(name: str) -> FeatureSet:
    if name in OWN_NAMES:
        return OWN_NAMES[name]
    series, _, rule = name.partition("-")
    measures = list(MEASURES if rule == "usual" else dict.fromkeys(rule.split("+")))
    if series not in SERIES_SETS:
        problem = unknown_name("series set", series, SERIES_SETS)
    elif rule in RULES:
        return FeatureSet(
            f"{RULES[rule].words} of each item's {SERIES_SETS[series].words}",
            lambda diary, _: quantile_table(diary, series, rule),
            partial(quantile_features, series=series, rule=rule),
        )
    elif wrong := [measure for measure in measures if measure not in MEASURES]:
        problem = unknown_name("rule", wrong[0], [*RULES, "usual", *MEASURES])
        if len(measures) > 1:
            problem += " Only the measures from mean on can be joined."
    elif series != RATINGS:
        problem = f'The rule "{rule}" works on the ratings themselves, so its series set is base.'
    else:
        return FeatureSet(
            WORDS_OF_JOINED.get(rule, f"the measures {listed(measures)}") + " of each item's ratings",
            lambda diary, learned: usual_table(diary, measures, learned),
            partial(usual_features, names=measures),
            learn_usual if any(MEASURES[measure].pools for measure in measures) else None,
        )
    raise PlanError("unknown-name", f'The table "{name}": {problem}', value=name)


def feature_named(name: str, items: Sequence[str]) -> Feature:
    """For summaries and models, which store only names. A name that no table makes is a covariate's."""
    return _all_features(tuple(items)).get(name, Feature(name))


def feature_label(name: str, items: Sequence[str]) -> str:
    return feature_named(name, items).label


@lru_cache(maxsize=1)
def _all_features(items: tuple[str, ...]) -> dict[str, Feature]:
    """Where an item has the name of another's series, as "velo.down" might, the item counts."""
    names = [*OWN_NAMES, "base-usual", *(f"{series}-{rule}" for series in SERIES_SETS for rule in RULES)]
    features = [each for table in map(table_named, names) if table.declare for each in table.declare(items)]
    return {each.name: each for each in sorted(features, key=lambda each: each.series == RATINGS)}
