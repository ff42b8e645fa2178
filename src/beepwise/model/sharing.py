"""The disclosure rule, applied to what a model is fitted on and to its arrays."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from beepwise.arrays import Floats
from beepwise.diary.diary import SMALLEST_GROUP, Diary
from beepwise.diary.kinds import OutcomeKind
from beepwise.diary.rarity import gives_away_a_few, is_rare
from beepwise.learners.forests.regression import RegressionForest
from beepwise.learners.wrappers.baseline import BesideBaseline
from beepwise.measures.covariates import levels_of
from beepwise.model.predictor import Arrays, learners_for
from beepwise.plans.plan import Plan
from beepwise.results.disclosure.values import coarse_scales, shared_ends, shared_splits, without_rare_values

LEAF_DECIMALS = 3


def for_folds(diary: Diary) -> Diary:
    """`without_rare_values`. A score or a baseline can have no gap, so a rare one becomes the nearest common one."""
    shared = without_rare_values(diary)
    if name := diary.baseline:
        covariates = shared.covariates.assign(**{name: _nearest_common(diary.covariates[name])})
        shared = replace(shared, covariates=covariates)
    if "score" in diary.people:
        shared = replace(shared, people=diary.people.assign(score=_nearest_common(diary.people["score"])))
    return shared


def _nearest_common(values: pd.Series) -> pd.Series:
    if not gives_away_a_few(values):
        return values
    common = np.unique(values[~is_rare(values.round(9))])
    return values.map(lambda value: common[np.abs(common - value).argmin()])


def for_final_fit(diary: Diary) -> Diary:
    """With coarse scales, and without a level of a few people: its slopes would tell their scores and baselines."""
    covariates = diary.covariates.copy()
    for name, values in covariates.select_dtypes(exclude="number").items():
        covariates[name] = pd.Categorical(values.mask(is_rare(values)), levels_of(values))
    return replace(diary, scales=coarse_scales(diary), covariates=covariates)


def has_small_leaves(family: str, kind: OutcomeKind, plan: Plan) -> bool:
    """A regression forest's leaf is its people's mean outcome."""
    model = learners_for(kind)[family].build(plan.settings.get(family, {}))
    return isinstance(model, RegressionForest) and model.min_leaf < SMALLEST_GROUP


def shared_arrays(arrays: Arrays, fitted: Any, inputs: Floats, features: Floats) -> Arrays:
    """Without any one person's value. Any components were made from `inputs`, and the fit from `features`."""
    arrays = dict(arrays)
    if "pca.minimum" in arrays:
        columns = inputs.T[: len(arrays["pca.minimum"])]
        arrays["pca.minimum"] = [shared_ends(column, column)[0] for column in columns]
    if "model.threshold" in arrays:
        split = fitted.parts(features)[1] if isinstance(fitted, BesideBaseline) else features
        arrays["model.threshold"] = _shared_thresholds(arrays, split)
        # No score needs an inner node's value, which with its children's would tell how many people they hold.
        arrays["model.value"] = np.where(arrays["model.column"] < 0, arrays["model.value"], 0.0)
    if "model.lowest" in arrays:
        arrays |= _on_round_scales(arrays)
    return arrays


def _shared_thresholds(arrays: Arrays, features: Floats) -> Floats:
    """The forest works on standardised features, and a point is round in the feature's own unit."""
    thresholds = np.zeros(len(arrays["model.threshold"]))
    centres, spreads = (np.broadcast_to(arrays[name], features.shape[1]) for name in ("centre", "spread"))
    for column, (values, centre, spread) in enumerate(zip(features.T, centres, spreads, strict=True)):
        nodes = arrays["model.column"] == column
        splits = arrays["model.threshold"][nodes] * spread + centre
        thresholds[nodes] = (shared_splits(splits, values) - centre) / spread
    return thresholds


def _on_round_scales(arrays: Arrays) -> Arrays:
    """A regression forest counts from its lowest person to its highest. This counts between round ends of its leaves.

    The leaves are rounded too, since the fine steps between them would give the old ends away.
    """
    lowest, width = np.array([arrays["model.lowest"], arrays["model.width"]], dtype=float)
    values = np.zeros(len(arrays["model.value"]))
    starts = [roots[0] for roots in np.split(arrays["model.roots"], len(lowest))]
    for output, nodes in enumerate(np.split(np.arange(len(values)), starts[1:])):
        leaves = nodes[arrays["model.column"][nodes] < 0]
        means = lowest[output] + width[output] * arrays["model.value"][leaves]
        unit = 10 ** np.floor(np.log10(np.ptp(means) or 1))
        lowest[output] = np.floor(means.min() / unit) * unit
        width[output] = max(np.ceil((means.max() - lowest[output]) / unit), 1) * unit
        values[leaves] = ((means - lowest[output]) / width[output]).round(LEAF_DECIMALS)
    return {"model.lowest": lowest, "model.width": width, "model.value": values}
